-- Removes from a mod's standard library whatever reaches outside its state or escapes its limits.
-- Lua turns the hook that checks the time off in a finalizer, and also after the hook has raised an
-- error, until a pcall catches that.
local check_limits = ...
local error, pcall, rawget, type = error, pcall, rawget, type
local real_setmetatable, real_xpcall = setmetatable, xpcall

for _, name in ipairs { "collectgarbage", "dofile", "load", "loadfile", "warn" } do
    _G[name] = nil
end
rawset(string, "dump", nil)

function _G.setmetatable(object, metatable)
    if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
        error("setmetatable: __gc is not available", 2)
    end
    return real_setmetatable(object, metatable)
end

function _G.xpcall(body, handler, ...)
    return real_xpcall(body, function(message)
        if pcall(check_limits) then
            return handler(message)
        end
        return message
    end, ...)
end

local function propagate(ok, ...)
    if ok then
        return ...
    end
    error(..., 0)
end

-- The pcall closes the coroutine's variables, which would otherwise be closed without the hook.
for _, name in ipairs { "create", "wrap" } do
    local create = coroutine[name]
    rawset(coroutine, name, function(body)
        if type(body) ~= "function" then
            error("coroutine." .. name .. ": function expected, got " .. type(body), 2)
        end
        return create(function(...)
            return propagate(pcall(body, ...))
        end)
    end)
end
