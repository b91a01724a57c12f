-- The landscape as smooth ground. Only what stands on it is made of blocks.
local landscape, surface = require "landscape", require "surface"
local underground = require "underground"

terrain.world {
    ground = underground.carve(landscape.ground:min(landscape.arches)),
    material = surface.material,
    block = require "water_plants",
    water = landscape.water,
    cover = require "life",
    view = require "view",
    spawn = { rule = "nearest", near = { 0, 30, 0 } },
}
