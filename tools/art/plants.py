"""Leaves, grasses, flowers and cactus."""

from art import masonry
from art import palette as p
from art.canvas import BLOCK, Canvas, draw_sprite
from art.palette import CLEAR, Ramp

BROAD_LEAVES = (".44. 4433 .321", "44. 432 .21", ".54 443 32.", ".4. 443 321")
SMALL_LEAVES = ("44 32", ".4. 443 .2.", "54 43 .2", "4. 43 .2")
BLOSSOMS = (".4. 454 .3.", "54 43", ".44. 4533 .32.")
NEEDLES = ("..4.. .343. 32.23", ".4. 323", "..5.. .434. 3.2.3")
FRONDS = ("4.... 344.. 23345 ..22.", "....4 ..443 54332 .22..")

TALL_GRASS = """
    ......5.........
    ......4....5....
    ..5...4...4.....
    ...4..44..4.....
    ...4...4.43...5.
    ...34..3.3...4..
    5...3.43.3..43..
    .4..3.3343..3...
    .34.33323.433...
    ..3.23322.32..4.
    ..32.2322322.3..
    ...2212212212...
"""

FERN = """
    .......5........
    ......454.......
    .......3........
    .5....434.....5.
    .44..4.3.4...44.
    ..34..434...43..
    .4334.323..4334.
    ...3343233433...
    5.3.23.2.32.3..5
    .44..2323.2..44.
    ..3343.2.23433..
    .3.2.23122.2..3.
    ......111.......
"""

DEAD_BUSH = """
    ....5.....5...
    5...4....4....
    .4..4.5..4..5.
    .4...44.3..4..
    ..34.3..3.43..
    5...33.3.33...
    .44..3.33....4
    ...33232...33.
    ......22.32...
    ......212.....
    ......11......
"""

REEDS = """
    ....5.........
    ....B.....5...
    ....b.....B...
    .5..b..5..b...
    .4..b..4..b...
    .4..3..4..b..5
    ..4.3..B..3..4
    ..4.3..b..3.4.
    ..3.3..b..3.4.
    5.3.34.3.43.3.
    .43.23.3.32.3.
    .33.23.3.323..
    ..3.22.2.223..
    ..2322.2322...
    ...212.2212...
    ...11..11.1...
"""

POPPY = """
    ..PPp.......
    .PPPpp......
    .Ppcpd......
    ..pddd..PP..
    ...3...PPpp.
    ...3...pcpd.
    ...3....dd..
    .4..3...3...
    .43.3..3..4.
    ..33.3.3.43.
    ...232323...
    .....21.....
"""

DANDELION = """
    ...PP.......
    ..PPPp......
    ..Pppd..PP..
    ...dd..PPpp.
    ...3....pd..
    4...3...3...
    .4..3..3..4.
    .343.3.3343.
    ...232222...
"""

CORNFLOWER = """
    ......P.P...
    .....PPpPp..
    ......pcp...
    .P.P.pdpdd..
    .PpP...3....
    pdcpd..3....
    .d3d...3.4..
    ..3...3.4...
    ...3..33....
    .4.3..3...4.
    ..43.3..43..
    ...2323.3...
    ....2122....
"""

DAISY = """
    ...P.P......
    ..PPPPp.....
    ..PPccp.....
    ..pPccp..P..
    ...ppd..PcP.
    ....3....p..
    ....3....3..
    .4..3...3...
    ..4.3.4.3...
    ..333433..4.
    ....2222.3..
    .....2122...
"""

LAVENDER = """
    ......P.......
    ..P...p....P..
    ..p..Ppd...p..
    .Ppd..pd..Ppd.
    ..pd.Ppd..pd..
    .Ppd..d..Ppd..
    ..d...3...d..P
    P..3..3...3.Pp
    pd.3..3..3..pd
    .d..3.3..3..3.
    ..3.3.3.3..3..
    ...32323233...
    ....221222....
"""

MUSHROOMS = """
    ..PPPp......
    .PcPppp.....
    PPppcppd....
    pppppddd....
    .d1221d.PPp.
    ...43..Pcppd
    ...43...12d.
    ...43...43..
    ..4432..43..
"""

SEAGRASS = """
    .....4........
    .....3....4...
    .4..32....3...
    .3..3....32...
    .32.32...3...4
    ..3..3.4.32..3
    ..3..323..3.32
    .32..2.32.3.3.
    .3..32..3.2.3.
    .32.2..3232.2.
    ..2.21.2.2.21.
    ..21.1.211.1..
    ...1.10.1011..
"""

BRANCHING_CORAL = """
    ....5....5......
    ....4..5.4...5..
    .5..43.4.3..54..
    .4...3343...43..
    .43...332..33..5
    ..33..32..332.44
    ...333.32322.43.
    5....33232..332.
    43....3222.322..
    .332...32222....
    ..22322221......
    ....22221.......
    ......221.......
    ......2110......
"""

TUBE_CORAL = """
    ......5115....
    ......4432....
    ......4332....
    .5115.4332....
    .4432.4332....
    .4332.432.5115
    ..4332332.4432
    ..4332332.4332
    ...432332432..
    ...332322332..
    ....2222221...
    ....1211110...
"""

FAN_CORAL = """
    .....545545.....
    ...5544.4.445...
    ..54.4.343.4.45.
    .544343.3.34344.
    .4.3.3.333.3.3.4
    .44333.3.3.33344
    ..3.3.32323.3.3.
    ..33322.2.22333.
    ....2.22222.2...
    .....222.222....
    .......212......
    .......21.......
    ......2110......
"""

# It repeats vertically.
KELP = """
    .......21..443..
    .......21.4332..
    ..44...21332....
    ..3443.212......
    ...233321.......
    .....2221.......
    .......21....44.
    ........21.4433.
    ........213332..
    .44.....2122....
    .34443..21......
    ..2333321.......
    ....22221.......
    .......21.......
    .......21.......
    .......21...4...
"""


def draw_lily_pad() -> Canvas:
    tile = Canvas()
    for x, y in tile.points():
        across, down = x - 7.5, y - 7.5
        squared_radius = across * across + down * down
        if squared_radius < 50 and not (down > 1 and 0 < across < down / 2):
            is_vein = abs(across) == abs(down) or x == 7
            tile[x, y] = p.OAK_LEAVES[1 if squared_radius > 37 else 3 if is_vein else 2]
    return tile.draw_pattern(".4.4. 45354 .3c3. 45354 .4.4.", p.CHERRY_LEAVES, (8, 3), c=p.GOLD[3])


def draw_vine() -> Canvas:
    tile = Canvas(seed=12)
    for x in (2, 7, 12):
        for y in range(BLOCK):
            tile[x + (y + x) // 4 % 2, y] = p.MOSS[1]
    return tile.scatter(13, p.OAK_LEAVES, "43 21", ".43 321 .1.", "33. 221")


def draw_foliage(ramp: Ramp, sprigs: tuple[str, ...], count: int, seed: int) -> Canvas:
    """Three layers of sprigs, from dark to light, with transparent gaps."""
    tile = Canvas(seed=seed).fill_noise((CLEAR, ramp[0], ramp[1]), "01112222", 2, 2)
    shaded = (ramp[0], *ramp[:-1])
    return tile.scatter(count, shaded, *sprigs).scatter(count, ramp, *sprigs)


def draw_snowy_leaves() -> Canvas:
    tile = draw_foliage(p.PINE_LEAVES, NEEDLES, 12, 3).scatter(4, p.SNOW, ".44. 3223", "43")
    for x, depth in enumerate("3443234554323432"):
        tile.draw_pattern(" ".join("44431"[-int(depth):]), p.SNOW, (x, 0))
    return tile


def draw_bush() -> Canvas:
    tile = draw_foliage(p.OAK_LEAVES, BROAD_LEAVES, 16, 9)
    for x, y in tile.points():
        if (x - 7.5) ** 2 / 58 + (y - 11) ** 2 / 40 > 1 - 0.25 * ((x * 3 + y) % 4 == 0):
            tile[x, y] = CLEAR
        elif y > 12:
            tile.shift_shade((x, y), p.OAK_LEAVES, -1)
    for berry in ((4, 9), (9, 7), (11, 11), (6, 12)):
        tile[berry] = p.RED[3]
    return tile


def draw_flower(art: str, petals: Ramp, centre: p.Colour, stem: Ramp = p.OAK_LEAVES) -> Canvas:
    return draw_sprite(art, stem, P=petals[3], p=petals[2], d=petals[1], c=centre)


def draw_cactus() -> Canvas:
    tile = masonry.draw_repeated("1343", p.CACTUS)
    for index, y in enumerate((1, 6, 3, 8, 9, 14, 11, 0)):
        tile.draw_pattern("5 1", p.CACTUS, (2 + index % 4 * 4, y))
    return tile


def draw_cactus_top() -> Canvas:
    tile = Canvas(fill=p.CACTUS[3]).draw_frame(0, p.CACTUS[2], p.CACTUS[1])
    for step in range(1, 15):
        tile[step, step] = tile[step, 15 - step] = p.CACTUS[2]
        tile[step, 7] = tile[7, step] = p.CACTUS[5 if step in (2, 13) else 4]
    return tile.draw_pattern(".33. 3543 3442 .22.", p.CHERRY_LEAVES, (6, 6))


def draw_tiles() -> dict[str, Canvas]:
    return {
        "leaves": draw_foliage(p.OAK_LEAVES, BROAD_LEAVES, 11, 1),
        "birch_leaves": draw_foliage(p.BIRCH_LEAVES, SMALL_LEAVES, 15, 2),
        "pine_leaves": draw_foliage(p.PINE_LEAVES, NEEDLES, 12, 3),
        "acacia_leaves": draw_foliage(p.ACACIA_LEAVES, ("443 .21", "5443 .22.", "43"), 14, 4),
        "cherry_leaves": draw_foliage(p.CHERRY_LEAVES, BLOSSOMS, 15, 5),
        "palm_leaves": draw_foliage(p.PALM_LEAVES, FRONDS, 8, 6),
        "autumn_leaves": draw_foliage(p.AUTUMN_LEAVES, BROAD_LEAVES, 11, 7),
        "snowy_leaves": draw_snowy_leaves(),
        "tall_grass": draw_sprite(TALL_GRASS, p.BLADES),
        "dry_tuft": draw_sprite(" ".join(row[::-1] for row in TALL_GRASS.split()), p.DRY_BLADES),
        "fern": draw_sprite(FERN, p.PINE_LEAVES[1:] + p.GRASS[5:]),
        "bush": draw_bush(),
        "dead_bush": draw_sprite(DEAD_BUSH, p.PALM_BARK),
        "reeds": draw_sprite(REEDS, p.ACACIA_LEAVES, B=p.SOIL[4], b=p.SOIL[1]),
        "poppy": draw_flower(POPPY, p.RED, p.COAL[2]),
        "dandelion": draw_flower(DANDELION, p.GOLD[1:], p.GOLD[1]),
        "cornflower": draw_flower(CORNFLOWER, p.BLUE, p.VIOLET[0]),
        "daisy": draw_flower(DAISY, p.MARBLE[2:], p.GOLD[3]),
        "lavender": draw_flower(LAVENDER, p.VIOLET, p.VIOLET[0], p.MOSS),
        "mushroom": draw_flower(MUSHROOMS, p.RED, p.PLASTER[5], p.PLASTER),
        "glow_mushroom": draw_flower(MUSHROOMS, p.DIAMOND, p.DIAMOND[5], p.GLASS),
        "seagrass": draw_sprite(SEAGRASS, p.PALM_LEAVES),
        "kelp": draw_sprite(KELP, p.ACACIA_LEAVES),
        "coral_red": draw_sprite(BRANCHING_CORAL, p.RED),
        "coral_yellow": draw_sprite(TUBE_CORAL, p.GOLD),
        "coral_violet": draw_sprite(FAN_CORAL, p.VIOLET),
        "lily_pad": draw_lily_pad(),
        "vine": draw_vine(),
        "cactus": draw_cactus(),
        "cactus_top": draw_cactus_top(),
    }
