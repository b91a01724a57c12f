-- Returns the block field of the plants in seas, lakes and rivers.
local climate, landscape = require "climate", require "landscape"
local select, y = terrain.select, terrain.y
local height, depth = landscape.height, -landscape.height_above_water
local heat, patches = climate.heat, climate.patches

local random_field = terrain.random(90)
local beds = terrain.noise { size = 40, seed = 91 }
local is_sea = landscape.continent:below(-0.25)

-- Kelp grows in cool seas, and stays below the surface.
local has_kelp = is_sea & heat:below(0.1) & depth:above(5)
    & random_field:below(0.07 * beds:step(0, 0.3))
local kelp_length = (3 + 150 * random_field):min(depth - 2)

local is_reef = is_sea & heat:above(0.1) & depth:below(22) & (beds + 0.4 * patches):above(0.05)
local coral = select(random_field:below(0.08), "coral_red", random_field:below(0.15),
    "coral_yellow", random_field:below(0.21), "coral_violet", "air")
local seagrass = select(random_field:below(0.25 * patches:step(-0.1, 0.4) * depth:step(26, 8)),
    "seagrass", "air")

local bed_plant = select(depth:below(2), "air", has_kelp, "kelp", is_reef, coral, seagrass)
local bed_plant_top = height + select(has_kelp, kelp_length, 1)

local has_lily_pad = ~is_sea & heat:above(-0.15) & depth:between(1, 3)
    & (beds + 0.5 * patches):above(0.25) & random_field:above(0.75)

-- LOD terrain has no plants, and waterfalls, cliffs and the bases of arches have none.
return select(terrain.cell_size:above(1), "air",
    y:above(landscape.water_level + 1), "air",
    y:below(height), "air",
    landscape.slope:above(1) | landscape.near_fin, "air",
    y:above(landscape.water_level), select(has_lily_pad, "lily_pad", "air"),
    y:below(bed_plant_top), bed_plant, "air")
