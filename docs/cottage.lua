-- Builds the furnished cottage of gallery.md in a `flat` world.
local north, east, south, west = { 0, 0, -1 }, { 1, 0, 0 }, { 0, 0, 1 }, { -1, 0, 0 }

-- Places a block by its rules, as a player who looks along `look` does.
local function place(block, x, y, z, look)
    world.place_block { block = block, cell = { x, y, z }, look = look }
end

local function put_sign(block, x, y, z, text)
    world.set(x, y, z, block)
    world.set_metadata(x, y, z, { text = text })
end

-- The shell: a hall, and a porch to its south.

world.fill(-6, 0, -4, 6, 0, 4, "stone_brick")
world.fill(-5, 0, -3, 5, 0, 3, "birch_planks")
world.fill(-6, 1, -4, 6, 4, 4, "plaster")
world.fill(-6, 1, -4, 6, 1, 4, "pine_planks")
world.fill(-5, 1, -3, 5, 4, 3, "air")
world.fill(-6, 5, -4, 6, 5, 4, "planks")
world.fill(-2, 0, 5, 3, 0, 7, "stone_brick")
world.fill(-1, 0, 8, 2, 0, 8, "stone_brick_stairs")
for _, x in ipairs { -6, 6 } do
    world.fill(x, 1, -4, x, 4, -4, "pine_log")
    world.fill(x, 1, 4, x, 4, 4, "pine_log")
    world.fill(x, 2, -1, x, 3, 0, "glass_pane")
end
for _, x in ipairs { -3, 0, 3 } do
    world.fill(x, 4, -3, x, 4, 3, "pine_beam[axis=z]")
end
for _, x in ipairs { -4, 4 } do
    world.fill(x, 2, 4, x, 3, 4, "glass_pane")
    world.fill(x - 1, 2, 5, x - 1, 3, 5, "pine_planks_trapdoor[facing=south,open=true]")
    world.fill(x + 1, 2, 5, x + 1, 3, 5, "pine_planks_trapdoor[facing=south,open=true]")
end
world.fill(0, 1, 4, 1, 2, 4, "air")
place("door", 0, 1, 4, north)
place("door", 1, 1, 4, north)
for _, x in ipairs { -2, 3 } do
    world.fill(x, 1, 7, x, 3, 7, "pine_beam")
end
for x = -2, 3 do
    world.set(x, 4, 7, (x == -2 or x == 3) and "pine_beam[axis=x,post=true]" or "pine_beam[axis=x]")
end
world.fill(-2, 5, 5, 3, 5, 7, "planks")
world.set(-1, 3, 7, "hanging_lantern")

-- The roof is the union of two hipped roofs. Each slope faces its higher neighbour, and the
-- placement rules form the corners.

local function get_roof_height(x, z)
    return math.max(math.min(7 - math.abs(x), 5 - math.abs(z), 3),
        math.min(x + 3, 4 - x, 8 - z, z, 3))
end

local function find_uphill(x, z)
    local height = get_roof_height(x, z)
    for _, step in ipairs { north, south, east, west } do
        if get_roof_height(x + step[1], z + step[3]) > height then
            return step
        end
    end
    for _, step in ipairs { north, south } do -- an outer corner rises diagonally
        if math.max(get_roof_height(x - 1, z + step[3]), get_roof_height(x + 1, z + step[3]))
            > height then
            return step
        end
    end
end

for x = -7, 7 do
    for z = -5, 8 do
        local height = get_roof_height(x, z)
        if height >= 0 then
            world.set(x, 5 + height, z, "air")
            place(height == 3 and "roof_slab" or "roof_slope", x, 5 + height, z, find_uphill(x, z))
        end
    end
end

-- The hearth

world.fill(-1, 1, -4, 1, 3, -3, "brick")
world.fill(0, 4, -4, 0, 8, -3, "brick")
world.set(0, 1, -3, "standing_lantern")
world.set(0, 2, -3, "brick_slab[half=top]")
world.set(-1, 4, -3, "flower_pot[plant=fern]")
world.set(1, 4, -3, "flower_pot[plant=cactus]")
world.set(0, 9, -3, "brick_wall")
put_sign("wall_sign[facing=south]", 0, 3, -2, "Home\nsweet\nhome")
world.fill(-1, 1, -1, 1, 1, 1, "carpet")

-- The bedroom end

world.set(-4, 1, -2, "bed")
world.set(-5, 1, -3, "table")
world.set(-5, 2, -3, "standing_lantern")
world.set(-3, 1, -3, "chest[facing=south]")
world.fill(-2, 1, -3, -2, 2, -3, "bookshelf")
world.set(-2, 3, -3, "flower_pot[plant=lavender]")
world.set(-4, 3, -3, "shelf[contents=books,facing=south]")
world.set(-3, 3, -3, "shelf[contents=books,facing=south]")
world.fill(-5, 1, 0, -4, 1, 1, "carpet[tint=#5b7fb5]")
world.fill(-5, 1, 3, -5, 5, 3, "ladder[facing=east]")
world.set(-5, 5, 3, "planks_trapdoor[facing=east]")

-- The dining end

for z = -1, 1 do
    place("table", 4, 1, z)
end
for _, z in ipairs { -1, 1 } do
    place("chair", 3, 1, z, west)
    place("chair", 5, 1, z, east)
end
world.set(4, 2, 0, "flower_pot[plant=poppy]")
world.set(3, 3, 0, "hanging_lantern")
world.set(-3, 3, 0, "hanging_lantern")
world.set(5, 1, -3, "crate")
world.set(5, 2, -3, "flower_pot[plant=daisy]")
world.set(3, 1, -3, "chest[facing=south]")
world.set(2, 3, -3, "shelf[contents=jars,facing=south]")
world.set(3, 3, -3, "shelf[contents=jars,facing=south]")

-- The garden

world.fill(-9, 0, 12, 9, 0, 12, "mossy_cobblestone_wall")
world.fill(-9, 0, 4, -9, 0, 11, "fence")
world.fill(9, 0, 4, 9, 0, 11, "fence")
world.set(0, 0, 12, "planks_gate")
world.set(1, 0, 12, "planks_gate[open=true]")
world.set(-9, 1, 12, "standing_lantern")
world.set(9, 1, 12, "standing_lantern")
put_sign("sign[facing=south]", 3, 0, 13, "Rose\nCottage")
world.fill(7, 2, 2, 7, 4, 3, "vine[facing=east]")
for index, name in ipairs { "poppy", "daisy", "bush", "cornflower", "lavender", "dandelion" } do
    world.set(-2 - index, 0, 10 + index % 2, name)
    world.set(2 + index, 0, 11 - index % 2, name)
end
