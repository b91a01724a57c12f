-- `require "karst.models"`: shorthand for symmetric entity models. See docs/modding/models.md.
local models = {}

local function copy_table(source, changes)
    local copy = {}
    for key, value in pairs(source) do
        copy[key] = value
    end
    for key, value in pairs(changes or {}) do
        copy[key] = value
    end
    return copy
end

-- Returns a function from six coordinates to a box that has `colour`, `tiles` and `options`.
function models.make_painter(colour, tiles, options)
    return function(...)
        return copy_table({ colour = colour, tiles = tiles, ... }, options)
    end
end

local function reflect_box(box)
    return copy_table(box, { [1] = -box[4], [4] = -box[1] })
end

local function add_part(parts, is_paired, part)
    local pivot, boxes, reflected = part.pivot or { 0, 0, 0 }, copy_table(part.boxes or {}), {}
    is_paired[part.name] = pivot[1] > 0
    for _, box in ipairs(part.boxes or {}) do
        if is_paired[part.name] or box[1] >= 0 then
            table.insert(is_paired[part.name] and reflected or boxes, reflect_box(box))
        end
    end
    local function add_copy(prefix, x, own_boxes)
        parts[#parts + 1] = copy_table(part, {
            name = prefix .. part.name,
            parent = is_paired[part.parent or ""] and prefix .. part.parent or nil,
            pivot = { x, pivot[2], pivot[3] },
            boxes = own_boxes[1] and own_boxes,
        })
    end
    add_copy(is_paired[part.name] and "right_" or "", pivot[1], boxes)
    if is_paired[part.name] then
        add_copy("left_", -pivot[1], reflected)
    end
end

local IS_ODD_CHANNEL = { yaw = true, roll = true, x = true }

local function reflect_track(track, alternates)
    local sign = IS_ODD_CHANNEL[track.channel or "pitch"] and -1 or 1
    local keys = track.keys and {}
    for index, key in ipairs(track.keys or {}) do
        keys[index] = { key[1], sign * key[2] }
    end
    return copy_table(track, {
        part = "left_" .. track.part,
        offset = sign * (track.offset or 0),
        amplitude = (alternates and -sign or sign) * (track.amplitude or 0),
        keys = keys,
    })
end

local function expand_tracks(tracks, is_paired)
    local expanded = {}
    for _, source in ipairs(tracks) do
        local track = copy_table(source)
        track.alternates = nil
        if is_paired[track.part or ""] then
            expanded[#expanded + 1] = reflect_track(track, source.alternates)
            track.part = "right_" .. track.part
        end
        expanded[#expanded + 1] = track
    end
    return expanded
end

-- Returns the fields for pack.entity, given only the middle and the right side of the model.
function models.mirror(fields)
    local parts, is_paired, animations = {}, {}, {}
    for _, part in ipairs(fields.parts) do
        add_part(parts, is_paired, part)
    end
    for name, animation in pairs(fields.animations or {}) do
        animations[name] =
            copy_table(animation, { tracks = expand_tracks(animation.tracks, is_paired) })
    end
    return copy_table(fields, { parts = parts, animations = animations })
end

-- Returns idle, walk and graze for the parts body, head, tail, front_leg and hind_leg.
function models.animate_quadruped(options)
    local swing, reach = options.swing or 32, options.graze_angle or 55
    local function lower_by(amount)
        return { { 0, 0 }, { 0.15, -amount }, { 0.85, -amount }, { 1, 0 } }
    end
    return {
        idle = { seconds = 9, tracks = {
            { part = "body", channel = "y", amplitude = 0.15, frequency = 3 },
            { part = "head", amplitude = 3, frequency = 2 },
            { part = "head", channel = "yaw", keys = {
                { 0.1, 0 }, { 0.16, 24 }, { 0.35, 24 }, { 0.42, 0 },
                { 0.62, 0 }, { 0.68, -20 }, { 0.82, -20 }, { 0.9, 0 },
            } },
            { part = "tail", channel = "yaw", amplitude = 14, frequency = 5 },
        } },
        walk = { stride = options.stride, tracks = {
            { part = "front_leg", amplitude = swing, alternates = true },
            { part = "hind_leg", amplitude = -swing, alternates = true },
            { part = "body", channel = "y", amplitude = 0.3, frequency = 2, phase = 0.25 },
            { part = "body", channel = "roll", amplitude = 2 },
            { part = "head", amplitude = 4, frequency = 2 },
            { part = "tail", channel = "yaw", amplitude = 18 },
        } },
        graze = { seconds = 4, tracks = {
            { part = "head", keys = lower_by(reach), amplitude = 4, frequency = 10 },
            { part = "head", channel = "y", keys = lower_by(options.graze_drop or 3) },
            { part = "tail", channel = "yaw", amplitude = 20, frequency = 6 },
        } },
    }
end

return models
