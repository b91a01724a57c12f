-- Materials, food and tools.
local catalogue = require "catalogue"

for _, name in ipairs { "stick", "coal", "diamond", "seeds", "wheat", "bread", "apple", "raw_meat",
    "cooked_meat" } do
    pack.item { name = name }
end

for _, metal in ipairs(catalogue.metals) do
    pack.item { name = "raw_" .. metal }
    pack.item { name = metal .. "_ingot" }
end

for _, tier in ipairs(catalogue.tiers) do
    for _, tool in ipairs(catalogue.tools) do
        pack.item { name = tier.name .. "_" .. tool.type, tool = {
            type = tool.type, level = tier.level, speed = tier.speed, durability = tier.durability,
            damage = tool.base_damage + tier.level,
        } }
    end
end
pack.item { name = "hoe", tool = { type = "hoe", durability = 200 } }
