-- The shapes that `shape = "name"` selects, in the fields of pack.block. See docs/blocks.md.
-- Worlds store only the name, so a shape never loses a state or changes a default.
local shapes = {}

local facing = { "north", "east", "south", "west" }

shapes.log = { states = { axis = { "y", "x", "z" } } }

shapes.slab = {
    states = { half = { "bottom", "top", "both" } },
    cases = {
        { when = "half=bottom", boxes = { { 0, 0, 0, 16, 8, 16 } } },
        { when = "half=top", boxes = { { 0, 8, 0, 16, 16, 16 } } },
        { when = "half=both", item_count = 2 },
    },
    merges = {
        { when = "half=bottom", side = "top", set = "half=both" },
        { when = "half=top", side = "bottom", set = "half=both" },
    },
}

-- Stairs form a corner with stairs that lie across them, unless they continue a straight run.
local function make_corner_rule(when, side, neighbour_facing, shape)
    return { when = when, side = side, neighbour = "half=@same,facing=" .. neighbour_facing,
        set = "shape=" .. shape }
end

local corner_states = {
    facing = facing,
    half = { "bottom", "top" },
    shape = { "straight", "inner_left", "inner_right", "outer_left", "outer_right" },
}

shapes.stairs = {
    states = corner_states,
    boxes = { { 0, 0, 0, 16, 8, 16 } },
    cases = {
        { when = "shape=straight|inner_left|inner_right", boxes = { { 0, 8, 0, 16, 16, 8 } } },
        { when = "shape=inner_left|inner_right", boxes = { { 0, 8, 8, 8, 16, 16 } } },
        { when = "shape=outer_left|outer_right", boxes = { { 0, 8, 0, 8, 16, 8 } } },
        { when = "shape=inner_right|outer_right", flip = "x" },
        { when = "half=top", flip = "y" },
    },
    fixed_tiles = true,
    group = "stairs",
    connections = {
        { set = "shape=straight" },
        make_corner_rule(nil, "north", "west", "outer_left"),
        make_corner_rule(nil, "north", "east", "outer_right"),
        make_corner_rule("shape=outer_left", "east", "north", "straight"),
        make_corner_rule("shape=outer_right", "west", "north", "straight"),
        make_corner_rule("shape=straight", "south", "west", "inner_left"),
        make_corner_rule("shape=straight", "south", "east", "inner_right"),
        make_corner_rule("shape=inner_left", "west", "north", "straight"),
        make_corner_rule("shape=inner_right", "east", "north", "straight"),
    },
}

-- Approximates a slope by four steps. `make_boxes(bottom, top, edge)` returns the boxes of one.
local function make_steps(make_boxes)
    local steps = {}
    for bottom = 0, 12, 4 do
        for _, box in ipairs { make_boxes(bottom, bottom + 4, 16 - bottom) } do
            steps[#steps + 1] = box
        end
    end
    return steps
end

-- The rows of the tile are level on each face, whether it descends to the south or to the east.
local function make_incline(direction, ...)
    local quad = { uv = {}, ... }
    for index, corner in ipairs(quad) do
        local x, y, z = table.unpack(corner)
        quad.uv[index] = { direction == "south" and x or 16 - z, 16 - y }
    end
    return quad
end

-- The corners of the cell; capitals are at the top.
local nw, ne, se, sw = { 0, 0, 0 }, { 16, 0, 0 }, { 16, 0, 16 }, { 0, 0, 16 }
local NW, NE, SW = { 0, 16, 0 }, { 16, 16, 0 }, { 0, 16, 16 }

shapes.slope = {
    states = corner_states,
    quads = { { nw, ne, se, sw } },
    cases = {
        { when = "shape=straight",
            quads = { make_incline("south", sw, se, NE, NW), { ne, nw, NW, NE },
                { nw, sw, NW, NW }, { se, ne, NE, NE } },
            selection = make_steps(function(bottom, top, edge)
                return { 0, bottom, 0, 16, top, edge }
            end) },
        { when = "shape=outer_left|outer_right",
            quads = { make_incline("south", sw, se, NW, NW), make_incline("east", se, ne, NW, NW),
                { ne, nw, NW, NW }, { nw, sw, NW, NW } },
            selection = make_steps(function(bottom, top, edge)
                return { 0, bottom, 0, edge, top, edge }
            end) },
        { when = "shape=inner_left|inner_right",
            quads = { make_incline("south", se, NE, NW, NW), make_incline("east", SW, se, NW, NW),
                { ne, nw, NW, NE }, { nw, sw, SW, NW }, { sw, se, SW, SW }, { se, ne, NE, NE } },
            selection = make_steps(function(bottom, top, edge)
                return { 0, bottom, 0, 16, top, edge },
                    edge < 16 and { 0, bottom, edge, edge, top, 16 } or nil
            end) },
        { when = "shape=inner_right|outer_right", flip = "x" },
        { when = "half=top", flip = "y" },
    },
    fixed_tiles = true,
    group = "slope",
    connections = shapes.stairs.connections,
}

-- Without connections, a pane spans its cell.
shapes.pane = {
    boxes = {
        { 7, 0, 7, 9, 16, 9 },
        { 7, 0, 0, 9, 16, 7, arm = true },
        { 0, 0, 7, 7, 16, 9, unconnected = facing },
        { 9, 0, 7, 16, 16, 9, unconnected = facing },
    },
    group = "pane",
    watertight = true,
}

shapes.fence = {
    boxes = {
        { 6, 0, 6, 10, 16, 10 },
        { 7, 6, 0, 9, 9, 6, arm = true },
        { 7, 12, 0, 9, 15, 6, arm = true },
    },
    group = "fence",
}

-- A wall has a post, except in a straight run. The conditions of the posts exclude each other.
local function make_post(connected, unconnected)
    return { 4, 0, 4, 12, 16, 12, connected = connected, unconnected = unconnected }
end

local north_south, east_west = { "north", "south" }, { "east", "west" }

shapes.wall = {
    boxes = {
        { 5, 0, 0, 11, 16, 4, arm = true },
        { 5, 0, 4, 11, 16, 12, connected = north_south, unconnected = east_west },
        { 4, 0, 5, 12, 16, 11, connected = east_west, unconnected = north_south },
        make_post("north", "south"),
        make_post("south", "north"),
        make_post({ "north", "south", "east" }),
        make_post({ "north", "south", "west" }, "east"),
        make_post("east", { "north", "south", "west" }),
        make_post(nil, { "north", "south", "east" }),
    },
    group = "fence",
}

-- Its rails continue a fence's, and it opens away from where it was placed from.
shapes.gate = {
    states = { facing = facing, open = { false, true } },
    boxes = { { 0, 3, 7, 2, 16, 9 }, { 14, 3, 7, 16, 16, 9 } },
    cases = {
        { when = "open=false", selection = { { 0, 0, 6, 16, 16, 10 } }, boxes = {
            { 2, 6, 7, 14, 9, 9 }, { 2, 12, 7, 14, 15, 9 }, { 6, 9, 7, 10, 12, 9 },
        } },
        { when = "open=true", passable = true, selection = { { 0, 0, 1, 16, 16, 10 } }, boxes = {
            { 0, 6, 1, 2, 9, 7 }, { 0, 12, 1, 2, 15, 7 }, { 0, 9, 1, 2, 12, 3 },
            { 14, 6, 1, 16, 9, 7 }, { 14, 12, 1, 16, 15, 7 }, { 14, 9, 1, 16, 12, 3 },
        } },
    },
    fixed_tiles = true,
    group = "fence",
    connects = east_west,
    use = "open",
}

-- A level beam lies against the ceiling, and extends a post that stands under it. Its boxes are
-- upright here: `axis` turns x = 0 or z = 16 to the top.
local grain = { all = { 4, 4, 12, 12 }, side = { 4, 0, 12, 16 } }

shapes.beam = {
    states = { axis = { "y", "x", "z" }, post = { false, true } },
    cases = {
        { when = "axis=y", boxes = { { 4, 0, 4, 12, 16, 12 } } },
        { when = "axis=x", boxes = { { 0, 0, 4, 8, 16, 12, uv = grain } } },
        { when = "axis=z", boxes = { { 4, 0, 8, 12, 16, 16, uv = grain } } },
        { when = "axis=x,post=true", boxes = { { 8, 4, 4, 16, 12, 12 } } },
        { when = "axis=z,post=true", boxes = { { 4, 4, 0, 12, 12, 8 } } },
    },
    group = "beam",
    connections = {
        { set = "post=false" },
        { when = "axis=x|z", side = "bottom", neighbour = "axis=y", set = "post=true" },
    },
}

-- The hinge is to the south. An open trapdoor continues a ladder.
shapes.trapdoor = {
    states = { facing = facing, half = { "bottom", "top" }, open = { false, true } },
    cases = {
        { when = "open=false", boxes = { { 0, 0, 0, 16, 3, 16 } } },
        { when = "open=true", boxes = { { 0, 0, 13, 16, 16, 16 } }, climbable = true },
        { when = "half=top", flip = "y" },
    },
    placement = { { set = "facing=@back,half=@half" }, { set = "facing=@face" } },
    use = "open",
}

shapes.carpet = { boxes = { { 0, 0, 0, 16, 1, 16 } }, support = "floor" }

-- A ladder has only its two large faces, because its tile has no edge texture.
shapes.ladder = {
    states = { facing = facing },
    boxes = { { 0, 0, 15, 16, 16, 16, hidden = { "west", "east", "bottom", "top" } } },
    fixed_tiles = true,
    climbable = true,
    support = "wall",
    placement = { { set = "facing=@back" }, { set = "facing=@face" } },
}

-- The left edge of a door's tile is at its hinge, on both sides.
local plain, reversed, edge = { 0, 0, 16, 16 }, { 16, 0, 0, 16 }, { 13, 0, 16, 16 }
local left_leaf = "facing=north,hinge=left,half=@same"
local right_leaf = "facing=north,hinge=right,half=@same"

shapes.door = {
    states = {
        facing = facing,
        half = { "bottom", "top", offsets = { { 0, 0, 0 }, { 0, 1, 0 } } },
        hinge = { "left", "right" },
        open = { false, true },
    },
    cases = {
        { when = "open=false", watertight = true, boxes = {
            { 0, 0, 13, 16, 16, 16, uv = { side = edge, north = reversed, south = plain } },
        } },
        { when = "open=true", boxes = {
            { 0, 0, 0, 3, 16, 16, uv = { side = edge, west = reversed, east = plain } },
        } },
        { when = "hinge=right", flip = "x" },
        { when = "half=top", tiles = "@top" },
    },
    fixed_tiles = true,
    group = "door",
    connections = {
        { side = "west", neighbour = left_leaf, set = "hinge=right" },
        { side = "east", neighbour = right_leaf, set = "hinge=left" },
    },
    use = "open",
    use_with = {
        { when = "hinge=left", side = "east", neighbour = right_leaf },
        { when = "hinge=right", side = "west", neighbour = left_leaf },
    },
}

-- A torch shows the centre strip of its tile, and its caps the two ends of the strip. On a wall, it
-- is sheared outwards.
local function make_torch_quads(on_wall)
    local function make_corner(x, y, z)
        return on_wall and { x, y + 3, z + 8 - y * 2 / 5 } or { x, y, z }
    end
    local function make_uv(top, bottom)
        return { { 7, bottom }, { 9, bottom }, { 9, top }, { 7, top } }
    end
    local ring = { { 7, 9 }, { 9, 9 }, { 9, 7 }, { 7, 7 } }
    local top_cap = { uv = make_uv(6, 8), flat_lit = true }
    local bottom_cap = { uv = make_uv(14, 16), flat_lit = true }
    local quads = { top_cap, bottom_cap }
    for index, from in ipairs(ring) do
        local to = ring[index % 4 + 1]
        top_cap[index] = make_corner(from[1], 10, from[2])
        bottom_cap[5 - index] = make_corner(from[1], 0, from[2])
        quads[#quads + 1] = {
            make_corner(from[1], 0, from[2]), make_corner(to[1], 0, to[2]),
            make_corner(to[1], 10, to[2]), make_corner(from[1], 10, from[2]),
            uv = make_uv(6, 16), flat_lit = true,
        }
    end
    return quads
end

shapes.torch = {
    states = { facing = { "none", table.unpack(facing) } },
    cases = {
        { when = "facing=none", quads = make_torch_quads(false), support = "floor",
            selection = { { 7, 0, 7, 9, 10, 9 } }, snaps_to_ground = true },
        { when = "facing=north|east|south|west", quads = make_torch_quads(true), support = "wall",
            selection = { { 7, 3, 11, 9, 13, 16 } } },
    },
    fixed_tiles = true,
    passable = true,
    placement = {
        { when = "@face=bottom", error = "a torch needs a floor or a wall" },
        { set = "facing=@face" },
    },
}

-- Two quads, each one cell wide, along the diagonals.
local low, high = 2.34375, 13.65625

local function make_plant_quad(left, right)
    return { { low, 0, left }, { high, 0, right }, { high, 16, right }, { low, 16, left },
        uv = { { 0, 16 }, { 16, 16 }, { 16, 0 }, { 0, 0 } }, flat_lit = true }
end

shapes.plant = {
    quads = { make_plant_quad(high, low), make_plant_quad(low, high) },
    selection = { { 3, 0, 3, 13, 13, 13 } },
    foliage = true,
    passable = true,
    snaps_to_ground = true,
    replaceable = true,
    support = "floor",
}

return shapes
