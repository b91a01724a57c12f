"""The liquids of the survival game."""

from art import palette as p
from art.canvas import Canvas


def draw_lava() -> Canvas:
    """Plates of cooling crust, with bright seams between them."""
    tile = Canvas(32, seed=71).fill_noise(p.LAVA, "12223", 4, 4)
    get_plate = tile.make_voronoi(2)
    plates = {at: get_plate(*at) for at in tile.points()}
    for (x, y), plate in plates.items():
        for distance, steps in ((1, 1), (2, 1)):
            sides = ((distance, 0), (-distance, 0), (0, distance), (0, -distance))
            if any(plates[(x + dx) % tile.size, (y + dy) % tile.size] != plate for dx, dy in sides):
                tile.shift_shade((x, y), p.LAVA, steps)
    return tile


def draw_tiles() -> dict[str, Canvas]:
    return {"lava": draw_lava()}
