---@meta
-- Entities. See docs/modding/entities.md.

---@class Entity
local entity = {}

---@class SpawnOptions
---@field velocity? Point
---@field yaw? number radians clockwise from north
---@field health? number
---@field timer? number seconds
---@field lifetime? number seconds
---@field animation? string
---@field tint? string "#rrggbb"
---@field data? table

---@class MoveOptions
---@field speed? number cells a second
---@field tolerance? number cells
---@field partial? boolean walks as near as it can to an unreachable point
---@field max_nodes? integer
---@field direct? boolean walks straight, with no search

---@param name string
---@param point Point
---@param options? SpawnOptions
---@return Entity
function world.spawn_entity(name, point, options) end

---@param point Point
---@param item string
---@param count? integer
---@param options? { velocity?: Point, lifetime?: number, wear?: integer, pickup_delay?: number }
---@return Entity
function world.drop_item(point, item, count, options) end

---@param query { at: Point, radius: number, name?: string }|{ from: Point, to: Point, name?: string }
---@return Entity[]
function world.find_entities(query) end

---@return integer
function entity:get_id() end

---@return string
function entity:get_name() end

---@return boolean
function entity:is_valid() end

function entity:remove() end

---@return number x, number y, number z
function entity:get_position() end

---@param point Point
function entity:set_position(point) end

---@return number x, number y, number z
function entity:get_velocity() end

---@param point Point
function entity:set_velocity(point) end

---@return number radians
function entity:get_yaw() end

---@param radians number
function entity:set_yaw(radians) end

---@return "grounded"|"airborne"|"swimming"
function entity:get_state() end

---@return number
function entity:get_health() end

---@param health number
function entity:set_health(health) end

---@return table
function entity:get_data() end

---@param data? table
function entity:set_data(data) end

---@return number? seconds
function entity:get_timer() end

---@param seconds? number
function entity:set_timer(seconds) end

---@param seconds? number
function entity:set_lifetime(seconds) end

---@return string?
function entity:get_animation() end

---@param name? string
function entity:set_animation(name) end

---@param colour string "#rrggbb"
function entity:set_tint(colour) end

---@return string? item, integer count
function entity:get_item() end

---@param point Point
---@param options? MoveOptions
function entity:move_to(point, options) end

function entity:stop() end

---@return boolean
function entity:is_moving() end
