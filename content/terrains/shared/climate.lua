-- Heat and moisture fields, and the biomes derived from them.
local noise = terrain.noise

local climate = {}

local heat = noise { size = 900, octaves = 3, seed = 1 }
local moisture = noise { size = 640, octaves = 3, seed = 2 }

-- Climate weights from 0 to 1, which scale the landforms.
climate.arid = heat:step(0.2, 0.3) * moisture:step(-0.06, -0.2)
climate.lush = heat:step(0.1, 0.22) * moisture:step(0.1, 0.22)

-- High-frequency noise dithers every biome border over dozens of cells.
climate.patches = noise { size = 11, octaves = 2, seed = 3 }
heat, moisture = heat + 0.04 * climate.patches, moisture - 0.04 * climate.patches
climate.heat = heat

-- In priority order: the first biome whose condition holds is selected.
local biomes = {
    { "tundra", heat:below(-0.4) },
    { "taiga", heat:below(-0.18) },
    { "badlands", heat:above(0.24) & moisture:below(-0.12) },
    { "desert", heat:above(0.28) & moisture:below(0.04) },
    { "savanna", heat:above(0.15) & moisture:below(0.1) },
    { "karst", heat:above(0.12) & moisture:above(0.1) },
    { "autumn", moisture:above(0.36) },
    { "forest", moisture:above(0.1) },
}

-- Selects from `values` by biome. `meadow` is the default, also for omitted biomes.
function climate.by_biome(values)
    local choices = {}
    for _, biome in ipairs(biomes) do
        choices[#choices + 1] = biome[2]
        choices[#choices + 1] = values[biome[1]] or values.meadow
    end
    choices[#choices + 1] = values.meadow
    return terrain.select(table.unpack(choices))
end

return climate
