-- colours.lua SET: replaces the previous set of 56,000 colours, which needs their ids reclaimed.
local check = require "check"

local set = math.tointeger(...)
local last_x, last_z = 279, 199

local function get_colour(colour_set, x, z)
    return ("#%06x"):format(colour_set << 16 | z * (last_x + 1) + x)
end

local function check_colours(colour_set)
    for x, y, z in check.cells(0, 0, 0, last_x, 0, last_z) do
        check.equal(world.get(x, y, z), get_colour(colour_set, x, z))
    end
end

local function replace_colours(colour_set)
    world.clear(0, 0, 0, last_x, 0, last_z)
    world.group(function()
        for x, y, z in check.cells(0, 0, 0, last_x, 0, last_z) do
            world.set(x, y, z, get_colour(colour_set, x, z))
        end
    end)
    check_colours(colour_set)
end

replace_colours(set)
if set > 1 then
    check.fails("a world holds at most", function()
        for index = 0, 999 do
            world.set(index, 9, 0, get_colour(255, index, 0))
        end
    end)
    repeat
        world.undo()
    until world.get(0, 0, 0) == "air"
    world.undo()
    check_colours(set - 1)
    replace_colours(set)
end
