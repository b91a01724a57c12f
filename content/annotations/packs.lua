---@meta
-- The definitions of a pack. See docs/packs.md, docs/blocks.md and docs/modding/items.md.

pack = {}

---@alias Tiles string|table<"all"|"side"|"top"|"bottom"|"west"|"east"|"north"|"south", string>

---@class MaterialDefinition
---@field name string
---@field like? string
---@field tiles? Tiles
---@field tint? string "#rrggbb"
---@field sounds? string
---@field [string] any the fields for mining, and those of a shape

---@class BlockDefinition: MaterialDefinition
---@field shape? string
---@field opacity? "opaque"|"cutout"|"translucent"
---@field light? integer|integer[]
---@field shades? boolean
---@field category? string
---@field usable? boolean a right click fires `block_use`
---@field overridable? boolean
---@field falls? boolean
---@field states? table<string, table>
---@field boxes? table[] in sixteenths of a cell
---@field quads? table[]
---@field model? string a .vox file
---@field use? string the property that using it advances

---@param definition BlockDefinition
function pack.block(definition) end

---@class LiquidDefinition
---@field name string
---@field tiles? string|table<string, string>
---@field tint? string "#rrggbb"
---@field opacity? "opaque"|"cutout"|"translucent"
---@field light? integer|integer[]
---@field sounds? string
---@field category? string
---@field range? integer cells on a level floor, from 1 to 7
---@field viscosity? integer from 1, as water, to 50
---@field reactions? table<string, string> from "water" or a liquid to the block that they make

---@param definition LiquidDefinition
function pack.liquid(definition) end

---@param definition MaterialDefinition
function pack.material(definition) end

---@param definition { name: string, file: string }
function pack.tile(definition) end

---@param definition { folder: string }
function pack.tiles(definition) end

---@param definition { file: string, size: integer, names: (string|false)[] }
function pack.sheet(definition) end

---@param definition { name: string, file: string }
function pack.sound(definition) end

---@param definition { folder: string }
function pack.sounds(definition) end

---@class ItemDefinition
---@field name string
---@field title? string
---@field tile? string
---@field stack_size? integer
---@field tool? { type: string, level?: integer, speed?: number, durability?: integer, damage?: number }

---@param definition ItemDefinition
function pack.item(definition) end

---@class RecipeDefinition
---@field output string
---@field count? integer
---@field inputs table<string, integer>
---@field station? string
---@field seconds? number

---@param definition RecipeDefinition
function pack.recipe(definition) end
