-- Makes 1,000 mixed edits at three origins, and prints the checksums before and after. Given those
-- checksums as arguments, it undoes the edits of that earlier run.
local check = require "check"

local STEPS, ORIGINS_X = 1000, { 0, -5000, 900000000 }

local function get_checksum()
    local checksums = {}
    for index, x in ipairs(ORIGINS_X) do
        checksums[index] = world.checksum(x - 24, -24, -24, x + 24, 24, 24)
    end
    return table.concat(checksums)
end

local function count_steps(step)
    local steps = 0
    while step() do
        steps = steps + 1
    end
    return steps
end

if ... then
    check.equal(get_checksum(), arg[2])
    check.equal(count_steps(world.undo), STEPS)
    check.equal(get_checksum(), arg[1])

    -- A new edit clears the redo stack, and a group is one undo step even if it fails.
    check.fails("bricc", world.group, function()
        world.fill(0, 0, 0, 3, 3, 3, "glass")
        world.group(world.set, 0, 9, 0, "lamp_blue")
        world.set(0, 0, 0, "bricc")
    end)
    check.equal(world.redo(), false)
    check.equal(world.get(0, 9, 0), "lamp_blue")
    check.fails("inside world.group", world.group, world.undo)
    check.equal(count_steps(world.undo), 1)
    check.equal(get_checksum(), arg[1])
    return
end

local BLOCKS = { "air", "brick", "lamp_green", "water", "stone_stairs[facing=west]", "#804020" }
local MODES = { "add", "remove", "smooth", "flatten", "paint" }
local function pick_random(list) return list[math.random(#list)] end

local EDITS = {
    function(x, y, z) world.set(x, y, z, pick_random(BLOCKS)) end,
    function(x, y, z) world.fill(x, y, z, x + 4, y - 3, z + 5, pick_random(BLOCKS)) end,
    function(x, y, z) world.replace(x, y, z, x + 6, y + 6, z + 6, "brick", pick_random(BLOCKS)) end,
    function(x, y, z) world.hollow(x, y, z, x - 6, y - 6, z - 6) end,
    function(x, y, z)
        world.sculpt { mode = pick_random(MODES), at = { x, y, z }, radius = 4, material = "snow" }
    end,
    function(x, y, z)
        world.paste(world.copy(0, 0, 0, 4, 5, 6), { at = { x, y, z }, turn = x % 4 })
    end,
}

check.equal(world.undo(), false)
local brick_count = player.count("brick")
math.randomseed(4)
local checksums = { [0] = get_checksum() }
for step = 1, STEPS do
    pick_random(EDITS)(pick_random(ORIGINS_X) + math.random(-14, 14),
                       math.random(-14, 14), math.random(-14, 14))
    checksums[step] = step % 125 == 0 and get_checksum() or nil
end
for step = STEPS - 1, 0, -1 do
    assert(world.undo())
    check.equal(checksums[step] and get_checksum(), checksums[step])
end
check.equal(world.undo(), false)
check.equal(count_steps(world.redo), STEPS)
check.equal(get_checksum(), checksums[STEPS])
check.equal(player.count("brick"), brick_count)
print(checksums[0])
print(checksums[STEPS])
