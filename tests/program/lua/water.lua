-- Water flows, stops at walls and ground, shares cells, drains, and is never an undo step.
local check = require "check"

local function get_checksum() return world.checksum(-20, -2, -20, 20, 12, 20) end

world.fill(-3, 0, -9, -3, 1, 9, "stone")
world.set(2, 0, 0, "stone_slab")
world.sculpt { shape = "box", at = { 0, 0, 13 }, radius = 10 }
local dry = get_checksum()

world.set(0, 9, 0, "water")
check.equal(world.get(0, 8, 0), "air")
world.step(30)
for y = 0, 9 do
    check.equal(world.get(0, y, 0), "water")
end
for x = 1, 5 do
    assert(world.water(x, 0, 0) > world.water(x + 1, 0, 0))
end
check.equal(world.get(2, 0, 0):match("^[%a_]+"), "stone_slab")
check.equal(world.water(9, 0, 0), 0)
check.equal(world.water(-4, 0, 0), 0)
check.equal(world.water(0, 0, 5), 0)

local equilibrium = get_checksum()
world.step(3600)
check.equal(get_checksum(), equilibrium)

assert(world.undo())
world.step(30)
check.equal(get_checksum(), dry)
assert(world.redo())
for _ = 1, 600 do
    world.step(0.05)
end
check.equal(get_checksum(), equilibrium)
world.set(0, 9, 0, "air")
world.step(30)
check.equal(get_checksum(), dry)

check.fails("-1", world.step, -1)
check.fails("NaN", world.step, 0 / 0)

-- A basin fills below a level as one undo step, or names its leak.
world.fill(-16, 0, -16, -12, 2, -12, "stone")
world.fill(-15, 0, -15, -13, 2, -13, "air")
local empty = get_checksum()
world.fill_basin { at = { -14, 0, -14 }, level = 2 }
check.equal(world.water(-15, 1, -13), 8)
check.equal(world.water(-15, 2, -13), 0)
assert(world.undo())
world.set(-12, 1, -14, "air")
check.fails("-12,1,-14", world.fill_basin, { at = { -14, 0, -14 }, level = 2 })
assert(world.undo())
check.equal(get_checksum(), empty)
check.fails("level", world.fill_basin, { at = { -14, 0, -14 } })
check.fails("level", world.fill_basin, { at = { -14, 0, -14 }, level = 1e12 })
