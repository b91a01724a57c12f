-- Creatures appear on the surface at night, and in caves at any time, but never in lamp light.
local lighting = require "lighting"
local spawner = require "sandbox.spawner"

local AREA_LIMIT, TOTAL_LIMIT = 5, 120
local MAX_LAMP_LIGHT = 2
local NIGHT_SPAWN_CHANCE = 0.15 -- at a site on the surface, which is far more common than a cave

-- A name that is repeated is more frequent.
local NIGHT_CREATURES = { "gloomwood", "gloomwood", "puffcap" }
local CAVE_CREATURES = { "shardback", "shardback", "puffcap" }

local function choose_group(site)
    local x, y, z = site.x, site.y + 1, site.z
    if world.get_liquid(x, y - 0.5, z) or lighting.get_lamp_light(x, y, z) > MAX_LAMP_LIGHT then
        return nil
    end
    local names = world.light(x, y, z) == 0 and CAVE_CREATURES
        or lighting.is_night() and math.random() < NIGHT_SPAWN_CHANCE and NIGHT_CREATURES
    return names and names[math.random(#names)], 1
end

local names = { gloomwood = true, puffcap = true, shardback = true }
local add_to_population = spawner.start { names = names, area_limit = AREA_LIMIT,
    total_limit = TOTAL_LIMIT, choose_group = choose_group, search_height = 16,
    includes_caves = true }

for name in pairs(names) do
    game.add_listener("entity_timer", function(event)
        add_to_population(event.entity)
    end, { entity = name })
end
