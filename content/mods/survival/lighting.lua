-- The night, and the light of lamps.
local lighting = { DAWN_HOUR = 6, DUSK_HOUR = 19 }

function lighting.is_night()
    local hour = world.time()
    return hour >= lighting.DUSK_HOUR or hour < lighting.DAWN_HOUR
end

function lighting.get_lamp_light(x, y, z)
    return math.max(select(2, world.light(x, y, z)))
end

return lighting
