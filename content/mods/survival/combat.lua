-- How a creature chases and attacks. It decides only when its timer ends.
local lighting = require "lighting"
local players = require "sandbox.players"
local wandering = require "sandbox.wandering"

local SIGHT_DISTANCE, WANDER_RADIUS = 20, 12
local REPELLING_LIGHT = 10 -- of a lamp; a torch gives it within 4 cells
local LURK_DISTANCE = 8 -- from a player whom light or the grace period protects
local GRACE_SECONDS = 60 -- after a death, so that creatures at the home cannot kill repeatedly
local MIN_DAYLIGHT = 6 -- the level of sky light from which a creature leaves by day
local WINDUP_SECONDS = 0.4 -- from the start of the attack's animation to its effect
local CHEST_HEIGHT = 1.1
local SPORE = { speed = 14, gravity = 14, damage = 2 }

local grace_end_by_player = setmetatable({}, { __mode = "k" })

local function is_in_grace(player)
    return game.get_time() < (grace_end_by_player[player] or 0)
end

local function get_offset(entity, player)
    local x, y, z = entity:get_position()
    local player_x, player_y, player_z = player:get_position()
    local dx, dy, dz = player_x - x, player_y - y, player_z - z
    return math.sqrt(dx * dx + dy * dy + dz * dz), dx, dy, dz
end

local function is_in_range(entity, player, range)
    local distance, dx, dy, dz = get_offset(entity, player)
    local x, y, z = entity:get_position()
    return distance < 0.5 or distance <= range and not world.raycast {
        from = { x, y + 0.6, z }, dir = { dx, dy + CHEST_HEIGHT - 0.6, dz }, reach = distance,
        filter = "solid",
    }
end

local function strike_player(entity, player, kind)
    if is_in_range(entity, player, kind.range + 0.5) then
        player:damage(kind.damage, { cause = "creature", source = entity, knockback = 5 })
    end
end

local function throw_spore(entity, player)
    local x, y, z = entity:get_position()
    local distance, dx, dy, dz = get_offset(entity, player)
    local seconds = math.max(distance / SPORE.speed, 0.1)
    world.spawn_entity("spore", { x, y + CHEST_HEIGHT, z }, { lifetime = 5,
        velocity = { dx / seconds, dy / seconds + SPORE.gravity * seconds / 2, dz / seconds } })
end

local KINDS = {
    gloomwood = { range = 1.9, cooldown = 2, attack = strike_player, damage = 3 },
    shardback = { range = 1.6, cooldown = 1.5, attack = strike_player, damage = 2 },
    puffcap = { range = 10, cooldown = 4, attack = throw_spore },
}

local function start_attack(entity, player, kind)
    local _, dx, _, dz = get_offset(entity, player)
    entity:stop()
    entity:set_yaw(math.atan(dx, -dz))
    entity:set_animation("attack")
    game.set_timeout(WINDUP_SECONDS, function()
        if entity:is_valid() and player:is_valid() then
            kind.attack(entity, player, kind)
        end
    end)
    game.set_timeout(2 * WINDUP_SECONDS, function()
        if entity:is_valid() then
            entity:set_animation(nil)
        end
    end)
end

-- Returns the seconds until its next decision, or nil if it has left.
local function choose_action(entity, kind)
    local x, y, z = entity:get_position()
    if not lighting.is_night() and world.light(x, y + 0.5, z) >= MIN_DAYLIGHT then
        game.spawn_particles { at = { x, y + 1, z }, colour = "#54486a", count = 30, gravity = -2 }
        return entity:remove()
    end
    local player, distance = players.find_nearest(x, y, z, SIGHT_DISTANCE)
    if not player then
        wandering.wander(entity, WANDER_RADIUS)
        return 3
    end
    local player_x, player_y, player_z = player:get_position()
    local light = math.max(lighting.get_lamp_light(x, y + 0.5, z),
        lighting.get_lamp_light(player_x, player_y + 0.5, player_z))
    if (light >= REPELLING_LIGHT or is_in_grace(player))
        and entity:get_data().provoker ~= player:get_name() then
        if distance < LURK_DISTANCE then
            wandering.flee(entity, { player_x, player_y, player_z })
        else
            wandering.follow(entity, player, LURK_DISTANCE + 2)
        end
        return 1
    end
    if is_in_range(entity, player, kind.range) then
        start_attack(entity, player, kind)
        return kind.cooldown
    end
    wandering.follow(entity, player, 0.5)
    return 0.5
end

for name, kind in pairs(KINDS) do
    game.add_listener("entity_timer", function(event)
        local seconds = choose_action(event.entity, kind)
        if seconds then
            event.entity:set_timer(seconds)
        end
    end, { entity = name })

    game.add_listener("damage", function(event)
        if event.attacker then
            event.entity:set_data { provoker = event.attacker:get_name() }
        end
    end, { entity = name })
end

game.add_listener("death", function(event)
    if event.player then
        grace_end_by_player[event.player] = game.get_time() + GRACE_SECONDS
        for _, entity in ipairs(world.find_entities { at = { event.player:get_position() },
            radius = SIGHT_DISTANCE }) do
            if KINDS[entity:get_name()] then
                entity:set_data {}
            end
        end
    end
end)

game.add_listener("entity_collide", function(event)
    if event.player then
        event.player:damage(SPORE.damage, { cause = "creature", from = event.at, knockback = 3 })
    else
        game.spawn_particles { at = event.at, colour = "#b6e04a", glows = true }
    end
    event.entity:remove()
end, { entity = "spore" })
