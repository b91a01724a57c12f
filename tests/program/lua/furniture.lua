-- The rules of the built-in blocks, in a flat world.
local check = require "check"

local north, east, south, west = { 0, 0, -1 }, { 1, 0, 0 }, { 0, 0, 1 }, { -1, 0, 0 }

local function place(block, x, y, z, look, normal)
    return world.place_block { block = block, cell = { x, y, z }, look = look, normal = normal }
end

local function clear()
    world.fill(-8, 0, -8, 8, 8, 8, "air")
end

-- Returns the z at which a body stops when it moves 4 cells north from z = 2.5.
local function move_north(x)
    local body = world.body { at = { x, 0, 2.5 } }
    body:move(0, 0, -4)
    return select(3, body:position())
end

-- Every material with one of the four cut shapes has them all, and two of its slabs merge.
local material_count = 0
for _, name in ipairs(world.blocks()) do
    local material = name:match("^(.+)_slab$")
    if material then
        material_count = material_count + 1
        for x, shape in ipairs { "stairs", "wall", "slope" } do
            world.set(x, 0, 0, material .. "_" .. shape)
        end
        place(name, 0, 0, 0)
        place(name, 0, 1, 0)
        check.equal(world.get(0, 0, 0), name .. "[half=both]")
        check.equal(world.get(0, 1, 0), "air")
        clear()
    end
end
check.equal(material_count, 34)

-- Slopes form corners with slopes of any material, but not with stairs.
for _, case in ipairs { { -1, east, "outer_right" }, { -1, west, "outer_left" },
    { 1, east, "inner_right" }, { 1, west, "inner_left" } } do
    local z, look, expected = table.unpack(case)
    place("roof_slope", 0, 0, 0, north)
    place("thatch_slope", 0, 0, z, look)
    check.equal(world.get(0, 0, 0), "roof_slope[shape=" .. expected .. "]")
    world.remove_block(0, 0, z)
    place("roof_stairs", 0, 0, z, look)
    check.equal(world.get(0, 0, 0), "roof_slope")
    clear()
end

-- A body walks up a roof.
for step = 0, 2 do
    world.set(0, step, -step, "roof_slope")
end
world.fill(0, 2, -8, 0, 2, -3, "roof_tiles")
local climber = world.body { at = { 0.5, 0, 1.5 } }
climber:walk(0, -1, 1.8)
check.approx(select(2, climber:position()), 3, 0.01)
clear()

-- A gate stops a body until it is opened. Fences and walls reach its ends, and not its front.
place("planks_gate", 0, 0, 0, north)
world.set(-1, 0, 0, "fence")
world.set(1, 0, 0, "brick_wall")
assert(move_north(0.5) > 0.6)
world.use_block(0, 0, 0)
check.approx(move_north(0.5), -1.5, 0.01)
local function is_hit(x, z)
    return world.raycast { from = { x, 2, z }, dir = { 0, -1, 0 }, reach = 1.9 } ~= nil
end
assert(is_hit(-0.05, 0.5) and is_hit(1.05, 0.5))
world.set(0, 0, 0, "planks_gate[facing=east]")
assert(not is_hit(-0.05, 0.5) and not is_hit(1.05, 0.5))
clear()

-- Tables join each other, and not walls.
world.set(0, 0, -1, "stone")
for x = -1, 1 do
    place("table", x, 0, 0)
end
check.equal(world.get(0, 0, 0), "table[east=true,west=true]")
world.remove_block(1, 0, 0)
check.equal(world.get(0, 0, 0), "table[west=true]")
clear()

-- A bed extends away from the player, needs both cells, and is removed whole.
place("bed[tint=#3050c0]", 0, 0, 0, east)
check.equal(world.get(1, 0, 0), "bed[facing=east,part=head,tint=#3050c0]")
check.fails("no room", place, "bed", 1, 0, -1, south)
world.remove_block(1, 0, 0)
check.equal(world.get(0, 0, 0), "air")

-- A trapdoor is hinged on the block that was clicked.
place("planks_trapdoor", 0, 0, 0, north, east)
world.use_block(0, 0, 0)
assert(world.get(0, 0, 0):find("facing=east.*open=true"))
clear()

-- A post extends into the beam above it.
place("beam", 0, 1, 0, north, east)
place("pine_beam", 0, 0, 0)
check.equal(world.get(0, 1, 0), "beam[axis=x,post=true]")
clear()

-- Attached blocks go with their support, and lanterns give light.
world.set(0, 2, 0, "stone")
place("hanging_lantern", 0, 1, 0, north, { 0, -1, 0 })
place("flower_pot", 0, 3, 0)
place("shelf", 1, 2, 0, west, east)
check.equal(select(2, world.light(0, 0, 0)), 14)
world.use_block(0, 3, 0)
check.equal(world.get(0, 3, 0), "flower_pot[plant=cactus]")
check.equal(world.get(1, 2, 0), "shelf[facing=east]")
world.remove_block(0, 2, 0)
for _, cell in ipairs { { 0, 1, 0 }, { 0, 3, 0 }, { 1, 2, 0 } } do
    check.equal(world.get(table.unpack(cell)), "air")
end

-- Snow deepens, and sea plants hold water.
place("snow_layer", 0, 0, 0)
place("snow_layer", 0, 1, 0)
check.equal(world.get(0, 0, 0), "snow_layer[layers=2]")
world.set(4, 0, 4, "kelp")
assert(world.water(4, 0, 4) > 0)
