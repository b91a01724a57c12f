-- The crafting key offers only the basic recipes, and the others need a workbench.
local crafting = require "sandbox.crafting"

crafting.remove_station("workbench")
crafting.remove_station("kiln")

local STATIONS = {
    { name = "toolmaking", title = "Tools" },
    { name = "workbench", title = "Building" },
    { title = "Basics" },
}

game.add_listener("block_use", function(event)
    crafting.show_form(event.player,
        { title = "Workbench", cell = event.cell, stations = STATIONS })
end, { block = "workbench" })
