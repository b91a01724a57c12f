-- Hills with caves, lakes and trees: karst new hills.karst --terrain examples/terrain_hills.lua
local y, select = terrain.y, terrain.select

local height = 12 + 40 * terrain.noise { size = 180, octaves = 4 }
local shore = height:below(2)
-- The radius falls to 0 under low terrain, so that no tunnel drains a lake.
local caves = terrain.tunnels { radius = 3.5 * height:step(4, 12) }

terrain.scatter { template = require("trees").oak, spacing = 16, height = height, chance = ~shore }

terrain.world {
    ground = terrain.carve(terrain.surface(height), caves),
    material = select(y:below(height - 4), "rock", shore, "sand", "turf"),
    cover = select(y:above(height) & ~shore & terrain.random():below(0.06), "tall_grass", "air"),
    water = y:below(0) & shore,
}
