-- Flat grass terrain. Blocks fill every cell below y = 0.
local y = terrain.y

terrain.world {
    block = terrain.select(y:above(0), "air", y:above(-1), "grass", y:above(-4), "dirt", "stone"),
    spawn = { rule = "exact", near = { 0.5, 0, 0.5 } },
}
