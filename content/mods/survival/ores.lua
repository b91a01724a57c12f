-- Refuses a dig that would destroy an ore without its drop, and names the tool that it needs.
local catalogue = require "catalogue"

local function check_tool(player, name)
    local ore, item = catalogue.ores[name], player:get_selected()
    local tool = item and world.describe_item(item).tool
    if not ore or tool and tool.type == "pickaxe" and tool.level >= ore.level then
        return true
    end
    player:send_message(("%s needs a pickaxe: %s or better"):format(world.describe_item(name).title,
        catalogue.tiers[ore.level].name))
    return false
end

game.add_listener("block_break", function(event)
    return check_tool(event.player, event.block)
end)

game.add_listener("sculpt", function(event)
    return event.mode ~= "dig" or check_tool(event.player, world.ground(event.at))
end)
