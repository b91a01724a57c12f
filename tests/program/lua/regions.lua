-- Carving, layers, foundations, conversion, moving, stacking and connected selections.
local check = require "check"

local function count_ground(...)
    local count = 0
    for x, y, z in check.cells(...) do
        count = count + (world.ground(x, y, z) and 1 or 0)
    end
    return count
end

world.sculpt { mode = "add", at = { 0, 0, 0 }, radius = 12, material = "turf" }
world.fill(-3, 2, -3, 3, 6, 3, "planks")
check.equal(count_ground(-3, 2, -3, 3, 6, 3), 245)
world.hollow(-3, 2, -3, 3, 6, 3, { carve = true })
check.equal(count_ground(-3, 2, -3, 3, 6, 3), 0)
world.fill(6, 0, 0, 6, 1, 0, "cobblestone", { carve = true })
check.equal(count_ground(6, 0, 0, 7, 1, 0), 2)
world.place_block { block = "stone", cell = { 0, 0, 8 }, carve = true }
check.equal(count_ground(0, 0, 8, 0, 3, 8), 1)
check.fails("crave", world.fill, 0, 0, 0, 1, 1, 1, "stone", { crave = true })

local house = world.copy(-4, 1, -4, 4, 7, 4, { layer = "blocks" })
world.paste(house, { at = { 40, 3, 0 }, foundation = true })
check.equal(count_ground(40, 0, 0, 48, 9, 8), 0)
check.equal(world.get(41, 0, 1), "planks")
world.undo()
world.paste(house, { at = { 40, 3, 0 }, carve = true, foundation = "ground" })
check.equal(count_ground(41, 0, 1, 47, 9, 7), 4 * 49)
check.fails("foundation", world.paste, house, { at = { 0, 0, 0 }, foundation = "concrete" })
check.fails("layer", world.copy, 0, 0, 0, 1, 1, 1, { layer = "turf" })
world.paste(world.copy(-4, 1, -4, 4, 7, 4, { layer = "ground" }), { at = { 0, 50, 0 } })
check.equal(count_ground(0, 50, 0, 8, 56, 8), count_ground(-4, 1, -4, 4, 7, 4))
check.equal(world.get(1, 51, 1), "air")

local selection = world.select_connected { at = { 3, 6, 3 } }
check.equal(selection:get_count(), 245 - 75)
world.move(selection, { by = { 0, 20, 0 } })
check.equal(table.concat({ selection:get_box() }, " "), "-3 22 -3 3 26 3")
check.equal(selection:contains(0, 24, 0), false)
check.equal(world.get(3, 6, 3), "air")
world.stack(selection, { by = { 0, 0, 10 }, count = 2 })
check.equal(world.get(3, 26, 23), "planks")
world.clear(selection)
check.equal(world.get(3, 26, 3), "air")
check.fails("more than 50 blocks", world.select_connected, { at = { 90, -1, 0 }, limit = 50 })
check.fails("by", world.move, 0, 0, 0, 1, 1, 1)

world.convert(80, -1, 0, 83, -1, 3, { to = "ground" })
check.equal(world.ground(81, -1, 1), "turf")
world.convert(80, -1, 0, 83, -1, 3, { to = "blocks" })
check.equal(world.get(81, -1, 1), "grass")
check.fails("to", world.convert, 0, 0, 0, 1, 1, 1)
