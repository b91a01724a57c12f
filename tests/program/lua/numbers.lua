-- Passes NaN, infinity and out-of-range values for every numeric argument of every call.
local check = require "check"

local clip, body = world.copy(0, -1, 0, 1, 0, 1), world.body{ at = {9, 1, 9} }

-- Each entry is a function and valid arguments. `any_size` marks calls that accept any finite
-- value.
local calls = {
    { world.get, 0, 0, 0 },
    { world.ground, 0, 0, 0 },
    { world.water, 0, 0, 0 },
    { world.light, 0, 0, 0 },
    { world.checksum, 0, 0, 0, 1, 1, 1 },
    { world.set, 0, 0, 0, "stone" },
    { world.fill, 0, 0, 0, 1, 1, 1, "stone" },
    { world.replace, 0, 0, 0, 1, 1, 1, "air", "stone" },
    { world.hollow, 0, 0, 0, 1, 1, 1 },
    { world.clear, 0, 0, 0, 1, 1, 1 },
    { world.copy, 0, 0, 0, 1, 1, 1 },
    { world.paste, clip, { at = {0, 0, 0}, turn = 1 } },
    { world.sculpt, { at = {0, 0, 0}, to = {1, 0, 0}, radius = 2, strength = 0.5, mirror = "x",
        mirror_at = 3 } },
    { world.sculpt, { mode = "flatten", at = {0, 0, 0}, radius = 2, normal = {0, 1, 0} },
        any_size = true },
    { world.raycast, { from = {0, 5, 0}, dir = {0, -1, 0}, reach = 9 }, any_size = true },
    { world.body, { at = {0, 0, 0} } },
    { body.move, body, 1, 0, 1 },
    { body.walk, body, 1, 0, 0.1 },
    { world.step, 0.1 },
    { world.time, 12, any_size = true },
    { world.export, 0, -1, 0, 1, 0, 1, "numbers.vox" },
    { world.import, "numbers.vox", { at = {0, 0, 0}, height = 3 } },
    { world.load, "numbers.vox", { height = 3 } },
    { player.teleport, 0, 0, 0 },
}

local function invoke_call(call)
    return call[1](table.unpack(call, 2))
end

local function assert_each_number_rejected(call, values, invalid)
    for key, value in pairs(values) do
        if type(value) == "table" then
            assert_each_number_rejected(call, value, invalid)
        elseif type(value) == "number" then
            values[key] = invalid
            check.fails("", invoke_call, call)
            values[key] = value
        end
    end
end

world.export(0, -1, 0, 1, 0, 1, "numbers.vox")
local time = world.time()
for _, call in ipairs(calls) do
    local invalid = { 0 / 0, math.huge, -math.huge, 1e300, -3e9, 1 << 32, math.mininteger }
    for index = 1, call.any_size and 3 or #invalid do
        assert_each_number_rejected(call, call, invalid[index])
    end
end
check.equal(world.undo(), false)
check.equal(world.time(), time)
check.equal(body:position(), 9)

for _, call in ipairs(calls) do
    invoke_call(call)
end
