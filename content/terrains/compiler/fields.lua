-- A field has a value in every cell. It is represented as a node: an operation, its input fields,
-- and a type, which is "number", "name" (of a block or material) or "template".
local import, host = ...
local check = import("check")

local fields, terrain, methods = {}, {}, {}
local meta = {
    __index = methods,
    __tostring = function(field)
        return "a field of " .. field.type .. "s"
    end,
}
fields.terrain, fields.methods = terrain, methods

local nodes_by_key, count = {}, 0

-- Interns nodes, which eliminates common subexpressions. `key` identifies `details`.
function fields.make(op, field_type, inputs, details, key)
    key = op .. " " .. (key or "")
    local y_invariant = op ~= "y" and not (details and details.depends_on_y)
    local uses_xz = op == "x" or op == "z"
    for _, input in ipairs(inputs) do
        key, y_invariant = key .. " " .. input.id, y_invariant and input.y_invariant
        uses_xz = uses_xz or input.uses_xz
    end
    if not nodes_by_key[key] then
        count = count + 1
        local node = { id = count, op = op, type = field_type, y_invariant = y_invariant }
        node.inputs, node.details, node.uses_xz = inputs, details, uses_xz
        nodes_by_key[key] = setmetatable(node, meta)
    end
    return nodes_by_key[key]
end

function fields.is_field(value)
    return getmetatable(value) == meta
end

local function convert_to_field(value, label)
    if type(value) == "number" then
        check.finite(value, label)
        return fields.make("number", "number", {}, { value = value }, string.format("%.17g", value))
    elseif type(value) == "string" then
        return fields.make("name", "name", {}, { name = value, where = host.where() }, value)
    end
    return check.expect(fields.is_field(value), value, label, "a field, a number or a name")
end

local function make_field_check(field_type, expected)
    return function(value, label)
        local plain = type(value) == "string" and "name" or type(value)
        local found = fields.is_field(value) and value.type or plain
        check.expect(found == field_type, value, label, expected)
        return convert_to_field(value, label)
    end
end

fields.number = make_field_check("number", "a number or a field of numbers")
fields.name = make_field_check("name", "a name or a field of names")
fields.template = make_field_check("template", "a template or a field of templates")

function fields.y_invariant(value, label)
    local field = fields.number(value, label)
    if not field.y_invariant then
        check.fail(label, "it must not depend on y")
    end
    return field
end

local function make_binary_op(op, label)
    return function(a, b)
        return fields.make(op, "number", { fields.number(a, label), fields.number(b, label) })
    end
end

local function make_variadic_op(op)
    local pair = make_binary_op(op, op)
    return function(first, ...)
        local result, others = fields.number(first, op), table.pack(...)
        for index = 1, others.n do
            result = pair(result, others[index])
        end
        return result
    end
end

meta.__mul, meta.__div = make_binary_op("multiply", "*"), make_binary_op("divide", "/")
-- Conditions are 1 where they hold and 0 elsewhere.
meta.__band, meta.__bor = make_binary_op("min", "&"), make_binary_op("max", "|")

-- Sums and negations are rewritten to need fewer passes over the cells, with identical results.
function meta.__add(a, b)
    a, b = fields.number(a, "+"), fields.number(b, "+")
    for _, order in ipairs { { b, a }, { a, b } } do
        local product, other = table.unpack(order)
        if product.op == "multiply" and (other.y_invariant or not product.y_invariant) then
            local factors = product.inputs
            return fields.make("multiply_add", "number", { factors[1], factors[2], other })
        end
    end
    return fields.make("add", "number", { a, b })
end

function meta.__sub(a, b)
    a, b = fields.number(a, "-"), fields.number(b, "-")
    if a.op == "multiply" and (b.op == "number" or b.y_invariant and not a.y_invariant) then
        return a + -b
    end
    return fields.make("subtract", "number", { a, b })
end

local negations = {}

local function negate(field)
    local a, b, c = table.unpack(field.inputs)
    if field.op == "number" then
        return convert_to_field(-field.details.value, "-")
    elseif field.y_invariant then
        return 0 - field
    elseif field.op == "subtract" then
        return b - a
    elseif field.op == "multiply_add" and b.y_invariant and c.y_invariant then
        return a * -b + -c
    elseif field.op == "min" or field.op == "max" then
        return fields.make(field.op == "min" and "max" or "min", "number", { -a, -b })
    end
    return 0 - field
end

function meta.__unm(field)
    negations[field] = negations[field] or negate(fields.number(field, "-"))
    return negations[field]
end

function meta.__bnot(condition)
    return 1 - condition
end

function meta.__idiv(a, b)
    return (a / b):floor()
end

function meta.__mod(a, b)
    return a - a // b * b
end

function meta.__pow(field, power)
    local result = field
    for _ = 2, check.integer(1, 16)(power, "^") do
        result = result * field
    end
    return result
end

function meta.__lt()
    error("fields cannot be compared with < or >; write a:below(b) or a:above(b)", 0)
end
meta.__le = meta.__lt

terrain.min, terrain.max = make_variadic_op("min"), make_variadic_op("max")
methods.min, methods.max = terrain.min, terrain.max
methods.below = make_binary_op("less", "below")

function methods.above(field, limit)
    return fields.number(limit, "above"):below(field)
end

function methods.between(field, low, high)
    return field:above(low) & field:below(high)
end

for _, op in ipairs { "abs", "sqrt", "floor" } do
    methods[op] = function(field)
        return fields.make(op, "number", { fields.number(field, op) })
    end
end

function methods.clamp(field, low, high)
    return field:max(fields.number(low, "clamp")):min(fields.number(high, "clamp"))
end

-- `weight` is the first factor, so that `to` is not evaluated where it is 0.
function terrain.mix(from, to, weight)
    from = fields.number(from, "mix")
    return from + fields.number(weight, "mix") * (fields.number(to, "mix") - from)
end

-- select(condition, value, condition, value, ..., otherwise)
function terrain.select(...)
    local arguments = table.pack(...)
    if arguments.n % 2 == 0 then
        check.fail("select", "expected pairs of a condition and a value, then one last value")
    end
    local result = convert_to_field(arguments[arguments.n], "select")
    for index = arguments.n - 2, 1, -2 do
        local condition = fields.number(arguments[index], "select, argument " .. index)
        local value = fields[result.type](arguments[index + 1], "select, argument " .. index + 1)
        result = fields.make("select", result.type, { condition, value, result })
    end
    return result
end

-- The harmonic mean of the slopes on both sides, which keeps the curve from overshooting.
local function compute_knot_slope(before, knot, after)
    if not (before and after) then
        return 0
    end
    local left = (knot[2] - before[2]) / (knot[1] - before[1])
    local right = (after[2] - knot[2]) / (after[1] - knot[1])
    return left * right > 0 and 2 * left * right / (left + right) or 0
end

local check_point = check.list(check.finite, check.finite)

function methods.spline(field, points)
    local is_valid = type(points) == "table" and #points >= 2 and #points <= 255
    check.expect(is_valid, points, "spline", "a list of 2 to 255 points")
    local knots, key = {}, ""
    for index = 1, #points do
        knots[index] = check_point(points[index], "spline[" .. index .. "]")
        if index > 1 and knots[index][1] <= knots[index - 1][1] then
            check.fail("spline[" .. index .. "]", "the points must be in rising order")
        end
        key = key .. string.format("%.17g,%.17g ", knots[index][1], knots[index][2])
    end
    for index, knot in ipairs(knots) do
        knot[3] = compute_knot_slope(knots[index - 1], knot, knots[index + 1])
    end
    return fields.make("spline", "number", { fields.number(field, "spline") },
        { knots = knots, key = key }, key)
end

-- Smoothstep: 0 up to `from`, and 1 from `to` on. `to` may be less than `from`.
function methods.step(field, from, to)
    if check.finite(from, "step") < check.finite(to, "step") then
        return field:spline { { from, 0 }, { to, 1 } }
    end
    return from == to and field:above(from) or field:spline { { to, 1 }, { from, 0 } }
end

return fields
