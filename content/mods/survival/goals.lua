-- A hint on the HUD that leads a new player from nothing to an iron tool.
local catalogue = require "catalogue"
local players = require "sandbox.players"

local logs, planks, iron_tools = {}, {}, {}
for prefix in pairs(catalogue.species) do
    table.insert(logs, prefix .. "log")
    table.insert(planks, prefix .. "planks")
end
for _, tool in ipairs(catalogue.tools) do
    table.insert(iron_tools, "iron_" .. tool.type)
end

-- A goal is complete once the player has had `count` of its `items` at once. A complete
-- `milestone` skips the goals before it.
local GOALS = {
    { items = logs, count = 4, text = "Gather logs: dig a tree's trunk" },
    { items = planks, text = "Open Crafting (K), and make planks" },
    { items = { "workbench" }, milestone = true, text = "Craft a workbench" },
    { items = { "wooden_pickaxe" }, milestone = true,
        text = "Place the workbench and use it. Make sticks, and a wooden pickaxe" },
    { items = { "cobblestone" }, count = 11,
        text = "Mine cobblestone from the grey rock under the soil" },
    { items = { "stone_pickaxe" }, milestone = true,
        text = "Make a stone pickaxe at the workbench" },
    { items = { "furnace" }, text = "Make a furnace at the workbench" },
    { items = { "raw_iron", "iron_ingot" }, count = 3,
        text = "Mine iron ore: rock with rusty spots, in caves and deep down" },
    { items = { "iron_ingot" }, count = 3, text = "Smelt it in the furnace, with coal or planks" },
    { items = iron_tools, milestone = true, text = "Make an iron tool at the workbench" },
}

local function count_items(player, goal)
    local inventory, count = player:get_inventory(), 0
    for _, item in ipairs(goal.items) do
        count = count + inventory:count(item)
    end
    return count
end

-- Returns the index of the first incomplete goal. The player's data has the complete ones.
local function record_progress(player)
    local data, next_index = player:get_data(), 1
    data.is_goal_complete = data.is_goal_complete or {}
    for index, goal in ipairs(GOALS) do
        if not data.is_goal_complete[index] and count_items(player, goal) >= (goal.count or 1) then
            data.is_goal_complete[index] = true
            player:set_data(data)
            game.play_sound("bell", { player = player, volume = 0.3, pitch = 2 })
            if index == #GOALS then
                player:send_message("You have an iron tool! Gold and diamonds lie far below")
            end
        end
        if data.is_goal_complete[index] and (index == next_index or goal.milestone) then
            next_index = index + 1
        end
    end
    return next_index
end

local function update_goal(player)
    local index = record_progress(player)
    local goal = GOALS[index]
    player:set_hud("goal", goal and { type = "column", anchor = "top_left", elements = {
        { type = "label", text = ("Goal %d of %d"):format(index, #GOALS), size = "small",
            colour = "#ffd870" },
        { type = "label", text = goal.count
            and ("%s (%d/%d)"):format(goal.text, count_items(player, goal), goal.count)
            or goal.text },
    } })
end

players.visit_in_turns(0.5, 32, update_goal)
