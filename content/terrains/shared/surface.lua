-- The terrain's composition, as ground materials and as blocks.
local climate, landscape = require "climate", require "landscape"
local select, by_biome, y = terrain.select, climate.by_biome, terrain.y
local height, slope, mountains = landscape.height, landscape.slope, landscape.mountains
local patches = climate.patches

local snow_line = 60 + 110 * climate.heat:max(0) + 60 * mountains:sqrt()
local snowy = mountains:above(0.1) & (slope + patches):below(2.7)
    & (height + 16 * patches - 9 * slope):above(snow_line)
-- Lakes and rivers above sea level have narrower beaches.
local above_water = landscape.height_above_water
local beach = (above_water + patches):below(2 - landscape.water_level:min(0.8)) & slope:below(3)
local bare = (slope + 0.4 * patches + 0.5 * mountains:step(0.3, 0.6)):above(1.4)
local deep = (above_water + 16 * patches):below(-12)

local strata = y + 7 * terrain.noise { size = 60, octaves = 2, seed = 50 }
local banded = (strata % 11):below(2 + 5 * patches)

-- Returns the material fields of the terrain and of its arches. `names` maps material names to
-- replacements.
local function make_layers(names, depth, top_depth)
    local function map_name(name)
        return names[name] or name
    end
    local rock, sand, soil, gravel = map_name "rock", "sand", map_name "soil", "gravel"
    local red_rock = select(banded, "sandstone", "red_rock")
    local mossy_limestone = select((patches - 0.03 * slope):above(0.08), "moss", "limestone")
    local stone = by_biome {
        badlands = red_rock, desert = "sandstone", karst = mossy_limestone,
        meadow = select(banded, "slate", rock),
    }
    local top = by_biome {
        tundra = "snow", taiga = "forest_floor", badlands = "red_sand",
        desert = sand, savanna = map_name "dry_turf", autumn = "forest_floor",
        meadow = map_name "turf",
    }
    local subsoil = by_biome { badlands = "red_sand", desert = sand, meadow = soil }
    local shore = select(deep, gravel, by_biome { tundra = gravel, meadow = sand })
    local function select_surface(earth)
        return select(snowy, "snow", beach, shore, bare, stone, earth)
    end
    local arch = by_biome { badlands = red_rock, desert = "sandstone", meadow = "limestone" }
    return select(depth:above(7), rock, depth:above(4), stone,
            depth:above(top_depth), select_surface(subsoil), select_surface(top)),
        select(y:above(landscape.arch_top - 1.5), top, arch)
end

local material, arch_material = make_layers({}, -landscape.ground, 1.6)
local block, arch_block = make_layers({
    rock = "stone", soil = "dirt", turf = "grass", dry_turf = "dry_grass",
}, height - y, 1)

return {
    beach = beach & above_water:above(0.5),
    fertile = ~(snowy | bare | beach),
    material = select(landscape.ground:above(0) & landscape.arches:below(landscape.ground:min(3)),
        arch_material, material),
    block = block,
    arch_block = arch_block,
}
