-- The behaviour of animals. An animal decides only when its timer ends. Its data has `is_wild`, or
-- once it is tame `home`, the point around which it wanders. One with neither belongs to a script
-- or another mod, and is left alone until a player feeds it.
local habitats = require "habitats"
local players = require "players"
local spawner = require "spawner"
local species_by_name = require "species"
local wandering = require "wandering"

local AREA_LIMIT, TOTAL_LIMIT = 12, 240
local WANDER_RADIUS = 6
local LURE_DISTANCE = 10
local LEAD_DISTANCE = 24 -- beyond it, an animal stops following its leader
local FOLLOW_DISTANCE = 2
local WAKE_DISTANCE = 64
local MAX_HOME_DISTANCE = 64
local PEN_RADIUS = 24
local FLEE_SECONDS = 3

local filter = { entity = {} }
for name, species in pairs(species_by_name) do
    table.insert(filter.entity, name)
    local is_food = {}
    for _, food in ipairs(species.foods) do
        is_food[food] = true
    end
    function species.is_holding_food(player)
        return is_food[player:get_selected() or ""]
    end
end

local leaders_by_entity = setmetatable({}, { __mode = "k" })

-- Any built block in sight counts, since removing a penned animal is worse than keeping a wild one.
local function is_penned(entity)
    local x, y, z = entity:get_position()
    for index = 1, 16 do
        local angle = index * math.pi / 8
        local hit = world.raycast { from = { x, y + 0.7, z }, reach = PEN_RADIUS, filter = "solid",
            dir = { math.cos(angle), 0, math.sin(angle) } }
        if hit and hit.block and not habitats.is_natural_block(hit.block) then
            return true
        end
    end
    return false
end

-- Only a void world has nothing at the bottom.
local has_terrain
local function check_terrain()
    if has_terrain == nil then
        has_terrain = world.ground(0, -2048, 0) ~= nil or world.get(0, -2048, 0) ~= "air"
    end
    return has_terrain
end

local add_to_population = spawner.start {
    names = species_by_name, area_limit = AREA_LIMIT, total_limit = TOTAL_LIMIT,
    is_enabled = check_terrain, data = { is_wild = true },
    choose_group = function(site)
        local name = habitats.choose_animal(site)
        local max_size = name and species_by_name[name].max_group_size
        return name, name and math.random((max_size + 1) // 2, max_size)
    end,
    should_persist = function(entity) return entity:get_data().home ~= nil or is_penned(entity) end,
}

local function set_home_here(entity)
    local data = entity:get_data()
    data.home, data.is_wild = { entity:get_position() }, nil
    entity:set_data(data)
end

-- An animal that has been pushed or teleported far from its home gets a new one.
local function get_nearby_home(entity)
    local home, x, y, z = entity:get_data().home, entity:get_position()
    if home and math.abs(home[1] - x) + math.abs(home[2] - y) + math.abs(home[3] - z)
        > MAX_HOME_DISTANCE then
        set_home_here(entity)
        return nil
    end
    return home
end

local function find_leader(entity, species)
    local x, y, z = entity:get_position()
    local leader = leaders_by_entity[entity]
    if leader and leader:is_valid() and players.get_distance(leader, x, y, z) <= LEAD_DISTANCE then
        return leader
    end
    leaders_by_entity[entity] = nil
    return players.find_nearest(x, y, z, LURE_DISTANCE, species.is_holding_food)
end

-- Returns the seconds until the next decision.
local function choose_action(entity, species)
    entity:set_animation(nil)
    local leader = find_leader(entity, species)
    if leader then
        wandering.follow(entity, leader, FOLLOW_DISTANCE, 0.85 * species.run_speed)
        if entity:is_moving() and entity:get_data().home then
            set_home_here(entity)
        end
        return 0.5
    end
    local choice = math.random()
    if choice < 0.4 or entity:get_state() == "swimming" then
        wandering.wander(entity, WANDER_RADIUS, get_nearby_home(entity))
    elseif choice < 0.8 and not species.never_grazes then
        entity:stop()
        entity:set_animation("graze")
    end
    return 3 + 3 * math.random()
end

local function is_managed(entity)
    local data = entity:get_data()
    return data.is_wild or data.home
end

-- With no active player near, an animal has no timer and stands still, so nothing is saved.
game.add_listener("entity_timer", function(event)
    local entity = event.entity
    if is_managed(entity) then
        add_to_population(entity)
        local x, y, z = entity:get_position()
        if players.find_any(x, y, z, WAKE_DISTANCE, players.is_active) then
            entity:set_timer(choose_action(entity, species_by_name[entity:get_name()]))
        end
    end
end, filter)

players.visit_in_turns(1, 32, function(player)
    if players.is_active(player) then
        local found = world.find_entities { at = { player:get_position() }, radius = WAKE_DISTANCE }
        for _, entity in ipairs(found) do
            if species_by_name[entity:get_name()] and not entity:get_timer()
                and is_managed(entity) then
                entity:set_timer(0.1 + math.random())
            end
        end
    end
end)

local function spawn_particles_above(entity, colour)
    local x, y, z = entity:get_position()
    game.spawn_particles { at = { x, y + 1, z }, colour = colour, count = 10, gravity = -1,
        velocity = { 0, 0.8, 0 }, spread = 0.8, radius = 0.4 }
end

local function feed_animal(entity, species, player)
    player:get_inventory():remove((player:get_selected()))
    local position = { entity:get_position() }
    if not entity:get_data().home then
        set_home_here(entity)
        player:send_message(("The %s is tame. Use it without food to lead it, or to leave it there")
            :format(entity:get_name()))
    elseif species.product then
        world.drop_item(position, species.product, 1, { velocity = { 0, 4, 0 } })
    end
    game.play_sound("eat", { at = position })
    spawn_particles_above(entity, "#ff6a8a")
end

game.add_listener("entity_use", function(event)
    local entity, player, name = event.entity, event.player, event.entity:get_name()
    local species = species_by_name[name]
    if species.is_holding_food(player) then
        feed_animal(entity, species, player)
    elseif not entity:get_data().home then
        return player:send_message(("The %s likes %s: hold some to lead it, or feed it to tame it")
            :format(name, world.describe_item(species.foods[1]).title:lower()))
    elseif leaders_by_entity[entity] == player then
        leaders_by_entity[entity] = nil
        entity:stop()
        set_home_here(entity)
        player:send_message(("The %s stays here"):format(name))
    else
        leaders_by_entity[entity] = player
        player:send_message(("The %s follows you"):format(name))
    end
    entity:set_timer(0.1)
end, filter)

game.add_listener("damage", function(event)
    local entity, threat = event.entity, event.attacker or event.source or event.entity
    if not is_managed(entity) then
        return
    end
    leaders_by_entity[entity] = nil
    entity:set_animation(nil)
    wandering.flee(entity, { threat:get_position() }, species_by_name[entity:get_name()].run_speed)
    entity:set_timer(FLEE_SECONDS)
end, filter)

game.add_listener("death", function(event)
    spawn_particles_above(event.entity, "#f0ece4")
end, filter)
