-- Runs in the Minetest server that minetest_bots.c joins.
-- luacheck: read globals minetest

local function print_line(value)
    io.write(value, "\n")
    io.flush()
end

minetest.register_on_joinplayer(function(player)
    player:get_inventory():set_stack("main", 1, "default:cobble 99")
end)

local edit_count = 0
local function count_edit()
    edit_count = edit_count + 1
end
minetest.register_on_placenode(count_edit)
minetest.register_on_dignode(count_edit)

-- The first step runs once the server is listening.
minetest.after(0, print_line, "ready")
minetest.register_on_shutdown(function() print_line(edit_count) end)
