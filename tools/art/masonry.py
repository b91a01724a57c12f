"""Worked stone, brick, roofs, cloth and metal."""

from art import palette as p
from art.canvas import BLOCK, Canvas, draw_sprite
from art.palette import Colour, Ramp

COBBLES = """
    0455401045544100
    4543320453333201
    4333210433332204
    3332210332322103
    1221100122211001
    0000045400000450
    5540453332045433
    3320433332043333
    3210333221033232
    2100122210012221
    0045000000400000
    0453320455433204
    0433320433333203
    0332210333322102
    0122104122221001
    0000010000000010
"""

CARVING = """
    44444444
    41111111
    41444444
    41411114
    41414414
    41444114
    41111144
    44444444
"""


def draw_cobblestone() -> Canvas:
    return draw_sprite(COBBLES, p.STONE)


def draw_brick_bond(ramp: Ramp, mortar: Colour, length: int, height: int, seed: int) -> Canvas:
    """Courses of bricks, each set half a brick along from the last."""
    tile = Canvas(seed=seed).fill_noise(ramp, "2333", 3, 2)
    tones = [tile.rng.choose((-1, 0, 0, 1) if height < 8 else (0,)) for _ in range(BLOCK)]
    for x, y in tile.points():
        course, down = divmod(y, height)
        brick, along = divmod((x + course % 2 * length // 2) % BLOCK, length)
        if down == height - 1 or along == length - 1:
            tile[x, y] = mortar
            continue
        if down == 0 or along == 0:
            tile[x, y] = ramp[5 if down == along and height > 4 else 4]
        elif down == height - 2 or along == length - 2:
            tile[x, y] = ramp[2]
        tile.shift_shade((x, y), ramp, tones[course * 2 + brick])
    return tile


def draw_stone_brick() -> Canvas:
    return draw_brick_bond(p.PALE_STONE, p.PALE_STONE[0], 16, 8, seed=2)


def add_moss(tile: Canvas, joint: Colour) -> Canvas:
    """Adds moss, preferring the mortar joints."""
    tile.rng.state = 21
    damp = tile.make_high_pass_noise(3, 3)
    cover = {(x, y): damp[x, y] - 0.68 + 0.26 * (tile[x, y] == joint)
             + 0.2 * (tile[x, y - 1] == joint) for x, y in tile.points()}
    for (x, y), depth in cover.items():
        if depth > 0:
            lit = cover[x, (y - 1) % BLOCK] <= 0
            tile[x, y] = p.MOSS[1 if tile[x, y] == joint else 5 if lit else tile.rng.choose((3, 4))]
    return tile


def draw_cracked_stone_brick() -> Canvas:
    tile = draw_stone_brick()
    tile.draw_pattern("..04. ..04. .04.. .004. 04.04 04... 1....", p.PALE_STONE, (7, 0))
    tile.draw_pattern("04.... .004.. ..404. ....04 ...04. ...1..", p.PALE_STONE, (10, 8))
    tile.draw_pattern("10 01 .4", p.PALE_STONE, (2, 11))
    return tile.draw_pattern("001 14.", p.PALE_STONE, (0, 5))


def draw_dressed_stone(ramp: Ramp, seed: int = 4) -> Canvas:
    return Canvas(seed=seed).fill_noise(ramp, "23333", 4, 2).draw_frame(0, ramp[5], ramp[1])


def draw_carved_stone() -> Canvas:
    ramp = p.PALE_STONE
    tile = draw_dressed_stone(ramp).draw_frame(0, ramp[5], ramp[0]).draw_frame(2, ramp[1], ramp[5])
    return tile.draw_frame(3, ramp[2], ramp[2]).draw_pattern(CARVING, ramp, (4, 4))


def draw_marble() -> Canvas:
    tile = Canvas(seed=3).fill_noise(p.MARBLE, "344", 5, 4)
    tile.draw_pattern("......21 ....212. ...12... .212.... 12..2... 2....2..", p.MARBLE, (1, 2))
    tile.draw_pattern(".....2 ...221 ..12.. 222...", p.MARBLE, (8, 9))
    return tile.draw_frame(0, p.MARBLE[5], p.MARBLE[2])


def draw_repeated(art: str, ramp: Ramp, stagger: int = 0) -> Canvas:
    """Covers a tile with a motif; `stagger` moves every other row of them along."""
    tile, rows = Canvas(), art.split()
    for row in range(BLOCK // len(rows)):
        for x in range(0, BLOCK, len(rows[0])):
            tile.draw_pattern(art, ramp, (x + row % 2 * stagger, row * len(rows)))
    return tile


def draw_shingles(art: str, ramp: Ramp) -> Canvas:
    tile = draw_repeated(art, ramp, stagger=2)
    for left, top, steps in ((4, 0, 1), (10, 4, -1), (0, 8, -1), (12, 8, 1), (6, 12, 1)):
        for x in range(3):
            for y in range(1, 4):
                tile.shift_shade((left + x, top + y), ramp, steps)
    return tile


def draw_plaster() -> Canvas:
    tile = Canvas(seed=6).fill_noise(p.PLASTER, "33344", 4, 3)
    return tile.scatter(5, p.PLASTER, "22 .5", "2", ".55 5..", "222")


def draw_thatch() -> Canvas:
    tile = Canvas(seed=3)
    for x in range(BLOCK):
        for top in (0, 8):
            straw = tile.rng.choose(("12233445", "12334453", "01223344", "11223342"))
            tile.draw_pattern(" ".join(straw), p.STRAW, (x, top + (0, 1, 0, 1, 2, 0, 1, 0)[x % 8]))
    return tile


def draw_metal(ramp: Ramp) -> Canvas:
    tile = Canvas(fill=ramp[3])
    for x, y in tile.points():
        if x + y in (9, 10, 11, 14):
            tile[x, y] = ramp[4]
        elif x + y > 20:
            tile[x, y] = ramp[2]
    for rivet in ((2, 2), (12, 2), (2, 12), (12, 12)):
        tile.draw_pattern("52 21", ramp, rivet)
    return tile.draw_frame(0, ramp[5], ramp[0])


def draw_iron_bars() -> Canvas:
    tile = draw_repeated(".53.", p.DARK_IRON)
    for y in (2, 12):
        tile.draw_pattern("4554" * 4 + " " + "1221" * 4, p.DARK_IRON, (0, y))
    return tile


def draw_tiles() -> dict[str, Canvas]:
    return {
        "cobblestone": draw_cobblestone(),
        "mossy_cobblestone": add_moss(draw_cobblestone(), p.STONE[0]),
        "stone_brick": draw_stone_brick(),
        "mossy_stone_brick": add_moss(draw_stone_brick(), p.PALE_STONE[0]),
        "cracked_stone_brick": draw_cracked_stone_brick(),
        "carved_stone": draw_carved_stone(),
        "polished_stone": draw_dressed_stone(p.PALE_STONE),
        "pillar": draw_repeated("4533124533124531", p.LIMESTONE),
        "pillar_top": draw_dressed_stone(p.LIMESTONE).draw_frame(3, p.LIMESTONE[1], p.LIMESTONE[5]),
        "sandstone_brick": draw_brick_bond(p.SANDSTONE, p.SANDSTONE[0], 8, 8, seed=5),
        "marble": draw_marble(),
        "brick": draw_brick_bond(p.BRICK, p.PLASTER[0], 8, 4, seed=7),
        "roof_tiles": draw_shingles("1110 3431 3431 2420", p.ROOF),
        "slate_tiles": draw_shingles("1110 3320 3331 4431", p.SLATE),
        "plaster": draw_plaster(),
        "thatch": draw_thatch(),
        "wool": draw_repeated("4224 5335 3442 2331", p.WOOL),
        "colour": Canvas(seed=2).fill_noise(p.WHITE, "344", 4, 4).draw_frame(
            0, p.WHITE[5], p.WHITE[2]),
        "iron_block": draw_metal(p.IRON),
        "copper_block": draw_metal(p.COPPER),
        "gold_block": draw_metal(p.GOLD),
        "iron_bars": draw_iron_bars(),
    }
