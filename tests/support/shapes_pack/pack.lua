-- Blocks that use each part of the definition format.
local facing = { "north", "east", "south", "west" }

pack.block { name = "test_shelf", tiles = "planks", boxes = { { 0, 8, 0, 16, 10, 8 } },
    states = { facing = facing }, category = "furniture" }

pack.block { name = "test_furnace", tiles = { all = "stone", north = "brick" },
    states = { facing = facing, lit = { false, true } }, use = "lit",
    cases = { { when = "lit=true", light = { 12, 8, 2 }, tiles = { north = "lamp" } } } }

pack.block { name = "test_bed", tiles = "wool",
    states = { facing = facing,
        part = { "foot", "head", offsets = { { 0, 0, 0 }, { 0, 0, -1 } } } },
    boxes = { { 0, 0, 0, 16, 8, 16, tiles = { side = "planks" } } },
    cases = { { when = "part=head", boxes = { { 2, 8, 1, 14, 10, 7, tint = "#ffffff" } } } } }

pack.block { name = "test_bench", tiles = "planks", boxes = { { 0, 6, 0, 16, 8, 16 } },
    states = { facing = facing,
        part = { "middle", "left", "right",
            offsets = { { 0, 0, 0 }, { -1, 0, 0 }, { 1, 0, 0 } } } },
    cases = { { when = "part=left|right", boxes = { { 0, 0, 0, 2, 6, 16 } } },
        { when = "part=right", flip = "x" } } }

pack.block { name = "test_beam", tiles = "log", boxes = { { 4, 0, 4, 12, 16, 12 } },
    states = { axis = { "y", "x", "z" } } }

pack.block { name = "test_gate", tiles = "planks", group = "fence", connects = { "west", "east" },
    states = { facing = facing, open = { false, true } }, use = "open",
    boxes = { { 0, 0, 7, 2, 16, 9 }, { 14, 0, 7, 16, 16, 9 } },
    cases = { { when = "open=true", passable = true },
        { when = "open=false", boxes = { { 2, 6, 7, 14, 14, 9 } },
            collision = { { 0, 0, 7, 16, 24, 9 } } } } }

pack.block { name = "test_slope", tiles = "roof_tiles", states = { facing = facing },
    quads = {
        { { 0, 0, 16 }, { 16, 0, 16 }, { 16, 16, 0 }, { 0, 16, 0 } },
        { { 0, 0, 0 }, { 0, 0, 16 }, { 0, 16, 0 }, { 0, 16, 0 } },
        { { 16, 0, 16 }, { 16, 0, 0 }, { 16, 16, 0 }, { 16, 16, 0 } },
    },
    selection = { { 0, 0, 0, 16, 8, 16 }, { 0, 8, 0, 16, 16, 8 } } }

pack.block { name = "test_lantern", tiles = "lantern", light = 14,
    states = { hanging = { false, true } }, boxes = { { 5, 0, 5, 11, 8, 11 } }, support = "floor",
    cases = { { when = "hanging=true", flip = "y" } },
    placement = { { when = "@face=bottom", set = "hanging=true" } } }

pack.block { name = "test_sign", tiles = "planks", states = { facing = facing }, support = "wall",
    boxes = { { 0, 4, 14, 16, 12, 16 } }, text = { 1, 5, 14, 15, 11, 16 },
    placement = { { set = "facing=@back" }, { set = "facing=@face" } } }

pack.block { name = "test_vine", tiles = "leaves", passable = true, climbable = true,
    states = { north = { false, true }, east = { false, true }, south = { false, true },
        west = { false, true } },
    boxes = { { 7, 0, 7, 9, 16, 9 } },
    cases = {
        { when = "north=true", boxes = { { 1, 0, 0, 15, 16, 1 } } },
        { when = "east=true", boxes = { { 15, 0, 1, 16, 16, 15 } } },
        { when = "south=true", boxes = { { 1, 0, 15, 15, 16, 16 } } },
        { when = "west=true", boxes = { { 0, 0, 1, 1, 16, 15 } } },
    } }

pack.block { name = "test_rail", tiles = "iron_block",
    states = { run = { "along", "across", rotated = { "across", "along" } } },
    cases = { { when = "run=along", boxes = { { 6, 0, 0, 10, 1, 16 } } },
        { when = "run=across", boxes = { { 0, 0, 6, 16, 1, 10 } } } } }

pack.block { name = "test_light", invisible = true, passable = true, light = 13 }
pack.block { name = "test_kelp", like = "reeds", waterlogged = true }
