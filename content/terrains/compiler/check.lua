-- Validates a recipe's arguments. Each check takes a value and a label such as "noise.size", and
-- returns the value. The sandbox adds the recipe's file and line to the error.
local check = {}

function check.fail(label, message)
    error(label .. ": " .. message, 0)
end

function check.expect(condition, value, label, expected)
    if not condition then
        local actual = type(value) == "string" and "'" .. value .. "'" or tostring(value)
        check.fail(label, "expected " .. expected .. ", got " .. actual)
    end
    return value
end

function check.number(low, high)
    local expected = string.format("a number from %.10g to %.10g", low, high)
    return function(value, label)
        local condition = type(value) == "number" and value >= low and value <= high
        return check.expect(condition, value, label, expected)
    end
end

check.finite = check.number(-1e30, 1e30)

function check.integer(low, high)
    local expected = string.format("a whole number from %d to %d", low, high)
    return function(value, label)
        local integer_value = type(value) == "number" and math.tointeger(value)
        local in_range = integer_value and integer_value >= low and integer_value <= high
        check.expect(in_range, value, label, expected)
        return integer_value
    end
end

function check.type(name)
    return function(value, label)
        return check.expect(type(value) == name, value, label, "a " .. name)
    end
end

-- The check returns the value's zero-based index in `names`.
function check.choice(names)
    return function(value, label)
        for index, name in ipairs(names) do
            if value == name then
                return index - 1
            end
        end
        check.expect(false, value, label, "one of " .. table.concat(names, ", "))
    end
end

-- A list with one check for each item.
function check.list(...)
    local checks = { ... }
    return function(value, label)
        local condition = type(value) == "table" and #value == #checks
        check.expect(condition, value, label, "a list of " .. #checks .. " numbers")
        local items = {}
        for index, check_item in ipairs(checks) do
            items[index] = check_item(value[index], label .. "[" .. index .. "]")
        end
        return items
    end
end

-- Checks a table of options. `rules` maps each name to { check, default } or { check, required =
-- true }.
function check.options(rules)
    return function(arguments, label)
        check.expect(type(arguments) == "table", arguments, label, "a table of options")
        local names = {}
        for name in pairs(rules) do
            names[#names + 1] = name
        end
        for name in pairs(arguments) do
            if not rules[name] then
                check.fail(label .. "." .. tostring(name),
                    "no such option; there are " .. table.concat(names, ", "))
            end
        end
        local options = {}
        for _, name in ipairs(names) do
            local rule, value = rules[name], arguments[name]
            if value == nil then
                value = rule[2]
            end
            if value ~= nil or rule.required then
                options[name] = rule[1](value, label .. "." .. name)
            end
        end
        return options
    end
end

return check
