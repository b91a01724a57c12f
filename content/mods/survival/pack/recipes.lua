-- Recipes besides those of the sandbox game, whose station "kiln" this game does not offer.
local catalogue = require "catalogue"

local function define_at_workbench(output, inputs)
    pack.recipe { output = output, inputs = inputs, station = "workbench" }
end

local function define_tool(output, inputs)
    pack.recipe { output = output, inputs = inputs, station = "toolmaking" }
end

local function define_smelting(output, input, seconds)
    pack.recipe { output = output, inputs = { [input] = 1 }, station = "furnace",
        seconds = seconds }
end

for prefix in pairs(catalogue.species) do
    pack.recipe { output = "workbench", inputs = { [prefix .. "planks"] = 4 } }
    pack.recipe { output = "stick", count = 2, inputs = { [prefix .. "planks"] = 1 } }
    define_smelting("coal", prefix .. "log", 5)
end
for _, rock in ipairs { "slate", "sandstone", "red_rock", "limestone", "basalt" } do
    pack.recipe { output = "cobblestone", inputs = { [rock] = 1 } }
end
pack.recipe { output = "torch", count = 4, inputs = { stick = 1, coal = 1 } }
pack.recipe { output = "bread", inputs = { wheat = 3 } }

define_tool("furnace", { cobblestone = 8 })
for _, tier in ipairs(catalogue.tiers) do
    for _, tool in ipairs(catalogue.tools) do
        local inputs = { stick = 2 }
        inputs[tier.material] = (inputs[tier.material] or 0) + tool.material_count
        define_tool(tier.name .. "_" .. tool.type, inputs)
    end
end
define_tool("hoe", { stick = 2, cobblestone = 2 })
for _, name in ipairs { "lantern", "standing_lantern", "hanging_lantern", "lamp" } do
    define_at_workbench(name, { torch = 1, glass = 1, copper_ingot = 1 })
end

for _, metal in ipairs(catalogue.metals) do
    define_smelting(metal .. "_ingot", "raw_" .. metal, 5)
    define_at_workbench(metal .. "_block", { [metal .. "_ingot"] = 4 })
end
define_smelting("cooked_meat", "raw_meat", 5)
define_smelting("stone", "cobblestone", 2.5)
define_smelting("glass", "sand", 2.5)
define_smelting("brick", "clay", 2.5)
define_smelting("marble", "limestone", 2.5)
define_smelting("plaster", "gravel", 2.5)
