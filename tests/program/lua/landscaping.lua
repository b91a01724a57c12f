-- The bindings of the landscaping tools, in a flat world.
local check = require "check"

local function get_height(x, z)
    return world.raycast { from = { x, 60, z }, dir = { 0, -1, 0 } }.at[2]
end

world.stamp { shape = "mesa", at = { 0, 0, 0 }, size = 40, height = 6, material = "sand" }
check.approx(get_height(0, 0), 6, 0.1)
check.equal(world.ground(0, 5, 0), "sand")
world.sculpt { mode = "raise", at = { 0, 6, 0 }, radius = 4 }
check.approx(get_height(0, 0), 7.4, 0.4)
world.sculpt { mode = "lower", at = { 60, 0, 0 }, radius = 6, layer = "blocks" }
check.equal(get_height(60, 0), -2)

world.lay_path { kind = "bridge", points = { { 0, 5, 50 }, { 20, 5, 50 } }, width = 3,
    block = "planks", piers = false }
check.equal(world.get(10, 4, 50), "planks")
check.equal(world.get(10, 5, 52), "fence")
world.undo()
check.equal(world.get(10, 4, 50), "air")

check.equal(world.plant { at = { 100, 0, 0 }, radius = 1, species = "birch" }, 1)
check.equal(world.get(100, 1, 0), "birch_log")
check.equal(world.remove_vegetation { at = { 100, 0, 0 }, radius = 3 }, 1)

local origin = { 0, 0, 0 }
check.fails("points[2]", world.lay_path, { points = { origin, 7 } })
check.fails("list of points", world.lay_path, {})
check.fails("only a bridge", world.lay_path, { points = { origin, { 9, 0, 0 } }, block = "brick" })
check.fails("'species'", world.plant, { at = origin, radius = 3, species = "elm" })
check.fails("'density'", world.plant, { at = origin, radius = 3, density = 0 })
check.fails("missing.png", world.stamp, { at = origin, size = 9, file = "missing.png" })
check.fails("layer = 'blocks'", world.sculpt,
    { mode = "erode", at = origin, radius = 3, block = "dirt" })
