"""Bark, timber and what is made of them."""

from art import masonry
from art import palette as p
from art.canvas import BLOCK, Canvas, draw_sprite
from art.palette import Ramp

PLANKS = """
    4444544444415444
    3333333223313333
    3222333333313322
    1111100011101111
    3331434443333443
    2221322332222333
    2221222223322222
    0010011111100011
    4454444444444415
    4443334444334414
    3333333322233313
    1111111000111101
    3444334154444343
    3322333133333223
    3333332133222333
    1100011011111100
"""

FURROWS = """
    3420343134204321
    3420343034214320
    3310443023314320
    4310432103304331
    4204432043204231
    3204321043213130
    3214320443203040
    3313320432103143
    0341330432042143
    0442231332043042
    1432041321443032
    1432043120432032
    2331443030432131
    3321432131332230
    3420432033213320
    3420332034204321
"""

BIRCH_BARK = """
    4454434444543444
    4453410014543344
    3443442244443444
    3444444444444101
    1044543445443422
    2244543445443444
    4444443410004444
    4344444442214454
    4345444444444454
    4341001434444444
    4444224434544434
    5444444434541014
    5443444444444244
    4443445101444444
    0144445422443441
    2444434444443444
"""

DOOR_TOP = """
    5444444444444441
    4333333333333320
    4330000000000420
    4330...43...0420
    4330...43...0420
    4330...43...0420
    4330444433330420
    4330222222220420
    4330...43...0420
    4330...43...0420
    4330...43...0420
    4334444444444420
    iIIi333333333320
    iiii333333333320
    43333333333gG320
    43333333333gg120
"""

DOOR_BOTTOM = """
    4333333333311320
    4333333333333320
    4330000000000420
    4330332332332420
    4330432432432420
    4330432432432420
    4330432332432420
    4330432432432420
    4330332432432420
    4330432432332420
    4330432432432420
    4334444444444420
    iIIi333333333320
    iiii333333333320
    4222222222222220
    1000000000000000
"""

TRAPDOOR = """
    5444444444444441
    4333333333333320
    4222222222222220
    4304431443144320
    430332gggg133320
    43044g1443g44320
    4303321gg2143320
    4304331443144320
    4304431433133320
    4303321443144320
    4304431443143320
    4304331332144320
    4304431443144320
    44iI44444444Ii20
    43ii33333333ii20
    10ii00000000ii00
"""


def draw_ringed_bark(ramp: Ramp, seed: int) -> Canvas:
    """Smooth bark with bands round it, as palms and cherries have."""
    tile = Canvas(seed=seed).fill_noise(ramp, "2333", 2, 4)
    for y in range(0, BLOCK, 4):
        sag = tile.rng.next_index(BLOCK)
        for x in range(BLOCK):
            tile.draw_pattern("1 4", ramp, (x, y + ((x + sag) % BLOCK < 6)))
    return tile


def draw_end_grain(timber: Ramp, bark: Canvas) -> Canvas:
    tile = Canvas()
    for x, y in tile.points():
        across, down = abs(x - 7.5), abs(y - 7.5)
        ring = int(max(across, down, (across + down) * 0.68))
        tile[x, y] = bark[x, y] if max(across, down) > 7 else timber[int("1342432422"[ring])]
    return tile


def draw_ladder() -> Canvas:
    tile = masonry.draw_repeated("..31........31..", p.OAK)
    for y in range(1, BLOCK, 4):
        tile.draw_pattern(".54444544444454. .20222222222021.", p.OAK, (0, y))
    return tile


def add_brace(tile: Canvas, ramp: Ramp, shadow: p.Colour) -> Canvas:
    """Lays a frame with one diagonal brace over the tile."""
    tile.draw_frame(2, shadow, tile[8, 9])
    for step in range(1, BLOCK - 2):
        tile.draw_pattern("432s", ramp, (BLOCK - 2 - step, step), s=shadow)
    return tile.draw_frame(1, ramp[3], ramp[3]).draw_frame(0, ramp[4], ramp[1])


def draw_crate() -> Canvas:
    tile = add_brace(masonry.draw_repeated("2221", p.OAK), p.OAK, p.OAK[0])
    for nail in ((1, 1), (14, 1), (1, 14), (14, 14)):
        tile[nail] = p.DARK_IRON[3]
    return tile


def draw_bookshelf() -> Canvas:
    tile = Canvas(fill=p.PINE_BARK[0])
    covers = {"r": p.BRICK, "g": p.MOSS, "b": p.SLATE[1:], "y": p.STRAW, "w": p.PLASTER}
    # Each book is its cover, width and height.
    shelves = {6: "r25 g14 b25 y24 w13 w10 r14 g25 b14", 13: "b24 y15 r25 w10 g24 w25 b15 r24"}
    for floor, books in shelves.items():
        x = 1
        for book in books.split():
            cover, width, height = covers[book[0]], int(book[1]), int(book[2])
            spine = " ".join(row[:width] for row in ("43", "gg", "32", "32", "21")[:height])
            gilt = p.GOLD[3] if width == 2 else cover[3]
            tile.draw_pattern(spine, cover, (x, floor + 1 - height), g=gilt)
            x += width
        tile.draw_pattern("4" * BLOCK + " " + "2" * BLOCK, p.OAK, (0, floor + 1))
    return tile.draw_frame(0, p.OAK[4], p.OAK[1])


def draw_door(art: str, ramp: Ramp, handle: Ramp = p.GOLD) -> Canvas:
    return draw_sprite(art, ramp, i=p.DARK_IRON[2], I=p.DARK_IRON[5], g=handle[2], G=handle[5])


def draw_beam(timber: Ramp) -> Canvas:
    """Sawn timber, with the grain upright."""
    return Canvas(seed=9).fill_noise(timber, "1222333334", 1, 8)


def draw_tiles() -> dict[str, Canvas]:
    woods = {
        "": (p.OAK, draw_sprite(FURROWS, p.OAK_BARK)),
        "birch_": (p.BIRCH, draw_sprite(BIRCH_BARK, p.BIRCH_BARK)),
        "pine_": (p.PINE, draw_sprite(FURROWS[::-1], p.PINE_BARK)),
        "acacia_": (p.ACACIA, Canvas().draw_pattern(FURROWS, p.ACACIA_BARK, (5, 7))),
        "cherry_": (p.CHERRY, draw_ringed_bark(p.CHERRY_BARK, 2)),
        "palm_": (p.PALM, draw_ringed_bark(p.PALM_BARK, 5)),
    }
    made = {
        "ladder": draw_ladder(),
        "crate": draw_crate(),
        "timber_frame": add_brace(masonry.draw_plaster(), p.PINE, p.PLASTER[1]),
        "bookshelf": draw_bookshelf(),
        "iron_door": draw_door(DOOR_BOTTOM, p.IRON, p.DARK_IRON),
        "iron_door_top": draw_door(DOOR_TOP, p.IRON, p.DARK_IRON),
        "iron_trapdoor": draw_door(TRAPDOOR, p.IRON, p.DARK_IRON),
    }
    for prefix, (timber, bark) in woods.items():
        made[f"{prefix}log"] = bark
        made[f"{prefix}log_top"] = draw_end_grain(timber, bark)
        made[f"{prefix}planks"] = draw_sprite(PLANKS, timber)
        made[f"{prefix}planks_trapdoor"] = draw_door(TRAPDOOR, timber, p.DARK_IRON)
        made[f"{prefix}door"] = draw_door(DOOR_BOTTOM, timber)
        made[f"{prefix}door_top"] = draw_door(DOOR_TOP, timber)
        made[f"{prefix}beam"] = draw_beam(timber)
    return made
