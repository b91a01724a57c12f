-- Source fields, which depend only on position: coordinates and noise.
local import = ...
local check, fields = import("check"), import("fields")

local LATTICE_UNIT = 1 << 20
local MIN_SIZE, MAX_SIZE = 2, 1 << 16
-- Gains that give one octave of gradient noise a standard deviation of about 0.3, and ridged noise
-- a mean of about 0.2.
local PLAIN_GAIN, RIDGED_GAIN = 1.55, 5

local terrain = {}
local AXES = { "x", "y", "z" }
for _, axis in ipairs(AXES) do
    terrain[axis] = fields.make(axis, "number", {})
end

terrain.cell_size = fields.make("cell_size", "number", {})

local source_count = 0

local function make_source(op, pattern, shift)
    local key = string.format("%d %d,%d,%d", pattern.number, table.unpack(shift))
    local details = { pattern = pattern, shift = shift, depends_on_y = pattern.scope == "cell" }
    return fields.make(op, "number", {}, details, key)
end

-- A pattern without a seed derives one from its creation order in the recipe.
local function new_source(op, pattern)
    source_count = source_count + 1
    pattern.number, pattern.seed = source_count, pattern.seed or (1 << 31) + source_count
    return make_source(op, pattern, { 0, 0, 0 })
end

local function compute_lattice_step(size, label)
    if size < MIN_SIZE then
        check.fail(label, "so many octaves make the last one smaller than 2 cells")
    end
    return math.floor(LATTICE_UNIT / size + 0.5)
end

local function make_octaves(options, label)
    local octaves, size, height = {}, options.size, options.height
    local weight, sum, squares = 1, 0, 0
    for index = 1, options.octaves do
        octaves[index] = {
            step_xz = compute_lattice_step(size, label),
            step_y = height and compute_lattice_step(height, label) or 0,
            amplitude = weight,
        }
        sum, squares = sum + weight, squares + weight * weight
        size, height, weight = size / 2, height and height / 2, weight * options.roughness
    end
    local gain = options.ridged and RIDGED_GAIN / sum or PLAIN_GAIN / math.sqrt(squares)
    for _, octave in ipairs(octaves) do
        octave.amplitude = octave.amplitude * gain
    end
    return octaves
end

local check_size = check.number(MIN_SIZE, MAX_SIZE)
local check_seed = check.integer(0, (1 << 31) - 1)

local function make_noise_function(label, depends_on_y)
    local check_options = check.options {
        size = { check_size, required = true },
        height = depends_on_y and { check_size } or nil,
        octaves = { check.integer(1, 16), 1 },
        roughness = { check.number(0, 2), 0.5 },
        ridged = { check.type("boolean"), false },
        seed = { check_seed },
    }
    return function(arguments)
        local options = check_options(arguments, label)
        options.height = depends_on_y and (options.height or options.size)
        options.octaves = make_octaves(options, label .. ".octaves")
        options.scope = depends_on_y and "cell" or "column"
        return new_source("noise", options)
    end
end

local function make_random_function(label, scope)
    return function(seed)
        return new_source("random", { seed = seed and check_seed(seed, label), scope = scope })
    end
end

terrain.noise = make_noise_function("noise", false)
terrain.noise3d = make_noise_function("noise3d", true)
terrain.random = make_random_function("random", "column")
terrain.random3d = make_random_function("random3d", "cell")
terrain.per_world = make_random_function("per_world", "world")

local check_offset = check.integer(-1024, 1024)

local function shift_source(field, offsets)
    local shift = {}
    for axis, name in ipairs(AXES) do
        if field.op == name then
            return offsets[axis] == 0 and field or field + offsets[axis]
        elseif field.details and field.details.shift and field.details.pattern.scope ~= "world" then
            shift[axis] = check_offset(field.details.shift[axis] + offsets[axis], "shifted")
        end
    end
    return shift[1] and make_source(field.op, field.details.pattern, shift) or field
end

local function shift_field(field, offsets, cache)
    if #field.inputs == 0 then
        return shift_source(field, offsets)
    elseif not cache[field] then
        local inputs, details = {}, field.details
        for index, input in ipairs(field.inputs) do
            inputs[index] = shift_field(input, offsets, cache)
        end
        cache[field] = fields.make(field.op, field.type, inputs, details, details and details.key)
    end
    return cache[field]
end

-- Returns `field` sampled at offset `x`, `y`, `z`. This duplicates its nodes.
function fields.methods.shifted(field, x, y, z)
    local offsets = {}
    for axis, offset in ipairs { x or 0, y or 0, z or 0 } do
        offsets[axis] = check_offset(offset, "shifted")
    end
    return shift_field(field, offsets, {})
end

return { terrain = terrain }
