-- The surface shape: seas, hills, mountains, cliffs, rivers, lakes and arches.
local climate, terraces = require "climate", require "terraces"
local noise, mix, select, y = terrain.noise, terrain.mix, terrain.select, terrain.y
local continent, water_level = terraces.continent, terraces.water_level

local landscape = {}

-- Every landform is added to `terraces.land`. Only valleys may go below it.
local inland = continent:step(-0.22, -0.02)

-- Hills, which are higher in some regions than in others.
local hills = noise { size = 120, octaves = 4, roughness = 0.42, seed = 11 }
local region = noise { size = 420, seed = 12 }
local height = terraces.land + inland * (region:spline { { -0.4, 8 }, { 0.4, 24 } }
    * hills:spline { { -0.6, 0 }, { -0.15, 0.1 }, { 0.2, 0.38 }, { 1, 1.1 } })
local lowland = height

-- Escarpments. A step in a smooth noise is a cliff along one of its contours.
local plateau = noise { size = 230, octaves = 4, seed = 13 }
height = height + (inland * region:step(-0.05, -0.3)) * (17 * plateau:step(0.12, 0.17))

-- Mesas in the badlands: three stacked escarpments.
height = height + (climate.arid * inland) * noise { size = 110, octaves = 3, seed = 14 }:spline {
    { -0.02, 0 }, { 0.08, 4 }, { 0.14, 19 }, { 0.3, 21 }, { 0.35, 35 }, { 0.5, 36 }, { 0.55, 46 },
}

-- Mountain ranges, with sharp ridges.
local ridges = noise { size = 150, octaves = 5, roughness = 0.5, ridged = true, seed = 17 }
local mountains = inland * noise { size = 760, octaves = 2, seed = 16 }:step(0.1, 0.7)
height = height + mountains * (58 + 62 * ridges + 62 * mountains)

-- Rivers follow the zero contour of one noise, and lakes fill the minima of another. Both end where
-- mountains begin, and few lakes cross the edge of a terrace.
local rivers = noise { size = 560, octaves = 4, roughness = 0.45, seed = 18 }:abs()
local lakes = 0.25 + 0.55 * noise { size = 260, octaves = 3, seed = 19 } + 0.2 * terraces.edge
local shore = terrain.min(rivers, lakes, 0.2) + 0.45 * mountains
local in_channel = shore:step(0.019, 0.014)

-- Below a waterfall the river widens into a plunge pool, which catches all of its water.
shore = shore - (0.024 * terraces.pool) * shore:step(0.14, 0.05)
local valley = mix(mix(terraces.cliff, terraces.bed, in_channel), terraces.bank,
        shore:step(0.018, 0.06))
    + shore:spline { { -0.1, -9 }, { 0, -3.5 }, { 0.018, 0 }, { 0.04, 2.6 }, { 0.2, 8 } }
height = height:min(mix(height, valley, shore:step(0.19, 0.02)))

-- Vegetated limestone towers in warm, wet climates, also within lakes.
local tower_country = climate.lush * inland
local towers = noise { size = 30, octaves = 2, roughness = 0.22, seed = 15 } - (1 - tower_country)
towers = select(tower_country,
    towers:spline { { 0, 0 }, { 0.17, 4 }, { 0.31, 31 }, { 0.42, 37 }, { 0.9, 45 } }, 0)
height = height + towers * (1 + hills)

-- A low step at the water level keeps shorelines well defined.
height = height + (height - water_level):spline { { -0.8, -0.5 }, { 0.2, 0.5 } }

local slope = height:slope()
landscape.height, landscape.slope = height, slope
landscape.water_level, landscape.height_above_water = water_level, height - water_level
landscape.continent, landscape.mountains = continent, mountains
landscape.shore, landscape.in_channel, landscape.towers = shore, in_channel, towers

-- Positive where `mixed` has block terrain. It avoids steep landforms.
landscape.block_region = noise { size = 380, octaves = 2, seed = 70 } - 0.24
    - 3 * mountains - climate.lush

-- 3D noise adds overhangs to steep faces, above the banks only. It fades out high above the
-- surface, where it would leave floating rocks.
local crags = terrain.noise3d { size = 13, height = 9, octaves = 2, roughness = 0.4, seed = 20 }
local bumps = (2.2 * slope:step(1.1, 2)
    * (y - (terraces.bank + 1)):min(height + 6 - y):step(0, 4)) * crags
landscape.ground = terrain.surface(height) + bumps

-- A rock fin follows a contour of one noise. As a second noise rises, the fin's top and then its
-- underside lift above the ground, so both ends of an arch touch the terrain.
local course = noise { size = 170, seed = 21 }
local arch_country = (climate.arid + climate.lush + region:step(-0.15, -0.35)):min(1)
    * mountains:step(0.2, 0)
local rise = arch_country * (noise { size = 64, seed = 22 } + 0.1)
local deck = lowland:max(4) + mix(16, 29, terrain.per_world(23))
local top = mix(height - 5, deck, rise:spline { { 0.1, 0 }, { 0.22, 0.7 }, { 0.5, 1 } })
local underside = mix(height - 12, deck - 7, rise:spline {
    { 0.26, 0 }, { 0.31, 0.7 }, { 0.46, 1 }, { 0.56, 0.7 }, { 0.62, 0 },
})
local off_course = (course / course:slope():max(0.002)):abs() + 30 * rise:step(0.1, 0.05)
local fin = (off_course - 3.4 - 0.12 * (top - y):clamp(0, 30))
    :max(terrain.surface(top), -terrain.surface(underside))
local may_have_fin = rise:above(0.05) -- skips the fin in most columns
landscape.arch_top = top
landscape.near_fin = may_have_fin * off_course:below(8)
landscape.near_arch = rise:between(0.3, 0.56) & off_course:below(10)
landscape.arches = select(may_have_fin, (fin + 1.8 * crags:max(-0.3)):min(4), 4)

landscape.water = y:below(water_level) & y:above(height - 1)

return landscape
