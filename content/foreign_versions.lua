-- Rewrites the states of other Minecraft versions as those of 1.20.4, which exports declare.

local renamed = {
    grass = "short_grass", grass_path = "dirt_path", sign = "oak_sign",
    wall_sign = "oak_wall_sign", iron_chain = "chain",
}
local WALL_SIDES = { ["true"] = "low", ["false"] = "none" }

-- Returns nil if the state needs no change.
function lookups.update_state(name, states)
    local base = name:match("^minecraft:(.*)") or ""
    if renamed[base] then
        return format_name("minecraft:" .. renamed[base], states)
    elseif base == "cauldron" and states.level then
        return states.level == "0" and name or format_name("minecraft:water_cauldron", states)
    elseif base:find("_wall$") then
        local is_changed = false
        for side in iterate_words "north east south west" do
            is_changed = is_changed or WALL_SIDES[states[side]] ~= nil
            states[side] = WALL_SIDES[states[side]] or states[side]
        end
        return is_changed and format_name(name, states) or nil
    end
end

-- Up to 1.12, the states `color` and `variant` selected what are now separate blocks. In these
-- patterns, % stands for that value.
local flattened = {
    stained_hardened_clay = "%_terracotta", stained_glass = "%_stained_glass",
    stained_glass_pane = "%_stained_glass_pane", wool = "%_wool", carpet = "%_carpet",
    concrete = "%_concrete", concrete_powder = "%_concrete_powder", planks = "%_planks",
    log = "%_log", log2 = "%_log", leaves = "%_leaves", leaves2 = "%_leaves", stone = "%",
    dirt = "%", sand = "%", stonebrick = "%", prismarine = "%", cobblestone_wall = "%_wall",
    wooden_slab = "%_slab", stone_slab = "%_slab", stone_slab2 = "%_slab",
    double_wooden_slab = "%_slab", double_stone_slab = "%_slab", double_stone_slab2 = "%_slab",
}
local OLD_WORDS = {
    { "^silver", "light_gray" }, { "^smooth_", "polished_" }, { "stonebrick$", "stone_bricks" },
    { "^wood_old", "petrified_oak" }, { "^stone_slab", "smooth_stone_slab" },
}

-- Returns nil unless this is such a state, or 1.12's grass block.
function lookups.flatten_state(name, states)
    local base, value = name:match("^minecraft:(.*)"), states.color or states.variant
    if base == "grass" and states.snowy then
        return format_name("minecraft:grass_block", states)
    elseif not (flattened[base] and value) then
        return nil
    end
    local block = flattened[base]:gsub("%%", function() return value end)
    for _, rule in ipairs(OLD_WORDS) do
        block = block:gsub(rule[1], rule[2])
    end
    return format_name("minecraft:" .. block, { axis = states.axis ~= "none" and states.axis or nil,
        type = base:find("^double_") and "double" or states.half })
end
