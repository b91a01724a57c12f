---@meta
-- Entity types. See docs/modding/models.md.

---@class ModelBox
---@field [integer] number x0, y0, z0, x1, y1, z1, in sixteenths of a cell
---@field tiles? string|table<string, string>
---@field uv? number[]|table<string, number[]>
---@field colour? string "#rrggbb"
---@field glows? boolean
---@field tinted? boolean

---@class ModelPart
---@field name string
---@field parent? string an earlier part
---@field pivot? number[]
---@field looks? boolean
---@field boxes? ModelBox[]
---@field model? string a .vox file
---@field bounds? number[] the box that `model` fills

---@class AnimationTrack
---@field part string
---@field channel? "pitch"|"yaw"|"roll"|"x"|"y"|"z"
---@field keys? number[][] each { time, value }
---@field offset? number
---@field amplitude? number
---@field frequency? integer
---@field phase? number

---@class Animation
---@field seconds? number
---@field stride? number cells of travel in a cycle
---@field once? boolean
---@field tracks AnimationTrack[]

---@class EntityType
---@field name string
---@field width? number cells
---@field height? number cells
---@field speed? number cells a second
---@field gravity? number cells a second squared
---@field jump_height? number cells
---@field health? number
---@field projectile? boolean
---@field opens_doors? boolean
---@field swims? boolean
---@field sounds? string the prefix of PREFIX_call and PREFIX_hurt
---@field model? string a .vox file
---@field parts? ModelPart[]
---@field animations? table<string, Animation>

---@param fields EntityType
function pack.entity(fields) end
