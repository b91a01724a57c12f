-- Reads and writes cells from a Karst mod or a Minetest mod. mods_bench.c loads it in Karst. In
-- Minetest it reads one request per line, and replies with the CPU seconds of one call and 1 if the
-- calls had their effect.
-- luacheck: read globals minetest vector

local SIDE, BASE = 40, 200
local PREFIX = minetest and "default:" or ""
local STONE, BRICK = PREFIX .. "stone", PREFIX .. "brick"
local name = "air" -- what the cells hold
local get, set
if minetest then
    local position, node = vector.new(), {}
    local get_node, set_node = minetest.get_node, minetest.set_node
    function get(x, y, z)
        position.x, position.y, position.z = x, y, z
        return get_node(position).name
    end
    function set(x, y, z, block)
        position.x, position.y, position.z, node.name = x, y, z, block
        set_node(position, node)
    end
else
    get, set = world.get, world.set
end

local function run_workload(request)
    if request ~= "get" then
        name = name ~= STONE and STONE or request == "replace" and BRICK or "air"
    end
    local match_count = 0
    for y = BASE, BASE + SIDE - 1 do
        for z = 0, SIDE - 1 do
            if request ~= "get" then
                for x = 0, SIDE - 1 do set(x, y, z, name) end
            else
                for x = 0, SIDE - 1 do
                    if get(x, y, z) == name then match_count = match_count + 1 end
                end
            end
        end
    end
    return match_count == SIDE ^ 3 or request ~= "get" and get(0, BASE, 0) == name
end

if not minetest then
    game.add_listener("chat", function(event) return run_workload(event.text) end)
    return
end

minetest.after(0, minetest.emerge_area, vector.new(0, BASE - 16, 0),
    vector.new(SIDE, BASE + SIDE + 16, SIDE), function(_, _, remaining)
        if remaining > 0 then return end
        minetest.after(0, function()
            for request in function() return io.read() end do
                local start = os.clock()
                local ok = run_workload(request)
                io.write(("%.12f %d\n"):format((os.clock() - start) / SIDE ^ 3, ok and 1 or 0))
                io.flush()
            end
            minetest.request_shutdown()
        end)
    end)
