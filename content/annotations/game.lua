---@meta
-- Events, time, storage and players. See docs/modding/events.md and game.md.

game = {}

---@alias EventName
---| "block_place"
---| "block_break"
---| "block_use"
---| "sculpt"
---| "edit"
---| "chat"
---| "damage"
---| "item_use"
---| "entity_use"
---| "craft"
---| "block_placed"
---| "block_broken"
---| "player_join"
---| "player_leave"
---| "death"
---| "tick"
---| "block_timer"
---| "block_random_tick"
---| "entity_timer"
---| "entity_arrive"
---| "entity_collide"

---@class Event
---@field player? Player
---@field cell? Point
---@field block? string
---@field item? string
---@field entity? Entity
---@field seconds? number of `tick`
---@field mode? string of `sculpt`
---@field at? Point of `sculpt`
---@field radius? number of `sculpt`
---@field tool? string of `edit`
---@field from? Point of `edit`
---@field to? Point of `edit`
---@field is_reload? boolean of `player_join`
---@field [string] any

---@class EventFilter
---@field block? string|string[]
---@field item? string|string[]
---@field entity? string|string[]
---@field interval? number the mean seconds between the random ticks of one block

---@class Handle
local handle = {}


function handle:remove() end

---A `callback` that returns false vetoes an event that has not happened yet.
---@param name EventName|string
---@param callback fun(event: Event): boolean?
---@param filter? EventFilter
---@return Handle
function game.add_listener(name, callback, filter) end

---@param name string with a colon
---@param event? table
---@return boolean is_allowed
function game.emit(name, event) end

---@param name string
---@return boolean
function game.has_mod(name) end

---@return number seconds
function game.get_time() end

---@param seconds number
---@param callback fun()
---@return Handle
function game.set_timeout(seconds, callback) end

---@param seconds number
---@param callback fun()
---@return Handle
function game.set_interval(seconds, callback) end

---Fires `block_timer` later. It is saved.
---@param x number
---@param y number
---@param z number
---@param seconds number|nil
---@overload fun(cell: Point, seconds: number|nil)
function world.set_timer(x, y, z, seconds) end

---@param x number
---@param y number
---@param z number
---@return number? seconds
---@overload fun(cell: Point): number?
function world.get_timer(x, y, z) end

---@param key string
---@return any
function game.get_storage(key) end

---@param key string
---@param value boolean|number|string|table|nil
function game.set_storage(key, value) end

---@class Player
local player = {}

---@return Player[]
function game.get_players() end

---@param name string
---@return Player?
function game.get_player(name) end

---@return string
function player:get_name() end

---@return boolean
function player:is_valid() end

---@return number x
---@return number y
---@return number z
function player:get_position() end

---@param x number
---@param y number
---@param z number
---@overload fun(self, cell: Point)
function player:teleport(x, y, z) end

---@return number x
---@return number y
---@return number z
function player:get_look() end

---@return "visitor"|"builder"|"admin"
function player:get_role() end

---@return table
function player:get_data() end

---@param data table|nil
function player:set_data(data) end
