-- Runs in Minetest's client, where a global step is a frame. After a warm-up, it reports the median
-- CPU seconds per frame, over all threads.
-- luacheck: read globals minetest

local WARM_UP_SECONDS, TIMED_FRAMES = 30, 41
local times, last = {}, 0

minetest.register_globalstep(function()
    local now = os.clock()
    if now > WARM_UP_SECONDS and #times < TIMED_FRAMES then
        times[#times + 1] = now - last
        if #times == TIMED_FRAMES then
            table.sort(times)
            minetest.send_chat_message(("/report %.6f"):format(times[(TIMED_FRAMES + 1) / 2]))
        end
    end
    last = now
end)
