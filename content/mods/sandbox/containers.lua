-- The form of a block that has an inventory.
local containers = {}

local function play_lid_sound(name, cell)
    game.play_sound(name, { at = { cell[1] + 0.5, cell[2] + 0.5, cell[3] + 0.5 }, volume = 0.6,
        pitch = 0.8 })
end

function containers.show_form(player, cell, title)
    player:show_form { title = title, cell = cell,
        elements = {
            { type = "inventory", owner = "block" },
            { type = "inventory", text = "You carry" },
        },
        on_close = function() play_lid_sound("door_close", cell) end }
    play_lid_sound("door_open", cell)
end

return containers
