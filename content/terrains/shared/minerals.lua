-- Ores and glowing crystals.
local select, y = terrain.select, terrain.y

local minerals = {}

-- A short random walk. In ground it replaces rock, and among blocks stone.
local function make_vein(name, length)
    local paint = { block = name, over = "stone", material = name, over_material = "rock" }
    return terrain.template {
        variants = 4,
        build = function(put, random)
            local at = { 0, 0, 0 }
            for _ = 1, length do
                put(at[1], at[2], at[3], paint)
                put(at[1] + 1, at[2], at[3], paint)
                local axis = random(3)
                at[axis] = math.max(-2, math.min(2, at[axis] + 2 * random(2) - 3))
            end
        end,
    }
end

-- Ore value increases with depth.
function minerals.scatter_ores()
    local luck = terrain.random3d(40)
    terrain.scatter {
        template = select(
            luck:below(0.07) & y:below(-110), make_vein("diamond_ore", 4),
            luck:below(0.2) & y:below(-50), make_vein("gold_ore", 6),
            luck:below(0.42) & y:below(10), make_vein("iron_ore", 9),
            luck:below(0.6), make_vein("copper_ore", 9),
            make_vein("coal_ore", 14)),
        spacing = 11,
        y = { -512, 160 },
        seed = 41,
    }
end

-- A few columns of crystal. `up` is 1 to grow from a floor and -1 to hang from a ceiling.
local function make_cluster(colour, up)
    local crystal = "crystal_" .. colour
    return terrain.template {
        variants = 5,
        build = function(put, random)
            local function put_column(x, z, length)
                for step = -1, length - 1 do
                    put(x, step * up, z, crystal)
                end
                if up > 0 then
                    put(x, length, z, { block = "shard_" .. colour, over = "open" })
                end
            end
            local tallest = random(1, 4)
            put_column(0, 0, tallest)
            for _ = 1, tallest - 1 do
                local x = random(-1, 1)
                put_column(x, x == 0 and 1 or 0, random(1, tallest - 1))
            end
        end,
    }
end

-- Selects the colour by low-frequency noise, so that nearby crystals share one.
local hue = terrain.noise3d { size = 90, seed = 42 } + 0.24 * terrain.random3d(43) - 0.12

function minerals.by_colour(make)
    return select(hue:below(-0.26), make "violet", hue:below(0), make "blue",
        hue:below(0.3), make "amber", make "green")
end

minerals.crystals = {
    floor = minerals.by_colour(function(colour)
        return make_cluster(colour, 1)
    end),
    ceiling = minerals.by_colour(function(colour)
        return make_cluster(colour, -1)
    end),
}

return minerals
