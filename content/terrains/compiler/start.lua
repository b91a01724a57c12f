-- Defines a recipe's globals, and returns the function that serializes it. `host` comes from
-- src/pack/recipe.c.
local host = ...

-- Returns a `require` for the modules in `directory`.
local function make_loader(directory)
    local loaded = {}
    local function load_module(name)
        if loaded[name] == nil then
            local module = type(name) == "string" and host.load(directory, name)
            if not module then
                error("require: no built-in terrain module is named '" .. tostring(name) .. "'", 0)
            end
            loaded[name] = directory == "compiler" and module(load_module, host) or module()
        end
        return loaded[name]
    end
    return load_module
end

local import = make_loader("compiler")
local terrain = {}
for _, part in ipairs { "fields", "sources", "landforms", "templates", "world" } do
    for name, value in pairs(import(part).terrain) do
        terrain[name] = value
    end
end

_G.terrain = setmetatable(terrain, {
    __index = function(_, name)
        error("terrain." .. tostring(name) .. " does not exist", 0)
    end,
})
_G.require = make_loader("shared")

return import("world").write
