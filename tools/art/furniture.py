"""Furniture and fittings. Tiles in white are tinted by their block."""

from art import masonry
from art import palette as p
from art.canvas import BLOCK, Canvas, draw_sprite

# The sides show columns 1 to 14 of rows 3 to 15.
CHEST = """
    .I4iI444444Ii4I.
    .43ii333333ii32.
    .33ii332233ii32.
    .22ii222222ii21.
    .ddddddddddddddd
    .44iI444444Ii43.
    .33ii333333ii32.
    .32ii233332ii22.
    .11ii111111ii11.
    .44iI444344Ii43.
    .33ii333333ii32.
    .22ii222222ii21.
    .iIiiiiiiiiiiIi.
"""

LANTERN = """
    iIIIIi..IIIIIi
    iOYYOi..Iiiiid
    iYWWYi..Iiiiid
    iYWWYi..Iiiiid
    iOYWOi..Iiiiid
    iROORi..iddddd
    iiiiii........
    diiiid........
"""

CHAIN = ".44. 3..2 3..2 .21. .32. .32. .21. .32."


def draw_table_top() -> Canvas:
    tile = Canvas(seed=3).fill_noise(p.OAK, "33344", 8, 1)
    for x in range(BLOCK):
        for seam in (7, 15):
            tile[x, seam] = p.OAK[2]
    return tile


def draw_chest() -> Canvas:
    return Canvas(fill=p.OAK[2]).draw_pattern(CHEST, p.OAK, (0, 3), i=p.DARK_IRON[2],
                                              I=p.DARK_IRON[4], d=p.OAK[0])


def draw_chest_top() -> Canvas:
    tile = Canvas(seed=4).fill_noise(p.OAK, "2334", 8, 1)
    for along in range(BLOCK):
        tile[along, 5] = tile[along, 10] = p.OAK[1]
    for y in range(BLOCK):
        for x in (3, 11):
            tile.draw_pattern("42" if y in (3, 12) else "22", p.DARK_IRON, (x, y))
    return tile


def draw_sign() -> Canvas:
    """The board is rows 3 to 12, and is pale and plain so that text is legible on it."""
    tile = Canvas(fill=p.BIRCH[2])
    grain = Canvas(seed=6).fill_noise(p.BIRCH, "3444", 8, 1)
    for x, y in tile.points():
        if 0 < x < BLOCK - 1 and 3 < y < 12:
            tile[x, y] = grain[x, y]
    return tile


def draw_pot_top() -> Canvas:
    tile = Canvas(seed=7).fill_noise(p.SOIL, "0011", 2, 2)
    return tile.draw_frame(4, p.ROOF[5], p.ROOF[4])


def draw_flower_pot() -> Canvas:
    tile = Canvas(seed=8).fill_noise(p.ROOF, "3334", 2, 4)
    return tile.draw_pattern(" ".join(shade * BLOCK for shade in "542"), p.ROOF, (0, 10))


def draw_book() -> Canvas:
    """The spine is in the top left corner."""
    return Canvas(fill=p.WOOL[2]).draw_pattern("322 555 211 322 322 211 555 211", p.WOOL)


def draw_lantern() -> Canvas:
    return Canvas(fill=p.DARK_IRON[2]).draw_pattern(
        LANTERN, p.AMBER, W=p.AMBER[5], Y=p.AMBER[4], O=p.AMBER[3], R=p.AMBER[2],
        d=p.DARK_IRON[1], i=p.DARK_IRON[2], I=p.DARK_IRON[3])


def draw_tiles() -> dict[str, Canvas]:
    return {
        "table_top": draw_table_top(),
        "chest": draw_chest(),
        "chest_top": draw_chest_top(),
        "sign": draw_sign(),
        "flower_pot": draw_flower_pot(),
        "flower_pot_top": draw_pot_top(),
        "book": draw_book(),
        "book_top": masonry.draw_repeated("35", p.WHITE),
        "carpet": masonry.draw_repeated("51233215 12344321 23422432 34255243 "
                                        "34255243 23422432 12344321 51233215", p.WOOL),
        "blanket": masonry.draw_repeated("4442 4342 4442 2221", p.WOOL),
        "small_lantern": draw_lantern(),
        "chain": draw_sprite(f"{CHAIN} {CHAIN}", p.DARK_IRON[1:]),
    }
