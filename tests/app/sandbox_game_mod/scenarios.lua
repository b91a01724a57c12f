-- The scenarios of sandbox_game_test.c. Each is a coroutine, and prints "done" if its checks pass.
local scenarios = {}

local AREA_LIMIT = 12
local wait_seconds = coroutine.yield

local function find_animals(x, radius, name)
    return world.find_entities { at = { x, 0, 0 }, radius = radius or 100, name = name }
end

function scenarios.habitats(player)
    for index, case in ipairs {
        { "grass", 0, "sheep cow pig chicken rabbit" },
        { "sand", 8, "camel rabbit" },
        { "sand", 0, "" }, -- a beach
        { "snow", 0, "penguin fox rabbit" },
        { "forest_floor", 0, "pig fox rabbit" },
        { "grass", 80, "sheep rabbit" },
        { "planks", 0, "" },
        { "grass", 0, "duck", has_water = true },
    } do
        local block, y, expected = table.unpack(case)
        local x = 512 * index
        world.fill(x - 63, y - 1, -63, x + 63, y - 1, 63, block)
        if case.has_water then
            world.fill(x - 63, y - 2, -63, x + 63, y - 2, 63, "water")
        end
        player:teleport(x, y, 0)
        wait_seconds(7)
        local animals = find_animals(x, 150)
        assert((#animals > 0) == (expected ~= ""), block)
        for _, animal in ipairs(animals) do
            assert(expected:find(animal:get_name()), animal:get_name() .. " on " .. block)
        end
    end
end

function scenarios.population(player)
    world.build { shape = "walls", from = { -4, 0, 6 }, to = { 4, 0, 14 }, block = "fence" }
    local penned = world.spawn_entity("cow", { 0, 0, 10 }, { data = { is_wild = true } }):get_id()
    local tame = world.spawn_entity("pig", { 0, 0, -40 }, { data = { home = { 0, 0, -40 } } })
        :get_id()
    wait_seconds(1)
    assert(#find_animals(0, 20) == 1, "an animal has spawned in close view")
    wait_seconds(14)
    assert(#find_animals(0, 64) >= AREA_LIMIT - 2 and #find_animals(0) <= AREA_LIMIT + 2)
    for x = 5, 600, 5 do -- as fast as flight
        player:teleport(x, 0, 0)
        wait_seconds(0.5)
    end
    assert(#find_animals(600) > 0 and #find_animals(600) <= 2 * AREA_LIMIT)
    assert(#find_animals(250, 200) == 0, "animals remain where the player has been")
    assert(world.find_entities { from = { -3, 0, 7 }, to = { 4, 2, 14 } }[1]:get_id() == penned)
    assert(world.find_entities { at = { 0, 0, -40 }, radius = 9 }[1]:get_id() == tame)
end

local function count_awake_animals()
    local count = 0
    for _, animal in ipairs(find_animals(0, 60)) do
        count = count + ((animal:get_timer() or animal:is_moving()) and 1 or 0)
    end
    return count
end

function scenarios.idleness(player)
    local unmanaged = world.spawn_entity("sheep", { 3, 0, 3 }, { timer = 1 })
    wait_seconds(30)
    assert(count_awake_animals() > 0 and unmanaged:get_position() == 3)
    wait_seconds(45)
    assert(count_awake_animals() == 0)
    player:teleport(1, 0, 0)
    wait_seconds(3)
    assert(count_awake_animals() > 0)
end

function scenarios.edges(player)
    for _, point in ipairs { { 1e9 - 1, 0, 1e9 - 1 }, { 0, 2047, 0 }, { 0, -2047, 0 } } do
        player:teleport(point)
        for _, data in ipairs { { is_wild = true }, { home = { 900, 0, 0 } } } do
            world.spawn_entity("sheep", point, { data = data })
        end
        wait_seconds(9)
    end
    assert(game.has_mod "sandbox")
end

function scenarios.void(player)
    world.fill(-63, -1, -63, 63, -1, 63, "grass")
    player:teleport(0, 0, 0)
    wait_seconds(10)
    assert(#find_animals(0) == 0)
end

function scenarios.taming(player)
    local inventory = player:get_inventory()
    inventory:add("wheat", 2)
    world.checksum(-31, -8, -31, 31, 8, 31) -- loads the terrain
    world.spawn_entity("sheep", { 9, 0, 0 }, { data = { is_wild = true }, timer = 0.5 })
    repeat
        wait_seconds(0)
    until #find_animals(0, 10, "item") > 0
    print((find_animals(0, 10, "item")[1]:get_item()))
end

function scenarios.recipes()
    local states = {}
    local function visit_inputs(item)
        assert(states[item] ~= "visiting", item .. " is made from itself")
        if not states[item] then
            states[item] = "visiting"
            for _, recipe in ipairs(game.get_recipes { output = item }) do
                for input in pairs(recipe.inputs) do
                    visit_inputs(input)
                end
            end
            states[item] = "visited"
        end
    end
    for _, recipe in ipairs(game.get_recipes {}) do
        visit_inputs(recipe.output)
    end
    assert(states.chest and states.log)
end

function scenarios.stations()
    local crafting = require "sandbox.crafting"
    crafting.add_station { name = "loom", title = "Loom" }
    crafting.remove_station "kiln"
end

local function start(name)
    local resume = coroutine.wrap(function()
        scenarios[name](game.get_players()[1])
        print "done"
    end)
    local function advance()
        local seconds = resume()
        if seconds then
            game.set_timeout(seconds, advance)
        end
    end
    game.set_timeout(0, advance)
end

return { start = start }
