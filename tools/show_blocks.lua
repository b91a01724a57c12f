-- Places the blocks on terraces in a `flat` world, for the image in docs/built-in-blocks.md,
-- which docs/gallery.sh renders. Only a few materials are shown in every shape.
local COLUMNS = 20

local cut_shapes = { slab = true, stairs = true, wall = true, slope = true }
local shown_materials = { stone_brick = true, planks = true, roof = true }

local function is_shown(name)
    local material, shape = name:match("^(.+)_(%a+)$")
    return name ~= "air" and name ~= "water" and name ~= "light"
        and (not cut_shapes[shape] or shown_materials[material])
end

-- The camera is to the south, so blocks with a front turn to it.
local fronted = { "chair", "chest", "shelf", "sign", "wall_sign", "button", "vine", "ladder" }
local states = { shelf = "[contents=books,facing=south]", bed = "[part=head]",
    flower_pot = "[plant=poppy]" }
for _, name in ipairs(fronted) do
    states[name] = states[name] or "[facing=south]"
end

local names = {}
for _, name in ipairs(world.blocks()) do
    names[#names + 1] = is_shown(name) and name .. (states[name] or "") or nil
end
for row = -1, (#names - 1) // COLUMNS do
    world.fill(-COLUMNS - 1, -1, -row - 1, COLUMNS - 1, row * 2 + 1, -row - 1, "#4a4f5c")
end
for index, name in ipairs(names) do
    local row = (index - 1) // COLUMNS
    local x, y, z = (index - 1) % COLUMNS * 2 - COLUMNS, row * 2, -row
    world.set(x, y, z, name)
end
