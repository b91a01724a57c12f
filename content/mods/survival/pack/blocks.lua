-- The blocks and the ground that the game adds.
local catalogue = require "catalogue"

pack.block { name = "workbench", category = "furniture", sounds = "wood", usable = true,
    tiles = { side = "workbench_side", top = "workbench_top", bottom = "planks" } }

pack.block { name = "furnace", category = "furniture", usable = true,
    tiles = { all = "cobblestone", top = "polished_stone", north = "furnace_front" },
    states = { facing = { "north", "east", "south", "west" }, lit = { false, true } },
    placement = { { set = "facing=@back" } },
    cases = { { when = "lit=true", light = { 13, 10, 6 }, tiles = { north = "furnace_lit" } } },
    inventories = { input = 1, fuel = 1, output = 2 } }

pack.block { name = "bed", like = "bed", usable = true }

pack.block { name = "farmland", like = "dirt", tiles = { all = "dirt", top = "farmland" } }
pack.material { name = "farmland", like = "soil", tiles = "ground_farmland" }

local stages, stage_cases = {}, {}
for stage = 0, catalogue.RIPE_STAGE do
    table.insert(stages, stage)
    table.insert(stage_cases, { when = "stage=" .. stage, tiles = "wheat_" .. stage })
end
local when_ripe = "stage=" .. catalogue.RIPE_STAGE
pack.block { name = "wheat_crop", like = "tall_grass", tiles = "wheat_0", replaceable = false,
    states = { stage = stages }, cases = stage_cases, hardness = 0,
    drops = { "seeds", { item = "wheat", when = when_ripe },
        { item = "seeds", when = when_ripe } } }

for prefix in pairs(catalogue.species) do
    local name = prefix .. "sapling"
    pack.block { name = name, like = "tall_grass", tiles = name, replaceable = false, hardness = 0 }
end
