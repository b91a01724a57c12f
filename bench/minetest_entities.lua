-- The Minetest peer of the entities benchmark. For each request line it lets the server run for
-- some seconds, and replies with the CPU seconds for each second and the count of moving entities.
-- luacheck: read globals minetest vector

local COUNT, SIDE, FLOOR, SPEED, SECONDS = 1000, 96, 1007, 1.6, 4
local objects = {}

local function pick_target()
    return vector.new(math.random(2, SIDE - 3), FLOOR + 0.5, math.random(2, SIDE - 3))
end

-- It turns towards a new random point every few seconds, and searches for no path.
minetest.register_entity("bench:walker", {
    initial_properties = { physical = true, collide_with_objects = true, stepheight = 0.6,
                           collisionbox = { -0.4, 0, -0.4, 0.4, 1.1, 0.4 }, static_save = false },
    countdown = 0,
    on_step = function(self, seconds)
        self.countdown = self.countdown - seconds
        if self.countdown > 0 then return end
        self.countdown = 2 + 2 * math.random()
        self.object:set_velocity(self.object:get_pos():direction(pick_target()) * SPEED)
    end,
})

local function wait_seconds(seconds)
    local start = minetest.get_us_time()
    repeat coroutine.yield() until minetest.get_us_time() - start >= seconds * 1e6
    return (minetest.get_us_time() - start) / 1e6
end

local function create_scene()
    local is_emerged = false
    minetest.emerge_area(vector.new(0, FLOOR - 16, 0), vector.new(SIDE - 1, FLOOR + 16, SIDE - 1),
        function(_, _, remaining) is_emerged = remaining == 0 end)
    repeat coroutine.yield() until is_emerged
    for x = 0, SIDE - 1 do
        for z = 0, SIDE - 1 do
            minetest.set_node(vector.new(x, FLOOR, z), { name = "default:stone" })
            if x % 16 == 0 and z % 16 == 0 then
                minetest.forceload_block(vector.new(x, FLOOR, z), true)
                minetest.forceload_block(vector.new(x, FLOOR + 1, z), true)
            end
        end
    end
    for index = 1, COUNT do
        objects[index] = minetest.add_entity(pick_target():offset(0, 0.01, 0), "bench:walker")
        objects[index]:set_acceleration(vector.new(0, -28, 0))
    end
    wait_seconds(1)
end

-- The blocking read suspends the server, so it uses no CPU while Karst is measured.
local serve_requests = coroutine.wrap(function()
    create_scene()
    for _ in function() return io.read() end do
        wait_seconds(0.5)
        local starts, moved_count = {}, 0
        for index, object in ipairs(objects) do starts[index] = object:get_pos() end
        local start = os.clock()
        local seconds = wait_seconds(SECONDS)
        local cost = (os.clock() - start) / seconds
        for index, object in ipairs(objects) do
            local position = object:get_pos()
            if position and position:distance(starts[index]) > 0.5 then
                moved_count = moved_count + 1
            end
        end
        io.write(("%.9f %d\n"):format(cost, moved_count))
        io.flush()
    end
    minetest.request_shutdown()
    while true do coroutine.yield() end
end)
minetest.register_globalstep(function() serve_requests() end)
