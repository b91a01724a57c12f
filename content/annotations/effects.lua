---@meta
-- Sounds and particles. See docs/modding/effects.md.

---@class SoundOptions
---@field at? Point
---@field player? Player the only listener
---@field volume? number 0 to 1
---@field pitch? number 0.25 to 4

---@param name string
---@param options? SoundOptions
---@return boolean was_sent
function game.play_sound(name, options) end

---@class ParticleOptions
---@field at Point
---@field player? Player the only viewer
---@field count? integer 1 to 256
---@field colour? string "#rrggbb"
---@field tile? string
---@field block? string
---@field glows? boolean
---@field velocity? Point cells a second
---@field spread? number the greatest speed outwards
---@field radius? number cells
---@field gravity? number cells a second squared
---@field lifetime? number seconds
---@field size? number cells

---@param options ParticleOptions
---@return boolean was_sent
function game.spawn_particles(options) end
