-- Short walks, whose path searches are cheap.
local wandering = {}

local MAX_XZ = 1e9 - 1

local function make_offset_point(x, y, z, angle, distance)
    return { math.max(-MAX_XZ, math.min(x + distance * math.cos(angle), MAX_XZ)), y,
        math.max(-MAX_XZ, math.min(z + distance * math.sin(angle), MAX_XZ)) }
end

-- Walks to a random point within `radius` of `centre`, which defaults to the entity's position.
function wandering.wander(entity, radius, centre)
    local x, y, z = table.unpack(centre or { entity:get_position() })
    local angle, distance = 2 * math.pi * math.random(), radius * (0.4 + 0.6 * math.random())
    entity:move_to(make_offset_point(x, y, z, angle, distance),
        { partial = true, tolerance = 1, max_nodes = 100 })
end

-- Runs about 10 cells away from the point `threat`, at `speed`.
function wandering.flee(entity, threat, speed)
    local x, y, z = entity:get_position()
    local angle = math.atan(z - threat[3], x - threat[1]) + math.random() - 0.5
    entity:move_to(make_offset_point(x, y, z, angle, 10),
        { partial = true, tolerance = 2, max_nodes = 200, speed = speed })
end

-- Walks to within `distance` of `player`, or faces them if it is there. `speed` is optional.
function wandering.follow(entity, player, distance, speed)
    local x, y, z = entity:get_position()
    local player_x, player_y, player_z = player:get_position()
    local dx, dy, dz = player_x - x, player_y - y, player_z - z
    if dx * dx + dy * dy + dz * dz <= (distance + 0.5) ^ 2 then
        entity:stop()
        entity:set_yaw(math.atan(dx, -dz))
    else
        entity:move_to({ player_x, player_y, player_z },
            { partial = true, tolerance = distance, max_nodes = 600, speed = speed })
    end
end

return wandering
