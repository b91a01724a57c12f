"""The items, blocks and HUD icons of the survival game."""

from art import earth, masonry
from art import palette as p
from art.canvas import BLOCK, GROUND, Canvas, draw_sprite
from art.palette import Colour, Ramp

# In a tool, digits are shades of its head, and letters are shades of its handle.
PICKAXE = """
    ....14554...
    ..145544331H
    .14310001432
    .10.....H431
    .......Hh032
    ......Hh..42
    .....Hh...42
    ....Hh....41
    ...Hh.....31
    ..Hh.....12.
    .Hh......1..
    Hh..........
    h...........
"""

AXE = """
    ......455....
    .....45543...
    ....554433Hh.
    ....5443322..
    ....43.H2221.
    ......Hh.11..
    .....Hh......
    ....Hh.......
    ...Hh........
    ..Hh.........
    .Hh..........
    Hh...........
"""

SHOVEL = """
    .........4554
    ........45543
    .......455432
    .......443321
    .......H3221.
    ......Hh.11..
    .....Hh......
    ....Hh.......
    ...Hh........
    .HHh.........
    H.h..........
    hh...........
"""

SWORD = """
    ...........554
    ..........5542
    .........55421
    ........55421.
    .......55421..
    ......55421...
    .01..55421....
    .12155421.....
    ..122421......
    ...121........
    ..Hh121.......
    .Hh..010......
    21............
    10............
"""

HOE = """
    .....45554...
    ....4433332Hh
    ....21...H21.
    ........Hh...
    .......Hh....
    ......Hh.....
    .....Hh......
    ....Hh.......
    ...Hh........
    ..Hh.........
    .Hh..........
    Hh...........
"""

STICK = """
    .........54
    ........542
    ...4...442.
    ...32.442..
    ....3432...
    ....432....
    ...432.....
    ..432......
    .431.......
    331........
    21.........
"""

LUMP = """
    ...4554....
    ..455443...
    .45443332..
    4544332443.
    44332245432
    33322243321
    23221233211
    .221122211.
    ..111.111..
"""

INGOT = """
    .......5554...
    ....55554444..
    .555544444445.
    55444444455532
    35544455532222
    33355532222221
    2333322222111.
    .223322111....
    ...2211.......
"""

GEM = """
    ..5545443..
    .554454332.
    55445543321
    33333222211
    .443443221.
    ..4344221..
    ...34321...
    ....421....
    .....2.....
"""

SEEDS = """
    ....54....
    ....32..5.
    54......43
    432......2
    .2..54....
    ....432...
    .5...2..54
    43......32
    2.........
"""

WHEAT = """
    ......5..5...
    .....54.543.5
    .....43543.54
    ....54343.543
    ....43.32543.
    .....232432..
    .....2322....
    ....hh2......
    ...32hh......
    .3322........
    32.32........
    ..32.........
"""

BREAD = """
    .......44443..
    ....444c43332.
    ..44c433c3332.
    .4433c33332221
    4c333333322211
    43c333322211..
    3333222111....
    .222111.......
"""

APPLE = """
    .....h.gg.
    .....hgg..
    .3332h232.
    3453333322
    3543333221
    3433333221
    3333332221
    2333322211
    .22222211.
    ..11.111..
"""

MEAT = """
    ......34443..
    .....3455432.
    ....344443321
    ....344333221
    ....333332221
    ....23332221.
    ....c222111..
    ...cc.11.....
    cccc.........
    .cc..........
    ..c..........
"""

HEART = """
    ..333....333..
    .35543..34432.
    35543333333322
    35433333333322
    34333333333322
    33333333333221
    .333333333221.
    ..3333333221..
    ...33333221...
    ....333221....
    .....3221.....
    ......21......
"""

BUBBLE = """
    ...4444...
    .44333333.
    .45533333.
    4355333332
    4333333332
    4333333332
    4333333432
    .33333442.
    .33333222.
    ...2222...
"""

SAPLING = """
    ....44.....
    ...4543....
    ...4332.44.
    .44.21.4543
    4543.H.4332
    4332.Hh.21.
    .21h.Hhh...
    ....hH.....
    .....H.....
    .....Hh....
    .....Hh....
    ....HHh....
"""

FURNACE_MOUTH = """
    ..555555..
    .50000005.
    5000000005
    4000000004
    4000000004
    4000000004
    4010110104
    3333333333
"""

FIRE = "...2.... ..23..2. .2343.3. 23454342 34555543"
HAMMER_AND_SAW = "4443...55h 3332..454h .H...4543. .H...443.. .H...43... .h...3...."


def draw_icon(art: str, ramp: Ramp, **inks: Colour) -> Canvas:
    """A tile with `art` in its centre, and a dark outline for contrast with any background."""
    rows = art.split()
    corner = ((BLOCK - len(rows[0])) // 2, (BLOCK - len(rows)) // 2)
    tile = Canvas().draw_pattern(art, ramp, corner, H=p.OAK[4], h=p.OAK[1], **inks)
    opaque = {at for at in tile.points() if tile[at][3]}
    for x, y in tile.points():
        if (x, y) not in opaque and opaque & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}:
            tile[x, y] = p.COAL[1]
    return tile


def draw_furrows(size: int) -> Canvas:
    tile = earth.draw_soil(size)
    for x, y in tile.points():
        tile.shift_shade((x, y), p.SOIL, (0, -1, -3, -1)[y % 4])
    return tile


def draw_wheat(stage: int) -> Canvas:
    tile = Canvas()
    ramp = p.STRAW if stage == 3 else p.BLADES
    for x, shortfall in ((1, 2), (4, 0), (7, 1), (10, 0), (13, 2)):
        top = BLOCK - (5, 8, 12, 15)[stage] + shortfall
        for y in range(top, BLOCK):
            tile[x, y] = ramp[3 if y < top + 3 else 2]
        tile.draw_pattern("5. 45 53 34 4." if stage >= 2 else ".4 4.", ramp, (x, top))
    return tile


def draw_workbench(is_top: bool) -> Canvas:
    tile = Canvas(seed=6).fill_noise(p.OAK, "33445" if is_top else "122", 8, 1)
    if is_top:
        return tile.draw_frame(0, p.PINE[4], p.PINE[2]).draw_frame(3, p.OAK[1], p.OAK[2])
    tile.draw_pattern(" ".join(["55" + "." * 12 + "43"] * BLOCK), p.PINE)
    tile.draw_pattern(" ".join(shade * BLOCK for shade in "540"), p.OAK)
    return tile.draw_pattern(HAMMER_AND_SAW, p.IRON, (3, 6), H=p.BIRCH[4], h=p.BIRCH[1])


def draw_furnace(is_lit: bool) -> Canvas:
    tile = masonry.draw_cobblestone().draw_frame(0, p.STONE[4], p.STONE[0])
    tile.draw_pattern(FURNACE_MOUTH, (p.COAL[0], p.COAL[3], *p.PALE_STONE[2:]), (3, 6))
    return tile.draw_pattern(FIRE, p.AMBER, (4, 8)) if is_lit else tile


def draw_tiles() -> dict[str, Canvas]:
    made = {
        "hoe": draw_icon(HOE, p.STONE),
        "coal": draw_icon(LUMP, p.DARK_IRON),
        "diamond": draw_icon(GEM, p.DIAMOND),
        "stick": draw_icon(STICK, p.OAK),
        "seeds": draw_icon(SEEDS, p.DRY_BLADES),
        "wheat": draw_icon(WHEAT, p.STRAW),
        "bread": draw_icon(BREAD, p.COPPER, c=p.SAND[5]),
        "apple": draw_icon(APPLE, p.RED, g=p.BLADES[3]),
        "raw_meat": draw_icon(MEAT, p.CHERRY_LEAVES, c=p.PLASTER[5]),
        "cooked_meat": draw_icon(MEAT, p.ACACIA, c=p.PLASTER[5]),
        "heart": draw_icon(HEART, p.RED),
        "air_bubble": draw_icon(BUBBLE, p.BLUE),
        "farmland": draw_furrows(BLOCK),
        "ground_farmland": draw_furrows(GROUND),
        "workbench_top": draw_workbench(is_top=True),
        "workbench_side": draw_workbench(is_top=False),
        "furnace_front": draw_furnace(is_lit=False),
        "furnace_lit": draw_furnace(is_lit=True),
    }
    tiers = {"wooden": p.OAK, "stone": p.STONE, "iron": p.IRON, "diamond": p.DIAMOND}
    tools = {"pickaxe": PICKAXE, "axe": AXE, "shovel": SHOVEL, "sword": SWORD}
    made |= {f"{tier}_{tool}": draw_icon(art, ramp)
             for tier, ramp in tiers.items() for tool, art in tools.items()}
    for metal, ore, ingot in (("iron", p.RUST, p.IRON), ("copper", p.COPPER, p.COPPER),
                              ("gold", p.GOLD, p.GOLD)):
        made[f"raw_{metal}"] = draw_icon(LUMP, ore)
        made[f"{metal}_ingot"] = draw_icon(INGOT, ingot)
    for prefix, ramp in (("", p.OAK_LEAVES), ("birch_", p.BIRCH_LEAVES), ("pine_", p.PINE_LEAVES),
                         ("acacia_", p.ACACIA_LEAVES), ("cherry_", p.CHERRY_LEAVES),
                         ("palm_", p.PALM_LEAVES)):
        made[f"{prefix}sapling"] = draw_sprite(SAPLING, ramp, H=p.OAK_BARK[4], h=p.OAK_BARK[1])
    return made | {f"wheat_{stage}": draw_wheat(stage) for stage in range(4)}
