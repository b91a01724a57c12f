#!/usr/bin/env python3
"""Redraws the PNG files in content/tiles, the survival game and examples/pack."""

from pathlib import Path

from art import (creatures, earth, example, furniture, lights, liquids, masonry, plants, survival,
                 wood)

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    game_directory = "content/mods/survival/tiles"
    directories = {example: "examples/pack", liquids: game_directory, survival: game_directory}
    for family in (earth, masonry, wood, plants, lights, furniture, creatures, *directories):
        directory = ROOT / directories.get(family, "content/tiles")
        for name, tile in family.draw_tiles().items():
            (directory / f"{name}.png").write_bytes(tile.encode_png())


if __name__ == "__main__":
    main()
