-- Times the scripting API inside `karst run`. Each input line names a workload. The reply is the
-- CPU seconds per unit, and 1 if the workload had its effect.

local x0, y0, z0 = world.spawn()
x0, y0, z0 = math.floor(x0), math.floor(y0), math.floor(z0)
local workloads = {}

-- Times `count` invocations of `call`, of which at least one must return true.
local function time_calls(count, call)
    local start, ok = os.clock(), false
    for index = 0, count - 1 do
        ok = call(index) or ok
    end
    return (os.clock() - start) / count, ok
end

local function read_cells(read, expected)
    local start, ok = os.clock(), false
    for y = y0 - 32, y0 + 31 do
        for z = z0 - 32, z0 + 31 do
            for x = x0 - 32, x0 + 31 do
                ok = read(x, y, z) == expected or ok
            end
        end
    end
    return (os.clock() - start) / 64 ^ 3, ok
end

function workloads.get() return read_cells(world.get, "air") end
function workloads.light() return read_cells(world.light, 15) end

local stone = false
local function alternate_block()
    stone = not stone
    return stone and "stone" or "brick"
end

function workloads.set()
    local name, start = alternate_block(), os.clock()
    for y = y0 + 300, y0 + 339 do
        for z = z0, z0 + 39 do
            for x = x0, x0 + 39 do
                world.set(x, y, z, name)
            end
        end
    end
    return (os.clock() - start) / 40 ^ 3, world.get(x0, y0 + 300, z0) == name
end

function workloads.ray()
    return time_calls(4000, function(index)
        local dir = { math.cos(index), -0.1 - index % 7 / 10, math.sin(index) }
        return world.raycast { from = { x0, y0 + 12, z0 }, dir = dir } ~= nil
    end)
end

function workloads.long_ray()
    return time_calls(100, function(index)
        local dir = { math.cos(index / 400), -0.02, math.sin(index / 400) }
        return world.raycast { from = { x0, y0 + 80, z0 }, dir = dir, reach = 4000 } ~= nil
    end)
end

function workloads.walk()
    local body = world.body { at = { x0 + 0.5, y0 + 1, z0 + 0.5 } }
    return time_calls(2000, function(index)
        body:walk(math.cos(index / 200), math.sin(index / 200), 1 / 60)
        return body:position() ~= x0 + 0.5
    end)
end

-- Applies `edit` to a cube of `side` cells and undoes it. `timed` is "edit" or "undo".
local function time_cube_edit(side, timed, edit)
    local x, y, z = x0 - side // 2 + 1, y0 - side // 2, z0 - side // 2 + 1
    local function get_checksum() return world.checksum(x, y, z, x + 7, y + 7, z + 7) end
    local before, count, seconds, ok = get_checksum(), side < 64 and 100 or 1, 0, true
    for _ = 1, count do
        local start = os.clock()
        edit(x, y, z, x + side - 1, y + side - 1, z + side - 1)
        local edited = os.clock()
        ok = ok and get_checksum() ~= before
        local undoing = os.clock()
        world.undo()
        seconds = seconds + (timed == "undo" and os.clock() - undoing or edited - start)
    end
    return seconds / count, ok and get_checksum() == before
end

local function fill(x, y, z, x1, y1, z1) world.fill(x, y, z, x1, y1, z1, "planks") end

function workloads.fill(side) return time_cube_edit(side, "edit", fill) end
function workloads.undo(side) return time_cube_edit(side, "undo", fill) end

function workloads.paste(side)
    local clip = world.copy(x0, y0 - 3, z0, x0 + side - 1, y0 + side - 4, z0 + side - 1)
    return time_cube_edit(side, "edit",
                          function(x, y, z) world.paste(clip, { at = { x, y, z } }) end)
end

function workloads.copy(side)
    return time_calls(side < 64 and 100 or 1, function()
        return world.copy(x0, y0 - side // 2, z0,
            x0 + side - 1, y0 + (side - 1) // 2, z0 + side - 1)
    end)
end

-- Places `side` x `side` water sources in the air, simulates to equilibrium, and removes them.
function workloads.water(side)
    local y, x1, z1 = y0 + 20, x0 + side - 1, z0 + side - 1
    world.fill(x0, y, z0, x1, y, z1, "water")
    local start = os.clock()
    world.step(60)
    local seconds, fell = os.clock() - start, world.water(x0 - 1, y - 1, z0) > 0
    world.undo()
    world.step(60)
    return seconds, fell
end

for line in io.lines() do
    local name, size = line:match("([%a_]+) ?(%d*)")
    collectgarbage()
    local seconds, ok = workloads[name](math.tointeger(tonumber(size) or 0))
    print(("%.12f %d"):format(seconds, ok and 1 or 0))
    io.flush()
end
