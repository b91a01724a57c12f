local containers = require "containers"

game.add_listener("block_use", function(event)
    containers.show_form(event.player, event.cell, "Chest")
end, { block = "chest" })

require "crafting_key"
require "animals"
