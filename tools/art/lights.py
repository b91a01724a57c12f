"""Emissive and transparent tiles: crystals, lamps, the torch and glass."""

from art import palette as p
from art.canvas import Canvas, draw_sprite
from art.palette import Ramp

FACETS = """
    5555544125555441
    5444431254444321
    5444312544443321
    5443125444433211
    4431254444332125
    4312544443321254
    3125555543212544
    1254443212125443
    2544432124312432
    5444321244431221
    4433212544443125
    4332125444433214
    3321255544332212
    2212544333222121
    2125433222111254
    1111222111125541
"""

SHARDS = """
    .......5......
    ......543.....
    ......5432....
    ......5432....
    ..5...4432....
    ..54..4432....
    ..443.4432..5.
    ..44324432.542
    ...4324332.432
    ...43214324321
    5..33213314321
    43..321331321.
    .32.221221221.
    .211110110110.
"""

# The stick is in columns 7 and 8 of the bottom ten rows, which is all that the shape shows.
TORCH = "WY YO OR ii 42 42 32 42 31 21"

GLINTS = "...5.4 ..5.4. .5.4.. 5..... "


def draw_lamp(glow: Ramp, casing: Ramp) -> Canvas:
    tile = Canvas()
    for x, y in tile.points():
        from_middle = (x - 7.5) ** 2 + (y - 7.5) ** 2
        tile[x, y] = glow[5 - sum(from_middle > edge for edge in (7, 22, 44))]
    tile.draw_frame(0, casing[4], casing[1]).draw_frame(1, casing[2], casing[3])
    for corner in ((1, 1), (13, 1), (1, 13), (13, 13)):
        tile.draw_pattern("53 32", casing, corner)
    return tile


def draw_lantern() -> Canvas:
    tile = draw_lamp(p.AMBER, p.DARK_IRON)
    for along in range(2, 14):
        for bar in (5, 10):
            tile.shift_shade((bar, along), p.AMBER, -2)
            if along not in (5, 10):
                tile.shift_shade((along, bar), p.AMBER, -2)
    return tile


def draw_glass() -> Canvas:
    tile = Canvas().draw_frame(0, p.GLASS[4], p.GLASS[1])
    return tile.draw_pattern(GLINTS, p.GLASS, (2, 2)).draw_pattern("..3 .3. 3..", p.GLASS, (11, 11))


def draw_stained_glass() -> Canvas:
    """White, to be tinted."""
    tile = Canvas(fill=(255, 255, 255, 120))
    tile.draw_frame(0, (235, 235, 235, 225), (185, 185, 185, 225))
    return tile.draw_pattern(GLINTS, ((255, 255, 255, 185),) * 6, (2, 2))


def draw_tiles() -> dict[str, Canvas]:
    made = {
        "torch": draw_sprite(TORCH, p.OAK, W=p.AMBER[5], Y=p.AMBER[4], O=p.AMBER[3], R=p.AMBER[2],
                       i=p.DARK_IRON[2]),
        "lantern": draw_lantern(),
        "lamp": draw_lamp(p.DAYLIGHT, p.COPPER),
        "lamp_red": draw_lamp(p.RED, p.DARK_IRON),
        "lamp_green": draw_lamp(p.GREEN, p.DARK_IRON),
        "lamp_blue": draw_lamp(p.BLUE, p.DARK_IRON),
        "glass": draw_glass(),
        "stained_glass": draw_stained_glass(),
    }
    crystals = {"blue": p.BLUE, "violet": p.VIOLET, "green": p.GREEN, "amber": p.AMBER}
    for name, ramp in crystals.items():
        made[f"crystal_{name}"] = draw_sprite(FACETS, ramp)
        made[f"shard_{name}"] = draw_sprite(SHARDS, ramp)
    return made
