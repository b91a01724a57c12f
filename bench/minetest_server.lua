-- The Minetest peer of the generate and world benchmarks. It reads one request per line, and
-- replies with the CPU seconds and a count for verification.
-- luacheck: read globals minetest vector VoxelArea VoxelManip

local EDITS_PER_ROUND = 8
local v = vector.new
local requests = {}

local function send_reply(seconds, count)
    io.write(("%.9f %d\n"):format(seconds, count))
    io.flush()
end

-- Generates the box from `low` to `high`, and returns the map block count. Yields while the emerge
-- threads run.
local function emerge_area(low, high)
    local block_count, finished = 0, nil
    minetest.emerge_area(low, high, function(_, action, remaining)
        if action ~= minetest.EMERGE_CANCELLED and action ~= minetest.EMERGE_ERRORED then
            block_count = block_count + 1
        end
        finished = remaining == 0 and os.clock()
    end)
    repeat coroutine.yield() until finished
    return block_count, finished
end

function requests.generate()
    local start = os.clock()
    local block_count, finished = emerge_area(v(-272, -112, -272), v(207, 127, 207))
    send_reply(finished - start, block_count)
end

local function fill_nodes(low, high, name, radius)
    local manip = VoxelManip(low, high)
    local first, last = manip:get_emerged_area()
    local area, data = VoxelArea:new({ MinEdge = first, MaxEdge = last }), manip:get_data()
    local id, middle = minetest.get_content_id(name), (low + high) / 2
    for z = low.z, high.z do
        for y = low.y, high.y do
            local row = area:index(0, y, z)
            local left = radius and radius ^ 2 - (y - middle.y) ^ 2 - (z - middle.z) ^ 2
            for x = low.x, high.x do
                if not radius or (x - middle.x) ^ 2 <= left then data[row + x] = id end
            end
        end
    end
    manip:set_data(data)
    manip:write_to_map(true)
end

-- Alternates `edit` and its inverse, and times the one that `timed` names. `check` verifies each.
local function time_edits(timed, edit, check)
    local seconds, success_count = 0, 0
    for iteration = 0, 2 * EDITS_PER_ROUND - 1 do
        local adding, start = iteration % 2 == 0, os.clock()
        edit(adding)
        if adding == (timed == "in") then seconds = seconds + os.clock() - start end
        if check(adding) then success_count = success_count + 1 end
    end
    send_reply(seconds / EDITS_PER_ROUND, success_count)
end

local function get_light(at) return minetest.get_node_light(at, 0.5) end

function requests.sphere(timed)
    emerge_area(v(-64, -64, -64), v(64, 112, 64))
    local middle = v(0, minetest.get_spawn_level(0, 0) or 0, 0)
    local low, high = middle:subtract(32), middle:add(32)
    time_edits(timed,
        function(adding) fill_nodes(low, high, adding and "default:stone" or "air", 32) end,
        function(adding) return (minetest.get_node(middle).name == "air") ~= adding end)
end

-- The room of world_bench.c, at a height where the sky above it is open.
local ROOF = 1023

local function time_node(timed, y, name, emits_light)
    emerge_area(v(-32, ROOF - 32, -32), v(47, ROOF + 32, 47))
    fill_nodes(v(-8, ROOF - 10, -8), v(24, ROOF, 24), "default:stone")
    fill_nodes(v(-7, ROOF - 9, -7), v(23, ROOF - 1, 23), "air")
    local at = v(8, ROOF + y, 8)
    time_edits(timed,
        function(adding) minetest.set_node(at, { name = adding and name or "air" }) end,
        function(adding) return (get_light(at:offset(0, -1, 0)) > 0) == (adding == emits_light) end)
end

function requests.torch(timed) time_node(timed, -5, "default:torch", true) end
function requests.skylight(timed) time_node(timed, 0, "default:stone", false) end

-- The blocking read suspends the server, so it uses no CPU while Karst is measured.
local serve_requests = coroutine.wrap(function()
    for line in function() return io.read() end do
        local name, argument = line:match("(%a+) ?(%a*)")
        requests[name](argument)
    end
    minetest.request_shutdown()
    while true do coroutine.yield() end
end)
minetest.register_globalstep(function() serve_requests() end)
