-- Returns the landscape's `view`. Each seed prefers one biome and one landmark, so that the search
-- does not find the same kind of view in every world.
local climate, forest, landscape = require "climate", require "forest", require "landscape"
local select, by_biome = terrain.select, climate.by_biome
local height, water_level = landscape.height, landscape.water_level

-- Returns `field` as sampled `distance` cells north, in the direction of the view.
local function sample_ahead(field, distance)
    return field:shifted(0, 0, -distance)
end

local biome = by_biome {
    meadow = 0, forest = 1, autumn = 2, taiga = 3, tundra = 4, savanna = 5, desert = 6,
    badlands = 7, karst = 8,
}
-- Meadow, which has the most room to build, is three times as likely as any other.
local preferred_biome = (11 * terrain.per_world(121) - 2):floor():max(0)
local in_preferred_biome = (biome - preferred_biome):abs():below(0.5)

-- A waterfall is too thin to sample, so the river in front of it represents it.
local function find_waterfall(distance)
    local upper_level = sample_ahead(landscape.in_channel * water_level, distance)
    return landscape.shore:step(0.03, 0.01) * (upper_level - water_level):max(0)
end

local is_sea = landscape.continent:below(-0.25)

-- `interest` marks a landmark, and `hint` marks the sites that are likely to see one.
local landmarks = {
    {
        interest = find_waterfall(12),
        hint = sample_ahead(find_waterfall(35), 30):step(0, 12),
    },
    {
        interest = 2 * landscape.mountains,
        hint = sample_ahead(landscape.mountains, 260)
            * sample_ahead(landscape.shore, 70):step(0.1, 0),
    },
    {
        interest = is_sea,
        hint = sample_ahead(landscape.continent, 90):step(-0.2, -0.3),
    },
    {
        interest = 8 * landscape.near_arch,
        hint = sample_ahead(landscape.near_arch, 70),
    },
    {
        interest = 1.5 * (landscape.shore:below(0) & water_level:above(0)),
        hint = sample_ahead(landscape.shore, 70):step(0.02, -0.04),
    },
}

local choice = #landmarks * terrain.per_world(359)
local landmark = landmarks[#landmarks]
for index = #landmarks - 1, 1, -1 do
    local is_chosen = choice:below(index)
    landmark = {
        interest = select(is_chosen, landmarks[index].interest, landmark.interest),
        hint = select(is_chosen, landmarks[index].hint, landmark.hint),
    }
end

-- Open smooth ground, a little above the water.
local footing = landscape.height_above_water:step(2, 8) * height:step(60, 40)
    * forest.density:step(0.6, 0.1) * landscape.block_region:below(-0.08)
    * landscape.mountains:step(0.15, 0.05)

return {
    height = height,
    water_level = water_level,
    canopy = select(landscape.near_fin, (landscape.arch_top - height):max(0),
        landscape.height_above_water:above(2), 11 * forest.density:step(0.05, 0.35), 0),
    site = footing * (0.01 + in_preferred_biome) * (0.15 + landmark.hint),
    interest = landmark.interest + 0.3 * landscape.mountains + 0.02 * landscape.towers,
    region = biome,
}
