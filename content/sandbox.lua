-- Returns the globals that packs and recipes see. src/sandbox/sandbox.c runs it.
--
-- The time limit is checked between Lua instructions, so whatever could loop for long inside C is
-- either written here in Lua, or has been replaced by a version that checks the limits. Whatever
-- varies between runs or machines (the order of keys, addresses, the pivots of table.sort, the C
-- library's sine) is replaced too.
local check_limits, max_string_size = ...

local function copy_fields(library, names)
    local copy = {}
    for name in string.gmatch(names, "%S+") do
        copy[name] = library[name]
    end
    return copy
end

local safe = copy_fields(_G, "_VERSION assert error ipairs rawequal rawget rawlen rawset "
    .. "select tonumber type")
safe._G = safe
safe.math = copy_fields(math, "abs ceil deg floor fmod huge max maxinteger min mininteger modf "
    .. "pi rad sqrt tointeger type ult")
safe.string = copy_fields(string, "byte char find gmatch gsub len lower match reverse sub upper")
safe.table = copy_fields(table, "pack unpack")

-- Tables

function safe.table.move(source, first, last, to, target)
    target = target or source
    local step = to > first and -1 or 1
    for index = step > 0 and first or last, step > 0 and last or first, step do
        target[index - first + to] = source[index]
    end
    return target
end

function safe.table.insert(list, ...)
    local after, position, value = #list + 1, ...
    if select("#", ...) == 1 then
        position, value = after, position
    end
    assert(position >= 1 and position <= after, "table.insert: position out of bounds")
    safe.table.move(list, position, after - 1, position + 1)
    list[position] = value
end

function safe.table.remove(list, position)
    local count = #list
    position = position or count
    assert(position == count or position >= 1 and position <= count + 1,
        "table.remove: position out of bounds")
    local value = list[position]
    safe.table.move(list, position + 1, count, position)
    list[math.max(position, count)] = nil
    return value
end

function safe.table.concat(list, separator, first, last)
    first, last = first or 1, last or #list
    return table.concat(safe.table.move(list, first, last, first, {}), separator, first, last)
end

local function is_less(a, b)
    return a < b
end

local function merge_sort(list, first, last, before, scratch)
    if first >= last then
        return
    end
    local middle = (first + last) // 2
    merge_sort(list, first, middle, before, scratch)
    merge_sort(list, middle + 1, last, before, scratch)
    safe.table.move(list, first, middle, first, scratch)
    local left, right = first, middle + 1
    while left <= middle do
        local place = left + right - middle - 1
        if right <= last and before(list[right], scratch[left]) then
            list[place], right = list[right], right + 1
        else
            list[place], left = scratch[left], left + 1
        end
    end
end

function safe.table.sort(list, before)
    merge_sort(list, 1, #list, before or is_less, {})
end

local key_ranks = { number = 1, string = 2, boolean = 3 }

local function is_key_less(a, b)
    local rank_a, rank_b = key_ranks[type(a)], key_ranks[type(b)]
    assert(rank_a and rank_b, "only number, string and boolean keys have an order to go through")
    if rank_a ~= rank_b then
        return rank_a < rank_b
    elseif type(a) == "boolean" then
        return b and not a
    end
    return a < b
end

function safe.next(items, after)
    local least
    for key in next, items do
        local is_later = after == nil or is_key_less(after, key)
        if is_later and (least == nil or is_key_less(key, least)) then
            least = key
        end
    end
    return least, rawget(items, least)
end

function safe.pairs(items)
    assert(type(items) == "table", "pairs: expected a table, got " .. type(items))
    local keys, index = {}, 0
    for key in next, items do
        keys[#keys + 1] = key
    end
    safe.table.sort(keys, is_key_less)
    return function()
        repeat
            index = index + 1
        until index > #keys or rawget(items, keys[index]) ~= nil
        return keys[index], rawget(items, keys[index])
    end
end

-- Metatables
--
-- Lua follows chains of __index, __newindex and __call, and collects weak tables, all without a
-- check of the time. So no table of the user's is ever a real metatable. A proxy stands in for it,
-- holds it at index 1, and forwards each event through a Lua function.

local string_metatable = getmetatable("")
local string_arithmetic = copy_fields(string_metatable,
    "__add __sub __mul __div __mod __pow __unm __idiv")
local forwarders = {}

local function get_metafield(value, name)
    local proxy = getmetatable(value)
    return proxy and proxy[1] and rawget(proxy[1], name) or nil
end

function forwarders.__index(value, key)
    local handler = get_metafield(value, "__index")
    if type(handler) == "function" then
        return handler(value, key)
    end
    return handler and handler[key]
end

function forwarders.__newindex(value, key, assigned)
    local handler = get_metafield(value, "__newindex")
    if type(handler) == "function" then
        return handler(value, key, assigned)
    elseif handler then
        handler[key] = assigned
    else
        rawset(value, key, assigned)
    end
end

local function make_failure(action)
    return function(value)
        error("attempt to " .. action .. " a " .. type(value) .. " value")
    end
end

local function describe_by_name(value)
    local name = get_metafield(value, "__name")
    return type(value) == "string" and value or type(name) == "string" and name or "table"
end

for event, fallback in pairs {
    __call = make_failure("call"),
    __close = make_failure("close"),
    __len = rawlen,
    __tostring = describe_by_name,
} do
    forwarders[event] = function(value, ...)
        return (get_metafield(value, event) or fallback)(value, ...)
    end
end

local function forward_operator(event, action, fallback)
    local fail = make_failure(action)
    forwarders[event] = function(left, right)
        local handler = get_metafield(left, event) or get_metafield(right, event) or fallback
        if handler then
            return handler(left, right)
        elseif string_arithmetic[event] and type(left) ~= "table" and type(right) ~= "table" then
            return string_arithmetic[event](left, right)
        end
        return fail(type(right) == "table" and right or left)
    end
end

for event in pairs(string_arithmetic) do
    forward_operator(event, "perform arithmetic on")
end
for event in string.gmatch("__band __bor __bxor __shl __shr __bnot", "%S+") do
    forward_operator(event, "perform bitwise operation on")
end
forward_operator("__concat", "concatenate")
forward_operator("__eq", "compare", rawequal)
forward_operator("__lt", "compare")
forward_operator("__le", "compare", function(left, right)
    return not forwarders.__lt(right, left)
end)

local function make_proxy(proxy, metatable)
    for event, forwarder in next, forwarders do
        proxy[event] = forwarder
    end
    proxy[1] = metatable
    return proxy
end

local proxies = setmetatable({}, { __mode = "v" })

-- Strings keep their faster, direct metatable until the code asks for it.
string_metatable.__index = safe.string

function safe.getmetatable(value)
    local proxy = getmetatable(value)
    if proxy == string_metatable and not proxy[1] then
        make_proxy(proxy, { __index = safe.string })
    end
    return get_metafield(value, "__metatable") or proxy and proxy[1]
end

-- Finalisers run with the time limit switched off, and weak tables show when garbage is collected.
function safe.setmetatable(items, metatable)
    assert(not (metatable and (rawget(metatable, "__gc") ~= nil or rawget(metatable, "__mode"))),
        "setmetatable: __gc and __mode are not available")
    assert(not get_metafield(items, "__metatable"), "cannot change a protected metatable")
    local proxy = metatable and (proxies[metatable] or make_proxy({}, metatable))
    if proxy then
        proxies[metatable] = proxy
    end
    return setmetatable(items, proxy)
end

-- Calls

function safe.pcall(...)
    return check_limits(pcall(...))
end

-- Strings

function safe.tostring(value)
    return (string.gsub(tostring(value), "^([%w_. ]+): 0x%x+$", "%1"))
end

function safe.string.format(format, ...)
    assert(not string.find(string.gsub(format, "%%%%", ""), "%%[-%d]*p"),
        "string.format: %p is not available")
    local values = table.pack(...)
    for index = 1, values.n do
        if values[index] and not key_ranks[type(values[index])] then
            values[index] = safe.tostring(values[index])
        end
    end
    return string.format(format, table.unpack(values, 1, values.n))
end

function safe.string.rep(text, count, separator)
    local size = (string.len(text) + string.len(separator or "")) * (count + 0.0)
    assert(size <= max_string_size, "string.rep: the result would pass the memory limit")
    return size > 0 and string.rep(text, count, separator) or ""
end

-- Numbers

-- A Taylor series, which uses only correctly rounded operations and so is deterministic.
function safe.math.sin(angle)
    local pi = math.pi
    local x = (angle + pi / 2) % (2 * pi) - pi / 2
    x = math.min(x, pi - x)
    local sum = 1
    for power = 23, 3, -2 do
        sum = 1 - sum * x * x / (power * (power - 1))
    end
    return sum * x
end

function safe.math.cos(angle)
    return safe.math.sin(angle + math.pi / 2)
end

function safe.math.tan(angle)
    return safe.math.sin(angle) / safe.math.cos(angle)
end

return safe
