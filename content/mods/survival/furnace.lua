-- The furnace. Its cell's timer runs while it burns or its form is open, and its metadata has
-- `fuel_seconds` (remaining), `fuel_total` (of the burning item), `recipe_input` and `progress`.
local catalogue = require "catalogue"

local STEP_SECONDS = 0.5

local seconds_by_fuel = { coal = 40, stick = 2.5 }
for prefix in pairs(catalogue.species) do
    seconds_by_fuel[prefix .. "planks"] = 5
end

local recipes_by_input = {}
for _, recipe in ipairs(game.get_recipes { station = "furnace" }) do
    recipes_by_input[next(recipe.inputs)] = recipe
end

local function list_keys(map)
    local keys = {}
    for key in pairs(map) do
        table.insert(keys, key)
    end
    table.sort(keys)
    return keys
end
local fuel_names, input_names = list_keys(seconds_by_fuel), list_keys(recipes_by_input)

local function get_form_id(cell)
    return "furnace " .. table.concat(cell, ",")
end

local function get_first_item(inventory)
    local stack = inventory:list()[1]
    return stack and stack.item
end

local function show_form(player, cell)
    local state = world.get_metadata(cell) or {}
    local recipe = recipes_by_input[state.recipe_input]
    player:show_form { id = get_form_id(cell), title = "Furnace", cell = cell, elements = {
        { type = "row", elements = {
            { type = "inventory", owner = "block", list = "input", text = "To smelt",
                items = input_names },
            { type = "inventory", owner = "block", list = "fuel", text = "Coal or planks",
                items = fuel_names },
            { type = "inventory", owner = "block", list = "output", text = "Result", put = false },
        } },
        { type = "row", elements = {
            { type = "progress", text = "Smelting", value = state.progress or 0,
                max = recipe and recipe.seconds or 1 },
            { type = "progress", text = "Fire", colour = "#ec8c24",
                value = state.fuel_seconds or 0, max = state.fuel_total or 1 },
        } },
        { type = "inventory", text = "You carry" },
    } }
end

local function has_capacity(inventory, recipe)
    local stacks = inventory:list()
    for _, stack in ipairs(stacks) do
        if stack.item == recipe.output
            and stack.count + recipe.count <= world.describe_item(stack.item).stack_size then
            return true
        end
    end
    return #stacks < inventory:get_slot_limit()
end

-- Advances the furnace by STEP_SECONDS, and returns whether it burned.
local function advance_furnace(cell)
    local input, output = world.get_inventory(cell, "input"), world.get_inventory(cell, "output")
    local state = world.get_metadata(cell) or {}
    local item = get_first_item(input)
    local recipe = recipes_by_input[item]
    local can_smelt = recipe and has_capacity(output, recipe)
    local fuel_seconds, fuel_total = state.fuel_seconds or 0, state.fuel_total
    if can_smelt and fuel_seconds <= 0 then
        local fuel = world.get_inventory(cell, "fuel")
        local fuel_item = get_first_item(fuel)
        if seconds_by_fuel[fuel_item] and fuel:remove(fuel_item) == 1 then
            fuel_seconds, fuel_total = seconds_by_fuel[fuel_item], seconds_by_fuel[fuel_item]
        end
    end
    local progress = item == state.recipe_input and state.progress or 0
    if fuel_seconds <= 0 and progress == (state.progress or 0) then
        return false
    end
    if can_smelt and fuel_seconds > 0 then
        progress = progress + STEP_SECONDS
        if progress >= recipe.seconds then
            game.craft(input, recipe, 1, output)
            progress = 0
        end
    end
    state = world.get_metadata(cell) or {} -- its inventories are in it, and may have changed
    state.fuel_seconds, state.fuel_total = math.max(fuel_seconds - STEP_SECONDS, 0), fuel_total
    state.recipe_input, state.progress = item, progress
    world.set_metadata(cell, state)
    return fuel_seconds > 0
end

local function set_lit(cell, block, is_lit)
    if is_lit ~= (block:find("lit=true") ~= nil) then
        local facing = block:match("facing=(%a+)") or "north"
        world.set(cell, ("furnace[facing=%s,lit=%s]"):format(facing, is_lit))
    end
end

game.add_listener("block_use", function(event)
    show_form(event.player, event.cell)
    if not world.get_timer(event.cell) then
        world.set_timer(event.cell, STEP_SECONDS)
    end
end, { block = "furnace" })

game.add_listener("block_timer", function(event)
    local is_lit = advance_furnace(event.cell)
    set_lit(event.cell, event.block, is_lit)
    local is_viewed = false
    for _, player in ipairs(game.get_players()) do
        if player:get_form_id() == get_form_id(event.cell) then
            is_viewed = true
            show_form(player, event.cell)
        end
    end
    if is_lit or is_viewed then
        world.set_timer(event.cell, STEP_SECONDS)
    end
end, { block = "furnace" })
