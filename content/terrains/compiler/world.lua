-- A recipe's declarations: its scatter rules and its world. docs/terrain.md specifies the stored
-- form.
local import, host = ...
local check, fields, nodes = import("check"), import("fields"), import("nodes")

local FORMAT_VERSION = 1
local MAX_RULES, MIN_Y, MAX_Y = 64, -2048, 2047
local NO_TRANSLATION = { x = 0, z = 0 }

local terrain, rules, world = {}, {}, nil

local check_y = check.integer(MIN_Y, MAX_Y)
local check_rule = check.options {
    template = { fields.template, required = true },
    spacing = { check.integer(1, 4096), required = true },
    chance = { fields.number, 1 },
    height = { fields.y_invariant },
    y = { check.list(check_y, check_y) },
    footing = { check.choice { "none", "floor", "ceiling" } },
    ground = { fields.number },
    search = { check.integer(0, 32), 3 },
    turn = { check.type("boolean"), true },
    seed = { check.integer(0, (1 << 31) - 1) },
}

function terrain.scatter(arguments)
    local rule = check_rule(arguments, "scatter")
    if not (rule.height or rule.y) then
        check.fail("scatter", "give a `height` to stand on, or the range of `y` to fill")
    elseif rule.y and rule.y[1] > rule.y[2] then
        check.fail("scatter.y", "the lower height comes first")
    elseif #rules == MAX_RULES then
        check.fail("scatter", "a recipe may have no more than " .. MAX_RULES .. " rules")
    end
    rule.y = rule.y or { MIN_Y, MAX_Y }
    rule.footing = rule.footing or (rule.height and 1 or 0)
    rule.search = rule.footing == 0 and 0 or rule.search
    rule.seed = rule.seed or (3 << 30) + #rules
    rules[#rules + 1] = rule
end

local check_xz = check.number(-1e9, 1e9)
local check_point = check.list(check_xz, check.number(MIN_Y, MAX_Y), check_xz)

-- The search translates noise, which would not move a field of terrain.x or terrain.z.
local function check_view_field(value, label)
    local field = fields.y_invariant(value, label)
    if field.uses_xz then
        check.fail(label, "it must not depend on terrain.x or terrain.z")
    end
    return field
end

local check_view = check.options {
    height = { check_view_field, required = true },
    water_level = { check_view_field, MIN_Y },
    canopy = { check_view_field, 0 },
    site = { check_view_field, 1 },
    interest = { check_view_field, 0 },
    region = { check_view_field, 0 },
}

local check_world = check.options {
    ground = { fields.number, 4 },
    material = { fields.name, "rock" },
    block = { fields.name, "air" },
    cover = { fields.name, "air" },
    water = { fields.number, 0 },
    view = { check_view },
    spawn = {
        check.options {
            rule = { check.choice { "surface", "cave", "exact", "nearest" }, "surface" },
            near = { check_point, { 0, 0, 0 } },
        },
        {},
    },
}

function terrain.world(arguments)
    if world then
        check.fail("world", "a recipe describes one world, and this is the second")
    end
    world = check_world(arguments, "world")
end

local OUTPUTS = {
    { "ground", "number" },
    { "material", "material" },
    { "block", "block" },
    { "cover", "block" },
    { "water", "number" },
}

local function write_rule(rule)
    host.write("422221", rule.seed, rule.template, rule.chance, rule.ground, rule.block,
        rule.height and 1 or 0)
    if rule.height then
        host.write("2", rule.height)
    end
    host.write("222111", rule.y[1], rule.y[2], rule.spacing, rule.footing, rule.search,
        rule.turn and 1 or 0)
end

local function list_outputs(description)
    local outputs = {}
    for index, output in ipairs(OUTPUTS) do
        outputs[index] = nodes.list(description[output[1]], output[2], "world." .. output[1])
    end
    return outputs
end

-- Writes the nodes listed since nodes.reset, with every other section.
local function write_sections(name, origin, outputs, listed_rules)
    host.write("1111", string.byte("KRCP", 1, 4))
    host.write("2s1ddd", FORMAT_VERSION, name, world.spawn.rule, table.unpack(world.spawn.near))
    nodes.write(origin)
    host.write("22222", table.unpack(outputs))
    host.write("1", #listed_rules)
    for _, rule in ipairs(listed_rules) do
        write_rule(rule)
    end
end

-- In the order of view_field in src/terrain/viewpoint.h.
local VIEW_FIELDS = { "height", "water_level", "canopy", "site", "interest", "region" }

-- Passes the fields of `view` to the search, as the nodes of an otherwise empty recipe.
local function find_viewpoint(view)
    nodes.reset()
    local outputs, indices = list_outputs(check_world({}, "world")), {}
    for index, name in ipairs(VIEW_FIELDS) do
        indices[index] = nodes.list(view[name], "number", "world.view." .. name)
    end
    write_sections("view", NO_TRANSLATION, outputs, {})
    local x, z = host.find_viewpoint(table.unpack(indices))
    return { x = x, z = z }
end

local function write(name)
    if not world then
        error("the recipe never calls terrain.world", 0)
    end
    local origin = world.view and find_viewpoint(world.view) or NO_TRANSLATION
    nodes.reset()
    local outputs, air = list_outputs(world), fields.name("air", "scatter")
    for _, rule in ipairs(rules) do
        rule.template = nodes.list(rule.template, "template", "scatter.template")
        rule.chance = nodes.list(rule.chance, "number", "scatter.chance")
        rule.block = nodes.list(rule.ground and air or world.block, "block", "scatter")
        rule.ground = nodes.list(rule.ground or world.ground, "number", "scatter.ground")
        rule.height = rule.height and nodes.list(rule.height, "number", "scatter.height")
    end
    write_sections(name, origin, outputs, rules)
end

return { terrain = terrain, write = write }
