-- Weights around the origin, where the player starts. Each is 1 in its area, and falls to 0.
local x, z = terrain.x, terrain.z

local function make_radial_weight(centre_x, centre_z, inner, outer)
    local middle = (inner + outer) / 2
    return ((x - centre_x) ^ 2 + (z - centre_z) ^ 2):spline {
        { inner ^ 2, 1 }, { middle ^ 2, 0.5 }, { outer ^ 2, 0 },
    }
end

return {
    clearing = make_radial_weight(0, -12, 22, 32), -- free of trees, ruins and cave entrances
    country = make_radial_weight(0, -60, 150, 420), -- the area of the first view
    blocks = make_radial_weight(56, -26, 14, 52), -- a small area at its right edge
}
