-- The distribution of trees, which are clustered, with clearings between the clusters.
local climate, landscape = require "climate", require "landscape"
local by_biome = climate.by_biome

local groves = terrain.noise { size = 85, octaves = 2, seed = 60 }
local wooded = (groves + by_biome {
    tundra = -0.2, taiga = 0.15, karst = -0.02, autumn = 0.2, forest = 0.22, meadow = -0.1,
} + 0.35 * landscape.mountains:step(0, 0.1)):step(0, 0.25)
local dry = by_biome { badlands = 0.035, desert = 0.03, savanna = 0.07, meadow = 0 }

return {
    groves = groves,
    wooded = wooded,
    dry = dry,
    density = terrain.select(dry, dry, 0.012 + 0.7 * wooded),
}
