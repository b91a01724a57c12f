-- The key that opens the crafting form, and the stations that it offers anywhere.
local crafting = require "crafting"

local stations = {
    { title = "Basics" },
    { name = "workbench", title = "Workbench" },
    { name = "kiln", title = "Kiln" },
}

-- An event with no `title` removes the station.
game.add_listener("sandbox:set_station", function(event)
    local updated = {} -- a copy, because open forms refer to the old array
    for _, station in ipairs(stations) do
        if station.name ~= event.name then
            table.insert(updated, station)
        end
    end
    if event.title then
        table.insert(updated, { name = event.name, title = event.title })
    end
    stations = updated
end)

game.add_key { name = "craft", title = "Crafting", key = "K", on_press = function(event)
    crafting.show_form(event.player, { title = "Crafting", stations = stations })
end }
