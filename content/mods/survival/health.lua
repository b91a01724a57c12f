-- The hearts on the HUD, damage from falls, drowning and lava, food, and death.

local SAFE_LANDING_SPEED = 14 -- of a fall of 3.5 cells
local EYE_HEIGHT = 1.62
local MAX_AIR_SECONDS = 10
local HAZARD_INTERVAL = 0.5
local LAVA_DAMAGE = 4 -- in each interval
local HEALING_BY_FOOD = { apple = 4, bread = 6, raw_meat = 2, cooked_meat = 8 }
local DEATH_MESSAGES = {
    fall = "You fell too far", drowning = "You drowned", lava = "You burned",
    creature = "A creature killed you",
}

local air_seconds = {} -- by player; nil is full

local function show_hearts(player)
    local health, maximum = player:get_health()
    player:set_hud("health", { type = "icons", tile = "heart", value = health / 2,
        max = math.min(math.ceil(maximum / 2), 20) })
end

local function flash_view(player)
    player:set_hud("hurt", { type = "tint", colour = "#d01010", opacity = 0.25 })
    game.set_timeout(0.2, function()
        if player:is_valid() then
            player:set_hud("hurt", nil)
        end
    end)
end

game.add_listener("player_join", function(event)
    show_hearts(event.player)
end)

game.add_listener("player_leave", function(event)
    air_seconds[event.player] = nil
end)

game.add_listener("health_change", function(event)
    show_hearts(event.player)
    if event.health < event.previous then
        flash_view(event.player)
    end
end)

-- The damage is the height beyond the safe one, in cells.
game.add_listener("player_land", function(event)
    local gravity = event.player:get_physics().gravity
    local excess_height = (event.speed ^ 2 - SAFE_LANDING_SPEED ^ 2) / (2 * gravity)
    if excess_height > 0 then
        event.player:damage(math.ceil(excess_height), { cause = "fall" })
    end
end)

local function update_air(player)
    local x, y, z = player:get_position()
    if not world.get_liquid(x, y + EYE_HEIGHT, z) then
        air_seconds[player] = nil
        return player:set_hud("oxygen", nil)
    end
    local seconds = math.max((air_seconds[player] or MAX_AIR_SECONDS) - HAZARD_INTERVAL, 0)
    air_seconds[player] = seconds
    player:set_hud("oxygen", { type = "icons", tile = "air_bubble", value = seconds,
        max = MAX_AIR_SECONDS })
    if seconds == 0 then
        player:damage(1, { cause = "drowning" })
    end
end

game.set_interval(HAZARD_INTERVAL, function()
    for _, player in ipairs(game.get_players()) do
        update_air(player)
        if world.get_liquid(player:get_position()) == "lava" then
            player:damage(LAVA_DAMAGE, { cause = "lava" })
        end
    end
end)

for food, healing in pairs(HEALING_BY_FOOD) do
    game.add_listener("item_use", function(event)
        local player = event.player
        local health, maximum = player:get_health()
        if health >= maximum then
            player:send_message("Food heals, and you are not hurt")
        elseif player:get_inventory():remove(food) == 1 then
            player:set_health(math.min(health + healing, maximum))
            game.play_sound("eat", { at = { player:get_position() } })
        end
    end, { item = food })
end

game.add_listener("death", function(event)
    local player = event.player
    if not player then
        return
    end
    local x, y, z = player:get_position()
    local inventory = player:get_inventory()
    local stacks = inventory:list()
    for _, stack in ipairs(stacks) do
        world.drop_item({ x, y + 0.5, z }, stack.item, inventory:remove(stack.item, stack.count), {
            wear = stack.wear, pickup_delay = 2,
            velocity = { 4 * math.random() - 2, 4, 4 * math.random() - 2 },
        })
    end
    air_seconds[player] = nil
    local message = DEATH_MESSAGES[event.cause] or "You died"
    if #stacks > 0 then
        message = ("%s. Your items are at %d, %d, %d"):format(message, x // 1, y // 1, z // 1)
    end
    player:send_message(message)
end)
