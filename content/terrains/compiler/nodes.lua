-- Sorts the nodes that a recipe uses topologically, and serializes them.
local import, host = ...
local templates = import("templates")

local function make_enum(names)
    local codes = {}
    for index, name in ipairs(names) do
        codes[name] = index - 1
    end
    return codes
end

-- In the order of the enumerations in src/terrain/recipe.h.
local OPERATIONS = make_enum {
    "number", "block", "material", "template", "x", "y", "z", "noise", "random", "add", "subtract",
    "multiply", "divide", "min", "max", "less", "abs", "sqrt", "floor", "spline", "select",
    "multiply_add", "cell_size",
}
local TYPES = make_enum { "number", "block", "material", "template" }
local SCOPES = make_enum { "cell", "column", "world" }
local MAX_NODES = 4096

local nodes = {}
local listed, used_templates, indices

-- Starts an empty list of nodes.
function nodes.reset()
    listed, used_templates = {}, {}
    indices = { number = {}, block = {}, material = {}, template = {} }
end

-- Returns the index of `field`. A name field gets separate nodes as a block and as a material.
function nodes.list(field, as_type, label)
    if indices[as_type][field] then
        return indices[as_type][field]
    end
    local node = { op = field.op, type = as_type, details = field.details, inputs = {} }
    for index, input in ipairs(field.inputs) do
        node.inputs[index] = nodes.list(input, index == 1 and "number" or as_type, label)
    end
    if field.op == "name" then
        node.op = as_type
        local where = field.details.where and field.details.where .. ": " or ""
        templates["check_" .. as_type](field.details.name, where .. label)
    elseif field.op == "template" then
        node.template = #used_templates
        used_templates[#used_templates + 1] = field.details
    end
    if #listed == MAX_NODES then
        error(label .. ": the recipe has more than " .. MAX_NODES .. " nodes", 0)
    end
    indices[as_type][field] = #listed
    listed[#listed + 1] = node
    return #listed - 1
end

local function write_source(op, pattern, shift, origin)
    host.write("41222", pattern.seed, SCOPES[pattern.scope], shift[1] + origin.x, shift[2],
        shift[3] + origin.z)
    if op == "noise" then
        local ridged = pattern.ridged and 1 or 0
        host.write("1f1", ridged, ridged, #pattern.octaves)
        for _, octave in ipairs(pattern.octaves) do
            host.write("44f", octave.step_xz, octave.step_y, octave.amplitude)
        end
    end
end

local function write_node(node, origin)
    local op, details = node.op, node.details
    host.write(op == "select" and "11" or "1", OPERATIONS[op], TYPES[node.type])
    for _, input in ipairs(node.inputs) do
        host.write("2", input)
    end
    if op == "number" then
        host.write("f", details.value)
    elseif op == "block" or op == "material" then
        host.write("s", details.name)
    elseif op == "template" then
        host.write("2", node.template)
    elseif op == "noise" or op == "random" then
        write_source(op, details.pattern, details.shift, origin)
    elseif op == "spline" then
        host.write("1", #details.knots)
        for _, knot in ipairs(details.knots) do
            host.write("fff", table.unpack(knot))
        end
    end
end

-- Translates every noise so that its column `origin.x`, `origin.z` lies at the world's origin.
function nodes.write(origin)
    host.write("2", #used_templates)
    for _, template in ipairs(used_templates) do
        templates.write(template)
    end
    host.write("2", #listed)
    for _, node in ipairs(listed) do
        write_node(node, origin)
    end
end

return nodes
