-- The tables that both the pack and the mod need.
local catalogue = {}

-- By the prefix of a wood's blocks, the species of `world.plant` that its sapling becomes.
catalogue.species = {
    [""] = "oak", birch_ = "birch", pine_ = "pine", acacia_ = "acacia", cherry_ = "cherry",
    palm_ = "palm",
}

-- A tool of each tier is made of its `material`.
catalogue.tiers = {
    { name = "wooden", material = "stick", level = 1, speed = 3, durability = 60 },
    { name = "stone", material = "cobblestone", level = 2, speed = 5, durability = 140 },
    { name = "iron", material = "iron_ingot", level = 3, speed = 8, durability = 400 },
    { name = "diamond", material = "diamond", level = 4, speed = 12, durability = 1500 },
}

catalogue.tools = {
    { type = "pickaxe", material_count = 3, base_damage = 1 },
    { type = "axe", material_count = 3, base_damage = 2 },
    { type = "shovel", material_count = 1, base_damage = 0 },
    { type = "sword", material_count = 2, base_damage = 3 },
}

-- Each is both a block and a ground material. `level` is that of the weakest tier that mines it.
catalogue.ores = {
    coal_ore = { hardness = 5, level = 1, drop = "coal" },
    copper_ore = { hardness = 6, level = 2, drop = "raw_copper" },
    iron_ore = { hardness = 7, level = 2, drop = "raw_iron" },
    gold_ore = { hardness = 8, level = 3, drop = "raw_gold" },
    diamond_ore = { hardness = 10, level = 3, drop = "diamond" },
}

catalogue.metals = { "iron", "copper", "gold" }

catalogue.RIPE_STAGE = 3

return catalogue
