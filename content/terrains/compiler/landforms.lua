-- Builds and combines ground: signed distance fields, negative inside.
local import = ...
local check, fields, sources = import("check"), import("fields"), import("sources").terrain

-- The engine saturates distances at this value. Clamping the ground to it lets range analysis prune
-- the ground at depth, and each carved shape wherever it is further away.
local MAX_DISTANCE = 4

local terrain = {}

-- Returns the magnitude of the horizontal gradient of `field`, per cell.
function fields.methods.slope(field)
    field = fields.number(field, "slope")
    return ((field:shifted(1, 0, 0) - field) ^ 2 + (field:shifted(0, 0, 1) - field) ^ 2):sqrt()
end

-- Returns the ground that fills everything below `height`.
function terrain.surface(height)
    height = fields.y_invariant(height, "surface")
    return (sources.y - height) * (1 / (1 + height:slope() ^ 2):sqrt())
end

-- Returns `ground` minus the other shapes.
function terrain.carve(ground, ...)
    local carved, shapes = fields.number(ground, "carve"):max(-MAX_DISTANCE), table.pack(...)
    for index = 1, shapes.n do
        carved = carved:max(-fields.number(shapes[index], "carve, argument " .. index + 1))
    end
    return carved
end

local check_tunnels = check.options {
    size = { check.number(16, 4096), 80 },
    height = { check.number(16, 4096) },
    radius = { fields.number, 3 },
    seed = { check.integer(0, (1 << 30) - 1) },
}

-- Tunnels follow the intersection of the zero isosurfaces of two 3D noises.
function terrain.tunnels(arguments)
    local options = check_tunnels(arguments or {}, "tunnels")
    local function make_noise(number)
        return sources.noise3d {
            size = options.size,
            height = options.height or options.size * 0.6,
            seed = options.seed and options.seed * 2 + number,
        }
    end
    -- (d^2 - r^2) / 2r is close to d - r at the wall, and needs no square root.
    local cells_per_unit, radius = options.size * 0.6, options.radius:max(0.01)
    local wall = (0.5 * cells_per_unit * cells_per_unit) / radius
    return (make_noise(0) ^ 2 + make_noise(1) ^ 2) * wall - 0.5 * options.radius
end

return { terrain = terrain }
