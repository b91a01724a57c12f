---@meta
-- Forms, the HUD, chat and keys. See docs/modding/interface.md.

---@alias ElementSize "small"|"normal"|"large"

---@alias StaticType "label"|"image"|"item"|"progress"|"icons"|"row"|"column"
---@alias InteractiveType "button"|"text"|"checkbox"|"slider"|"list"|"inventory"|"recipes"
---@alias Anchor
---| "top_left"|"top"|"top_right"|"left"|"centre"|"right"|"bottom_left"|"bottom"|"bottom_right"

---@class Element
---@field type StaticType|InteractiveType|"tint"
---@field id? string required for a button and an input
---@field text? string
---@field elements? Element[] of a row or a column
---@field value? string|number|boolean
---@field min? number
---@field max? number
---@field step? number
---@field hint? string
---@field max_length? integer
---@field options? string[] of a list
---@field submit? boolean a change submits the form
---@field close? boolean the button closes the form
---@field disabled? boolean
---@field tile? string
---@field item? string
---@field count? integer
---@field size? ElementSize
---@field colour? string "#rrggbb"
---@field opacity? number of a tint
---@field align? "left"|"centre"|"right"
---@field anchor? Anchor
---@field owner? "player"|"block"|"entity" of an inventory
---@field list? string one of the block's inventories
---@field items? string[] the only items that an inventory accepts
---@field put? boolean
---@field take? boolean
---@field station? string of recipes
---@field exclusive? boolean omits the recipes that need no station

---@class FormEvent
---@field player Player
---@field cell? Point
---@field entity? Entity

---@class SubmitEvent: FormEvent
---@field id string of the element that submitted the form
---@field values table<string, string|number|boolean>

---@class Form
---@field title? string
---@field id? string defaults to the title
---@field elements Element[]
---@field size? ElementSize
---@field cell? Point
---@field entity? Entity
---@field on_submit? fun(event: SubmitEvent)
---@field on_close? fun(event: FormEvent)

---@class Player
local player = {}

---Shows a form, or updates the open one if it has the same id, cell and entity.
---@param form Form
function player:show_form(form) end

---Closes the form that this mod has shown.
function player:close_form() end

---@return string? id of the open form, if this mod has shown it
function player:get_form_id() end

---Shows, replaces or removes a HUD element of this mod.
---@param id string
---@param element Element?
function player:set_hud(id, element) end

---@param text string
function player:send_message(text) end

---Sends a message to every player.
---@param text string
function game.broadcast(text) end

---@class Command
---@field name string
---@field parameters? string as /help shows them
---@field help? string
---@field role? "visitor"|"builder"|"admin" the lowest that may run it; "builder"
---@field run fun(event: { player: Player, arguments: string[] }): boolean? false shows the usage

---@param command Command
function game.add_command(command) end

---@class Key
---@field name string
---@field title string
---@field key? string the default key or mouse button
---@field button? string the default gamepad button
---@field on_press fun(event: { player: Player })

---@param key Key
function game.add_key(key) end
