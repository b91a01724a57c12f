-- Built-in blocks that complete the shapes of imported buildings. It uses the globals of pack.lua.

local facing_states = { facing = FACINGS }
local facing_player = { { set = "facing=@back" } }
local facing_away_from_wall = { { set = "facing=@back" }, { set = "facing=@face" } }
local flame_light = { 14, 12, 9 }

local function make_untinted(tile, box)
    box.tiles, box.tint = tile, "#ffffff"
    return box
end

-- Rails

-- It joins the south to the east, so a mirror turns it.
define_overridable("metal", { name = "rail_curve", tiles = "iron_block", sounds = "metal",
    states = { facing = { "north", "east", "south", "west",
        mirrored = { "east", "north", "west", "south" } } },
    boxes = {
        { 1, 0, 10.5, 10.5, 1, 13.5, tiles = "pine_planks" },
        { 10.5, 0, 1, 13.5, 1, 10.5, tiles = "pine_planks" },
        { 10.5, 0, 10.5, 15, 1, 15, tiles = "pine_planks" },
        { 3, 1, 4, 4, 2, 16 }, { 4, 1, 3, 16, 2, 4 }, { 3, 1, 3, 4, 2, 4 },
        { 12, 1, 13, 13, 2, 16 }, { 13, 1, 12, 16, 2, 13 }, { 12, 1, 12, 13, 2, 13 },
    },
    selection = { { 1, 0, 1, 16, 2, 16 } }, fixed_tiles = true, passable = true,
    support = "floor" })

-- It rises to the north.
local ramp_quads = {}
local function add_ramp_strip(tile, left, right, low, high, lift)
    ramp_quads[#ramp_quads + 1], ramp_quads[#ramp_quads + 2] = make_two_sided_quads({
        { left, low + lift, 16 - low }, { right, low + lift, 16 - low },
        { right, high + lift, 16 - high }, { left, high + lift, 16 - high },
    }, tile, { left, low, right, high })
end
add_ramp_strip("pine_planks", 1, 15, 2, 5, 1)
add_ramp_strip("pine_planks", 1, 15, 11, 14, 1)
add_ramp_strip("iron_block", 3, 4, 0, 16, 2)
add_ramp_strip("iron_block", 12, 13, 0, 16, 2)
define_overridable("metal", { name = "rail_ramp", tiles = "iron_block", sounds = "metal",
    states = facing_states, quads = ramp_quads, selection = { { 1, 0, 0, 15, 8, 16 } },
    passable = true, support = "floor" })

-- Plants and water

-- It has a sheet on each side that is true, or else on the floor.
local cluster = { name = "vine_cluster", tiles = "vine", sounds = "leaves", passable = true,
    climbable = true, states = {}, cases = {
        { when = "north=false,east=false,south=false,west=false,up=false",
            boxes = { { 0, 0, 0, 16, 1, 16, hidden = FACINGS } } },
    } }
local edges_of_z, edges_of_x = { "west", "east", "bottom", "top" },
    { "north", "south", "bottom", "top" }
for side, box in pairs {
    north = { 0, 0, 0, 16, 16, 1, hidden = edges_of_z },
    south = { 0, 0, 15, 16, 16, 16, hidden = edges_of_z },
    west = { 0, 0, 0, 1, 16, 16, hidden = edges_of_x },
    east = { 15, 0, 0, 16, 16, 16, hidden = edges_of_x },
    up = { 0, 15, 0, 16, 16, 16, hidden = FACINGS },
} do
    cluster.states[side] = { false, true }
    cluster.cases[#cluster.cases + 1] = { when = side .. "=true", boxes = { box } }
end
define_overridable("plants", cluster)

define_overridable("terrain", { name = "bubbles", tiles = "plaster", sounds = "water",
    boxes = { { 7.5, 1, 7.5, 8.5, 2, 8.5 }, { 7, 6, 7, 9, 8, 9 }, { 7.5, 12, 7.5, 8.5, 13, 8.5 } },
    selection = { { 6, 0, 6, 10, 16, 10 } }, passable = true, replaceable = true,
    waterlogged = true })

-- Metalwork

local function define_ironwork(fields)
    fields.tiles, fields.tint, fields.sounds = "iron_block", "#606068", "metal"
    define_overridable("metal", fields)
end

-- Appends a basin to `boxes`. Its corners are separate, so that a rotation maps box to box.
local function add_basin(bottom, boxes)
    local edges = { 0, 2, 14, 16 }
    for x = 1, 3 do
        for z = 1, 3 do
            local top = x == 2 and z == 2 and bottom + 1 or 16
            boxes[#boxes + 1] = { edges[x], bottom, edges[z], edges[x + 1], top, edges[z + 1] }
        end
    end
    return boxes
end

define_ironwork { name = "anvil", states = facing_states, boxes = { { 3, 0, 2, 13, 3, 14 },
    { 6, 3, 5, 10, 11, 11 }, { 4, 11, 0, 12, 16, 16 } } }
define_ironwork { name = "cauldron", boxes = add_basin(3, { { 0, 0, 0, 3, 3, 3 },
    { 13, 0, 0, 16, 3, 3 }, { 0, 0, 13, 3, 3, 16 }, { 13, 0, 13, 16, 3, 16 } }) }
define_ironwork { name = "hopper",
    boxes = add_basin(10, { { 3, 5, 3, 13, 10, 13 }, { 6, 0, 6, 10, 5, 10 } }) }

define_overridable("metal", { name = "bell", tiles = "gold_block", sounds = "metal",
    boxes = { { 4, 4, 4, 12, 6, 12 }, { 5, 6, 5, 11, 12, 11 }, { 7, 12, 7, 9, 16, 9 } } })
define_overridable("metal", { name = "rod", shape = "log", tiles = "plaster", sounds = "metal",
    boxes = { { 7, 0, 7, 9, 16, 9 } } })

-- Lights

define_overridable("lights", { name = "glowing_rod", shape = "log", tiles = "plaster", light = 14,
    sounds = "glass", boxes = { { 7, 0, 7, 9, 16, 9, flat_lit = true } } })

local function make_flame(radius, bottom, top)
    return { 8 - radius, bottom, 8 - radius, 8 + radius, top, 8 + radius, tiles = "plaster",
        tint = "#ffb030", flat_lit = true }
end

define_overridable("lights", { name = "campfire", tiles = "log", sounds = "wood",
    states = { facing = FACINGS, lit = { true, false } }, use = "lit",
    boxes = { { 1, 0, 0, 5, 3, 16 }, { 11, 0, 0, 15, 3, 16 }, { 0, 3, 1, 16, 6, 5 },
        { 0, 3, 11, 16, 6, 15 } },
    selection = { { 0, 0, 0, 16, 6, 16 } },
    cases = { { when = "lit=true", light = flame_light,
        boxes = { make_flame(2.5, 0, 8), make_flame(1, 8, 12) } } } })

define_overridable("lights", { name = "candle", tiles = "plaster", sounds = "cloth",
    states = { lit = { false, true } }, use = "lit", passable = true, support = "floor",
    boxes = { { 7, 0, 7, 9, 6, 9 } }, selection = { { 6, 0, 6, 10, 8, 10 } },
    cases = { { when = "lit=true", light = { 8, 6, 3 }, boxes = { make_flame(0.5, 6, 8) } } } })

-- Decoration

define_overridable("furniture", { name = "hanging_sign", tiles = "sign", sounds = "wood",
    states = facing_states, placement = facing_player, passable = true,
    boxes = { { 0, 0, 7, 16, 10, 9, uv = { side = { 0, 3, 16, 13 } } },
        { 3, 10, 7.5, 4, 16, 8.5, tiles = "basalt" },
        { 12, 10, 7.5, 13, 16, 8.5, tiles = "basalt" } },
    text = { 1, 1, 7, 15, 9, 9 } })

define_overridable("furniture", { name = "banner", tiles = "wool", sounds = "cloth",
    states = facing_states, placement = facing_player, passable = true, support = "floor",
    boxes = { { 3, 3, 6, 13, 16, 7 }, make_untinted("beam", { 7, 0, 7, 9, 16, 9 }) } })

define_overridable("furniture", { name = "wall_banner", tiles = "wool", sounds = "cloth",
    states = facing_states, placement = facing_away_from_wall, passable = true, support = "wall",
    boxes = { { 2, 0, 14.5, 14, 14, 15.5 }, make_untinted("beam", { 1, 14, 14, 15, 16, 16 }) } })

define_overridable("furniture", { name = "head", tiles = "plaster",
    states = { facing = { "none", table.unpack(FACINGS) } },
    placement = { { set = "facing=@face" } },
    cases = { { when = "facing=none", boxes = { { 4, 0, 4, 12, 8, 12 } } },
        { when = "facing=north|east|south|west", boxes = { { 4, 4, 8, 12, 12, 16 } } } } })
