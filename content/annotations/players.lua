---@meta
-- Rules, health and physics. See docs/modding/players.md.

---@class Player
local player = {}

---@class Entity
local entity = {}

---@class Rules
---@field health? boolean
---@field mining? boolean
---@field creative? boolean
---@field flight? boolean
---@field tools? boolean
---@field starter_items? boolean

---@class DamageOptions
---@field cause? string
---@field attacker? Player
---@field source? Entity
---@field knockback? number cells a second
---@field from? Point

---@class Physics
---@field speed? number cells a second
---@field jump_height? number cells
---@field gravity? number cells a second squared

---@return Rules
function game.get_rules() end

---@param rules Rules
function game.set_rules(rules) end

---@return number health, number maximum
function player:get_health() end

---@param health number
---@param maximum? number
function player:set_health(health, maximum) end

---@param amount number
---@param options? DamageOptions
---@return boolean is_damaged
function player:damage(amount, options) end

---@param amount number
---@param options? DamageOptions
---@return boolean is_damaged
function entity:damage(amount, options) end

---@return number x, number y, number z
function player:get_home() end

---@param x number
---@param y number
---@param z number
function player:set_home(x, y, z) end

---@return Physics
function player:get_physics() end

---@param physics Physics
function player:set_physics(physics) end

---@return number x, number y, number z
function player:get_velocity() end

---@param x number
---@param y number
---@param z number
function player:apply_impulse(x, y, z) end

---@return "grounded"|"airborne"|"climbing"|"swimming"|"flying"
function player:get_state() end
