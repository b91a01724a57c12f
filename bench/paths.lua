-- Path finding over the same rough terrain, as a Karst script and as a Minetest mod. It reads one
-- request per line, and replies with the CPU seconds of one search and the number that succeeded.
-- luacheck: read globals minetest vector

local SIZE, BASE, SEARCH_COUNT, MAX_DETOUR = 128, 200, 40, 16
local PLATFORM_HEIGHT = 6

-- Hills with one-cell steps, and a pillar in about every twelfth column.
local function get_height(x, z)
    local hills = 3 * math.sin(x * 0.17) + 3 * math.cos(z * 0.13) + math.sin((x + z) * 0.37)
    local is_pillar = (x * x * 7 + z * z * 13 + x * z * 5 + x * 3) % 97 < 8
    return BASE + 8 + math.floor(hills) + (is_pillar and 4 or 0), is_pillar
end

local function get_floor(x, z)
    while select(2, get_height(x, z)) do x = x + 1 end
    return { x, get_height(x, z) + 1, z }
end

-- Returns the ends of search `index`, about 60 cells apart.
local function get_ends(index)
    local x, z = 64 + index % 7, 64 - index % 5
    local dx, dz = math.floor(30 * math.cos(index)), math.floor(30 * math.sin(index))
    return get_floor(x - dx, z - dz), get_floor(x + dx, z + dz)
end

local engine = {}
if minetest then
    function engine.fill_column(x, z, low, high)
        for y = low, high do minetest.swap_node(vector.new(x, y, z), { name = "default:stone" }) end
    end
    function engine.find_path(from, to)
        return minetest.find_path(vector.new(from[1], from[2], from[3]),
            vector.new(to[1], to[2], to[3]), MAX_DETOUR, 1, 3, "A*_noprefetch")
    end
else
    function engine.fill_column(x, z, low, high) world.fill(x, low, z, x, high, z, "stone") end
    function engine.find_path(from, to)
        return world.find_path { from = { from[1] + 0.5, from[2], from[3] + 0.5 },
            to = { to[1] + 0.5, to[2], to[3] + 0.5 }, max_detour = MAX_DETOUR }
    end
end

local function build_terrain()
    for x = 0, SIZE - 1 do
        for z = 0, SIZE - 1 do
            local height = get_height(x, z)
            engine.fill_column(x, z, height - 6, height)
        end
    end
    -- A platform above each end, out of reach.
    for index = 1, SEARCH_COUNT do
        local _, to = get_ends(index)
        engine.fill_column(to[1], to[3], to[2] + PLATFORM_HEIGHT, to[2] + PLATFORM_HEIGHT)
    end
    -- A roof over all of it, which is too large to be recognized as an enclosure.
    for x = 0, SIZE - 1 do
        for z = 0, SIZE - 1 do engine.fill_column(x, z, BASE + 30, BASE + 30) end
    end
end

local function serve_requests()
    for request in function() return io.read() end do
        local found_count, start = 0, os.clock()
        for index = 1, SEARCH_COUNT do
            local from, to = get_ends(index)
            to[2] = request == "platform" and to[2] + PLATFORM_HEIGHT + 1
                or request == "roof" and BASE + 31 or to[2]
            if engine.find_path(from, to) then found_count = found_count + 1 end
        end
        io.write(("%.9f %d\n"):format((os.clock() - start) / SEARCH_COUNT, found_count))
        io.flush()
    end
end

if minetest then
    minetest.after(0, minetest.emerge_area, vector.new(0, BASE - 16, 0),
        vector.new(SIZE, BASE + 48, SIZE), function(_, _, remaining)
            if remaining > 0 then return end
            minetest.after(0, function()
                build_terrain()
                serve_requests()
                minetest.request_shutdown()
            end)
        end)
else
    world.group(build_terrain)
    serve_requests()
end
