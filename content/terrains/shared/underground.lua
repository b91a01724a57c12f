-- The caves under the landscape, and what is found in them.
local home, landscape, minerals = require "home", require "landscape", require "minerals"
local terraces = require "terraces"
local y = terrain.y

local FLOOR = -512

-- Noise varies the tunnel radius and the cavern density.
local girth = terrain.noise { size = 70, seed = 30 }
local tunnels = terrain.tunnels { size = 88, radius = 3.3 + 2 * girth, seed = 31 }
local rarity = terrain.noise { size = 260, seed = 32 }:spline { { -0.1, 46 }, { 0.15, 13 } }
local caverns = terrain.noise3d { size = 56, height = 36, seed = 33 } * -32 + (rarity + 3 * girth)

-- Tunnels reach the surface only on high, dry terrain, so that none opens under water or behind a
-- waterfall.
local lowest_nearby = landscape.height - 3 * landscape.slope - 20 * terraces.edge
local roof = lowest_nearby - 7
    + 40 * (lowest_nearby - landscape.water_level):step(5, 14) * ~home.clearing

minerals.scatter_ores()
terrain.scatter {
    template = minerals.crystals.floor,
    spacing = 14,
    y = { FLOOR + 8, -24 },
    chance = 0.7 * (y:below(-64) | landscape.continent:above(-0.25)),
    footing = "floor",
    ground = -tunnels:min(caverns),
    search = 4,
    seed = 34,
}

-- At a distance only a cave's entrance is visible, so LOD terrain omits its interior.
local tunnel_floor = terrain.select(terrain.cell_size:above(1), lowest_nearby - 12, FLOOR)
local function limit_to_cell_size(cell_size, hollow)
    return terrain.select(terrain.cell_size:above(cell_size), 4, hollow)
end

local underground = {
    tunnels = limit_to_cell_size(2, (y - roof):max(tunnel_floor - y):max(tunnels)),
    caverns = limit_to_cell_size(1, (y - (lowest_nearby - 9):min(-6)):max(FLOOR - y):max(caverns)),
}

function underground.carve(ground)
    return terrain.carve(ground, underground.tunnels, underground.caverns)
end

function underground.carve_blocks(block)
    return terrain.select(underground.tunnels, terrain.select(underground.caverns, block, "air"),
        "air")
end

return underground
