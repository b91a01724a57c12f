-- The landscape as smooth ground, with regions that have a thick surface layer of blocks.
local landscape, surface = require "landscape", require "surface"
local underground = require "underground"
local select = terrain.select

local CRUST = 12

-- Where steps of one cell are smaller than a pixel, smooth ground is the closer approximation.
local region = select(terrain.cell_size:above(8), -1, landscape.block_region)

-- At a region's border, the blocks rise above the ground before the ground is lowered. The two
-- always overlap, so there is no gap.
local risen = region:step(0, 0.04)
local ground = landscape.ground + CRUST * region:step(0.04, 0.1)
local in_crust = risen:above(0) & landscape.ground:below(2 * risen - 2) & ground:above(-2.5)

terrain.world {
    ground = underground.carve(ground:min(landscape.arches)),
    material = surface.material,
    block = select(in_crust, underground.carve_blocks(surface.block), require "water_plants"),
    water = landscape.water,
    cover = require "life",
    view = require "view",
    spawn = { rule = "nearest", near = { 0, 30, 0 } },
}
