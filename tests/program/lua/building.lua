-- world.build, and symmetry. Each case builds in a void world, and then undoes its one step.
local check = require "check"

local function count_blocks(x0, y0, z0, x1, y1, z1)
    local counts, total = {}, 0
    for x, y, z in check.cells(x0, y0, z0, x1, y1, z1) do
        local name = world.get(x, y, z)
        counts[name] = (counts[name] or 0) + 1
        total = total + (name == "air" and 0 or 1)
    end
    return total, counts
end

local function build(shape, from, to, options)
    options = options or {}
    options.shape, options.from, options.to = shape, from, to
    options.block = options.block or "stone"
    world.build(options)
end

-- Builds the shape, checks its cell count, calls `inspect`, and checks that one undo removes it.
local function check_shape(expected_count, shape, from, to, options, inspect)
    build(shape, from, to, options)
    check.equal(count_blocks(-3, -3, -3, 12, 9, 12), expected_count)
    if inspect then
        inspect()
    end
    world.undo()
    check.equal(count_blocks(-3, -3, -3, 12, 9, 12), 0)
end

local origin = { 0, 0, 0 }

-- Lines, walls and floors

check_shape(1, "line", origin, origin)
check_shape(10, "line", { 9, 3, 0 }, { 0, 0, 5 }, nil, function()
    check.equal(world.get(9, 3, 0), "stone")
    check.equal(world.get(0, 0, 5), "stone")
end)
check_shape(10 * 9, "line", origin, { 9, 0, 0 }, { thickness = 3 })
check_shape(7 * 3, "wall", origin, { 6, 2, 6 })
check_shape(13 * 3, "wall", origin, { 6, 2, 6 }, { block = "glass_pane" }) -- joined by their sides
check_shape(7 * 3 * 2, "wall", origin, { 0, 2, 6 }, { thickness = 2 })
check_shape(20 * 2, "floor", origin, { 4, 7, 3 }, { thickness = 2 }, function()
    check.equal(world.get(4, -1, 3), "stone")
end)
check_shape(18 * 3, "walls", origin, { 5, 2, 4 })
check_shape(18 * 2 + 30, "walls", origin, { 5, 2, 4 }, { floor = true })
check_shape(125 - 27, "box", origin, { 4, 4, 4 }, { hollow = true })

world.fill(0, -3, 0, 2, -3, 2, "brick")
build("floor", origin, { 3, 0, 2 }, { foundation = true })
check.equal(count_blocks(0, -2, 0, 3, -1, 2), 2 * 7) -- only the outline, and only over something
world.undo()
world.undo()

-- Round shapes

check_shape(21 * 2, "cylinder", origin, { 4, 1, 4 })
check_shape(12 * 2, "cylinder", origin, { 4, 1, 4 }, { hollow = true })
check_shape(12 * 8, "cylinder", origin, { 7, 4, 4 }, { hollow = true, axis = "x" })
check_shape(2 * 9, "arch", origin, { 6, 3, 1 }, { hollow = true }, function()
    check.equal(world.get(3, 3, 0), "stone")
    check.equal(world.get(3, 2, 0), "air")
    check.equal(world.get(0, 3, 0), "air")
end)

-- Stairs connect to each other, and to those that were there.

check_shape(8, "walls", origin, { 2, 0, 2 }, { block = "stone_stairs" }, function()
    check.equal(world.get(1, 0, 0), "stone_stairs[facing=south]")
    check.equal(world.get(2, 0, 2), "stone_stairs[shape=outer_left]")
end)
world.set(0, 0, 1, "brick_stairs")
build("line", origin, { 0, 0, -3 }, { block = "stone_stairs[facing=west]" })
check.equal(world.get(0, 0, 1), "brick_stairs[shape=outer_left]")
world.undo()
check.equal(world.get(0, 0, 1), "brick_stairs")
world.undo()

-- Roofs

check_shape(9 * 7, "hipped_roof", origin, { 6, 0, 4 }, { block = "roof_tiles", overhang = 1 },
    function()
        check.equal(world.get(3, -1, 5), "roof_slope")
        check.equal(world.get(7, -1, 5), "roof_slope[shape=outer_left]")
        check.equal(world.get(3, 2, 2), "roof_slab")
    end)
check_shape(7 * 4 + 2 * 2, "gabled_roof", origin, { 6, 0, 3 },
    { block = "colour_stairs[tint=#c04030]", gable = "plaster" }, function()
        check.equal(world.get(3, 1, 1), "colour_stairs[facing=south,tint=#c04030]")
        check.equal(world.get(0, 0, 1), "plaster")
        check.equal(world.get(1, 0, 1), "air")
    end)
check_shape(7 * 4, "gabled_roof", origin, { 6, 0, 3 }, { gable = false, axis = "z" }, function()
    check.equal(world.get(0, 0, 0), "stone_slope[facing=east]")
end)
check_shape(9 * 6 + 2 * 2 + 2 * 4, "gabled_roof", origin, { 6, 0, 3 }, { overhang = 1 }, function()
    check.equal(world.get(-1, 0, 2), "stone_slope[facing=south,half=top]")
end)
check_shape(2 * 16, "hipped_roof", origin, { 3, 0, 3 }, { pitch = "steep" })
check_shape(36, "hipped_roof", origin, { 5, 0, 5 }, { pitch = "shallow", block = "log" })

build("gabled_roof", origin, { 10, 0, 4 })
build("gabled_roof", { 3, 0, 2 }, { 7, 0, 9 })
check.equal(world.get(3, 0, 4), "stone_slope[facing=east,shape=inner_left]")
check.equal(world.get(7, 0, 4), "stone_slope[shape=inner_left]")
world.undo()
world.undo()

-- Patterns and masks

local mixture = { { "stone", 3 }, "brick" }
build("floor", origin, { 39, 0, 39 }, { block = mixture })
local _, counts = count_blocks(0, 0, 0, 39, 0, 39)
check.approx(counts.brick, 400, 60)
local sum = world.checksum(0, 0, 0, 39, 0, 39)
build("floor", { 35, 0, 35 }, { 7, 0, 9 }, { block = mixture })
check.equal(world.checksum(0, 0, 0, 39, 0, 39), sum)
build("floor", origin, { 39, 0, 39 }, { block = mixture, seed = 1 })
assert(world.checksum(0, 0, 0, 39, 0, 39) ~= sum)

build("floor", { 39, 0, 0 }, { 0, 0, 39 }, { block = { "stone", "brick" }, gradient = "x" })
check.equal(select(2, count_blocks(31, 0, 0, 39, 0, 39)).stone, 9 * 40)
check.equal(select(2, count_blocks(0, 0, 0, 8, 0, 39)).brick, 9 * 40)
check.approx(select(2, count_blocks(18, 0, 0, 21, 0, 39)).brick, 80, 20)
world.clear(0, 0, 0, 39, 0, 39)

local function count_masked(options)
    options.block = "marble"
    build("box", { -1, -1, -1 }, { 3, 3, 3 }, options)
    local marble_count = select(2, count_blocks(-1, -1, -1, 3, 3, 3)).marble
    world.undo()
    return marble_count
end

world.fill(0, 0, 0, 2, 2, 2, "stone")
world.set(0, 0, 0, "brick_stairs[facing=west]")
check.equal(count_masked { mask = "air" }, 125 - 27)
check.equal(count_masked { mask = "blocks" }, 27)
check.equal(count_masked { mask = "surface" }, 26)
check.equal(count_masked { only = "brick_stairs" }, 1)
check.equal(count_masked { except = { "stone", "air" } }, 1)
check.equal(count_masked { mask = "surface", only = "stone" }, 25)
build("box", origin, { 2, 2, 2 }, { only = "brick_stairs", block = "stone_stairs" })
check.equal(world.get(0, 0, 0), "stone_stairs[facing=west]")
world.clear(0, 0, 0, 2, 2, 2)

-- Symmetry

local centre = { 0.5, 0, 0 }
world.place_block { block = "door", cell = { 1, 0, 2 }, symmetry = "mirror_xz", centre = centre }
check.equal(count_blocks(-3, 0, -3, 3, 1, 3), 8)
check.equal(world.get(-1, 1, 2), "door[half=top,hinge=right]")
check.equal(world.get(-1, 0, -3), "door[facing=south]")
world.remove_block(-1, 1, -3, { symmetry = "half_turn", centre = centre })
check.equal(count_blocks(-3, 0, -3, 3, 1, 3), 4)
check.equal(world.get(1, 0, 2), "air")
world.undo()
world.undo()

world.set(0, 0, -1, "glass")
world.place_block { block = "stone_stairs", cell = origin, symmetry = "quarter_turns",
    centre = origin }
check.equal(world.get(0, 0, -1), "glass")
check.equal(world.get(-1, 0, 0), "stone_stairs[facing=east,shape=outer_left]")

-- Errors

check.fails("a cell's centre or corner", world.remove_block, 0, 0, 0,
    { symmetry = "quarter_turns", centre = centre })
check.fails("spans several cells", build, "wall", origin, origin, { block = "door" })
check.fails("at most 4096 cells long", build, "line", origin, { 5000, 0, 0 })
check.fails("must be x or z", build, "arch", origin, origin, { axis = "y" })
check.fails("'weight' must be", build, "box", origin, origin, { block = { { "stone", 0 } } })
check.fails("1 to 32 blocks", build, "box", origin, origin, { block = {} })
check.fails("not both", build, "box", origin, origin, { only = "stone", except = "brick" })
check.fails("outside the world", build, "hipped_roof", { 0, 2046, 0 }, { 20, 2046, 20 })
