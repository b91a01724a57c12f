"""A square image with wrap-around addressing, and drawing operations on it."""

import struct
import zlib
from collections.abc import Callable, Iterator, Mapping

from art.palette import CLEAR, Colour, Ramp
from rng import Rng

Point = tuple[int, int]

BLOCK = 16  # pixels along a block's tile
GROUND = 32  # and along a ground material's


class Canvas:
    def __init__(self, size: int = BLOCK, fill: Colour = CLEAR, seed: int = 1) -> None:
        self.size = size
        self.pixels = [fill] * size * size
        self.rng = Rng(seed)

    def __getitem__(self, at: Point) -> Colour:
        return self.pixels[at[1] % self.size * self.size + at[0] % self.size]

    def __setitem__(self, at: Point, colour: Colour) -> None:
        self.pixels[at[1] % self.size * self.size + at[0] % self.size] = colour

    def points(self) -> Iterator[Point]:
        return ((x, y) for y in range(self.size) for x in range(self.size))

    def draw_pattern(self, art: str, ramp: Ramp, at: Point = (0, 0), **inks: Colour) -> "Canvas":
        """Rows are separated by spaces. Digits are shades, letters are inks, dots are skipped."""
        for y, row in enumerate(art.split()):
            for x, mark in enumerate(row):
                if mark != ".":
                    self[at[0] + x, at[1] + y] = ramp[int(mark)] if mark.isdigit() else inks[mark]
        return self

    def shift_shade(self, at: Point, ramp: Ramp, steps: int) -> None:
        """Lightens or darkens a pixel along the ramp, if it is of that ramp."""
        if self[at] in ramp:
            self[at] = ramp[max(0, min(len(ramp) - 1, ramp.index(self[at]) + steps))]

    def draw_frame(self, inset: int, lit: Colour, shaded: Colour) -> "Canvas":
        last = self.size - 1 - inset
        for along in range(inset, last + 1):
            self[along, inset] = self[inset, along] = lit
        for along in range(inset + 1, last + 1):
            self[along, last] = self[last, along] = shaded
        return self

    def get_offset(self, a: Point, b: Point) -> Point:
        """The shortest vector from `b` to `a`, with wrap-around."""
        half = self.size // 2
        return (a[0] - b[0] + half) % self.size - half, (a[1] - b[1] + half) % self.size - half

    def get_squared_distance(self, a: Point, b: Point, wide: float = 1) -> float:
        """If `wide` exceeds 1, horizontal distance counts less than vertical."""
        across, down = self.get_offset(a, b)
        return across * across / wide + down * down * wide

    def sample_points(self, per_block: float, wide: float = 1) -> list[Point]:
        """Best-candidate blue noise, since clusters or gaps would reveal the tiling."""
        chosen: list[Point] = []
        for _ in range(round(per_block * (self.size / BLOCK) ** 2)):
            tries = [(self.rng.next_index(self.size), self.rng.next_index(self.size))
                     for _ in range(16)]
            chosen.append(max(tries, key=lambda at: min(
                (self.get_squared_distance(at, other, wide) for other in chosen), default=0)))
        return chosen

    def scatter(self, per_block: float, ramp: Ramp, *arts: str) -> "Canvas":
        for at in self.sample_points(per_block):
            self.draw_pattern(self.rng.choose(arts), ramp, at)
        return self

    def make_voronoi(self, per_block: float, wide: float = 1) -> Callable[[int, int], int]:
        """Returns a function from a pixel to the index of its Voronoi cell."""
        centres = self.sample_points(per_block, wide)
        owners = {at: min(range(len(centres)),
                          key=lambda i: self.get_squared_distance(at, centres[i], wide))
                  for at in self.points()}
        return lambda x, y: owners[x % self.size, y % self.size]

    def make_noise(self, across: int, down: int) -> Mapping[Point, float]:
        """Value noise in [0, 1], with features of about `across` by `down` pixels."""
        columns, rows = self.size // across, self.size // down
        knots = [[self.rng.next_float() for _ in range(columns)] for _ in range(rows)]

        def interpolate(row: list[float], x: float) -> float:
            return row[int(x)] + (row[(int(x) + 1) % len(row)] - row[int(x)]) * (x % 1)

        return {(x, y): interpolate([interpolate(row, x * columns / self.size) for row in knots],
                              y * rows / self.size) for x, y in self.points()}

    def make_high_pass_noise(self, across: int, down: int) -> Mapping[Point, float]:
        """make_noise without its low frequencies, which show as a grid when tiled."""
        noise = self.make_noise(across, down)
        kernel = [(x, y) for x in range(-across, across + 1) for y in range(-down, down + 1)]
        return {(x, y): 0.5 + level - sum(noise[(x + right) % self.size, (y + below) % self.size]
                                          for right, below in kernel) / len(kernel)
                for (x, y), level in noise.items()}

    def fill_noise(self, ramp: Ramp, shades: str, across: int = 3, down: int = 3) -> "Canvas":
        """Fills with noise in which each digit of `shades` covers an equal area."""
        noise = self.make_high_pass_noise(across, down)
        for rank, at in enumerate(sorted(noise, key=lambda at: noise[at])):
            self[at] = ramp[int(shades[rank * len(shades) // len(noise)])]
        return self

    def encode_png(self) -> bytes:
        # Transparent pixels take the median colour, so that filtering leaves no dark fringes.
        seen = sorted(pixel for pixel in self.pixels if pixel[3])
        unseen = (*seen[len(seen) // 2][:3], 0)
        pixels = [bytes(pixel if pixel[3] else unseen) for pixel in self.pixels]
        rows = b"".join(b"\0" + b"".join(pixels[start:start + self.size])
                        for start in range(0, len(pixels), self.size))
        chunks = (b"IHDR" + struct.pack(">IIBBBBB", self.size, self.size, 8, 6, 0, 0, 0),
                  b"IDAT" + zlib.compress(rows, 9), b"IEND")
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
            for chunk in chunks)


def draw_sprite(art: str, ramp: Ramp, **inks: Colour) -> Canvas:
    """A block tile with `art` centred on its bottom edge."""
    rows = art.split()
    corner = ((BLOCK - len(rows[0])) // 2, BLOCK - len(rows))
    return Canvas().draw_pattern(art, ramp, corner, **inks)
