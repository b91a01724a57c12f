-- Chooses Luanti's node for a block. It inverts the import's rules by search, so that the two
-- directions agree.

local nodes -- by Karst's block: the names that import as it, shortest first

local function index_nodes()
    local index = {}
    for name, block in pairs(matches) do
        if not name:find("^minecraft:") then
            block = block:match("^[^[]+")
            index[block] = index[block] or {}
            table.insert(index[block], name)
        end
    end
    for _, names in pairs(index) do
        table.sort(names, function(a, b) return #a < #b or #a == #b and a < b end)
    end
    for block, name in pairs {
        tall_grass = "default:grass_3", fern = "default:fern_2", dry_tuft = "default:dry_grass_3",
        carpet = "default:snow", sign = "default:sign_wall_wood", beam = "default:tree",
        stone_slope = "stairs:stair_stone", glass_pane = "xpanes:pane_flat",
        rail_ramp = "carts:rail", rail_curve = "carts:rail", lantern = "default:meselamp",
        standing_lantern = "default:torch", hanging_lantern = "default:torch",
    } do
        index[block] = { name }
    end
    return index
end

local cubes = {}
for name, colour in pairs {
    ["wool:white"] = "#dcdcdc", ["wool:grey"] = "#858585", ["wool:dark_grey"] = "#3c3c3c",
    ["wool:black"] = "#1e1e1e", ["wool:brown"] = "#582c00", ["wool:red"] = "#aa1212",
    ["wool:orange"] = "#d65316", ["wool:yellow"] = "#fee110", ["wool:green"] = "#5dda1c",
    ["wool:dark_green"] = "#216700", ["wool:cyan"] = "#00838a", ["wool:blue"] = "#004992",
    ["wool:violet"] = "#5d05a9", ["wool:magenta"] = "#c90370", ["wool:pink"] = "#ff8585",
    ["default:stone"] = "#615e5d", ["default:sandstone"] = "#c6c190", ["default:clay"] = "#b7b7b7",
    ["default:wood"] = "#836639", ["default:desert_stone"] = "#824f3d",
} do
    cubes[#cubes + 1] = make_swatch(name, colour)
end
table.sort(cubes, function(a, b) return a.name < b.name end)

-- In order of preference: upright, upside down, then the two axes of a log.
local PARAM2_VALUES = { 0, 1, 2, 3, 20, 21, 22, 23, 4, 5, 12 }

-- Luanti has one corner of each type, and turns it to make the other.
local function normalize_corner(states)
    local corner, side = (states.shape or ""):match("^(%a+)_(%a+)$")
    local expected_side = states.half == "top" and "right" or "left"
    if corner and side ~= expected_side then
        states.shape = corner .. "_" .. expected_side
        states.facing = rotate_facing(states.facing, side == "right" and 1 or -1)
    end
end

local function score_states(found, expected)
    local score = 0
    for key, value in pairs(expected) do
        score = score + (found[key] == value and 2 or found[key] and -2 or 1)
    end
    return score
end

local function find_best_node(names, states, form)
    local best_name, best_param2, best_score = nil, nil, -math.huge
    for _, name in ipairs(names) do
        for _, param2 in ipairs(PARAM2_VALUES) do
            local score = score_states(translate_states(name, {}, form, param2), states)
            if score > best_score then
                best_name, best_param2, best_score = name, param2, score
            end
        end
    end
    return best_name, best_param2
end

local function list_candidates(block, states, fallback)
    if states.half == "both" then
        block, fallback = block:gsub("_slab$", ""), "stone"
    end
    if block:find("leaves$") then
        fallback = "leaves"
    end
    return not (states.tint and fallback:find("^#")) and nodes[block] or nodes[fallback]
        or { fallback:find("^#") and find_nearest_swatch(cubes, fallback).name or "default:glass" }
end

-- Returns a node's name and `param2`. `fallback` is as in lookups.export, or the node's own name.
-- `form` is as in lookups.read_states.
function lookups.export_node(block, states, fallback, form)
    nodes = nodes or index_nodes()
    local is_own_name = fallback:find(":")
    local names = is_own_name and { (fallback:gsub("^luanti:", "")) }
        or list_candidates(block, states, fallback)
    if names[1] == "default:torch" and not is_own_name then
        names = { rotate_facing(states.facing, 0) and "default:torch_wall" or "default:torch" }
    elseif form == "door" and states.half == "top" and not names[1]:find("_t_%d$") then
        return "doors:hidden", 0
    end
    normalize_corner(states)
    local name, param2 = find_best_node(names, states, form)
    return name, name == "default:torch" and 1 or param2 -- 1 is on the floor
end

local luanti_mods = {}
for mod in iterate_words [[luanti default wool stairs doors farming flowers xpanes beds carts walls
    vessels fire tnt bones butterflies fireflies moreblocks moretrees moreores homedecor mesecons
    cottages ethereal bakedclay xdecor darkage technic]] do
    luanti_mods[mod] = true
end

-- Returns "true" if the namespace of `name` is that of a well-known Luanti mod.
function lookups.is_luanti_name(name)
    local mod = name:match("^[^:]*")
    return (luanti_mods[mod] or mod:find("^mcl_") or mod:find("^mesecons_")) and "true" or nil
end

return lookups
