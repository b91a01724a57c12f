-- karst run WORLD session.lua ACTION: prints the world's state after each step of ACTION.
local function print_state(label)
    local counts = {}
    for index, block in ipairs { "brick", "stone", "planks", "glass", "sand", "log" } do
        counts[index] = player.count(block)
    end
    print(label, world.checksum(-16, -8, -16, 15, 15, 15), world.get(31, 95, 31),
        table.concat(counts, " "))
end

-- A long history is sampled, to keep the expected output short.
local function replay_steps(direction)
    local step_count = 0
    while world[direction]() do
        step_count = step_count + 1
        if step_count <= 12 or step_count % 250 == 0 then
            print_state(direction .. " " .. step_count)
        end
    end
    print_state("after " .. step_count)
end

local actions = { undo = replay_steps, redo = replay_steps }

function actions.fill()
    print_state("opened")
    print("player", player.selected(), ("%.2f %.2f %.2f"):format(player.position()))
    for x = -6, 5 do
        io.write(world.get(x, 1, -5), " ")
    end
    print(world.get(-1, 0, 0), world.get(0, 0, 0), world.get(1, 0, 0))
    world.fill(-5, 0, 13, 5, 6, 13, "wool[tint=#336699]")
    print_state("filled")
end

function actions.flow()
    for _, seconds in ipairs { 0.2, 1, 10 } do
        world.step(seconds)
        print_state("flowed " .. seconds)
    end
end

actions[...](...)
