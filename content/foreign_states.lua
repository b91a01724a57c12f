-- Translates the states of blocks. A state that Karst spells as Minecraft does needs no rule here.
-- A `form` is the built-in block that represents a preset shape, or else a block's own name.

local CLOCKWISE = { [0] = "north", "east", "south", "west" }
local TURN_COUNTS = { north = 0, east = 1, south = 2, west = 3 }
local AXES = { north = "z", south = "z", east = "x", west = "x", up = "y", down = "y" }
local AXIS_FACINGS = { x = "east", y = "up", z = "south" }
local CURVE_SHAPES = { north = "south_east", east = "south_west", south = "north_west",
    west = "north_east" }

local RAIL_FACINGS = { north_south = "north", east_west = "east" }
for facing, shape in pairs(CURVE_SHAPES) do
    RAIL_FACINGS[shape], RAIL_FACINGS["ascending_" .. facing] = facing, facing
end

-- Returns nil unless `facing` is a compass direction.
function rotate_facing(facing, turn_count)
    return TURN_COUNTS[facing] and CLOCKWISE[TURN_COUNTS[facing] + turn_count & 3]
end

-- Minecraft

local SLAB_HALVES = { bottom = "bottom", top = "top", double = "both" }
local DOOR_HALVES = { lower = "bottom", upper = "top" }

local function read_minecraft_states(name, states, form)
    local result = {
        half = SLAB_HALVES[states.type] or DOOR_HALVES[states.half],
        facing = RAIL_FACINGS[states.shape],
    }
    -- Sixteenths of a circle, clockwise from south.
    local rotation = math.tointeger(tonumber(states.rotation or "") or 0.5)
    if rotation and form ~= "head" then
        result.facing = rotate_facing("south", (rotation + 2) // 4)
    elseif form == "rod" or form == "glowing_rod" then
        result.axis = AXES[states.facing]
    elseif form == "vine" then
        for side in pairs(TURN_COUNTS) do
            result.facing = states[side] == "true" and rotate_facing(side, 2) or result.facing
        end
    elseif form == "flower_pot" then
        local plant = name:match(":potted_(.+)")
        result.plant = plant and choose_potted_plant(plant)
    end
    return result
end

-- Luanti. Its north is +z.

-- By the `param2` of a wall-mounted node, which is the direction of the wall.
local WALL_FACINGS = { [2] = "west", [3] = "east", [4] = "south", [5] = "north" }
local WALL_MOUNTED = { torch = true, ladder = true, wall_sign = true, vine = true }

-- Any other `param2` is 4 times the direction of the node's top, plus quarter turns about it. For
-- each direction: its name, then where the node's back points after each turn.
local ORIENTATIONS = {
    [0] = { "up", "north", "east", "south", "west" }, { "north", "down", "east", "up", "west" },
    { "south", "up", "east", "down", "west" }, { "east", "north", "down", "south", "up" },
    { "west", "north", "up", "south", "down" }, { "down", "north", "west", "south", "east" },
}

-- These face away from their back.
local REVERSED = { chest = true, planks_trapdoor = true, planks_gate = true }

-- By the last letter of a door's name: its hinge, and the turns by which it has swung open.
local DOOR_SUFFIXES = { a = { "left", 0 }, b = { "right", 0 }, c = { "left", 1 },
    d = { "right", -1 } }

local function read_door_name(result, name)
    local hinge, turn_count = table.unpack(DOOR_SUFFIXES[name:match("_(%a)$")]
        or DOOR_SUFFIXES[name:find("_[bt]_2$") and "b" or "a"])
    result.hinge, result.open = hinge, tostring(turn_count ~= 0)
    result.facing = rotate_facing(result.facing, -turn_count)
end

local function read_param2(result, name, form, param2)
    if WALL_MOUNTED[form] then
        result.facing = WALL_FACINGS[param2 & 7] or "none"
        return
    end
    local orientation = ORIENTATIONS[param2 >> 2 & 7] or ORIENTATIONS[0]
    local top, back = orientation[1], orientation[(param2 & 3) + 2]
    -- Stairs whose back is level look like those that stand on that back.
    if form == "stone_stairs" and AXES[back] == "y" then
        top, back = back == "up" and "down" or "up", rotate_facing(top, 2)
    end
    result.axis = AXES[top]
    result.facing = rotate_facing(back, REVERSED[form] and 2 or 0)
    if top == "down" and form ~= "door" then
        result.half = "top"
    end
    if form == "door" then
        read_door_name(result, name)
    elseif form == "stone_stairs" then
        local corner = name:match("_(inner)") or name:match("_(outer)")
        result.shape = corner and corner .. (top == "down" and "_right" or "_left")
    end
end

-- Luanti has a node for each state, as in "slab_wood_top", "door_wood_t_1" and "trapdoor_open".
local function read_node_name(result, name, form)
    if form == "door" and name:find("_t_%d$")
        or form == "stone_slab" and name:find(":slab_.*_top$") then
        result.half = "top"
    elseif form == "bed" and (name:find("_top$") or name:find("_head$")) then
        result.part = "head"
    elseif name:find("_open$") then
        result.open = "true"
    end
end

function format_name(base, states)
    local pairs_text = {}
    for key, value in pairs(states) do
        pairs_text[#pairs_text + 1] = key .. "=" .. value
    end
    return base .. "[" .. table.concat(pairs_text, ",") .. "]"
end

-- Returns a table of Karst's states. `param2` is nil except in a Luanti file.
function translate_states(name, states, form, param2)
    local result = read_minecraft_states(name, states, form)
    if param2 then
        read_param2(result, name, form, tonumber(param2))
    end
    read_node_name(result, name, form)
    return result
end

-- Returns Karst's states in brackets.
function lookups.read_states(name, states, form, param2)
    return format_name("", translate_states(name, states, form, param2))
end

-- Export

-- A pack's block may have any values, so one is copied only if it is in the domain of the default.
local domains = {}
for index, values in ipairs {
    "north east south west", "x y z", "bottom top", "left right", "false true", "foot head",
    "wall floor ceiling", "straight inner_left inner_right outer_left outer_right",
} do
    for value in iterate_words(values) do
        domains[value] = index
    end
end
local RANGES = { layers = { 1, 8 }, level = { 0, 15 } }

local function is_in_domain(key, value, default)
    local range = RANGES[key]
    if range then
        local number = value:find("^%d%d?$") and tonumber(value)
        return number and tostring(number) == value and number >= range[1] and number <= range[2]
    end
    return domains[value] and domains[value] == domains[default]
end

local SLAB_TYPES = { bottom = "bottom", top = "top", both = "double" }

-- Returns the value of Minecraft's state `key`, or nil for `default`.
local function write_state(block, states, key, default)
    local facing = rotate_facing(states.facing, block == "chair" and 2 or 0)
    if key == "type" and default == "bottom" then
        return SLAB_TYPES[states.half]
    elseif key == "half" and default == "lower" then
        return states.half == "top" and "upper" or nil
    elseif key == "facing" then
        return default == "north" and facing or default == "up" and AXIS_FACINGS[states.axis] or nil
    elseif key == "rotation" then
        return facing and (TURN_COUNTS[facing] + 2 & 3) * 4
    elseif key == "shape" and RAIL_FACINGS[default] then
        return facing and (default == "south_east" and CURVE_SHAPES[facing]
            or default == "ascending_north" and "ascending_" .. facing
            or AXES[facing] == "x" and "east_west" or nil)
    elseif block == "vine" and TURN_COUNTS[key] then
        return tostring(key == rotate_facing(facing or "north", 2))
    end
    return states[key] and is_in_domain(key, states[key], default) and states[key] or nil
end

local function find_export(block, states, fallback, tint)
    local is_cube = fallback:sub(1, 1) == "#"
    local entry = states.tint and exports[block .. "[tint=" .. tint .. "]"]
        or not (is_cube and states.tint) and exports[block] or exports[fallback]
    return type(entry) == "function" and entry(states, tint) or entry or find_nearest_cube(fallback)
end

-- Returns Minecraft's name for `block`. `fallback` is a built-in block or, for an opaque cube, its
-- mean colour.
function lookups.export(block, states, fallback, tint)
    return (find_export(block, states, fallback, tint):gsub("([%w_]+)=([%w_]+)",
        function(key, default)
            return key .. "=" .. (write_state(block, states, key, default) or default)
        end))
end
