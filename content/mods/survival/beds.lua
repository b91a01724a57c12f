-- A bed sets the home, and ends the night once every player is at a bed that they have used.
local lighting = require "lighting"

local MAX_BED_DISTANCE = 6

local function is_at_bed(player)
    local x, y, z = player:get_position()
    local home_x, home_y, home_z = player:get_home()
    return (x - home_x) ^ 2 + (y - home_y) ^ 2 + (z - home_z) ^ 2 <= MAX_BED_DISTANCE ^ 2
        and world.get(home_x, home_y, home_z):match("^[^[]+") == "bed"
end

game.add_listener("block_use", function(event)
    local x, y, z = table.unpack(event.cell)
    event.player:set_home(x + 0.5, y + 0.6, z + 0.5)
    event.player:send_message("You will respawn at this bed")
    if not lighting.is_night() then
        return
    end
    for _, player in ipairs(game.get_players()) do
        if player ~= event.player and not is_at_bed(player) then
            return event.player:send_message("The night ends when everybody is at their bed")
        end
    end
    world.time(lighting.DAWN_HOUR)
    game.broadcast("You sleep until dawn")
end, { block = "bed" })
