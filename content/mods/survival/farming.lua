-- Tilling, sowing, and the growth of crops and saplings.
local catalogue = require "catalogue"
local lighting = require "lighting"

local MIN_GROWTH_LIGHT = 9
local CROP_STAGE_SECONDS, SAPLING_SECONDS = 60, 180 -- means
local TILLABLE = { -- blocks and materials
    dirt = true, grass = true, dry_grass = true, forest_floor = true,
    soil = true, turf = true, dry_turf = true,
}

local function has_growth_light(cell)
    local sky_light = lighting.is_night() and 0 or world.light(cell)
    return math.max(sky_light, lighting.get_lamp_light(table.unpack(cell))) >= MIN_GROWTH_LIGHT
end

local function is_level(point)
    local hit = world.raycast { from = { point[1], point[2] + 0.5, point[3] }, dir = { 0, -1, 0 },
        reach = 1, filter = "solid" }
    return hit and hit.distance > 0.1 and hit.normal[2] > 0.7
end

game.add_listener("item_use", function(event)
    if (event.block or event.material) == "farmland" then
        return
    elseif not TILLABLE[event.block or event.material] then
        return event.player:send_message("A hoe tills grass and soil")
    end
    if event.block then
        world.set(event.cell, "farmland")
    else
        local x, y, z = table.unpack(event.cell)
        world.sculpt { mode = "paint", shape = "box", at = { x + 0.5, y + 0.5, z + 0.5 },
            radius = 1.4, material = "farmland" }
    end
    event.player:wear_tool()
    game.play_sound("soil_break", { at = event.at })
    game.spawn_particles { at = event.at, block = "dirt" }
end, { item = "hoe" })

game.add_listener("item_use", function(event)
    if (event.block or event.material) ~= "farmland" or not is_level(event.at) then
        return event.player:send_message("Sow seeds on level soil that you have tilled with a hoe")
    end
    if world.get(event.place) == "air" and event.player:get_inventory():remove("seeds") == 1 then
        world.set(event.place, "wheat_crop")
        game.play_sound("leaves_place", { at = event.at })
    end
end, { item = "seeds" })

game.add_listener("block_random_tick", function(event)
    local stage = tonumber(event.block:match("stage=(%d)")) or 0
    if stage < catalogue.RIPE_STAGE and has_growth_light(event.cell) then
        world.set(event.cell, ("wheat_crop[stage=%d]"):format(stage + 1))
    end
end, { block = "wheat_crop", interval = CROP_STAGE_SECONDS })

-- `world.plant` refuses a site that is not open soil, and the sapling then stays.
for prefix, species in pairs(catalogue.species) do
    game.add_listener("block_random_tick", function(event)
        if not has_growth_light(event.cell) then
            return
        end
        local x, y, z = table.unpack(event.cell)
        world.set(event.cell, "air")
        if world.plant { at = { x + 0.5, y, z + 0.5 }, radius = 0.5, spacing = 2, density = 1,
            species = species } == 0 then
            world.set(event.cell, event.block)
        end
    end, { block = prefix .. "sapling", interval = SAPLING_SECONDS })
end
