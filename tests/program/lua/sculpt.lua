-- Checks brush results against their analytic shapes, in an empty world.
local check = require "check"

local DISTANCES = {
    sphere = function(x, y, z) return math.sqrt(x * x + y * y + z * z) end,
    box = function(x, y, z) return math.max(math.abs(x), math.abs(y), math.abs(z)) end,
    cylinder = function(x, y, z) return math.max(math.sqrt(x * x + z * z), math.abs(y)) end,
}

local function clear_ground()
    world.sculpt { mode = "remove", shape = "box", at = { 0, 0, 0 }, radius = 40 }
end
local function get_checksum() return world.checksum(-20, -20, -20, 20, 20, 20) end
local function get_height(x, z)
    return world.raycast { from = { x, 30, z }, dir = { 0, -1, 0 } }.at[2]
end
local empty = get_checksum()

for shape, distance in pairs(DISTANCES) do
    local at = { 0.2, -0.3, 0.1 }
    world.sculpt { shape = shape, at = at, radius = 6, material = "soil" }
    world.sculpt { shape = shape, at = at, radius = 3, mode = "remove" }
    world.sculpt { shape = shape, at = at, radius = 5, block = "brick" }
    for x, y, z in check.cells(-8, -8, -8, 8, 8, 8) do
        local extent = distance(x + 0.5 - at[1], y + 0.5 - at[2], z + 0.5 - at[3])
        if math.abs(extent - math.floor(extent + 0.5)) > 0.02 then
            check.equal(world.ground(x, y, z), extent > 3 and extent < 6 and "soil" or nil)
            check.equal(world.get(x, y, z), extent < 5 and "brick" or "air")
        end
    end
    world.sculpt { shape = shape, at = at, radius = 5, block = "brick", mode = "remove" }
    clear_ground()
    check.equal(get_checksum(), empty)
end

-- A swept brush has constant thickness, including across empty chunks.
world.sculpt { at = { -30, 0, 0.5 }, to = { 30, 0, 0.5 }, radius = 2 }
for x = -30, 30, 0.7 do
    check.approx(get_height(x, 0.5), 2, 0.05)
end
check.equal(world.ground(0, 0, 0), "rock")

for _, material in ipairs(world.materials()) do
    world.sculpt { mode = "paint", at = { 0, 0, 0 }, radius = 4, material = material }
    check.equal(world.ground(0, 0, 0), material)
end
check.equal(world.ground(9, 0, 0), "rock")
check.approx(get_height(0, 0.5), 2, 0.05)
clear_ground()

local function create_bump()
    clear_ground()
    world.sculpt { shape = "box", at = { 0, -15, 0 }, radius = 15 }
    world.sculpt { at = { 0, 0, 0 }, radius = 2.5 }
end

create_bump()
local bump = get_height(0, 0)
for _ = 1, 10 do
    world.sculpt { mode = "smooth", at = { 0, 1, 0 }, radius = 7 }
end
assert(get_height(0, 0) < bump - 0.3 and get_height(0, 0) > -0.1)
check.approx(get_height(11, 0), 0, 0.02)

create_bump()
for _ = 1, 10 do
    world.sculpt { mode = "flatten", at = { 0, 0, 0 }, radius = 9, normal = { -1, 2, 0 } }
end
for x = -3, 3 do
    check.approx(get_height(x, 0), x / 2, 0.1)
end

create_bump()
local before = get_checksum()
world.sculpt { at = { 8, 0, 8 }, radius = 4, strength = 0 }
check.equal(get_checksum(), before)
world.sculpt { at = { 8, 0, 8 }, radius = 4, strength = 0.2 }
assert(get_height(8, 8) > 0.05 and get_height(8, 8) < 3.5)

before = get_checksum()
local function assert_brush_fails(expected_text, changes)
    local brush = { at = { 0, 0, 0 }, radius = 5 }
    for name, value in pairs(changes) do
        brush[name] = value
    end
    check.fails(expected_text, world.sculpt, brush)
end
assert_brush_fails("unknown field 'raduis'", { raduis = 3 })
assert_brush_fails("unknown field '1'", { "add" })
assert_brush_fails("lower, roughen or erode, not 'dig'", { mode = "dig" })
assert_brush_fails("'shape'", { shape = 1 })
assert_brush_fails("'at'", { at = { 1, 2 } })
assert_brush_fails("'to'", { to = { 1, 0 / 0, 3 } })
assert_brush_fails("'radius'", { radius = "wide" })
assert_brush_fails("'radius'", { radius = 0 })
assert_brush_fails("radius", { radius = 1e6 })
assert_brush_fails("4096", { to = { 1e6, 0, 0 } })
assert_brush_fails("'strength'", { strength = 1.5 })
assert_brush_fails("'normal'", { mode = "flatten", normal = { 0, 0, 0 } })
assert_brush_fails("'material' is missing", { mode = "paint" })
assert_brush_fails("cheese", { material = "cheese", strength = 0 })
assert_brush_fails("not both", { material = "rock", block = "stone" })
assert_brush_fails("outside the world", { at = { 1e12, 0, 0 } })
check.fails("'at' is missing", world.sculpt, { radius = 1 })
check.equal(get_checksum(), before)

world.sculpt { at = { 505, 0, 0 }, radius = 2, block = "brick", mirror = "x", mirror_at = 500 }
check.equal(world.get(494, 0, 0), "brick")
