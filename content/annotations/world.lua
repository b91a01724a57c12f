---@meta
-- The `world` of scripts and mods. See docs/scripting.md.

world = {}

---@alias Point number[] `{ x, y, z }`
---@alias Layer "all"|"blocks"|"ground"|"structure"|"auto"
---@alias Axis "x"|"y"|"z"
---@alias BlockChange { cell: Point, block: string }

---@param x number
---@param y number
---@param z number
---@return string block
---@overload fun(cell: Point): string
function world.get(x, y, z) end

---@param x number
---@param y number
---@param z number
---@return string? material
---@overload fun(cell: Point): string?
function world.ground(x, y, z) end

---@param x number
---@param y number
---@param z number
---@return integer level from 0 to 8
---@overload fun(cell: Point): integer
function world.water(x, y, z) end

---@param x number
---@param y number
---@param z number
---@return string? name of the water or liquid whose surface is above the point
---@overload fun(point: Point): string?
function world.get_liquid(x, y, z) end

---@param x number
---@param y number
---@param z number
---@return integer sky
---@return integer red
---@return integer green
---@return integer blue
---@overload fun(cell: Point): integer, integer, integer, integer
function world.light(x, y, z) end

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@return string
---@overload fun(from: Point, to: Point): string
function world.checksum(x0, y0, z0, x1, y1, z1) end

---@param x number
---@param y number
---@param z number
---@param block string
---@overload fun(cell: Point, block: string)
function world.set(x, y, z, block) end

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param block string
---@param options? { carve: boolean }
---@overload fun(from: Point, to: Point, block: string, options?: { carve: boolean })
function world.fill(x0, y0, z0, x1, y1, z1, block, options) end

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param old string
---@param new string
---@overload fun(from: Point, to: Point, old: string, new: string)
function world.replace(x0, y0, z0, x1, y1, z1, old, new) end

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param options? { carve: boolean }
---@overload fun(from: Point, to: Point, options?: { carve: boolean })
function world.hollow(x0, y0, z0, x1, y1, z1, options) end

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param options? { layer: Layer }
---@overload fun(from: Point, to: Point, options?: { layer: Layer })
---@overload fun(selection: Selection)
function world.clear(x0, y0, z0, x1, y1, z1, options) end

---@return string[]
function world.blocks() end

---@return string[]
function world.materials() end

---@param x number
---@param y number
---@param z number
---@return table?
---@overload fun(cell: Point): table?
function world.get_metadata(x, y, z) end

---@param x number
---@param y number
---@param z number
---@param metadata table|nil
---@overload fun(cell: Point, metadata: table|nil)
function world.set_metadata(x, y, z, metadata) end

---@class Symmetry
---@field symmetry? "mirror_x"|"mirror_z"|"mirror_xz"|"half_turn"|"quarter_turns"
---@field centre? Point

---@class Placement: Symmetry
---@field block string
---@field cell Point
---@field normal? Point
---@field point? Point
---@field look? Point
---@field carve? boolean

---Places a block by its rules, as a player does.
---@param placement Placement
---@return BlockChange[]
function world.place_block(placement) end

---@param x number
---@param y number
---@param z number
---@param options? Symmetry
---@return BlockChange[]
---@overload fun(cell: Point, options?: Symmetry): BlockChange[]
function world.remove_block(x, y, z, options) end

---@param x number
---@param y number
---@param z number
---@return BlockChange[]
---@overload fun(cell: Point): BlockChange[]
function world.use_block(x, y, z) end

---@class Shape
---@field shape? "box"|"cylinder"|"dome"|"arch"|"line"|"wall"|"floor"|"walls"|"gabled_roof"|"hipped_roof"
---@field from Point
---@field to Point
---@field block string|(string|[string, integer])[]
---@field seed? integer
---@field gradient? Axis
---@field mask? "all"|"air"|"blocks"|"surface"
---@field only? string|string[]
---@field except? string|string[]
---@field hollow? boolean
---@field thickness? integer
---@field axis? Axis
---@field floor? boolean
---@field overhang? integer
---@field pitch? "normal"|"shallow"|"steep"
---@field style? "slopes"|"stairs"|"cubes"
---@field gable? string|false
---@field carve? boolean
---@field foundation? boolean

---@param shape Shape
function world.build(shape) end

---@class Brush
---@field mode? "add"|"remove"|"smooth"|"flatten"|"paint"|"raise"|"lower"|"roughen"|"erode"
---@field shape? "sphere"|"box"|"cylinder"
---@field at Point
---@field radius number
---@field to? Point
---@field strength? number
---@field material? string
---@field block? string
---@field layer? "blocks"|"ground"
---@field normal? Point
---@field mirror? "x"|"z"
---@field mirror_at? number

---@param brush Brush
function world.sculpt(brush) end

---@class Road
---@field points Point[]
---@field kind? "road"|"bridge"|"tunnel"|"river"
---@field width? number
---@field height? number
---@field material? string
---@field block? string
---@field railings? boolean
---@field piers? boolean

---@param road Road
function world.lay_path(road) end

---@class Stamp
---@field shape? "hill"|"mountain"|"crater"|"mesa"|"dunes"
---@field file? string not in a mod
---@field at Point
---@field size number
---@field height? number
---@field rotation? number degrees
---@field seed? integer
---@field subtract? boolean
---@field material? string

---@param stamp Stamp
function world.stamp(stamp) end

---@class Planting
---@field at Point
---@field radius number
---@field species? string
---@field density? number
---@field spacing? number
---@field seed? integer
---@field any_surface? boolean

---@param planting Planting
---@return integer count
function world.plant(planting) end

---@param area { at: Point, radius: number }
---@return integer count
function world.remove_vegetation(area) end

---@class Clip
local clip = {}

---@return integer x
---@return integer y
---@return integer z
function clip:size() end

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param options? { layer: Layer }
---@return Clip
---@overload fun(from: Point, to: Point, options?: { layer: Layer }): Clip
---@overload fun(selection: Selection): Clip
function world.copy(x0, y0, z0, x1, y1, z1, options) end

---@class PasteOptions
---@field at Point
---@field turn? integer quarter turns, clockwise from above
---@field mirror? "x"|"z"
---@field merge? boolean
---@field carve? boolean
---@field foundation? boolean|"ground"|"blocks"

---@param source Clip
---@param options PasteOptions
function world.paste(source, options) end

---@class Selection
local selection = {}

---@return integer
function selection:get_count() end

---@return integer x0
---@return integer y0
---@return integer z0
---@return integer x1
---@return integer y1
---@return integer z1
function selection:get_box() end

---@param x number
---@param y number
---@param z number
---@return boolean
---@overload fun(self, cell: Point): boolean
function selection:contains(x, y, z) end

---@param query { at: Point, match?: "structure"|"type"|"any", limit?: integer }
---@return Selection
function world.select_connected(query) end

---@class RegionOptions
---@field by Point
---@field count? integer of a stack
---@field layer? Layer
---@field merge? boolean
---@field carve? boolean

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param options RegionOptions
---@overload fun(from: Point, to: Point, options: RegionOptions)
---@overload fun(selection: Selection, options: RegionOptions)
function world.move(x0, y0, z0, x1, y1, z1, options) end

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param options RegionOptions
---@overload fun(from: Point, to: Point, options: RegionOptions)
---@overload fun(selection: Selection, options: RegionOptions)
function world.stack(x0, y0, z0, x1, y1, z1, options) end

---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param options { to: "ground"|"blocks" }
---@overload fun(from: Point, to: Point, options: { to: "ground"|"blocks" })
---@overload fun(selection: Selection, options: { to: "ground"|"blocks" })
function world.convert(x0, y0, z0, x1, y1, z1, options) end

---@class Ray
---@field from Point
---@field dir Point
---@field reach? number
---@field filter? "blocks"|"solid"|"all"
---@field entities? boolean

---@class Hit
---@field at Point
---@field normal Point
---@field distance number
---@field cell Point
---@field place Point where a block set against the hit would go
---@field block? string
---@field material? string
---@field entity? Entity

---@param ray Ray
---@return Hit?
function world.raycast(ray) end

---@class Body
local body = {}

---@param options { at: Point, speed?: number, jump_height?: number, gravity?: number }
---@return Body
function world.body(options) end

---@param x number
---@param y number
---@param z number
---@overload fun(self, cell: Point)
function body:move(x, y, z) end

---@param dx number
---@param dz number
---@param seconds number
---@param controls? { jump?: boolean, sprint?: boolean, crouch?: boolean }
function body:walk(dx, dz, seconds, controls) end

---@param x number
---@param y number
---@param z number
---@overload fun(self, cell: Point)
function body:apply_impulse(x, y, z) end

---@return number x
---@return number y
---@return number z
function body:position() end

---@return "grounded"|"airborne"|"climbing"|"swimming"
function body:state() end

---@param basin { at: Point, level: number }
function world.fill_basin(basin) end

---Gets or sets the time of day.
---@param hours? number
---@return number hours
function world.time(hours) end

---@return integer
function world.seed() end

---Returns where a new player starts.
---@return number x
---@return number y
---@return number z
function world.spawn() end

---@class PathQuery
---@field from Point
---@field to Point
---@field width? number
---@field height? number
---@field jump_height? number
---@field max_drop? number
---@field doors? boolean
---@field ladders? boolean
---@field water? boolean
---@field tolerance? number
---@field partial? boolean
---@field max_detour? integer

---@param query PathQuery
---@return { [integer]: number, gait: "walk"|"jump"|"climb"|"swim"|"door" }[]?
function world.find_path(query) end
