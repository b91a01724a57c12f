-- The built-in building materials, and the parts of a building. It uses the globals of pack.lua.

-- Materials

define_cubes("stone", "stone", { "cobblestone", "mossy_cobblestone", "stone_brick",
    "mossy_stone_brick", "cracked_stone_brick", "carved_stone", "polished_stone", "sandstone_brick",
    "marble", "brick" })
define_cubes("roofs", "stone", { "roof_tiles", "slate_tiles" })
define_cubes("stone", "stone", { "plaster" })
define_cubes("colour", "stone", { "colour" })
define_block("stone", { name = "pillar", shape = "log",
    tiles = make_column_tiles("pillar", "pillar_top") })
define_cubes("wood", "wood", { "timber_frame" })
define_cubes("roofs", "grass", { "thatch" })
define_cubes("colour", "cloth", { "wool" })
define_cubes("metal", "metal", { "iron_block", "copper_block", "gold_block" })

define_cubes("colour", "glass", { "glass" })
define_block("colour", { name = "glass_pane", like = "glass", shape = "pane" })
local stains = {
    red = "#ff5548", amber = "#ffb53c", green = "#5fe070", blue = "#5096ff", violet = "#b870ff",
}
for colour, tint in pairs(stains) do
    define_block("colour", { name = "glass_" .. colour, tiles = "stained_glass", tint = tint,
        sounds = "glass" })
end

-- Slabs, stairs, walls and slopes

-- Release 0.1 has the slab and the stairs of each material with a "*".
local materials = {
    stone = "stone* cobblestone* mossy_cobblestone stone_brick* mossy_stone_brick "
        .. "cracked_stone_brick carved_stone polished_stone sandstone* sandstone_brick red_rock "
        .. "limestone slate basalt obsidian marble brick* plaster*",
    wood = "planks* birch_planks* pine_planks* acacia_planks* cherry_planks* palm_planks "
        .. "timber_frame",
    roofs = "roof_tiles* slate_tiles thatch",
    metal = "iron_block copper_block gold_block",
    colour = "colour wool glass",
}
for category, names in pairs(materials) do
    for material, mark in names:gmatch("([%a_]+)(%*?)") do
        local prefix = material == "roof_tiles" and "roof_" or material .. "_"
        local define = mark == "*" and define_block or define_overridable
        define(category, { name = prefix .. "slab", like = material, shape = "slab" })
        define(category, { name = prefix .. "stairs", like = material, shape = "stairs" })
        define_overridable(category, { name = prefix .. "wall", like = material, shape = "wall" })
        define_overridable(category, { name = prefix .. "slope", like = material, shape = "slope" })
    end
end

-- Carpentry

local function make_door(name, sounds)
    return { name = name, shape = "door", tiles = { top = name .. "_top" }, sounds = sounds }
end

for _, wood in ipairs(WOOD_PREFIXES) do
    local planks = wood .. "planks"
    local define_fence = (wood == "" or wood == "pine_") and define_block or define_overridable
    local define_door = wood == "" and define_block or define_overridable
    define_fence("wood", { name = wood .. "fence", like = planks, shape = "fence" })
    define_overridable("wood", { name = wood .. "beam", shape = "beam", sounds = "wood",
        tiles = make_column_tiles(wood .. "beam", wood .. "log_top") })
    define_door("doors", make_door(wood .. "door", "wood"))
    define_overridable("doors", { name = planks .. "_trapdoor", shape = "trapdoor",
        sounds = "wood" })
    define_overridable("doors", { name = planks .. "_gate", like = planks, shape = "gate" })
end
define_block("wood", { name = "ladder", shape = "ladder", sounds = "wood" })

define_block("colour", { name = "railing", like = "plaster", shape = "fence" })
define_block("colour", { name = "panel", like = "plaster", shape = "ladder" })
define_block("colour", { name = "peg", like = "plaster", shape = "torch" })

-- Metalwork

define_block("metal", { name = "iron_bars", shape = "pane", sounds = "metal" })
define_overridable("doors", make_door("iron_door", "metal"))
define_overridable("doors", { name = "iron_trapdoor", shape = "trapdoor", sounds = "metal" })

define_overridable("metal", { name = "rail", tiles = "pine_planks", sounds = "metal",
    states = { facing = FACINGS },
    boxes = {
        { 1, 0, 2.5, 15, 1, 5.5 }, { 1, 0, 10.5, 15, 1, 13.5 },
        { 3, 1, 0, 4, 2, 16, tiles = "iron_block" }, { 12, 1, 0, 13, 2, 16, tiles = "iron_block" },
    },
    selection = { { 1, 0, 0, 15, 2, 16 } }, passable = true, support = "floor" })
