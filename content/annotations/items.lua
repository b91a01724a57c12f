---@meta
-- Items, inventories and crafting. See docs/modding/items.md.

---@class ItemStack
---@field item string
---@field count integer
---@field wear integer the uses that one of them has had

---@class Tool
---@field type string
---@field level? integer
---@field speed? number
---@field durability? integer
---@field damage? number

---@class Recipe
---@field id integer
---@field output string
---@field count integer
---@field inputs table<string, integer>
---@field station? string
---@field seconds number

---@class Inventory
local inventory = {}

---@param item string
---@return integer
function inventory:count(item) end

---@param item string
---@param count? integer
---@param wear? integer
---@return integer added
function inventory:add(item, count, wear) end

---@param item string
---@param count? integer
---@return integer removed
function inventory:remove(item, count) end

---@param other Inventory
---@param item string
---@param count? integer all, if nil
---@return integer moved
function inventory:move_to(other, item, count) end

---@return ItemStack[]
function inventory:list() end

---@return integer?
function inventory:get_slot_limit() end

---@param cell Point
---@param list? string
---@return Inventory?
function world.get_inventory(cell, list) end

---@param name string
---@return { name: string, title: string, stack_size: integer, is_block: boolean, tool?: Tool }
function world.describe_item(name) end

---@param filter? { output?: string, input?: string, station?: string }
---@return Recipe[]
function game.get_recipes(filter) end

---@param source Inventory
---@param recipe Recipe|integer
---@param times? integer
---@param destination? Inventory
---@return integer times
function game.craft(source, recipe, times, destination) end

---@class Entity
local entity = {}

---@return Inventory
function entity:get_inventory() end

---@class Player
local player = {}

---@return Inventory
function player:get_inventory() end

---@return string? item
---@return integer count
---@return integer wear
function player:get_selected() end

function player:wear_tool() end
