---@meta
-- What scripts have and mods lack. See docs/scripting.md.

---@class ImportOptions
---@field at? Point
---@field layer? "blocks"|"ground"
---@field height? number
---@field size? integer
---@field turn? integer
---@field fill? "auto"|"shell"
---@field colour_map? string
---@field from? Point
---@field to? Point

---@class ExportOptions
---@field layer? "both"|"blocks"|"ground"
---@field millimetres? number
---@field max_error? number
---@field height_map? boolean

---@class ImportSummary
---@field format string
---@field size Point
---@field cells integer
---@field foreign { name: string, stand_in: string, cells: integer }[]
---@field notes string[]

---@param path string
---@param options? ImportOptions
---@return ImportSummary
function world.import(path, options) end

---@param path string
---@param options? ImportOptions
---@return Clip
---@return ImportSummary
function world.load(path, options) end

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param path string
---@param options? ExportOptions
---@overload fun(from: Point, to: Point, path: string, options?: ExportOptions)
---@overload fun(clip: Clip, path: string, options?: ExportOptions)
function world.export(x0, y0, z0, x1, y1, z1, path, options) end

---@return boolean
function world.undo() end

---@return boolean
function world.redo() end

---Makes the changes of `edit` one undo step.
---@param name string
---@param edit function
---@param ... any
---@return any ...
---@overload fun(edit: function, ...): ...
function world.group(name, edit, ...) end

---@return { name: string?, done: boolean }[]
function world.history() end

---Advances water, entities and mods.
---@param seconds number
function world.step(seconds) end


function world.save() end

player = {}

---@return number x
---@return number y
---@return number z
function player.position() end

---@param x number
---@param y number
---@param z number
---@overload fun(cell: Point)
function player.teleport(x, y, z) end

---@param name string
---@param x number
---@param y number
---@param z number
---@overload fun(name: string, cell: Point)
function player.set_waypoint(name, x, y, z) end

---@param name string
---@return boolean
function player.remove_waypoint(name) end

---@return { name: string, at: Point }[]
function player.list_waypoints() end

---@return string
function player.selected() end

---@param item string
---@return integer
function player.count(item) end

---@return Inventory
function player.get_inventory() end
