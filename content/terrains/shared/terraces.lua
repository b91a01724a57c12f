-- The water table. It is level within each terrace, and steps up at contours of the continent
-- noise, where rivers therefore have waterfalls. Water stays in its terrace because all land
-- outside the channels reaches each level before the water does.
local continent = terrain.noise { size = 1100, octaves = 5, seed = 10 }

-- Each terrace's lowest value of `continent`, and its water level. The sea is at 0.
local TERRACES = { { -0.08, 5 }, { 0.08, 17 }, { 0.25, 23 }, { 0.41, 41 } }

-- Returns a field that rises to each terrace's level between offsets `from` and `to` of its edge.
-- `continent` changes by about 0.002 per cell, and by at most 0.006.
local function make_steps(from, to)
    local points, previous_level = {}, 0
    for _, terrace in ipairs(TERRACES) do
        local edge, level = table.unpack(terrace)
        points[#points + 1] = { edge + from, previous_level }
        points[#points + 1] = { edge + to, level }
        previous_level = level
    end
    return continent:spline(points)
end

-- Returns a field that follows the spline `points`, which are relative to each terrace's edge.
local function make_edge_weight(points)
    local all_points = {}
    for _, terrace in ipairs(TERRACES) do
        for _, point in ipairs(points) do
            all_points[#all_points + 1] = { terrace[1] + point[1], point[2] }
        end
    end
    return continent:spline(all_points)
end

-- The coast has a shelf for beaches.
local land_points = { { -0.8, -48 }, { -0.36, -14 }, { -0.25, 0 }, { -0.19, 3 } }
for _, terrace in ipairs(TERRACES) do
    land_points[#land_points + 1] = { terrace[1] - 0.015, terrace[2] + 2 }
end
land_points[#land_points + 1] = { 0.8, TERRACES[#TERRACES][2] + 7 }

return {
    continent = continent,
    land = continent:spline(land_points), -- the lowest height outside the valleys
    -- In the order in which they rise, going upstream:
    bank = make_steps(-0.06, -0.01),
    cliff = make_steps(-0.006, 0), -- on both sides of a waterfall
    water_level = make_steps(-0.00001, 0),
    bed = make_steps(0.002, 0.006), -- behind a waterfall
    edge = make_edge_weight { { -0.055, 0 }, { -0.012, 1 }, { 0.022, 1 }, { 0.065, 0 } },
    pool = make_edge_weight { { -0.09, 0 }, { -0.025, 1 }, { -0.006, 1 }, { 0, 0 } },
}
