-- The blocks that Karst shares with Minecraft and Luanti, and Minecraft's nearest to the others.
-- The other foreign_*.lua files run after it, and use its globals.
-- src/formats/foreign.c calls the functions of `lookups` with a base name and a table of states.

lookups = {}

-- A value of either table may be a function, which takes the states and returns the value.
matches = {} -- by foreign name: Karst's block
exports = {} -- by Karst's block: Minecraft's, with its default states

local swatches = {} -- Minecraft's plain coloured cubes

function iterate_words(text)
    return text:gmatch("%S+")
end

local function set_export(block, name, states)
    local suffix = states and "[" .. states .. "]" or ""
    exports[block] = exports[block] or "minecraft:" .. name .. suffix
end

local function map_minecraft_block(name, block, states)
    matches["minecraft:" .. name] = matches["minecraft:" .. name] or block
    set_export(block, name, states)
end

-- Minecraft's blocks that Karst has too. The mapping is one to one, so each round-trips.

for name in iterate_words [[stone dirt sand red_sand gravel clay mud ice packed_ice obsidian
    sandstone cobblestone mossy_cobblestone coal_ore iron_ore copper_ore gold_ore diamond_ore
    iron_block copper_block gold_block bookshelf glass torch fern dead_bush poppy dandelion
    cornflower seagrass lily_pad flower_pot cauldron]] do
    map_minecraft_block(name, name)
end

for name, block in pairs {
    bricks = "brick", stone_bricks = "stone_brick", mossy_stone_bricks = "mossy_stone_brick",
    cracked_stone_bricks = "cracked_stone_brick", chiseled_stone_bricks = "carved_stone",
    smooth_stone = "polished_stone", cut_sandstone = "sandstone_brick", quartz_block = "marble",
    red_sandstone = "red_rock", calcite = "limestone", deepslate_tiles = "slate_tiles",
    snow_block = "snow", moss_block = "moss", glowstone = "lamp", white_wool = "wool",
    short_grass = "tall_grass", oxeye_daisy = "daisy", allium = "lavender",
    red_mushroom = "mushroom", red_stained_glass = "glass_red",
    orange_stained_glass = "glass_amber", lime_stained_glass = "glass_green",
    blue_stained_glass = "glass_blue", purple_stained_glass = "glass_violet",
} do
    map_minecraft_block(name, block)
end

local DRY = "waterlogged=false"
local FACING = "facing=north," .. DRY
local UNCONNECTED = "east=false,north=false,south=false,west=false," .. DRY
local DOOR = "facing=north,half=lower,hinge=left,open=false,powered=false"
local TRAPDOOR = "half=bottom,open=false,powered=false," .. FACING
local LEAVES = "distance=7,persistent=true," .. DRY
local VINE = "east=false,north=false,south=false,up=false,west=false"
local SHAPE_STATES = {
    slab = "type=bottom," .. DRY,
    stairs = "half=bottom,shape=straight," .. FACING,
    wall = "east=none,north=none,south=none,up=true,west=none," .. DRY,
}

map_minecraft_block("water", "water", "level=0")
map_minecraft_block("grass_block", "grass", "snowy=false")
map_minecraft_block("podzol", "forest_floor", "snowy=false")
map_minecraft_block("basalt", "basalt", "axis=y")
map_minecraft_block("deepslate", "slate", "axis=y")
map_minecraft_block("hay_block", "thatch", "axis=y")
map_minecraft_block("quartz_pillar", "pillar", "axis=y")
map_minecraft_block("cactus", "cactus", "age=0")
map_minecraft_block("sugar_cane", "reeds", "age=0")
map_minecraft_block("barrel", "crate", "facing=up,open=false")
map_minecraft_block("ladder", "ladder", FACING)
map_minecraft_block("iron_door", "iron_door", DOOR)
map_minecraft_block("iron_trapdoor", "iron_trapdoor", TRAPDOOR)
map_minecraft_block("glass_pane", "glass_pane", UNCONNECTED)
map_minecraft_block("iron_bars", "iron_bars", UNCONNECTED)
map_minecraft_block("chest", "chest", "type=single," .. FACING)
map_minecraft_block("oak_sign", "sign", "rotation=0," .. DRY)
map_minecraft_block("oak_wall_sign", "wall_sign", FACING)
map_minecraft_block("oak_hanging_sign", "hanging_sign", "attached=false,rotation=0," .. DRY)
map_minecraft_block("chain", "chain", "axis=y," .. DRY)
map_minecraft_block("light", "light", "level=15," .. DRY)
map_minecraft_block("stone_pressure_plate", "pressure_plate", "powered=false")
map_minecraft_block("stone_button", "button", "face=wall,facing=north,powered=false")
map_minecraft_block("snow", "snow_layer", "layers=1")
map_minecraft_block("kelp", "kelp", "age=0")
map_minecraft_block("bubble_column", "bubbles", "drag=false")
map_minecraft_block("anvil", "anvil", "facing=north")
map_minecraft_block("hopper", "hopper", "enabled=true,facing=down")
map_minecraft_block("campfire", "campfire", "lit=true,signal_fire=false," .. FACING)
map_minecraft_block("candle", "candle", "candles=1,lit=false," .. DRY)

-- Blocks whose states select among several of the other side's.

local function is_on_wall(states)
    return states.facing and states.facing ~= "none"
end

matches["minecraft:wall_torch"] = "torch[facing=north]"
function exports.torch(states)
    return is_on_wall(states) and "minecraft:wall_torch[facing=north]" or "minecraft:torch"
end

function exports.head(states)
    return is_on_wall(states) and "minecraft:skeleton_wall_skull[facing=north,powered=false]"
        or "minecraft:skeleton_skull[powered=false,rotation=0]"
end

matches["minecraft:lantern"] = function(states)
    return states.hanging == "true" and "hanging_lantern" or "standing_lantern"
end
set_export("standing_lantern", "lantern", "hanging=false," .. DRY)
set_export("hanging_lantern", "lantern", "hanging=true," .. DRY)

function choose_rail(states)
    local shape = states.shape or ""
    return shape:find("^ascending") and "rail_ramp"
        or (shape:find("h_east$") or shape:find("h_west$")) and "rail_curve" or "rail"
end
matches["minecraft:rail"] = choose_rail
set_export("rail", "rail", "shape=north_south," .. DRY)
set_export("rail_ramp", "rail", "shape=ascending_north," .. DRY)
set_export("rail_curve", "rail", "shape=south_east," .. DRY)

function choose_vine(states)
    local side_count = 0
    for side in iterate_words "north east south west" do
        side_count = side_count + (states[side] == "true" and 1 or 0)
    end
    local is_single = side_count == 1 and states.up ~= "true" and states.down ~= "true"
    return (is_single or not states.north and side_count == 0) and "vine" or "vine_cluster"
end
matches["minecraft:vine"] = choose_vine
set_export("vine", "vine", VINE)
set_export("vine_cluster", "vine", VINE)

local potted_plants = {
    poppy = "poppy", dandelion = "dandelion", cornflower = "cornflower", daisy = "oxeye_daisy",
    lavender = "allium", fern = "fern", bush = "azalea_bush", dead_bush = "dead_bush",
    mushroom = "red_mushroom", cactus = "cactus",
}
for _, name in pairs(potted_plants) do
    matches["minecraft:potted_" .. name] = "flower_pot"
end
function exports.flower_pot(states)
    local name = potted_plants[states.plant]
    return name and "minecraft:potted_" .. name or "minecraft:flower_pot"
end

-- Slabs, stairs, walls and slopes. Minecraft's name has a "*" if it is not the same material.

shape_prefixes = {} -- by material

local function map_shapes(material, prefix, slab, stairs, wall)
    shape_prefixes[material] = prefix
    for shape, name in pairs { slab = slab, stairs = stairs, wall = wall } do
        local block, foreign = prefix .. "_" .. shape, name:match("[^*]+") .. "_" .. shape
        if name:sub(-1) == "*" then
            set_export(block, foreign, SHAPE_STATES[shape])
        else
            map_minecraft_block(foreign, block, SHAPE_STATES[shape])
        end
    end
    exports[prefix .. "_slope"] = exports[prefix .. "_stairs"]
end

for material, names in pairs {
    stone = "stone stone andesite*",
    cobblestone = "cobblestone cobblestone cobblestone",
    mossy_cobblestone = "mossy_cobblestone mossy_cobblestone mossy_cobblestone",
    stone_brick = "stone_brick stone_brick stone_brick",
    mossy_stone_brick = "mossy_stone_brick mossy_stone_brick mossy_stone_brick",
    cracked_stone_brick = "stone_brick* stone_brick* stone_brick*",
    carved_stone = "stone_brick* stone_brick* stone_brick*",
    polished_stone = "smooth_stone polished_andesite* andesite*",
    sandstone = "sandstone sandstone sandstone",
    sandstone_brick = "cut_sandstone smooth_sandstone* sandstone*",
    red_rock = "red_sandstone red_sandstone red_sandstone",
    limestone = "diorite* diorite* diorite*",
    slate = "cobbled_deepslate* cobbled_deepslate* cobbled_deepslate*",
    slate_tiles = "deepslate_tile deepslate_tile deepslate_tile",
    basalt = "blackstone* blackstone* blackstone*",
    obsidian = "polished_blackstone* polished_blackstone* polished_blackstone*",
    marble = "smooth_quartz* smooth_quartz* diorite*",
    brick = "brick brick brick",
    plaster = "quartz quartz diorite*",
    roof_tiles = "granite granite granite",
    timber_frame = "oak* oak* mud_brick*",
    thatch = "bamboo_mosaic* bamboo_mosaic* sandstone*",
    iron_block = "polished_diorite* polished_diorite* diorite*",
    copper_block = "waxed_cut_copper* waxed_cut_copper* red_sandstone*",
    gold_block = "bamboo* bamboo* sandstone*",
    colour = "smooth_quartz* smooth_quartz* diorite*",
    wool = "smooth_quartz* smooth_quartz* diorite*",
    glass = "smooth_quartz* smooth_quartz* diorite*",
} do
    map_shapes(material, material == "roof_tiles" and "roof" or material,
        names:match("(%S+) (%S+) (%S+)"))
end

local woods = {
    oak = "", birch = "birch_", spruce = "pine_", acacia = "acacia_", cherry = "cherry_",
    jungle = "palm_",
}
for name, wood in pairs(woods) do
    local planks = wood .. "planks"
    map_minecraft_block(name .. "_planks", planks)
    map_minecraft_block(name .. "_log", wood .. "log", "axis=y")
    map_minecraft_block(name .. "_leaves", wood .. "leaves", LEAVES)
    map_minecraft_block(name .. "_fence", wood .. "fence", UNCONNECTED)
    map_minecraft_block(name .. "_door", wood .. "door", DOOR)
    map_minecraft_block(name .. "_trapdoor", planks .. "_trapdoor", TRAPDOOR)
    map_minecraft_block(name .. "_fence_gate", planks .. "_gate",
        "facing=north,in_wall=false,open=false,powered=false")
    set_export(planks .. "_wall", name .. "_fence", UNCONNECTED)
    set_export(wood .. "beam", "stripped_" .. name .. "_log", "axis=y")
    map_shapes(planks, planks, name, name)
end

-- Colours

local function parse_colour(colour)
    local value = tonumber(colour:sub(2), 16)
    return value >> 16, value >> 8 & 255, value & 255
end

function make_swatch(name, colour)
    local red, green, blue = parse_colour(colour)
    return { name = name, red = red, green = green, blue = blue }
end

function find_nearest_swatch(candidates, colour)
    local red, green, blue = parse_colour(colour)
    local nearest, min_distance = nil, math.huge
    for _, swatch in ipairs(candidates) do
        local r, g, b = swatch.red - red, swatch.green - green, swatch.blue - blue
        local distance = r * r + g * g + b * b
        if distance < min_distance then
            nearest, min_distance = swatch, distance
        end
    end
    return nearest
end

local function find_nearest_name(candidates, colour)
    return "minecraft:" .. find_nearest_swatch(candidates, colour).name
end

function find_nearest_cube(colour)
    return find_nearest_name(swatches, colour)
end

dyes = {
    white = "#e6e9ea", light_gray = "#8a8a82", gray = "#3c4044", black = "#121317",
    brown = "#66401f", red = "#962422", orange = "#e6680a", yellow = "#f0b418", lime = "#62ac1a",
    green = "#4c6022", cyan = "#157f8a", light_blue = "#2c96cc", blue = "#303496",
    purple = "#6c22a0", magenta = "#b036a6", pink = "#dc7498",
}
local dye_swatches = {}
for dye, colour in pairs(dyes) do
    local tint = "[tint=" .. colour .. "]"
    map_minecraft_block(dye .. "_concrete", colour)
    if dye ~= "white" then
        map_minecraft_block(dye .. "_wool", "wool" .. tint)
    end
    for block in iterate_words "carpet bed banner wall_banner" do
        matches["minecraft:" .. dye .. "_" .. block] = block .. tint
    end
    swatches[#swatches + 1] = make_swatch(dye .. "_concrete", colour)
    dye_swatches[#dye_swatches + 1] = make_swatch(dye, colour)
end
for block, states in pairs {
    carpet = "", bed = "[facing=north,occupied=false,part=foot]", banner = "[rotation=0]",
    wall_banner = "[facing=north]",
} do
    exports[block] = function(_, tint)
        return find_nearest_name(dye_swatches, tint) .. "_" .. block .. states
    end
end

-- More candidates for nearest-colour export. They import as foreign blocks.
plain_colours = {
    terracotta = "#985e44", white_terracotta = "#d2b2a0", light_gray_terracotta = "#876b62",
    gray_terracotta = "#3a2a24", brown_terracotta = "#4d3324", red_terracotta = "#8f3d2f",
    orange_terracotta = "#a25426", yellow_terracotta = "#ba8523", lime_terracotta = "#687635",
    green_terracotta = "#4c532a", cyan_terracotta = "#575b5b", light_blue_terracotta = "#716d8a",
    blue_terracotta = "#4a3c5b", purple_terracotta = "#764656", magenta_terracotta = "#96586d",
    pink_terracotta = "#a24e4f", diamond_block = "#62e4dc", emerald_block = "#2ac858",
    redstone_block = "#b01806", lapis_block = "#1f438c", smooth_sandstone = "#dfd6aa",
    polished_diorite = "#c0c1c2", blue_ice = "#74a8fd", prismarine_bricks = "#63ac9e",
}
for name, colour in pairs(plain_colours) do
    swatches[#swatches + 1] = make_swatch(name, colour)
end

-- The nearest match for blocks that Minecraft lacks. The rest are matched by shape or colour.
for block, name in pairs {
    dry_grass = "grass_block[snowy=false]", snowy_grass = "grass_block[snowy=true]",
    roof_tiles = "granite", plaster = "smooth_quartz", timber_frame = "stripped_oak_wood[axis=y]",
    lantern = "shroomlight", lamp_blue = "sea_lantern", crystal_blue = "sea_lantern",
    lamp_red = "ochre_froglight[axis=y]", crystal_amber = "ochre_froglight[axis=y]",
    lamp_green = "verdant_froglight[axis=y]", crystal_green = "verdant_froglight[axis=y]",
    crystal_violet = "amethyst_block", glow_mushroom = "warped_fungus",
    peg = "end_rod[facing=up]", glowing_rod = "end_rod[facing=up]",
    bell = "bell[attachment=ceiling,facing=north,powered=false]",
} do
    set_export(block, name)
end
set_export("autumn_leaves", "oak_leaves", LEAVES)
set_export("snowy_leaves", "spruce_leaves", LEAVES)
set_export("railing", "diorite_wall", SHAPE_STATES.wall)
set_export("rod", "lightning_rod", "facing=up,powered=false," .. DRY)
set_export("table", "oak_slab", "type=top," .. DRY)
set_export("chair", "oak_stairs", SHAPE_STATES.stairs)
set_export("shelf", "oak_trapdoor", TRAPDOOR)

-- The nodes of Luanti's own game that Karst has too.

for name in iterate_words [[stone dirt sand gravel clay ice sandstone obsidian brick glass bookshelf
    cactus leaves torch chest]] do
    matches["default:" .. name] = name
end
for name, block in pairs {
    cobble = "cobblestone", mossycobble = "mossy_cobblestone", stonebrick = "stone_brick",
    stone_block = "polished_stone", sandstonebrick = "sandstone_brick", desert_sand = "red_sand",
    desert_stone = "red_rock", snowblock = "snow", dirt_with_grass = "grass",
    dirt_with_dry_grass = "dry_grass", dirt_with_snow = "snowy_grass",
    dirt_with_coniferous_litter = "forest_floor", stone_with_coal = "coal_ore",
    stone_with_iron = "iron_ore", stone_with_copper = "copper_ore", stone_with_gold = "gold_ore",
    stone_with_diamond = "diamond_ore", steelblock = "iron_block", copperblock = "copper_block",
    goldblock = "gold_block", meselamp = "lamp", tree = "log", wood = "planks",
    pine_tree = "pine_log", pine_wood = "pine_planks", pine_needles = "pine_leaves",
    aspen_tree = "birch_log", aspen_wood = "birch_planks", aspen_leaves = "birch_leaves",
    acacia_tree = "acacia_log", acacia_wood = "acacia_planks", acacia_leaves = "acacia_leaves",
    jungletree = "palm_log", junglewood = "palm_planks", jungleleaves = "palm_leaves",
    papyrus = "reeds", dry_shrub = "dead_bush", snow = "snow_layer", sign_wall_wood = "wall_sign",
    ladder_wood = "ladder", torch_wall = "torch",
    water_source = "water", water_flowing = "water", river_water_source = "water",
    river_water_flowing = "water",
} do
    matches["default:" .. name] = block
end

local function map_luanti_shapes(name, material)
    matches["stairs:slab_" .. name] = material .. "_slab"
    for prefix in iterate_words "stair_ stair_inner_ stair_outer_" do
        matches["stairs:" .. prefix .. name] = material .. "_stairs"
    end
end
for name in iterate_words [[stone cobble mossycobble stonebrick stone_block desert_stone sandstone
    sandstonebrick obsidian brick steelblock copperblock goldblock glass]] do
    map_luanti_shapes(name, matches["default:" .. name])
end
for name, wood in pairs {
    wood = "", pine_wood = "pine_", aspen_wood = "birch_", acacia_wood = "acacia_",
    junglewood = "palm_",
} do
    map_luanti_shapes(name, wood .. "planks")
    matches["default:fence_" .. name] = wood .. "fence"
    matches["doors:gate_" .. name .. "_closed"] = wood .. "planks_gate"
    matches["doors:gate_" .. name .. "_open"] = wood .. "planks_gate"
end
for suffix in iterate_words "a b c d" do
    matches["doors:door_wood_" .. suffix] = "door"
    matches["doors:door_steel_" .. suffix] = "iron_door"
end
for name, block in pairs {
    ["doors:hidden"] = "door[half=top]", ["doors:trapdoor"] = "planks_trapdoor",
    ["doors:trapdoor_open"] = "planks_trapdoor", ["doors:trapdoor_steel"] = "iron_trapdoor",
    ["doors:trapdoor_steel_open"] = "iron_trapdoor", ["beds:bed_bottom"] = "bed",
    ["beds:bed_top"] = "bed", ["walls:cobble"] = "cobblestone_wall",
    ["walls:mossycobble"] = "mossy_cobblestone_wall", ["carts:rail"] = "rail",
    ["xpanes:pane"] = "glass_pane", ["xpanes:pane_flat"] = "glass_pane",
    ["xpanes:bar"] = "iron_bars", ["xpanes:bar_flat"] = "iron_bars", ["wool:white"] = "wool",
    ["farming:straw"] = "thatch", ["flowers:waterlily"] = "lily_pad",
    ["flowers:rose"] = "poppy", ["flowers:dandelion_yellow"] = "dandelion",
    ["flowers:dandelion_white"] = "daisy", ["flowers:geranium"] = "cornflower",
    ["flowers:viola"] = "lavender", ["flowers:mushroom_red"] = "mushroom",
} do
    matches[name] = block
end
