-- Templates for ruins. Their foundations go deep enough to meet a gentle slope.
local FOUNDATION = -4
local MASONRY = {
    "stone_brick", "stone_brick", "mossy_stone_brick", "cracked_stone_brick", "mossy_cobblestone",
}

local function make_ruin(build)
    return terrain.template {
        variants = 3,
        build = function(put, random)
            local function put_masonry(x, z, low, high)
                for y = low, high do
                    put(x, y, z, MASONRY[random(#MASONRY)])
                end
            end
            build(put, random, put_masonry)
        end,
    }
end

-- A round watchtower that has crumbled on one side.
local function build_tower(put, random, put_masonry)
    local height = random(9, 13)
    for x = -3, 3 do
        for z = -3, 3 do
            local distance = math.sqrt(x * x + z * z)
            if distance < 3.7 then
                local top = math.min(height + (x + z) % 2, height + 2 * x + z - random(0, 1))
                put_masonry(x, z, FOUNDATION, distance > 2.5 and top or -1)
            end
        end
    end
    for _, gap in ipairs { { 0, 0, 3 }, { 0, 0, -3 }, { 3, 5, 0 }, { 0, 6, 3 } } do
        put(gap[1], gap[2], gap[3], "air")
        put(gap[1], gap[2] + 1, gap[3], "air")
    end
    for y, block in ipairs { "crate", "lantern" } do
        put(2, y - 1, 0, block)
    end
end

-- A stepped platform with two rows of columns, a few of which still carry their beam.
local function build_temple(put, random, put_masonry)
    for x = -5, 5 do
        for z = -4, 4 do
            put_masonry(x, z, FOUNDATION, -1)
            if math.abs(x) < 5 and math.abs(z) < 4 then
                put(x, 0, z, random(5) > 1 and "polished_stone" or "mossy_cobblestone")
            elseif math.abs(z) < 2 then
                put(x, 0, z, x < 0 and "stone_brick_stairs[facing=east]"
                    or "stone_brick_stairs[facing=west]")
            end
        end
    end
    for x = -4, 4 do
        for z = -3, 3, 6 do
            local whole = x * 2 + z < 2
            for y = 1, x % 2 == 0 and (whole and 5 or random(0, 3)) or 0 do
                put(x, y, z, "pillar")
            end
            if whole then
                put(x, 6, z, "marble")
            end
        end
    end
    put(0, 1, 0, "carved_stone")
    put(0, 2, 0, "crystal_amber")
end

-- A gate in what is left of a wall.
local function build_gateway(put, random, put_masonry)
    for x = -6, 6 do
        local out = math.abs(x)
        if out < 2 then
            put_masonry(x, 0, 4 - out, 5 + (x + 1) % 2)
        else
            put_masonry(x, 0, FOUNDATION, out == 2 and 6 or 6 - out + random(0, 1))
        end
    end
    put(0, 4, 0, "carved_stone")
    put(2, 2, 1, "torch[facing=south]")
end

return {
    tower = make_ruin(build_tower),
    temple = make_ruin(build_temple),
    gateway = make_ruin(build_gateway),
}
