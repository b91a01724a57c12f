-- world.get_metadata and world.set_metadata.
local check = require "check"

local function assert_same(actual, expected)
    check.equal(type(actual), type(expected))
    if type(expected) == "table" then
        for key in pairs(actual) do
            assert(expected[key] ~= nil, "unexpected key")
        end
        for key, value in pairs(expected) do
            assert_same(actual[key], value)
        end
    elseif math.type(expected) == "float" then
        check.equal(math.type(actual), "float")
        check.equal(string.pack("d", actual), string.pack("d", expected))
    else
        check.equal(math.type(actual), math.type(expected))
        check.equal(actual, expected)
    end
end

local function create_nested(depth)
    return depth > 1 and { inner = create_nested(depth - 1) } or {}
end

local all_bytes = {}
for byte = 0, 255 do
    all_bytes[byte + 1] = string.char(byte)
end
local shared = { "twice" }
local samples = {
    {},
    { text = "Grüße\n日本", empty = "", bytes = table.concat(all_bytes), ["\0\255"] = "key" },
    { 0, 23, 24, 255, 256, 65535, 65536, 1 << 32, -1, -25, -257, math.maxinteger, math.mininteger },
    { 1.0, -0.0, 0.1, 5e-324, 1e308, math.huge, -math.huge, 0 / 0 },
    { true, false, [4] = "after a hole", [-1] = 1, [2.5] = 2, [true] = false },
    { first = shared, second = shared, items = { { name = "torch", count = 3 }, {} } },
    { text = ("x"):rep(65000) },
    create_nested(64),
}
world.set(0, 5, 0, "planks")
check.equal(world.get_metadata(0, 5, 0), nil)
local plain_sum = world.checksum(0, 5, 0, 0, 5, 0)
for _, sample in ipairs(samples) do
    world.set_metadata(0, 5, 0, sample)
    assert_same(world.get_metadata(0, 5, 0), sample)
    assert(world.checksum(0, 5, 0, 0, 5, 0) ~= plain_sum)
end
world.set_metadata(0, 5, 0, nil)
check.equal(world.get_metadata(0, 5, 0), nil)
check.equal(world.checksum(0, 5, 0, 0, 5, 0), plain_sum)

-- Equal tables have equal checksums, whatever their order of traversal.
local small, oversized = {}, {}
for index = 1, 1000 do
    oversized["key" .. index] = index
end
for index = 1000, 1, -1 do
    small["key" .. index] = index <= 20 and index or nil
    oversized["key" .. index] = small["key" .. index]
end
world.set_metadata(0, 5, 0, small)
local small_sum = world.checksum(0, 5, 0, 0, 5, 0)
world.set_metadata(0, 5, 0, oversized)
check.equal(world.checksum(0, 5, 0, 0, 5, 0), small_sum)

local cycle, exponential = { inner = {} }, {}
cycle.inner.outer = cycle
for _ = 1, 60 do
    exponential = { exponential, exponential }
end
check.fails("cycle", world.set_metadata, 0, 5, 0, cycle)
check.fails("a function as a value", world.set_metadata, 0, 5, 0, { callback = print })
check.fails("a table as a key", world.set_metadata, 0, 5, 0, { [{}] = 1 })
check.fails("the limit is 64 tables", world.set_metadata, 0, 5, 0, create_nested(65))
check.fails("the limit is 65536 bytes", world.set_metadata, 0, 5, 0, { ("x"):rep(1 << 16) })
check.fails("the limit is 65536 bytes", world.set_metadata, 0, 5, 0, exponential)
check.fails("table or nil expected", world.set_metadata, 0, 5, 0, "text")
check.fails("table or nil expected", world.set_metadata, 0, 5, 0)
check.fails("has no block", world.set_metadata, 0, 9, 0, {})
check.equal(world.checksum(0, 5, 0, 0, 5, 0), small_sum)
