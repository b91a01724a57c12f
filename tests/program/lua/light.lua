-- Compares light after random edits with a reference flood fill. The edits are inside a stone shell
-- that spans eight chunks of an empty world, so the only external source is the sky.
local check = require "check"

local LOW, HIGH = 24, 39
local SIDE = HIGH - LOW + 3
local STEPS = { 1, -1, SIDE, -SIDE, SIDE * SIDE, -SIDE * SIDE }
local LAMPS = { lamp_red = 2, lamp_green = 3, lamp_blue = 4 }
local TRANSPARENT = { air = true, glass = true, stone_slab = true }

local function get_index(x, y, z) return (y * SIDE + z) * SIDE + x end
local function iterate_interior() return check.cells(LOW, LOW, LOW, HIGH, HIGH, HIGH) end

-- `slabs` marks the cells whose bottom face is closed.
local function crosses_slab(slabs, index, step)
    return math.abs(step) == SIDE * SIDE and slabs[math.max(index, index + step)]
end

local function flood_fill(levels, open, slabs)
    local queue = {}
    for index in pairs(levels) do
        queue[#queue + 1] = index
    end
    for _, index in ipairs(queue) do
        for _, step in ipairs(STEPS) do
            if open[index + step] and (levels[index + step] or 0) < levels[index] - 1
                and not crosses_slab(slabs, index, step) then
                levels[index + step] = levels[index] - 1
                queue[#queue + 1] = index + step
            end
        end
    end
end

local function assert_light_matches(skylights)
    local open, slabs, channels = {}, {}, { {}, {}, {}, {} }
    for x, y, z in iterate_interior() do
        local block = world.get(x, y, z)
        open[get_index(x, y, z)] = TRANSPARENT[block] and not world.ground(x, y, z)
        slabs[get_index(x, y, z)] = block == "stone_slab"
        if LAMPS[block] then
            channels[LAMPS[block]][get_index(x, y, z)] = 15
        end
    end
    for _, hole in ipairs(skylights) do
        local index = get_index(hole.x, HIGH + 1, hole.z)
        repeat
            channels[1][index] = 15
            index = index - SIDE * SIDE
        until not open[index] or slabs[index + SIDE * SIDE]
    end
    for _, levels in ipairs(channels) do
        flood_fill(levels, open, slabs)
    end
    for x, y, z in iterate_interior() do
        local index = get_index(x, y, z)
        for channel, level in ipairs(open[index] and { world.light(x, y, z) } or {}) do
            if level ~= (channels[channel][index] or 0) then
                error(("channel %d at %d,%d,%d is %d, not %d"):format(
                    channel, x, y, z, level, channels[channel][index] or 0))
            end
        end
    end
end

local function get_random_cell(margin)
    local function get_random_coordinate() return math.random(LOW + margin, HIGH - margin) end
    return get_random_coordinate(), get_random_coordinate(), get_random_coordinate()
end

local function edit_at_random()
    local x, y, z = get_random_cell(4)
    local choice = math.random(4)
    if choice == 1 then
        local mode = math.random(2) == 1 and "add" or "remove"
        world.sculpt { mode = mode, at = { x, y, z }, radius = 1 + 2 * math.random() }
    elseif choice == 2 then
        local blocks = { "stone", "air", "air", "glass", "stone_slab" }
        local x1, y1, z1 = get_random_cell(0)
        world.fill(x, y, z, x1, y1, z1, blocks[math.random(#blocks)])
    else
        local blocks = { "lamp_red", "lamp_green", "lamp_blue", "stone" }
        x, y, z = get_random_cell(0)
        world.set(x, y, z, blocks[math.random(#blocks)])
    end
end

local SKYLIGHTS = { { x = LOW, z = LOW }, { x = 32, z = 31 } }
local function set_skylights(block)
    for _, hole in ipairs(SKYLIGHTS) do
        world.set(hole.x, HIGH + 1, hole.z, block)
    end
    return block == "stone" and {} or SKYLIGHTS
end

if ... == "reopened" then
    return assert_light_matches(SKYLIGHTS)
end

math.randomseed(tonumber((...)) or 1)
world.fill(LOW - 1, LOW - 1, LOW - 1, HIGH + 1, HIGH + 1, HIGH + 1, "stone")
world.fill(LOW, LOW, LOW, HIGH, HIGH, HIGH, "air")
for round = 1, 12 do
    for _ = 1, round % 5 + 1 do
        edit_at_random()
    end
    assert_light_matches(set_skylights(round % 3 == 1 and "stone" or "glass"))
end

-- A wide, high roof shades the cells below, whether or not their light was read before the edit.
check.equal(world.light(500, 0, 500), 15)
for _, middle in ipairs { 500, -500 } do
    world.fill(middle - 20, 200, middle - 20, middle + 20, 200, middle + 20, "stone")
    check.equal(world.light(middle, 0, middle), 0)
    check.equal(world.light(middle + 18, -300, middle), 12)
end
world.set(500, 200, 500, "air")
check.equal(world.light(500, -1000, 500), 15)
