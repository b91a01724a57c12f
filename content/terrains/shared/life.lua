-- Scatters trees and ruins, and returns the field of small plants.
local climate, home, landscape = require "climate", require "home", require "landscape"
local ruins, surface, trees = require "ruins", require "surface", require "trees"
local forest = require "forest"
local select, by_biome, height = terrain.select, climate.by_biome, landscape.height
local above_water = landscape.height_above_water

-- Selects each value with its probability: select_weighted(random_field, 0.3, a, 0.2, b,
-- otherwise).
local function select_weighted(random_field, ...)
    local choices, total = { ... }, 0
    for index = 1, #choices - 1, 2 do
        total = total + choices[index]
        choices[index] = random_field:below(total)
    end
    return select(table.unpack(choices))
end

local palms = surface.beach * climate.heat:step(0.1, 0.25) * 0.16

local kind = terrain.random(61)
local conifers = select((height + 20 * kind):above(72), trees.snowy_pine, trees.pine)
terrain.scatter {
    template = select(surface.beach, trees.palm, (landscape.mountains + 0.15 * kind):above(0.18)
        & ~forest.dry:above(0), conifers, by_biome {
            tundra = trees.snowy_pine,
            taiga = trees.pine,
            badlands = trees.cactus,
            desert = trees.cactus,
            savanna = trees.acacia,
            karst = select_weighted(kind, 0.55, trees.cherry, trees.oak),
            autumn = select_weighted(kind, 0.7, trees.maple, trees.birch),
            forest = select_weighted(kind, 0.25, trees.birch, 0.15, trees.great_oak, trees.oak),
            meadow = select_weighted(kind, 0.2, trees.birch, 0.2, trees.great_oak, trees.oak),
        }),
    spacing = 6,
    height = height,
    search = 1,
    chance = (palms + surface.fertile * forest.density) * ~home.clearing,
    seed = 62,
}

local ruin = select_weighted(kind, 0.4, ruins.tower, 0.3, ruins.temple, ruins.gateway)
terrain.scatter {
    template = ruin,
    spacing = 72,
    height = height,
    search = 1,
    chance = ~home.clearing * 0.6
        * (landscape.slope:below(0.3) & above_water:above(4) & forest.wooded:below(0.1)),
    seed = 63,
}

-- Low-frequency noise selects the flower type and the grass density.
local drifts = terrain.noise { size = 24, seed = 64 }
local flower = select(forest.groves:below(-0.3), "lavender", drifts:above(0),
    select_weighted(kind, 0.75, "poppy", "daisy"),
    select_weighted(kind, 0.5, "dandelion", 0.3, "cornflower", "daisy"))
local random_field = terrain.random(65) * (1 - 1.4 * climate.patches):max(0.4)
local in_bloom = random_field:below(0.2 * drifts:abs():step(0.25, 0.6))
local plants = by_biome {
    tundra = select_weighted(random_field, 0.006, "dead_bush", "air"),
    taiga = select_weighted(random_field, 0.05, "fern", 0.006, "mushroom", "air"),
    badlands = select_weighted(random_field, 0.008, "dead_bush", 0.008, "dry_tuft", "air"),
    desert = select_weighted(random_field, 0.004, "dead_bush", "air"),
    savanna = select_weighted(random_field, 0.1, "dry_tuft", 0.004, "bush", "air"),
    autumn = select_weighted(random_field, 0.012, "mushroom", 0.03, "fern", "air"),
    forest = select_weighted(random_field, 0.03, "fern", 0.01, "bush", 0.05, "tall_grass", "air"),
    meadow = select(in_bloom, flower, select_weighted(random_field, 0.09, "tall_grass", "air")),
}
local reeds = above_water:between(0.5, 1.3) & drifts:above(0.2) & random_field:below(0.25)
    & climate.heat:above(-0.3)

return select((terrain.y - height):abs():above(1.5), "air",
    select(surface.fertile, plants, reeds, "reeds", "air"))
