-- The built-in pack, which every other pack overrides. See docs/packs.md. This file defines nature;
-- building.lua, furniture.lua and fixtures.lua run after it. tools/draw_tiles.py generates the
-- tiles, and tools/make_sounds.py the sounds.
pack.tiles { folder = "tiles" }
pack.sounds { folder = "sounds" }

-- The globals below are shared with the other files.

WOOD_PREFIXES = { "", "birch_", "pine_", "acacia_", "cherry_", "palm_" }
FACINGS = { "north", "east", "south", "west" }

function make_column_tiles(side, top, bottom)
    return { side = side, top = top, bottom = bottom or top }
end

function define_block(category, fields)
    fields.category = category
    pack.block(fields)
end

-- For a name that release 0.1 left free, which a pack may therefore use for a block of any shape.
function define_overridable(category, fields)
    fields.overridable = true
    define_block(category, fields)
end

function define_cubes(category, sounds, names)
    for _, name in ipairs(names) do
        define_block(category, { name = name, sounds = sounds })
    end
end

-- Returns the front and the back of a flat rectangle that shows the part `uv` of `tile`. `corners`
-- run anticlockwise from the bottom left.
function make_two_sided_quads(corners, tile, uv)
    local left, top, right, bottom = table.unpack(uv or { 0, 0, 16, 16 })
    local a, b, c, d = table.unpack(corners)
    return { a, b, c, d, tile = tile, flat_lit = true,
        uv = { { left, bottom }, { right, bottom }, { right, top }, { left, top } } },
        { b, a, d, c, tile = tile, flat_lit = true,
            uv = { { right, bottom }, { left, bottom }, { left, top }, { right, top } } }
end

-- Ground. The first material is the default for brushes.

local materials = {
    { "rock", "stone" }, { "soil", "soil" }, { "turf", "grass" }, { "sand", "sand" },
    { "snow", "snow" }, { "gravel", "gravel" }, { "mud", "mud" }, { "clay", "soil" },
    { "dry_turf", "grass" }, { "forest_floor", "leaves" }, { "moss", "grass" },
    { "red_sand", "sand" }, { "ice", "glass" }, { "slate", "stone" },
}
for _, material in ipairs(materials) do
    local name, sounds = table.unpack(material)
    pack.material { name = name, tiles = "ground_" .. name, sounds = sounds }
end

local layered_rocks = { "sandstone", "red_rock", "limestone", "basalt" }
for _, name in ipairs(layered_rocks) do
    local tile = "ground_" .. name
    pack.material { name = name, tiles = { top = tile .. "_top", side = tile } }
end

-- Earth

define_cubes("terrain", "stone", { "stone", "slate", "obsidian" })
for _, name in ipairs(layered_rocks) do
    define_block("terrain", { name = name, tiles = make_column_tiles(name, name .. "_top") })
end
define_cubes("terrain", "soil", { "dirt", "clay" })
for _, cover in ipairs { { "grass", "grass" }, { "dry_grass", "grass" },
    { "forest_floor", "leaves" } } do
    local name, sounds = table.unpack(cover)
    define_block("terrain", { name = name, sounds = sounds,
        tiles = make_column_tiles(name .. "_side", name, "dirt") })
end
define_block("terrain", { name = "snowy_grass", sounds = "snow",
    tiles = make_column_tiles("snow_side", "snow", "dirt") })
define_cubes("terrain", "grass", { "moss" })
define_cubes("terrain", "mud", { "mud" })
define_cubes("terrain", "gravel", { "gravel" })
define_cubes("terrain", "sand", { "sand", "red_sand" })
define_cubes("terrain", "snow", { "snow" })
define_cubes("terrain", "glass", { "ice", "packed_ice" })
define_block("terrain", { name = "water", shape = "water", sounds = "water" })

-- A layer on a layer makes it deeper.
local snow_layer = { name = "snow_layer", tiles = "snow", sounds = "snow", support = "floor",
    states = { layers = { 1, 2, 3, 4, 5, 6, 7, 8 } }, cases = {}, merges = {} }
for count = 1, 8 do
    local when = "layers=" .. count
    snow_layer.cases[count] = { when = when, item_count = count,
        boxes = { { 0, 0, 0, 16, 2 * count, 16 } } }
    if count < 8 then
        snow_layer.merges[count] = { when = when, side = "top", set = "layers=" .. count + 1 }
    end
end
define_overridable("terrain", snow_layer)

for _, ore in ipairs { "coal_ore", "iron_ore", "copper_ore", "gold_ore", "diamond_ore" } do
    define_block("terrain", { name = ore })
    pack.material { name = ore, tiles = "ground_" .. ore }
end

local crystals = {
    blue = { 9, 12, 15 }, violet = { 13, 10, 15 }, green = { 10, 14, 12 }, amber = { 15, 13, 9 },
}
for colour, light in pairs(crystals) do
    define_block("lights", { name = "crystal_" .. colour, light = light, sounds = "crystal" })
    define_block("lights", { name = "shard_" .. colour, shape = "plant", sounds = "crystal",
        light = { light[1] - 3, light[2] - 3, light[3] - 3 } })
end

-- Trees and plants

local function define_leaves(name)
    define_block("plants", { name = name, shades = true, sounds = "leaves" })
end

for _, wood in ipairs(WOOD_PREFIXES) do
    local log = wood .. "log"
    define_block("wood", { name = log, shape = "log", sounds = "wood",
        tiles = make_column_tiles(log, log .. "_top") })
    define_cubes("wood", "wood", { wood .. "planks" })
    define_leaves(wood .. "leaves")
end
define_leaves("autumn_leaves")
define_block("plants", { name = "snowy_leaves", like = "pine_leaves",
    tiles = make_column_tiles("snowy_leaves", "snow", "pine_leaves") })
define_block("plants", { name = "cactus", sounds = "cloth",
    tiles = make_column_tiles("cactus", "cactus_top") })

for _, name in ipairs { "tall_grass", "dry_tuft", "fern", "bush", "dead_bush", "reeds", "poppy",
    "dandelion", "cornflower", "daisy", "lavender", "mushroom" } do
    define_block("plants", { name = name, shape = "plant", sounds = "leaves" })
end
define_block("plants", { name = "glow_mushroom", shape = "plant", light = { 3, 10, 10 },
    sounds = "leaves" })

for _, name in ipairs { "seagrass", "kelp", "coral_red", "coral_yellow", "coral_violet" } do
    define_overridable("plants", { name = name, shape = "plant", sounds = "leaves",
        waterlogged = true, replaceable = name == "seagrass" })
end

-- It goes in the cell above the water.
define_overridable("plants", { name = "lily_pad", sounds = "leaves",
    quads = { make_two_sided_quads { { 0, 0, 16 }, { 16, 0, 16 }, { 16, 0, 0 }, { 0, 0, 0 } } },
    selection = { { 0, 0, 0, 16, 1, 16 } } })

-- Unlike a ladder, it may hang free.
define_overridable("plants", { name = "vine", shape = "ladder", sounds = "leaves",
    support = "none", passable = true })
