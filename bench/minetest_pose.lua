-- The server mod of the frame benchmark: sets the camera angle of Karst's flight, and prints the
-- client's report.
-- luacheck: read globals minetest

minetest.register_on_joinplayer(function(player)
    player:set_look_horizontal(0)
    player:set_look_vertical(math.rad(15))
end)

minetest.register_chatcommand("report", {
    func = function(_, text)
        io.write(text, "\n")
        io.flush()
    end,
})
