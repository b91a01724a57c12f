-- The landscape as a classic world of blocks.
local landscape, surface = require "landscape", require "surface"
local underground = require "underground"
local select = terrain.select

local land = select(landscape.ground:below(0), surface.block,
    landscape.arches:below(0), surface.arch_block, require "water_plants")

terrain.world {
    block = underground.carve_blocks(land),
    water = landscape.water,
    cover = require "life",
    view = require "view",
    spawn = { rule = "nearest", near = { 0, 30, 0 } },
}
