-- Spawns groups of entities around the players, and removes those that are left behind. The work of
-- a tick and the population are bounded, whatever the number of players.
local players = require "players"

local spawner = {}

local MIN_DISTANCE, MAX_DISTANCE = 24, 52 -- of a site from a player
local DESPAWN_DISTANCE = 72 -- between the ranges at which entities pause and are unloaded
local AREA_RADIUS = 64
local GROUP_RADIUS = 3
local MAX_XZ, MAX_Y = 1e9 - 128, 2048 - 128 -- of a player, so that every ray starts in the world
local INTERVAL_SECONDS = 0.25 -- of one attempt to spawn, and a batch of checks for removal
local REMOVAL_BATCH_SIZE = 32
local RETRY_SECONDS = 10 -- for a player whose area is full, or has no sites
local MAX_FAILURE_COUNT = 12 -- consecutive attempts, after which an area counts as having no sites

-- Returns the first floor that a ray meets from `height` cells above the point to as far below it,
-- as { x =, y =, z =, surface = }, where `surface` names a material or a block; or nil. With
-- `includes_caves`, a ray that would start in terrain starts in the first air below.
function spawner.find_floor(x, y, z, height, includes_caves)
    local top, bottom = y + height, y - height
    while includes_caves and top > bottom + 2
        and (world.ground(x, top, z) or world.get(x, top, z) ~= "air") do
        top = math.floor(top) - 0.5
    end
    local hit = world.raycast { from = { x, top, z }, dir = { 0, -1, 0 }, reach = top - bottom,
        filter = "solid" }
    if hit and hit.distance > 2 and hit.normal[2] > 0.75 then
        return { x = x, y = hit.at[2], z = z, surface = hit.material or hit.block }
    end
end

local function count_nearby(names, x, y, z)
    local count = 0
    for _, entity in ipairs(world.find_entities { at = { x, y, z }, radius = AREA_RADIUS }) do
        count = count + (names[entity:get_name()] and 1 or 0)
    end
    return count
end

local function find_site(options, x, y, z)
    local angle = 2 * math.pi * math.random()
    local distance = MIN_DISTANCE + GROUP_RADIUS * 2
        + (MAX_DISTANCE - MIN_DISTANCE - GROUP_RADIUS * 2) * math.random()
    x, z = x + distance * math.cos(angle), z + distance * math.sin(angle)
    local site = spawner.find_floor(x, y, z, options.search_height or 24, options.includes_caves)
    if site and not players.find_any(x, site.y, z, MIN_DISTANCE + GROUP_RADIUS * 2) then
        return site
    end
end

-- Starts a spawner, and returns a function that adds an entity from an earlier session to its
-- population, which it otherwise counts and removes only if it has spawned it. `options` has:
--   names           a table whose keys are the types that count towards `area_limit`
--   area_limit      the most of them within 64 cells of a player
--   total_limit     the most in its population
--   choose_group    a function from a site, as find_floor returns it, to a type and a count, or nil
--   data            optional: the data of a new entity
--   should_persist  optional: a function that tells whether an entity stays when it is left behind
--   is_enabled      optional: a function that tells whether to spawn now
--   search_height   optional: how far above and below a player a site may be; 24
--   includes_caves  optional: as for find_floor
-- A new entity gets `entity_timer` within a second.
function spawner.start(options)
    local population, is_member = {}, {}
    local removal_index = 0
    local states_by_player = setmetatable({}, { __mode = "k" })

    local function add_member(entity)
        if not is_member[entity] then
            is_member[entity] = true
            table.insert(population, entity)
        end
    end

    local function is_left_behind(entity)
        local x, y, z = entity:get_position()
        return not players.find_any(x, y, z, DESPAWN_DISTANCE)
    end

    local function remove_distant_members()
        for _ = 1, math.min(#population, REMOVAL_BATCH_SIZE) do
            removal_index = removal_index % #population + 1
            local entity = population[removal_index]
            if not entity:is_valid() or is_left_behind(entity) then
                if entity:is_valid()
                    and not (options.should_persist and options.should_persist(entity)) then
                    entity:remove()
                end
                is_member[entity] = nil
                table.remove(population, removal_index)
                removal_index = removal_index - 1
            end
        end
    end

    local function spawn_group(site, name, count)
        for _ = 1, count do
            local floor = spawner.find_floor(site.x + GROUP_RADIUS * (2 * math.random() - 1),
                site.y, site.z + GROUP_RADIUS * (2 * math.random() - 1), 4, options.includes_caves)
            if floor and floor.surface == site.surface then
                add_member(world.spawn_entity(name, { floor.x, floor.y + 0.3, floor.z }, {
                    yaw = 2 * math.pi * math.random(), timer = 0.1 + 0.9 * math.random(),
                    data = options.data }))
            end
        end
    end

    local function try_spawning_near(player)
        local state = states_by_player[player] or { failure_count = 0, retry_time = 0 }
        states_by_player[player] = state
        local x, y, z = player:get_position()
        local has_moved = state.x and math.abs(x - state.x) + math.abs(z - state.z) > MIN_DISTANCE
        if game.get_time() < state.retry_time and not has_moved
            or math.max(math.abs(x), math.abs(z)) > MAX_XZ or math.abs(y) > MAX_Y then
            return
        end
        local capacity = math.min(options.area_limit - count_nearby(options.names, x, y, z),
            options.total_limit - #population)
        local site = capacity > 0 and find_site(options, x, y, z)
        local name, count
        if site then
            name, count = options.choose_group(site)
        end
        if name then
            spawn_group(site, name, math.min(count, capacity))
        end
        state.failure_count = name and 0 or state.failure_count + 1
        state.x, state.z, state.retry_time = x, z, 0
        if capacity <= 0 or state.failure_count >= MAX_FAILURE_COUNT then
            state.failure_count, state.retry_time = 0, game.get_time() + RETRY_SECONDS
        end
    end

    game.set_interval(INTERVAL_SECONDS, remove_distant_members)
    players.visit_in_turns(INTERVAL_SECONDS, 1, function(player)
        if #population < options.total_limit
            and (not options.is_enabled or options.is_enabled()) then
            try_spawning_near(player)
        end
    end)
    return add_member
end

return spawner
