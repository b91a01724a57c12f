"""The textures of the sample pack."""

from art import masonry
from art import palette as p
from art.canvas import BLOCK, GROUND, Canvas


def draw_bamboo() -> Canvas:
    tile = masonry.draw_repeated("1453", p.BIRCH_LEAVES)
    for stalk, height in enumerate((2, 6, 1, 4)):
        for joint in (height, height + 8):
            tile.draw_pattern("0221 .555", p.BIRCH_LEAVES, (stalk * 4, joint))
    return tile


def draw_paper_lantern() -> Canvas:
    tile = masonry.draw_repeated(
        "2334444444444332 2344555555554432 2344555555554432 1223333333333221", p.RED)
    return tile.draw_pattern("3" * BLOCK + " " + "1" * BLOCK, p.DARK_IRON, (0, -1))


def draw_sheet() -> Canvas:
    cells = (draw_bamboo(), masonry.draw_repeated("1441 4104 3003 0330", p.BIRCH_LEAVES),
             draw_paper_lantern(),
             Canvas(fill=p.DARK_IRON[2]).draw_frame(0, p.DARK_IRON[4], p.DARK_IRON[1]))
    whole = Canvas(2 * BLOCK)
    for x, y in whole.points():
        whole[x, y] = cells[y // BLOCK * 2 + x // BLOCK][x, y]
    return whole


def draw_raked_gravel() -> Canvas:
    tile = Canvas(GROUND)
    for x, y in tile.points():
        tile[x, y] = p.LIMESTONE[int("5421"[(y + int("0011222211000000"[x // 2])) % 4])]
    return tile.scatter(12, p.LIMESTONE, "3")


def draw_tiles() -> dict[str, Canvas]:
    screen = masonry.draw_repeated(" ".join(["11111111"] + ["14444444"] + ["14555555"] * 6),
                                   p.PLASTER)
    screen.pixels = [p.PINE[3] if pixel == p.PLASTER[1] else pixel for pixel in screen.pixels]
    return {"sheet": draw_sheet(), "raked_gravel": draw_raked_gravel(), "paper_screen": screen}
