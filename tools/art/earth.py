"""Rock, soil, sand, snow and what covers them: each as a block and as smooth ground."""

from collections.abc import Callable

from art import palette as p
from art.canvas import BLOCK, GROUND, Canvas
from art.palette import Ramp


def draw_rock(size: int, ramp: Ramp, per_block: float = 7, wide: float = 1.9,
              seed: int = 3) -> Canvas:
    """Weathered plates, each lit along its top and undercut below."""
    tile = Canvas(size, seed=seed)
    per_block *= BLOCK / size  # cliffs are seen from further away, so their plates are larger
    plate, wear = tile.make_voronoi(per_block, wide), tile.make_high_pass_noise(4, 3)
    tile.fill_noise(ramp, "2333", 4, 2)
    for x, y in tile.points():
        here = plate(x, y)
        is_dull = size == BLOCK and here % 3 == 0  # over a hillside, dull plates would form a grid
        if is_dull:
            tile[x, y] = ramp[2]
        if plate(x, y + 1) != here:
            tile[x, y] = ramp[1 if wear[x, y] > 0.45 else 2]
        elif size == GROUND and plate(x, y + 2) != here:
            tile[x, y] = ramp[2]
        elif plate(x, y - 1) != here and wear[x, (y - 1) % size] > 0.38:
            tile[x, y] = ramp[3 if is_dull else 4]
        elif plate(x + 1, y) != here:
            tile[x, y] = ramp[2]
    return tile


def draw_basalt(size: int) -> Canvas:
    """Upright columns, jointed here and there."""
    tile = Canvas(size, seed=6).fill_noise(p.BASALT, "2333", 2, 5)
    for left in range(0, size, 4):
        for top in range(0, size, 8):
            edge = tile.rng.choose(("04", "14", "15", "13"))
            for y in range(top, top + 8):
                tile.draw_pattern(edge, p.BASALT, (left, y))
        for top in range(0, size, BLOCK):
            tile.draw_pattern("0011 1554", p.BASALT, (left, top + tile.rng.next_index(12)))
    return tile


def draw_strata(size: int, ramp: Ramp, seed: int) -> Canvas:
    """Level beds that swell and thin, with a hard ledge here and there."""
    tile = Canvas(size, seed=seed)
    beds = "4333232143322431" "4332334322143321"
    swell, wear = tile.make_noise(8, 8), tile.make_high_pass_noise(4, 2)
    for x, y in tile.points():
        shade = int(beds[(y + int(swell[x, y] * 2.6)) % size])
        worn = wear[x, y] < 0.44
        tile[x, y] = ramp[max(2, min(3, shade)) if worn else shade]
    return tile.scatter(2, ramp, "1 2", "21", "54")


def draw_weathered(size: int, ramp: Ramp) -> Canvas:
    tile = Canvas(size, seed=8).fill_noise(ramp, "233333334", 3, 2)
    return tile.scatter(5, ramp, "22 44", "122 .44", "2 4", "2.. 422 .44")


def draw_soil(size: int, ramp: Ramp = p.SOIL) -> Canvas:
    tile = Canvas(size, seed=5).fill_noise(ramp, "2233", 3, 2)
    tile.scatter(13, ramp, "44 11", "443 .11", ".4 31", "1", "43. 321 .1.")
    return tile.scatter(1.5 if size == BLOCK else 2.5, p.WARM_STONE, "32", "3", "2")


def draw_turf(size: int, ramp: Ramp) -> Canvas:
    """Each blade is as much lighter at its tip as darker at its root, so a lawn stays even."""
    tile = Canvas(size, ramp[3], seed=11)
    tile.scatter(22, ramp, "4 4 2 2", "4.4 .3. .22", ".4 4. 22", "4. .4 22", "4 2")
    return tile.scatter(5 if size == GROUND else 0, ramp, "5.. 4.4 .21", ".5 44 12", "5 4 1")


def draw_moss(size: int) -> Canvas:
    tile = Canvas(size, seed=2).fill_noise(p.MOSS, "2223", 2, 2)
    return tile.scatter(20, p.MOSS, ".43. 4333 .32.", ".4. 433 .2.", "54 43", "33 32")


def draw_forest_floor(size: int) -> Canvas:
    tile = Canvas(size, seed=4).fill_noise(p.LITTER, "2233", 2, 2)
    tile.scatter(12, p.MOSS, ".43. 3332 .22.", ".4. 332", "43 32")
    return tile.scatter(7, p.LITTER, "4.. .4. ..1", "..4 .4. 1..", "54 .1", "44 11")


def draw_dunes(size: int, ramp: Ramp) -> Canvas:
    """Wind ripples, broken up so that no line runs through the whole tile."""
    tile = Canvas(size, ramp[3], seed=6)
    bend, calm = tile.make_noise(8, 8), tile.make_high_pass_noise(4, 3)
    for x, y in tile.points():
        phase = (y + int(bend[x, y] * 3 + abs(x % 16 - 8) * 0.4)) % 4
        if calm[x, y] > 0.45 and phase < 2:
            tile[x, y] = ramp[4 if phase == 0 else 2]
    return tile.scatter(6, ramp, "2", "4", "4", "5", "2")


def draw_snow(size: int) -> Canvas:
    tile = Canvas(size, seed=9).fill_noise(p.SNOW, "3344", 4, 3)
    return tile.scatter(5, p.SNOW, ".55. 4..4 .22.", "555 .22", "5", "55. .22")


def draw_gravel(size: int) -> Canvas:
    tile = Canvas(size, seed=7).fill_noise(p.WARM_STONE, "112", 2, 2)
    for ramp in (p.STONE, p.WARM_STONE, p.PALE_STONE):
        tile.scatter(11, ramp, ".43. 4332 .21.", "43 21", "443 321", ".4. 432 .1.", "54 32")
    return tile


def draw_mud(size: int) -> Canvas:
    tile = Canvas(size, seed=12).fill_noise(p.MUD, "2333", 3, 2)
    return tile.scatter(6, p.MUD, ".11. 1222 .44.", "111 .44", "54", "11 44")


def draw_clay(size: int) -> Canvas:
    tile = Canvas(size, seed=13).fill_noise(p.CLAY, "23334", 5, 2)
    return tile.scatter(3, p.CLAY, "122 .44", "22.. 4422 ..44")


def draw_ice(size: int, ramp: Ramp = p.ICE) -> Canvas:
    tile = Canvas(size, seed=14).fill_noise(ramp, "2333", 3, 3)
    return tile.scatter(5, ramp, "....4 ...4. ..5.. .4... 4....", "..4 .4. 4..",
                        "4... 14.. .144 ...1", ".5 4.")


def draw_water() -> Canvas:
    tile = Canvas(seed=15).fill_noise(p.WATER, "2233", 5, 2)
    return tile.scatter(6, p.WATER, ".44. 4..4", "444", "4554", "111")


def draw_overhang(cover: Canvas, ramp: Ramp, depths: str) -> Canvas:
    """The side of a dirt block, with its cover hanging over the edge and casting a shadow."""
    tile = draw_soil(BLOCK)
    for x, depth in enumerate(map(int, depths)):
        for y in range(depth):
            tile[x, y] = cover[x, y]
        tile[x, depth - 1] = ramp[1]
        tile[x, depth] = p.SOIL[0 if depth < 7 else 1]
    return tile


def draw_ore(size: int, ramp: Ramp, nuggets: tuple[str, ...], seed: int) -> Canvas:
    tile = draw_rock(size, p.STONE)
    tile.rng.state = seed
    positions = ((1, 2), (9, 1), (5, 7), (11, 8), (1, 11), (8, 12))  # clear of a block's edges
    for index, (x, y) in enumerate(positions if size == BLOCK else tile.sample_points(6)):
        nugget = nuggets[(index + seed) % len(nuggets)]
        tile.draw_pattern(nugget, ramp, (x + tile.rng.next_index(2), y), s=p.STONE[0])
    return tile


def draw_tiles() -> dict[str, Canvas]:
    both: dict[tuple[str, str], Callable[[int], Canvas]] = {
        ("stone", "rock"): lambda size: draw_rock(size, p.STONE),
        ("slate", "slate"): lambda size: draw_rock(size, p.SLATE, 8, 4, seed=5),
        ("basalt_top", "basalt_top"): lambda size: draw_rock(size, p.BASALT, 9, 1, seed=6),
        ("dirt", "soil"): draw_soil,
        ("grass", "turf"): lambda size: draw_turf(size, p.GRASS),
        ("dry_grass", "dry_turf"): lambda size: draw_turf(size, p.DRY_GRASS),
        ("sand", "sand"): lambda size: draw_dunes(size, p.SAND),
        ("red_sand", "red_sand"): lambda size: draw_dunes(size, p.RED_SAND),
        ("packed_ice", "ice"): draw_ice,
    }
    for draw in (draw_basalt, draw_moss, draw_forest_floor, draw_snow, draw_gravel, draw_mud,
                 draw_clay):
        name = draw.__name__.removeprefix("draw_")
        both[name, name] = draw
    made = {block: drawer(BLOCK) for (block, _), drawer in both.items()}
    made |= {f"ground_{material}": drawer(GROUND) for (_, material), drawer in both.items()}

    bedded = {"sandstone": p.SANDSTONE, "red_rock": p.RED_ROCK, "limestone": p.LIMESTONE}
    for seed, (name, ramp) in enumerate(bedded.items()):
        for prefix, size in (("", BLOCK), ("ground_", GROUND)):
            made[f"{prefix}{name}"] = draw_strata(size, ramp, seed)
            made[f"{prefix}{name}_top"] = draw_weathered(size, ramp)

    lumps = (".54. 4332 321s .ss.", "54. 432 .1s", "43 21 .s")
    veins = ("..54 5432 321s ss..", "54.. 3432 .s1s", "53 21 .s")
    gems = (".55. 5432 .21s ..s.", "54 31 .s", ".54 431 1ss")
    ores = {"coal": (p.COAL, lumps), "iron": (p.RUST, lumps), "copper": (p.COPPER, veins),
            "gold": (p.GOLD, veins), "diamond": (p.DIAMOND, gems)}
    for seed, (name, (ramp, nuggets)) in enumerate(ores.items()):
        made[f"{name}_ore"] = draw_ore(BLOCK, ramp, nuggets, seed)
        made[f"ground_{name}_ore"] = draw_ore(GROUND, ramp, nuggets, seed)

    return made | {
        "grass_side": draw_overhang(made["grass"], p.GRASS, "6756687656757865"),
        "dry_grass_side": draw_overhang(made["dry_grass"], p.DRY_GRASS, "5767568675657686"),
        "forest_floor_side": draw_overhang(made["forest_floor"], p.LITTER, "3443344543334543"),
        "snow_side": draw_overhang(made["snow"], p.SNOW, "5566554455666554"),
        "obsidian": draw_rock(BLOCK, p.OBSIDIAN, 5, 1, seed=9).scatter(3, p.OBSIDIAN, ".5 4.", "5"),
        "ice": draw_ice(BLOCK, p.THIN_ICE),
        "water": draw_water(),
    }
