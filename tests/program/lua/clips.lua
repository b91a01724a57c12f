-- Copy, paste, replace, hollow and clear, in a flat world.
local check = require "check"

local STEPS = { north = { 0, -1 }, east = { 1, 0 }, south = { 0, 1 }, west = { -1, 0 } }
local WIDTH, HEIGHT, DEPTH = 9, 4, 7

-- Each of these blocks faces a brick, which must hold under every rotation and mirror.
local FACING = {
    { 1, 0, 2, "stone_stairs[facing=north]" },
    { 2, 1, 1, "stone_stairs[facing=east,half=top]" },
    { 7, 0, 4, "ladder[facing=south]" },
    { 6, 2, 1, "torch[facing=west]" },
}
for _, part in ipairs(FACING) do
    local x, y, z, name = table.unpack(part)
    local step = STEPS[name:match("facing=(%a+)")]
    world.set(x, y, z, name)
    world.set(x + step[1], y, z + step[2], "brick")
end
world.set(0, 3, 0, "log[axis=x]")
world.set(8, 0, 0, "water")
world.sculpt { at = { 3.3, 2, 4.6 }, radius = 1.7, material = "sand" }
local clip = world.copy(WIDTH - 1, 0, 0, 0, HEIGHT - 1, DEPTH - 1)
check.equal(table.concat({ clip:size() }, " "), "9 4 7")

local function transform_position(x, z, turn, mirror)
    local width, depth = WIDTH, DEPTH
    x = mirror == "x" and width - 1 - x or x
    z = mirror == "z" and depth - 1 - z or z
    for _ = 1, turn % 4 do
        x, z, width, depth = depth - 1 - z, x, depth, width
    end
    return x - 36, z + 60
end

local function remove_facing(name)
    return (name:gsub("facing=%a+,?", ""):gsub("%[%]", ""))
end

for _, mirror in ipairs { false, "x", "z" } do
    for turn = -1, 4 do
        world.paste(clip, { at = { -36, 30, 60 }, turn = turn, mirror = mirror or nil })
        for x, y, z in check.cells(0, 0, 0, WIDTH - 1, HEIGHT - 1, DEPTH - 1) do
            local to_x, to_z = transform_position(x, z, turn, mirror)
            local source, pasted = world.get(x, y, z), world.get(to_x, y + 30, to_z)
            check.equal(world.ground(to_x, y + 30, to_z), world.ground(x, y, z))
            local step = STEPS[pasted:match("facing=(%a+)") or "north"]
            if source:find("facing") or source == "stone_stairs" then
                check.equal(world.get(to_x + step[1], y + 30, to_z + step[2]), "brick")
                check.equal(remove_facing(pasted), remove_facing(source))
            else
                check.equal(pasted, turn % 2 == 1 and source:gsub("axis=x", "axis=z") or source)
            end
        end
        assert(world.undo())
    end
end

world.fill(100, 0, 100, 110, 5, 110, "glass")
world.paste(clip, { at = { 100, 0, 100 }, merge = true })
assert(world.get(100, 0, 100) == "glass" and world.get(101, 0, 101) == "brick")
world.paste(clip, { at = { 100, 0, 100 } })
assert(world.get(100, 0, 100) == "air" and world.get(109, 0, 100) == "glass")
world.replace(100, 0, 100, 110, 5, 110, "stone_stairs", "brick_stairs")
check.equal(world.get(102, 1, 101), "brick_stairs[facing=east,half=top]")
world.clear(100, 0, 100, 110, 5, 110)
for x, y, z in check.cells(100, 0, 100, 110, 5, 110) do
    assert(world.get(x, y, z) == "air" and not world.ground(x, y, z) and world.light(x, y, z) == 15)
end

world.fill(50, 10, 50, 55, 15, 55, "planks")
world.hollow(49, 9, 49, 56, 16, 56)
world.replace(0, 0, 0, 60, 10, 60, "planks", "#336699")
for x, y, z in check.cells(50, 10, 50, 55, 15, 55) do
    local shell = x % 5 == 0 or y % 5 == 0 or z % 5 == 0
    check.equal(world.get(x, y, z), not shell and "air" or y == 10 and "#336699" or "planks")
end

check.fails("quarter turns", world.paste, clip, { at = { 0, 0, 0 }, turn = 90 })
check.fails("quarter turns", world.paste, clip, { at = { 0, 0, 0 }, turn = 0.5 })
check.fails("x or z", world.paste, clip, { at = { 0, 0, 0 }, mirror = "y" })
check.fails("clip expected", world.paste, {}, { at = { 0, 0, 0 } })
check.fails("outside the world", world.paste, clip, { at = { 0, 2046, 0 } })
check.equal(world.get(1, 2046, 1), "air")
check.fails("cells", world.copy, 0, 0, 0, 9000, 2000, 9000)
