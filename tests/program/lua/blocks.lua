-- The rules of block definitions, in a flat world with tests/support/shapes_pack.
local check = require "check"

local north, east, south, west = { 0, 0, -1 }, { 1, 0, 0 }, { 0, 0, 1 }, { -1, 0, 0 }

local function place(block, x, y, z, look, normal)
    return world.place_block { block = block, cell = { x, y, z }, look = look, normal = normal }
end

local function clear()
    world.fill(-8, 0, -8, 8, 8, 8, "air")
end

-- Stairs form corners whichever is placed first, and straighten when the other is removed.
for turn, look in ipairs { north, east, south, west } do
    local right = ({ east, south, west, north })[turn]
    for sign, expected in pairs { [1] = "outer_right", [-1] = "inner_right" } do
        local x, z = sign * look[1], sign * look[3]
        place("stone_stairs", 0, 0, 0, look)
        local straight = world.get(0, 0, 0)
        check.equal(#place("brick_stairs", x, 0, z, right), 2)
        local corner = world.get(0, 0, 0)
        check.equal(corner:match("shape=([%a_]+)"), expected)
        world.remove_block(0, 0, 0)
        place("stone_stairs", 0, 0, 0, look)
        check.equal(world.get(0, 0, 0), corner)
        world.remove_block(x, 0, z)
        check.equal(world.get(0, 0, 0), straight)
        world.undo()
        check.equal(world.get(0, 0, 0), corner)
        clear()
    end
end

-- A straight run, or the other half, forms no corner.
place("stone_stairs", 0, 0, 0, north)
place("stone_stairs", -1, 0, 0, north)
place("stone_stairs", 0, 0, -1, east)
place("stone_stairs", -1, 0, 1, east, { 0, -1, 0 })
check.equal(world.get(0, 0, 0), "stone_stairs")
check.equal(world.get(-1, 0, 0), "stone_stairs")
check.equal(world.get(-1, 0, 1), "stone_stairs[facing=east,half=top]")
clear()

-- A slab merges only with its own kind, and then stops light as a cube does.
place("stone_slab", 0, 0, 0)
place("brick_slab", 0, 1, 0)
check.fails("no room", place, "stone_slab", 0, 1, 0, north, east)
world.remove_block(0, 1, 0)
place("stone_slab", 0, 1, 0)
check.equal(world.get(0, 0, 0), "stone_slab[half=both]")
check.equal(world.get(0, 1, 0), "air")
check.equal(world.light(0, 0, 0), 0)
clear()

-- Two doors pair in either order, and open together.
for _, first in ipairs { 0, 1 } do
    place("door", first, 0, 0)
    place("door", 1 - first, 0, 0)
    check.equal(#world.use_block(1, 1, 0), 4)
    check.equal(world.get(0, 0, 0), "door[open=true]")
    check.equal(world.get(0, 1, 0), "door[half=top,open=true]")
    check.equal(world.get(1, 0, 0), "door[hinge=right,open=true]")
    check.equal(world.get(1, 1, 0), "door[half=top,hinge=right,open=true]")
    clear()
end
check.fails("nothing to use", world.use_block, 0, 0, 0)

-- Setting a block's first cell sets them all, as one step.
world.set(0, 0, 0, "door[facing=east]")
check.equal(world.get(0, 1, 0), "door[facing=east,half=top]")
world.undo()
check.equal(world.get(0, 0, 0) .. world.get(0, 1, 0), "airair")
world.set(0, 0, 0, "door")
world.set(0, 1, 0, "door[half=top]")
check.equal(world.get(0, 0, 0) .. world.get(0, 1, 0), "doordoor[half=top]")
check.fails("outside", world.set, 0, 2047, 0, "door")
check.equal(world.get(0, 2047, 0), "air")
clear()

-- Any cell of a block removes the others, and an occupied cell prevents its placement.
place("test_bench", 0, 0, 0, east)
check.equal(world.get(0, 0, -1), "test_bench[facing=east,part=left]")
check.fails("no room", place, "test_bed", -1, 0, 1, east)
check.equal(world.get(-1, 0, 1), "air")
world.set(0, 0, 1, "stone")
check.equal(world.get(0, 0, 0) .. world.get(0, 0, -1), "airair")
clear()

-- Support, light and water follow the state.
world.set(0, 5, 0, "stone")
place("test_lantern", 0, 4, 0, north, { 0, -1, 0 })
check.equal(world.get(0, 4, 0), "test_lantern[hanging=true]")
world.set(0, 5, 0, "air")
check.equal(world.get(0, 4, 0), "air")
world.set(0, 0, 0, "test_furnace")
check.equal(select(2, world.light(0, 1, 0)), 0)
world.use_block(0, 0, 0)
check.equal(select(2, world.light(0, 1, 0)), 11)
world.set(0, 0, 0, "test_light")
check.equal(select(2, world.light(0, 1, 0)), 12)
check.equal(world.raycast { from = { 0.5, 2, 0.5 }, dir = { 0, -1, 0 } }.distance, 2)
world.set(0, 0, 0, "test_kelp")
check.equal(world.water(0, 0, 0), 8)
clear()

-- Only a name without brackets matches every state, or keeps it.
world.set(0, 0, 0, "stone_stairs[facing=north]")
world.set(1, 0, 0, "stone_stairs[facing=east,shape=inner_left]")
world.replace(0, 0, 0, 1, 0, 0, "stone_stairs[facing=north]", "stone")
world.replace(0, 0, 0, 1, 0, 0, "stone_stairs", "brick_stairs")
check.equal(world.get(0, 0, 0), "stone")
check.equal(world.get(1, 0, 0), "brick_stairs[facing=east,shape=inner_left]")
world.replace(0, 0, 0, 1, 0, 0, "brick_stairs", "stone_stairs[facing=north]")
check.equal(world.get(1, 0, 0), "stone_stairs")

-- A block of several cells stays whole when it is replaced with a given state.
clear()
world.set(0, 0, 0, "bed[facing=east]")
world.replace(0, 0, 0, 1, 0, 0, "bed", "bed[tint=#ff0000]")
check.equal(world.get(0, 0, 0), "bed[facing=east,tint=#ff0000]")
check.equal(world.get(1, 0, 0), "bed[facing=east,part=head,tint=#ff0000]")
world.set(4, 1, 0, "door[half=top,tint=#ff0000]")
world.set(4, 0, 0, "door")
check.equal(world.get(4, 1, 0), "door[half=top,tint=#ff0000]")
world.replace(4, 0, 0, 4, 1, 0, "door", "door[open=true]")
check.equal(world.get(4, 1, 0), "door[half=top,open=true]")

-- A box with hidden faces closes no side of its cell.
clear()
world.fill(-2, 0, -1, 2, 1, 3, "stone")
world.set(0, 0, 1, "panel")
world.set(0, 0, 0, "air")
world.set(0, 0, 2, "water")
world.step(2)
check.equal(world.water(0, 0, 0), 6)
