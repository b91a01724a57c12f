-- A template is a small model, such as a tree, in one or more variants.
local import, host = ...
local check, fields = import("check"), import("fields")

local templates = { terrain = {} }
local MAX_RADIUS = 64
local OVER_ANYTHING, OVER_OPEN, OVER_BLOCK = 0, 1, 2

function templates.check_block(name, label)
    local message = host.block_fault(check.type("string")(name, label))
    return message and check.fail(label, message) or name
end

function templates.check_material(name, label)
    local known = host.has_material(check.type("string")(name, label))
    return known and name or check.fail(label, "no ground material is named '" .. name .. "'")
end

local check_palette_entry = check.options {
    block = { templates.check_block },
    material = { templates.check_material },
    over_material = { templates.check_material },
    over = { check.type("string"), "anything" },
}

-- Returns the palette index of the entry that `arguments` describes, adding it if it is new.
local function add_palette_entry(template, arguments)
    local options = type(arguments) == "string" and { block = arguments } or arguments
    local entry = check_palette_entry(options, "put")
    entry.target = ({ anything = OVER_ANYTHING, open = OVER_OPEN })[entry.over] or OVER_BLOCK
    if entry.target == OVER_BLOCK then
        templates.check_block(entry.over, "put.over")
    end
    local key = string.format("%s %s %s %s ", entry.block, entry.material, entry.over,
        entry.over_material)
    if not template.palette_indices[key] then
        if #template.palette == 255 then
            check.fail("put", "a template may use no more than 255 paints")
        end
        template.palette[#template.palette + 1] = entry
        template.palette_indices[key] = #template.palette
    end
    template.palette_indices[arguments] = template.palette_indices[key]
    return template.palette_indices[key]
end

-- Returns a function like math.random whose sequence is the same on every machine.
local function make_random(state)
    return function(low, high)
        state = state * 6364136223846793005 + 1442695040888963407
        local unit = (state >> 33) / (1 << 31)
        if not low then
            return unit
        elseif not high then
            low, high = 1, low
        end
        return low + math.floor(unit * (high - low + 1))
    end
end

-- A table lookup is faster than validating each of thousands of offsets.
local check_offset, offset_bytes = check.integer(-MAX_RADIUS, MAX_RADIUS), {}
for offset = -MAX_RADIUS, MAX_RADIUS do
    offset_bytes[offset] = offset & 255
end

-- A cell is packed as stored, in four bytes: x, y, z and its palette index.
local function build_variant(template, build, number)
    local cells, index_at = {}, {}
    local function put(x, y, z, entry)
        local packed_position = (offset_bytes[x] or check_offset(x, "put x"))
            | (offset_bytes[y] or check_offset(y, "put y")) << 8
            | (offset_bytes[z] or check_offset(z, "put z")) << 16
        local index = template.palette_indices[entry] or add_palette_entry(template, entry)
        if not index_at[packed_position] then
            index_at[packed_position] = #cells + 1
        elseif template.palette[index].target == OVER_OPEN then
            return
        end
        cells[index_at[packed_position]] = packed_position | (index - 1) << 24
    end
    build(put, make_random(number * 0x9E3779B97F4A7C15), number)
    if #cells > 65535 then
        check.fail("template.build", "a variant may have no more than 65535 cells")
    end
    return cells
end

local check_template = check.options {
    build = { check.type("function"), required = true },
    variants = { check.integer(1, 255), 1 },
}

local template_count = 0

function templates.terrain.template(arguments)
    local options = check_template(arguments, "template")
    local template = { palette = {}, palette_indices = {}, variants = {} }
    for number = 1, options.variants do
        template.variants[number] = build_variant(template, options.build, number)
    end
    template_count = template_count + 1
    return fields.make("template", "template", {}, template, tostring(template_count))
end

function templates.write(template)
    host.write("1", #template.palette)
    for _, entry in ipairs(template.palette) do
        host.write("sss1", entry.block or "", entry.material or "", entry.over_material or "",
            entry.target)
        if entry.target == OVER_BLOCK then
            host.write("s", entry.over)
        end
    end
    host.write("1", #template.variants)
    for _, cells in ipairs(template.variants) do
        host.write("2", #cells)
        for _, cell in ipairs(cells) do
            host.write("4", cell)
        end
    end
end

return templates
