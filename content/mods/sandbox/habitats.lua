-- Chooses an animal for a site, from its surface, its height and the water near it.
local habitats = {}

local MOUNTAIN_HEIGHT = 60
local BEACH_HEIGHT = 4
local SHORE_DISTANCE = 6

-- A name that is repeated is more frequent.
local MEADOW = { "sheep", "sheep", "cow", "cow", "pig", "chicken", "rabbit" }
local FOREST = { "pig", "pig", "fox", "rabbit" }
local SAVANNA = { "cow", "chicken", "camel" }
local DESERT = { "camel", "camel", "rabbit" }
local TUNDRA = { "penguin", "penguin", "fox", "rabbit" }
local MOUNTAIN, SHORE, COLD_SHORE = { "sheep", "sheep", "rabbit" }, { "duck" }, { "penguin" }

-- The keys are materials and blocks.
local ANIMALS_BY_SURFACE = {
    turf = MEADOW, grass = MEADOW, forest_floor = FOREST, dry_turf = SAVANNA, dry_grass = SAVANNA,
    sand = DESERT, red_sand = DESERT, snow = TUNDRA, snowy_grass = TUNDRA, ice = TUNDRA,
}

local function is_near_water(site)
    for _, offset in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } } do
        for depth = 0.5, 2.5 do
            if world.water(site.x + SHORE_DISTANCE * offset[1], site.y - depth,
                site.z + SHORE_DISTANCE * offset[2]) > 0 then
                return true
            end
        end
    end
    return false
end

local function find_animals(site)
    local animals = ANIMALS_BY_SURFACE[site.surface]
    if not animals or world.water(site.x, site.y + 0.5, site.z) > 0 then
        return nil
    elseif is_near_water(site) then
        return animals == TUNDRA and COLD_SHORE or SHORE
    elseif animals == DESERT then
        return (site.surface ~= "sand" or site.y > BEACH_HEIGHT) and DESERT or nil
    end
    return site.y > MOUNTAIN_HEIGHT and MOUNTAIN or animals
end

-- Returns the name of an animal, or nil if none lives at `site`.
function habitats.choose_animal(site)
    local animals = find_animals(site)
    return animals and animals[math.random(#animals)]
end

local is_terrain = {}
for name in ([[stone dirt gravel clay mud moss slate sandstone red_rock limestone basalt packed_ice
    snow_layer cactus]]):gmatch("%S+") do
    is_terrain[name] = true
end

-- Tells whether `block` is generated terrain or vegetation, which does not make a pen.
function habitats.is_natural_block(block)
    local name = block:match("^[^[]*")
    return ANIMALS_BY_SURFACE[name] or is_terrain[name] or name:find("log$")
        or name:find("leaves$") or name:find("_ore$")
end

return habitats
