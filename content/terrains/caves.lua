-- Caverns lit by crystals, below bare hills.
local minerals = require "minerals"
local noise3d, select, x, y, z = terrain.noise3d, terrain.select, terrain.x, terrain.y, terrain.z

local TOP, BOTTOM, LAKE = 8, -272, -248
local START = { 0, -72, 0 }

-- Large chambers, plus one that extends north from the spawn point.
local halls = 3.5 - 24 * noise3d { size = 64, height = 34, octaves = 3, roughness = 0.4, seed = 1 }
local first_hall = ((x / 2.4) ^ 2 + ((z + 20) / 3.6) ^ 2 + (y - START[2] - 8) ^ 2):sqrt() - 11
halls = halls:min(first_hall + 0.25 * halls)

-- Vertically stretched noise forms stalactites, stalagmites and columns.
local dripstone = noise3d { size = 9, height = 90, seed = 2 }:spline { { 0.2, 0 }, { 0.9, 9 } }
local outside = 30 * (y:step(TOP - 16, TOP + 8) + y:step(BOTTOM + 20, BOTTOM - 4))
local caverns = (halls + dripstone):min(terrain.tunnels { size = 70, radius = 3.5, seed = 3 })

local height = 36 + 14 * terrain.noise { size = 140, octaves = 4, seed = 4 }
local damp = noise3d { size = 30, height = 14, seed = 5 }
local material = select(y:above(height - 3), "gravel", damp:above(0.22), "moss",
    damp:below(-0.3), "rock", y:below(-200), "slate", "limestone")

minerals.scatter_ores()
for footing, spacing in pairs { floor = 10, ceiling = 13 } do
    terrain.scatter {
        template = minerals.crystals[footing],
        footing = footing,
        spacing = spacing,
        search = 4,
        y = { BOTTOM, TOP },
    }
end

local luck = terrain.random3d(6)
local shards = minerals.by_colour(function(colour)
    return "shard_" .. colour
end)

terrain.world {
    -- Sight lines in caverns are short, so LOD terrain omits them.
    ground = terrain.carve(terrain.surface(height),
        select(terrain.cell_size:above(2), 4, caverns + outside)),
    material = material,
    cover = select(y:above(TOP), "air", luck:below(0.005), shards,
        damp:below(0.24), "air", luck:below(0.05), "glow_mushroom",
        luck:below(0.12), "fern", "air"),
    water = y:below(LAKE),
    spawn = { rule = "cave", near = START },
}
