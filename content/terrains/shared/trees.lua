-- Templates for trees. The anchor, at 0, 0, 0, is the first cell above the ground.
local trees = {}

local function round(value)
    return math.floor(value + 0.5)
end

-- Returns a template whose variants are built by `grow`, which receives the drawing functions.
local function make_species(log, leaves, variants, grow)
    local foliage = { block = leaves, over = "open" }
    return terrain.template {
        variants = variants,
        build = function(put, random)
            local tree = {}

            -- It starts below the anchor, to meet sloping ground.
            function tree.put_trunk(height)
                for y = -1, height - 1 do
                    put(0, y, 0, log)
                end
            end

            function tree.put_branch(from_y, x, y, z)
                local steps = math.max(math.abs(x), y - from_y, math.abs(z))
                for step = 1, steps do
                    local share = step / steps
                    put(round(x * share), round(from_y + (y - from_y) * share), round(z * share),
                        log)
                end
            end

            function tree.put_leaf(x, y, z)
                put(x, y, z, foliage)
            end

            -- A level disc of leaves with a ragged edge.
            function tree.put_disc(centre_x, y, centre_z, radius)
                local reach = math.floor(radius + 0.2)
                for x = -reach, reach do
                    for z = -reach, reach do
                        if math.sqrt(x * x + z * z) <= radius + 0.4 * random() - 0.2 then
                            tree.put_leaf(centre_x + x, y, centre_z + z)
                        end
                    end
                end
            end

            -- A dome of leaves, flatter below than above.
            function tree.put_crown(x, y, z, radius, height)
                for up = -1, height do
                    local share = up < 0 and 0.6 or up / (height + 0.6)
                    tree.put_disc(x, y + up, z, radius * math.sqrt(1 - share * share))
                end
            end

            grow(tree, random)
        end,
    }
end

local function grow_broadleaf(tree, random)
    local height = random(4, 6)
    tree.put_trunk(height + 1)
    tree.put_crown(0, height, 0, 2.7 + 0.6 * random(), random(2, 3))
end

local function grow_spreading(tree, random)
    local height = random(4, 6)
    tree.put_trunk(height + 3)
    tree.put_crown(0, height + 3, 0, 3.2, 2)
    for _, way in ipairs { { 3, 1 }, { -2, 2 }, { -1, -3 } } do
        local y = height + random(0, 2)
        tree.put_branch(height - 2, way[1], y, way[2])
        tree.put_crown(way[1], y, way[2], 2.3 + 0.5 * random(), 2)
    end
end

local function grow_slender(tree, random)
    local height = random(6, 8)
    tree.put_trunk(height + 1)
    tree.put_crown(0, height - 1, 0, 2.3, 4)
end

local function grow_conifer(tree, random)
    local height = random(9, 14)
    tree.put_trunk(height - 1)
    for y = 3, height do
        local taper = (height - y) / (height - 3)
        tree.put_disc(0, y, 0, 0.4 + taper * ((height - y) % 2 == 0 and 3.1 or 1.7))
    end
end

local function grow_umbrella(tree, random)
    local fork = random(2, 3)
    tree.put_trunk(fork + 1)
    for _, top in ipairs { { 2, fork + random(3, 4), 1, 3.4 }, { -2, fork + 2, -1, 2.4 } } do
        local x, y, z, radius = table.unpack(top)
        tree.put_branch(fork, x, y, z)
        tree.put_disc(x, y, z, radius)
        tree.put_disc(x, y + 1, z, radius - 1.2)
    end
end

local function grow_palm(tree, random)
    local height = random(6, 8)
    tree.put_trunk(height // 2 + 1)
    tree.put_branch(height // 2, 1, height, 0)
    tree.put_disc(1, height + 1, 0, 1.3)
    for _, way in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } } do
        for out, drop in ipairs { 0, 0, 1, 2 } do
            tree.put_leaf(1 + way[1] * out, height + 1 - drop, way[2] * out)
        end
        tree.put_leaf(1 + way[1] - way[2], height + 1, way[1] + way[2])
        tree.put_leaf(1 + 2 * (way[1] - way[2]), height, 2 * (way[1] + way[2]))
    end
end

local function grow_cactus(tree, random)
    tree.put_trunk(random(2, 4))
end

trees.oak = make_species("log", "leaves", 5, grow_broadleaf)
trees.great_oak = make_species("log", "leaves", 3, grow_spreading)
trees.maple = make_species("log", "autumn_leaves", 4, grow_broadleaf)
trees.birch = make_species("birch_log", "birch_leaves", 3, grow_slender)
trees.cherry = make_species("cherry_log", "cherry_leaves", 3, grow_spreading)
trees.pine = make_species("pine_log", "pine_leaves", 4, grow_conifer)
trees.snowy_pine = make_species("pine_log", "snowy_leaves", 3, grow_conifer)
trees.acacia = make_species("acacia_log", "acacia_leaves", 3, grow_umbrella)
trees.palm = make_species("palm_log", "palm_leaves", 3, grow_palm)
trees.cactus = make_species("cactus", nil, 3, grow_cactus)

return trees
