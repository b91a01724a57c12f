-- get, set, fill and checksum, in a flat world.
local check = require "check"

check.equal(world.get(0, 0, 0), "air")
check.equal(world.ground(0, -1, 0), nil)
assert(world.get(0, -1, 0) ~= "air" and world.get(1e9, -2048, -1e9) ~= "air")

world.set(-0.5, "3", -32.001, "brick")
check.equal(world.get(-1, 3, -33), "brick")
check.equal(world.get(0, 3, -33), "air")

for _, name in ipairs { "stone_stairs[facing=east]", "planks[tint=#c04030]", "#12abef", "water" } do
    world.set(1e9, 2047, -1e9, name)
    check.equal(world.get(1e9, 2047, -1e9), name)
    world.set(1e9, 2047, -1e9, "air")
end
check.equal(world.water(1e9, 2047, -1e9), 0)

for _, name in ipairs(world.blocks()) do
    world.set(5, 5, 5, name)
    check.equal(world.get(5, 5, 5), name)
    world.set(5, 5, 5, "air")
end

world.fill(33, 33, 1, 30, 31, -2, "sand")
for x, y, z in check.cells(29, 30, -3, 34, 34, 2) do
    local inside = x >= 30 and x <= 33 and y >= 31 and y <= 33 and z >= -2 and z <= 1
    check.equal(world.get(x, y, z), inside and "sand" or "air")
end

local function get_checksum() return world.checksum(100, -5, 100, 140, 9, 140) end
local initial_checksum = get_checksum()
assert(initial_checksum:match("^%x+$"))
check.equal(world.checksum(-500, 9, 747, -540, -5, 707), initial_checksum)
for _, name in ipairs { "glass", "water" } do
    world.set(120, 9, 120, name)
    assert(get_checksum() ~= initial_checksum)
    world.set(120, 9, 120, "air")
    check.equal(get_checksum(), initial_checksum)
end
world.set(99, 0, 120, "lamp_red")
assert(get_checksum() ~= initial_checksum, "light from outside the box counts")
world.set(99, 0, 120, "air")

check.fails("bricc", world.set, 120, 0, 120, "bricc")
check.fails("sideways", world.set, 120, 0, 120, "stone_stairs[facing=sideways]")
check.fails("name expected", world.set, 120, 0, 120)
check.fails("name expected", world.set, 120, 0, 120, "stone\0brick")
check.fails("NaN", world.get, 0 / 0, 0, 0)
check.fails("infinity", world.light, 0, math.huge, 0)
check.fails("number or { x, y, z } expected", world.get, { 0, 0 })
assert(world.get { 0, -1, 0 } == world.get(0, -1, 0))
check.fails("outside the world", world.get, 0, 2048, 0)
check.fails("outside the world", world.set, 2 ^ 32 + 120, 0, 120, "stone")
check.fails("outside the world", world.fill, 120, 0, 120, 121, 2048, 121, "stone")
check.fails("chunks", world.fill, -1e9, 0, -1e9, 1e9, 9, 1e9, "stone")
check.fails("chunks", world.checksum, -1e9, 0, -1e9, 1e9, 9, 1e9)
check.equal(get_checksum(), initial_checksum)
