-- The built-in furniture and lights. It uses the globals of pack.lua.

local facing_states = { facing = FACINGS }
local facing_player = { { set = "facing=@back" } }
local facing_away_from_wall = { { set = "facing=@back" }, { set = "facing=@face" } }

-- Appends two crossed sheets, from `bottom` to `top` and `radius` from the centre along x and z.
local function add_crossed_quads(quads, radius, bottom, top, tile, uv)
    local low, high = 8 - radius, 8 + radius
    for _, ends in ipairs { { high, low }, { low, high } } do
        local left, right = table.unpack(ends)
        quads[#quads + 1], quads[#quads + 2] = make_two_sided_quads({ { low, bottom, left },
            { high, bottom, right }, { high, top, right }, { low, top, left } }, tile, uv)
    end
    return quads
end

-- Furniture

define_cubes("furniture", "wood", { "crate" })
define_block("furniture", { name = "bookshelf", sounds = "wood",
    tiles = make_column_tiles("bookshelf", "planks") })
define_overridable("furniture", { name = "carpet", shape = "carpet", tint = "#c8463c",
    sounds = "cloth" })

-- Tables join. A side is true if another table is there, and only free corners have legs.
local joined_table = { name = "table", tiles = { all = "beam", top = "table_top" }, sounds = "wood",
    boxes = { { 0, 14, 0, 16, 16, 16, tiles = { side = "table_top" } } },
    group = "table", states = {},
    cases = {
        { when = "north=false,west=false", boxes = { { 1, 0, 1, 4, 14, 4 } } },
        { when = "north=false,east=false", boxes = { { 12, 0, 1, 15, 14, 4 } } },
        { when = "south=false,west=false", boxes = { { 1, 0, 12, 4, 14, 15 } } },
        { when = "south=false,east=false", boxes = { { 12, 0, 12, 15, 14, 15 } } },
    },
    connections = { { set = "north=false,east=false,south=false,west=false" } } }
for index, side in ipairs(FACINGS) do
    joined_table.states[side] = { false, true }
    joined_table.connections[index + 1] = { side = side, set = side .. "=true" }
end
define_overridable("furniture", joined_table)

define_overridable("furniture", { name = "chair", tiles = { all = "beam", top = "table_top" },
    sounds = "wood", states = facing_states, placement = facing_player,
    boxes = {
        { 3, 0, 3, 5, 6, 5 }, { 11, 0, 3, 13, 6, 5 }, { 3, 6, 3, 13, 8, 11 },
        { 3, 0, 11, 5, 16, 13 }, { 11, 0, 11, 13, 16, 13 }, { 5, 6, 11, 11, 8, 13 },
        { 5, 10, 11.5, 11, 11.5, 12.5 }, { 5, 13, 11.5, 11, 16, 12.5 },
    },
    selection = { { 3, 0, 3, 13, 8, 13 }, { 3, 8, 11, 13, 16, 13 } } })

-- The head is to the north. Only the blanket takes the block's tint.
local function make_untinted(tile, box)
    box.tiles, box.tint = tile, "#ffffff"
    return box
end

define_overridable("furniture", { name = "bed", tiles = "blanket", tint = "#c8463c",
    sounds = "cloth",
    states = { facing = FACINGS,
        part = { "foot", "head", offsets = { { 0, 0, 0 }, { 0, 0, -1 } } } },
    cases = {
        { when = "part=foot", boxes = {
            { 0.5, 4, 0, 15.5, 9, 14 },
            make_untinted("pine_beam", { 1, 2, 0, 15, 4, 14 }),
            make_untinted("pine_beam", { 0, 0, 14, 2, 11, 16 }),
            make_untinted("pine_beam", { 14, 0, 14, 16, 11, 16 }),
            make_untinted("pine_planks", { 2, 2, 14, 14, 10, 15.5 }),
        }, collision = { { 0, 0, 0, 16, 8, 16 } } },
        { when = "part=head", boxes = {
            { 0.5, 4, 12, 15.5, 9, 16 },
            make_untinted("wool", { 0.5, 4, 10, 15.5, 9, 12 }),
            make_untinted("wool", { 1, 4, 2, 15, 8, 10 }),
            make_untinted("wool", { 3, 8, 3, 13, 10, 8 }),
            make_untinted("pine_beam", { 1, 2, 2, 15, 4, 16 }),
            make_untinted("pine_beam", { 0, 0, 0, 2, 15, 2 }),
            make_untinted("pine_beam", { 14, 0, 0, 16, 15, 2 }),
            make_untinted("pine_planks", { 2, 2, 0.5, 14, 14, 2 }),
        }, collision = { { 0, 0, 0, 16, 8, 16 } } },
    } })

define_overridable("furniture", { name = "chest", sounds = "wood",
    tiles = { side = "chest", top = "chest_top", bottom = "chest_top" },
    states = facing_states, placement = facing_player,
    boxes = { { 1, 0, 2, 15, 13, 14, uv = { side = { 1, 3, 15, 16 } } },
        { 7, 6, 1, 9, 10, 2, tiles = "gold_block" } },
    selection = { { 1, 0, 1, 15, 13, 14 } } })

-- What stands on a shelf is symmetric in shape, because a mirrored shelf has the same state.
local function make_book(x, width, height, tint)
    return { x, 5, 10, x + width, 5 + height, 15, tiles = { all = "book", top = "book_top" },
        tint = tint, uv = { north = { 0, 0, width, 8 } } }
end

local function make_jar(x, width, height, tint)
    local z = 12.5 - width / 2
    return { x, 5, z, x + width, 5 + height, z + width, tiles = "plaster", tint = tint },
        { x + 0.5, 5 + height, z + 0.5, x + width - 0.5, 6 + height, z + width - 0.5 }
end

local jars = {}
for _, jar in ipairs { { 1, 4, 5, "#7fa8c9" }, { 6.5, 3, 3, "#e0b055" },
    { 11, 4, 5, "#c9785a" } } do
    jars[#jars + 1], jars[#jars + 2] = make_jar(table.unpack(jar))
end

define_overridable("furniture", { name = "shelf", tiles = "table_top", sounds = "wood",
    states = { facing = FACINGS, contents = { "none", "books", "jars" } }, use = "contents",
    placement = facing_away_from_wall, support = "wall",
    boxes = { { 0, 3.5, 8, 16, 5, 16 }, { 2, 0, 14, 4, 3.5, 16 }, { 12, 0, 14, 14, 3.5, 16 },
        { 2, 2, 11, 4, 3.5, 14 }, { 12, 2, 11, 14, 3.5, 14 } },
    cases = {
        { when = "contents=books", boxes = {
            make_book(1, 2, 7, "#b5473a"), make_book(3, 2, 8, "#4f7d4a"),
            make_book(5, 2, 6, "#d1a544"), make_book(7, 2, 8, "#46618f"),
            make_book(9, 2, 6, "#b5473a"), make_book(11, 2, 8, "#7d4a6b"),
            make_book(13, 2, 7, "#d8cbb0"),
        } },
        { when = "contents=jars", boxes = jars },
    } })

-- The quads show the block's own tile, which each case replaces with its plant's.
local plants = { "poppy", "dandelion", "cornflower", "daisy", "lavender", "fern", "bush",
    "dead_bush", "mushroom" }
local pot_cases = {
    { when = "plant=" .. table.concat(plants, "|"), quads = add_crossed_quads({}, 4.5, 6, 19) },
    { when = "plant=cactus",
        boxes = { { 6, 6, 6, 10, 15, 10, tiles = { side = "cactus", top = "cactus_top" } } } },
}
local plant_values = { "none", "cactus" }
for index, plant in ipairs(plants) do
    pot_cases[index + 2] = { when = "plant=" .. plant, tiles = plant }
    plant_values[index + 2] = plant
end
define_overridable("furniture", { name = "flower_pot", states = { plant = plant_values },
    use = "plant", cases = pot_cases, support = "floor",
    boxes = { { 5, 0, 5, 11, 4, 11, tiles = "flower_pot" },
        { 4, 4, 4, 12, 6, 12, tiles = { all = "flower_pot", top = "flower_pot_top" } } },
    selection = { { 4, 0, 4, 12, 6, 12 } } })

define_overridable("furniture", { name = "sign", tiles = "sign", sounds = "wood",
    states = facing_states, placement = facing_player, passable = true, support = "floor",
    boxes = { { 7, 0, 7, 9, 6, 9, tiles = "pine_beam" },
        { 0, 6, 7, 16, 16, 9, uv = { side = { 0, 3, 16, 13 } } } },
    text = { 1, 7, 7, 15, 15, 9 } })

define_overridable("furniture", { name = "wall_sign", tiles = "sign", sounds = "wood",
    states = facing_states, placement = facing_away_from_wall, passable = true, support = "wall",
    boxes = { { 0, 3, 14.5, 16, 13, 16 } }, text = { 1, 4, 14.5, 15, 12, 16 } })

-- These two are decoration: nothing reacts to them.
define_overridable("furniture", { name = "pressure_plate", tiles = "polished_stone",
    boxes = { { 1, 0, 1, 15, 1, 15 } }, passable = true, support = "floor" })

define_overridable("furniture", { name = "button", tiles = "polished_stone", passable = true,
    states = { facing = FACINGS, face = { "wall", "floor", "ceiling" } },
    cases = {
        { when = "face=wall", boxes = { { 5, 6, 14, 11, 10, 16 } }, support = "wall" },
        { when = "face=floor|ceiling", boxes = { { 5, 0, 6, 11, 2, 10 } }, support = "floor" },
        { when = "face=ceiling", flip = "y" },
    },
    placement = { { set = "facing=@back,face=wall" }, { set = "facing=@face" },
        { when = "@face=top", set = "face=floor" },
        { when = "@face=bottom", set = "face=ceiling" } } })

-- Lights

local flame_light = { 15, 13, 10 }

define_block("lights", { name = "torch", shape = "torch", light = { 14, 12, 9 }, sounds = "wood" })
define_block("lights", { name = "lantern", light = flame_light, sounds = "metal" })
define_block("lights", { name = "lamp", light = 15, sounds = "glass" })
define_block("lights", { name = "lamp_red", light = { 15, 0, 0 }, sounds = "glass" })
define_block("lights", { name = "lamp_green", light = { 0, 15, 0 }, sounds = "glass" })
define_block("lights", { name = "lamp_blue", light = { 0, 0, 15 }, sounds = "glass" })

-- The tile has the side at its left, and the roof at its right.
local function define_lantern(name, bottom, chain_top, support)
    local roof = { 8, 0, 14, 6 }
    define_overridable("lights", { name = name, tiles = "small_lantern", light = flame_light,
        sounds = "metal", support = support,
        boxes = {
            { 5, bottom, 5, 11, bottom + 8, 11, flat_lit = true,
                uv = { all = roof, side = { 0, 0, 6, 8 } } },
            { 6, bottom + 8, 6, 10, bottom + 9, 10, flat_lit = true, uv = roof },
        },
        quads = add_crossed_quads({}, 1.5, bottom + 9, chain_top, "chain",
            { 6, 0, 10, chain_top - bottom - 9 }),
        selection = { { 5, bottom, 5, 11, bottom + 9, 11 } } })
end
define_lantern("standing_lantern", 0, 11, "floor")
define_lantern("hanging_lantern", 1, 24, "ceiling") -- the chain reaches a beam or a top slab

define_overridable("metal", { name = "chain", shape = "log", sounds = "metal", climbable = true,
    quads = add_crossed_quads({}, 1.5, 0, 16, nil, { 6, 0, 10, 16 }),
    selection = { { 6.5, 0, 6.5, 9.5, 16, 9.5 } } })

local light = { name = "light", sounds = "cloth", invisible = true, passable = true,
    selection = { { 6, 6, 6, 10, 10, 10 } }, states = { level = {} }, cases = {} }
for level = 15, 0, -1 do
    light.states.level[16 - level] = level
    light.cases[16 - level] = { when = "level=" .. level, light = level }
end
define_overridable("lights", light)
