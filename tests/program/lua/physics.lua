-- Rays, bodies and the player, in a flat world.
local check = require "check"

local function assert_same_point(actual, expected, tolerance)
    for axis = 1, 3 do
        check.approx(actual[axis], expected[axis], tolerance or 0)
    end
end

world.set(-40, 0, 0, "torch")
world.set(-40, 2, 0, "water")
for filter, expected in pairs { blocks = "torch", all = "water", solid = world.get(-40, -1, 0) } do
    local ray = { from = { -39.5, 5, 0.5 }, dir = { 0, -1, 0 }, filter = filter }
    check.equal(world.raycast(ray).block, expected)
end
world.set(-40, 2, 0, "air")

local weightless = world.body { at = { -50, 0, 0 }, speed = 0, gravity = 0 }
weightless:apply_impulse(0, 3, 0)
weightless:walk(1, 0, 2)
assert_same_point({ weightless:position() }, { -50, 6, 0 }, 1e-6)

world.set(-4, 0, 0, "brick")
local hit = world.raycast { from = { 0, 0.5, 0.5 }, dir = { -9, 0, 0 } }
assert_same_point(hit.at, { -3, 0.5, 0.5 })
assert_same_point(hit.normal, { 1, 0, 0 })
check.equal(table.concat(hit.cell, " "), "-4 0 0")
check.equal(table.concat(hit.place, " "), "-3 0 0")
assert(hit.distance == 3 and hit.block == "brick" and hit.material == nil)
check.equal(world.raycast { from = { 0, 0.5, 0.5 }, dir = { -1, 0, 0 }, reach = 2.9 }, nil)
check.equal(world.raycast { from = { 0, 0.5, 0.5 }, dir = { -1, 0, 0 }, reach = 0 }, nil)
check.equal(world.raycast { from = { 0, 101, 0 }, dir = { 0, -1, 0 } }, nil)
check.equal(world.raycast { from = { 0, 9000, 0 }, dir = { 0, -1, 0 }, reach = 1e4 }.distance, 9000)

-- The result must not depend on the distance from the origin.
local function walk_over_mound(origin)
    world.sculpt { at = { origin + 10, -8, 20 }, radius = 10, material = "snow" }
    local top = world.raycast { from = { origin + 10, 9, 20 }, dir = { 0, -1, 0 } }
    assert(top.material == "snow" and top.block == nil)
    check.approx(top.distance, 7, 0.05)
    local body = world.body { at = { origin, 0, 20 } }
    body:walk(1, 0, 2.3)
    local x, y, z = body:position()
    return { x - origin, y, z }
end
assert_same_point(walk_over_mound(0), { 9.89, 2, 20 }, 0.05)
assert_same_point(walk_over_mound(2 ^ 29), walk_over_mound(0), 1e-6)
assert_same_point(walk_over_mound(-2 ^ 29), walk_over_mound(0), 1e-6)

local body = world.body { at = { 0, 3, 0.5 } }
check.equal(body:state(), "airborne")
body:move(0, -50, 0)
body:move(-100, 0, 0)
assert_same_point({ body:position() }, { -2.7, 0, 0.5 }, 1e-9)
check.equal(body:state(), "grounded")
body:walk(-1, 0, 0.5, { jump = true })
assert(body:position() < -3.5)

check.fails("'direction'", world.raycast, { from = { 0, 0, 0 }, direction = { 0, 1, 0 } })
check.fails("direction", world.raycast, { from = { 0, 0, 0 }, dir = { 0, 0, 0 } })
check.fails("reach", world.raycast, { from = { 0, 0, 0 }, dir = { 0, 1, 0 }, reach = -1 })
check.fails("'at'", world.body, { at = { 1e10, 0, 0 } })
check.fails("body expected", body.move, 1, 2, 3)
check.fails("NaN", body.move, body, 0 / 0, 0, 0)
check.fails("seconds", body.walk, body, 1, 0, 1e9)
check.fails("'jump'", body.walk, body, 1, 0, 1, { jump = "yes" })

assert_same_point({ player.position() }, { 0.5, 0, 0.5 })
assert(player.count(player.selected()) > 0)
check.fails("bricc", player.count, "bricc")
check.fails("outside the world", player.teleport, 2e9, 0, 0)
