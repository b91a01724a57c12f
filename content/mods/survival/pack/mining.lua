-- The hardness, the tool and the drops of every block and ground material. Plants, torches and
-- the like keep the default hardness of 0.
local catalogue = require "catalogue"

local function amend(define, names, fields)
    for name in names:gmatch("%S+") do
        local definition = { name = name, like = name }
        for key, value in pairs(fields) do
            definition[key] = value
        end
        define(definition)
    end
end

local function amend_blocks(names, fields)
    amend(pack.block, names, fields)
end

-- Also amends the slab, the stairs, the wall and the slope of each.
local function amend_families(names, fields)
    amend_blocks(names:gsub("%S+", function(name)
        local prefix = name == "roof_tiles" and "roof" or name
        return name .. (" @_slab @_stairs @_wall @_slope"):gsub("@", prefix)
    end), fields)
end

-- Amends a ground material and the blocks that correspond to it. All drop `fields.drops`.
local function amend_terrain(material, blocks, fields)
    amend(pack.material, material, fields)
    amend_blocks(blocks, fields)
end

local function make_pickaxe_fields(hardness, level, drops)
    return { hardness = hardness, tool = "pickaxe", tool_level = level, drops = drops }
end

local function make_shovel_fields(drops)
    return { hardness = 0.7, tool = "shovel", drops = drops }
end

-- Earth

amend_terrain("soil turf dry_turf forest_floor farmland",
    "dirt grass dry_grass forest_floor snowy_grass farmland", make_shovel_fields "dirt")
for _, name in ipairs { "clay", "moss", "mud", "snow", "sand", "red_sand", "gravel" } do
    amend_terrain(name, name, make_shovel_fields(name))
end
amend_blocks("sand red_sand gravel", { falls = true })
amend_blocks("snow_layer", { hardness = 0.2, tool = "shovel" })
amend_terrain("ice", "ice", make_pickaxe_fields(1.5, 0, "ice"))
amend_blocks("packed_ice", make_pickaxe_fields(2, 0))

-- Stone and metal

amend_families([[stone cobblestone mossy_cobblestone stone_brick mossy_stone_brick
    cracked_stone_brick carved_stone polished_stone sandstone sandstone_brick red_rock limestone
    slate basalt marble brick plaster roof_tiles slate_tiles colour]], make_pickaxe_fields(4, 1))
amend_blocks("pillar furnace", make_pickaxe_fields(4, 1))
amend_terrain("rock", "stone", make_pickaxe_fields(4, 1, "cobblestone"))
for _, name in ipairs { "slate", "sandstone", "red_rock", "limestone", "basalt" } do
    amend(pack.material, name, make_pickaxe_fields(4, 1, name))
end
amend_families("obsidian", make_pickaxe_fields(40, 4))

for name, ore in pairs(catalogue.ores) do
    amend_terrain(name, name, make_pickaxe_fields(ore.hardness, ore.level, ore.drop))
end
amend_blocks("crystal_amber crystal_blue crystal_green crystal_violet", make_pickaxe_fields(3, 1))

amend_families("iron_block copper_block gold_block", make_pickaxe_fields(10, 2))
amend_blocks("iron_bars iron_door iron_trapdoor anvil cauldron hopper bell",
    make_pickaxe_fields(8, 1))
amend_blocks("rail rail_curve rail_ramp chain rod lantern standing_lantern hanging_lantern",
    make_pickaxe_fields(1.5, 0))

-- Wood and plants

local WOOD = { hardness = 2.4, tool = "axe" }
for prefix in pairs(catalogue.species) do
    amend_families(prefix .. "planks", WOOD)
    amend_blocks(("@log @fence @beam @door @planks_trapdoor @planks_gate"):gsub("@", prefix), WOOD)
end
amend_families("timber_frame", WOOD)
amend_blocks("crate bookshelf table chair chest workbench campfire", WOOD)
amend_blocks("ladder shelf sign wall_sign hanging_sign bed cactus",
    { hardness = 0.8, tool = "axe" })

local function amend_leaves(names, prefix)
    amend_blocks(names, { hardness = 0.3, tool = "sword", drops = {
        { item = prefix .. "sapling", chance = 0.1 }, { item = "stick", chance = 0.1 },
        prefix == "" and { item = "apple", chance = 0.06 } or nil,
    } })
end
for prefix in pairs(catalogue.species) do
    amend_leaves(prefix .. "leaves", prefix)
end
amend_leaves("autumn_leaves", "")
amend_leaves("snowy_leaves", "pine_")
amend_blocks("tall_grass dry_tuft fern", { drops = { { item = "seeds", chance = 0.3 } } })
amend_blocks("bush dead_bush", { drops = "stick" })

-- Glass, cloth and fittings

local FRAGILE = { hardness = 0.4 }
amend_families("glass wool thatch", FRAGILE)
amend_blocks([[glass_pane glass_amber glass_blue glass_green glass_red glass_violet lamp lamp_red
    lamp_green lamp_blue glowing_rod railing panel carpet flower_pot pressure_plate button banner
    wall_banner head lily_pad vine vine_cluster candle seagrass kelp coral_red coral_yellow
    coral_violet]], FRAGILE)
amend_blocks("light bubbles", { hardness = 0, drops = {} })
