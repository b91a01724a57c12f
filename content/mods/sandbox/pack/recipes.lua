-- Recipes for the built-in blocks. No output leads back to its inputs, so crafting cannot multiply
-- items. The "kiln" has shortcuts that a game with smelting and ores will want to withhold.

local function make_definer(station)
    return function(output, count, inputs)
        pack.recipe { output = output, count = count, inputs = inputs, station = station }
    end
end
local define_basic, define_at_workbench, define_at_kiln =
    make_definer(nil), make_definer("workbench"), make_definer("kiln")

local function define_shapes(material, prefix)
    for _, shape in ipairs { { "slab", 2 }, { "stairs", 1 }, { "slope", 2 }, { "wall", 1 } } do
        define_at_workbench((prefix or material) .. "_" .. shape[1], shape[2], { [material] = 1 })
    end
end

-- Wood

for _, wood in ipairs { "", "birch_", "pine_", "acacia_", "cherry_", "palm_" } do
    local planks = wood .. "planks"
    define_basic(planks, 4, { [wood .. "log"] = 1 })
    define_basic(wood .. "fence", 2, { [planks] = 2 })
    define_basic(planks .. "_gate", 1, { [planks] = 2 })
    define_basic(wood .. "door", 1, { [planks] = 4 })
    define_basic("chest", 1, { [planks] = 8 })
    define_basic("ladder", 2, { [planks] = 2 })
    define_at_workbench(wood .. "beam", 4, { [wood .. "log"] = 1 })
    define_at_workbench(planks .. "_trapdoor", 1, { [planks] = 2 })
    define_at_workbench("bed", 1, { [planks] = 3, wool = 3 })
    define_shapes(planks)
end

for _, furniture in ipairs { { "table", 4 }, { "chair", 3 }, { "shelf", 2 }, { "bookshelf", 6 },
    { "crate", 4 }, { "sign", 2 }, { "wall_sign", 2 } } do
    define_at_workbench(furniture[1], 1, { planks = furniture[2] })
end
define_at_workbench("timber_frame", 2, { plaster = 1, planks = 1 })
define_at_workbench("thatch", 1, { leaves = 2 })
define_at_workbench("carpet", 4, { wool = 1 })
define_at_workbench("campfire", 1, { log = 2, torch = 1 })

-- Stone

for _, product in ipairs { { "cobblestone", "stone" }, { "stone_brick", "stone" },
    { "polished_stone", "stone" }, { "carved_stone", "stone_brick" },
    { "sandstone_brick", "sandstone" }, { "pillar", "marble" }, { "slate_tiles", "slate" },
    { "roof_tiles", "brick" }, { "flower_pot", "brick" } } do
    define_at_workbench(product[1], 1, { [product[2]] = 1 })
end
define_at_workbench("mossy_cobblestone", 4, { cobblestone = 4, leaves = 1 })
define_at_workbench("mossy_stone_brick", 4, { stone_brick = 4, leaves = 1 })
define_at_workbench("glass_pane", 4, { glass = 1 })
define_at_workbench("railing", 2, { plaster = 1 })

for material in ([[stone cobblestone mossy_cobblestone stone_brick mossy_stone_brick
    cracked_stone_brick carved_stone polished_stone sandstone sandstone_brick red_rock limestone
    slate basalt obsidian marble brick plaster timber_frame slate_tiles thatch iron_block
    copper_block gold_block wool glass]]):gmatch("%S+") do
    define_shapes(material)
end
define_shapes("roof_tiles", "roof")

-- Metal

for _, product in ipairs { { "iron_bars", 8 }, { "iron_door", 1 }, { "iron_trapdoor", 2 },
    { "chain", 8 }, { "rail", 16 }, { "anvil", 1 }, { "cauldron", 1 } } do
    define_at_workbench(product[1], product[2], { iron_block = 1 })
end
define_at_workbench("bell", 1, { gold_block = 1 })

-- Fired materials and lights

define_at_kiln("torch", 4, { planks = 1 })
for _, name in ipairs { "lantern", "standing_lantern", "hanging_lantern", "lamp" } do
    define_at_kiln(name, 1, { torch = 1, glass = 1 })
end
define_at_kiln("candle", 2, { torch = 1 })
define_at_kiln("glass", 1, { sand = 1 })
define_at_kiln("brick", 1, { clay = 1 })
define_at_kiln("sandstone", 1, { sand = 2 })
define_at_kiln("plaster", 1, { cobblestone = 1 })
define_at_kiln("marble", 1, { polished_stone = 1 })
define_at_kiln("cracked_stone_brick", 1, { stone_brick = 1 })
for _, metal in ipairs { "iron", "copper", "gold" } do
    define_at_kiln(metal .. "_block", 1, { [metal .. "_ore"] = 2 })
end
for _, stain in ipairs { { "red", "poppy" }, { "amber", "dandelion" }, { "green", "fern" },
    { "blue", "cornflower" }, { "violet", "lavender" } } do
    define_at_kiln("glass_" .. stain[1], 4, { glass = 4, [stain[2]] = 1 })
end
for _, colour in ipairs { "red", "green", "blue" } do
    define_at_kiln("lamp_" .. colour, 1, { torch = 1, ["glass_" .. colour] = 1 })
end
