-- Selects a stand-in for a foreign block that foreign.lua lacks, from the words of its name, singly
-- or in pairs. The last word for a form counts, and the first for a substance: "dark_oak_wall_sign"
-- is a wall sign.

local function index_by_word(lists)
    local meanings = {}
    for meaning, words in pairs(lists) do
        for word in iterate_words(words) do
            meanings[word] = meaning
        end
    end
    return meanings
end

-- These take the material or the colour of the substance.
local forms = index_by_word {
    cube = "block coral_block piston_head",
    slab = "slab cake detector bench stonecutter sensor shrieker enchanting_table",
    stairs = "stairs stair",
    wall = "wall",
    fence = "fence post scaffolding fence_rail",
    gate = "gate",
    door = "door",
    trapdoor = "trapdoor",
    carpet = "carpet mat mat_head",
    pressure_plate = "pressure_plate wire repeater comparator tripwire",
    button = "button lever hook",
    rod = "rod stand pointed",
    head = "head skull wall_head wall_skull egg conduit cocoa",
    peg = "apple pickle",
    log = "log tree trunk stem hyphae pillar",
    leaves = "leaves needles",
}

-- These map to fixed blocks. Those of `dyed_blocks` take the colour of a dye.
local fixed_blocks = index_by_word {
    water = "water_source water_flowing",
    grass = "with_grass",
    sand = "with_kelp",
    ladder = "ladder",
    glass = "glass barrier",
    glass_pane = "pane glass_pane",
    torch = "torch wall_torch torch_wall fire",
    standing_lantern = "lantern",
    glowing_rod = "end_rod",
    chain = "chain",
    rail = "rail detector_rail powerrail brakerail",
    bed = "bed bed_head",
    chest = "chest",
    table = "lectern",
    flower_pot = "pot flower_pot potted",
    sign = "sign",
    wall_sign = "wall_sign sign_wall",
    hanging_sign = "hanging_sign",
    banner = "banner",
    wall_banner = "wall_banner",
    anvil = "anvil grindstone",
    cauldron = "cauldron composter",
    hopper = "hopper",
    campfire = "campfire",
    candle = "candle",
    bell = "bell",
    vine = "vine lichen vein",
    lily_pad = "lily_pad waterlily frogspawn",
    seagrass = "seagrass",
    kelp = "kelp",
    lamp = "lamp sea_lantern froglight shroomlight beacon o_lantern glowstone",
    crystal_amber = "lava magma magma_block",
    shard_violet = "bud cluster",
    tall_grass = [[grass junglegrass wheat carrots potatoes beetroots sprouts roots
        cotton crop hanging_moss tallgrass carrot potato]],
    fern = [[fern sapling propagule dripleaf bamboo_sapling melon_stem pumpkin_stem dripleaf_stem
        pitcher]],
    dry_tuft = "cobweb dry_grass",
    reeds = "reeds vines",
    bush = "bush deadbush shrub azalea coral fan",
    poppy = "tulip rose rose_bush peony flower petals spore_blossom eyeblossom",
    cornflower = "orchid bluet",
    daisy = "daisy valley",
    lavender = "lilac allium",
    dandelion = "dandelion sunflower",
    mushroom = "mushroom fungus",
    coal_ore = "ore",
    iron_ore = "iron_ore",
    copper_ore = "copper_ore",
    gold_ore = "gold_ore",
    diamond_ore = "diamond_ore emerald_ore lapis_ore",
    glass_violet = "portal",
}

local dyed_blocks = index_by_word { [true] = "glass glass_pane bed banner wall_banner candle" }

local substances = index_by_word {
    stone = "stone andesite tuff furnace dispenser dropper observer piston smoker dead",
    polished_stone = "smooth_stone polished_andesite",
    cobblestone = "cobblestone cobble",
    mossy_cobblestone = "mossy",
    stone_brick = "stone_brick stone_bricks",
    brick = "brick bricks",
    sandstone = "sandstone end_stone",
    red_rock = "red_sandstone granite desert dripstone",
    marble = "quartz diorite bone skeleton",
    plaster = "mushroom_stem",
    slate = "deepslate cobbled bedrock slate",
    basalt = "blackstone basalt coal netherite",
    obsidian = "obsidian",
    dirt = "dirt farmland path grass_path mycelium soil loam mangrove_roots",
    mud = "mud soul",
    sand = "sand sponge",
    gravel = "gravel",
    moss = "moss melon slime",
    snow = "snow",
    ice = "ice",
    wool = "wool",
    thatch = "straw hay reed",
    bookshelf = "bookshelf shelf",
    iron_block = "iron steel tin heavy",
    copper_block = "copper bronze pumpkin lightning",
    gold_block = "gold honey honeycomb mese weighted",
    crate = "barrel table loom note jukebox beehive nest",
    planks = "oak wood wooden planks bench",
    birch_planks = "birch aspen bamboo pale_oak",
    pine_planks = "spruce pine dark_oak dark_wood",
    acacia_planks = "acacia mangrove",
    cherry_planks = "cherry",
    palm_planks = "jungle",
    ["#6a344b"] = "crimson",
    ["#2b6a66"] = "warped prismarine oxidized weathered",
    ["#4a2226"] = "nether netherrack",
    ["#a87ca8"] = "purpur amethyst chorus bubble brain",
    ["#b01806"] = "redstone tnt apple fire",
    ["#3155d0"] = "tube",
    ["#d8c842"] = "horn",
    ["#0d2026"] = "sculk",
}
dyes.grey, dyes.silver = dyes.light_gray, dyes.light_gray
dyes.dark_grey, dyes.violet = dyes.gray, dyes.purple

-- Replacements for names whose words would select the wrong stand-in.
local name_overrides = {
    bamboo = "reeds", nether_wart = "mushroom", end_portal_frame = "end_stone",
}

-- Luanti mods whose own name determines the type of their nodes.
local mod_words = index_by_word {
    wool = "wool mcl_wool", wall = "walls mcl_walls", flower = "flowers mcl_flowers",
}

local function is_known(word)
    return forms[word] or fixed_blocks[word] or substances[word] or dyes[word]
end

-- Luanti concatenates words, as in "spruceleaves" and "stonebrickmossy".
local function split_compound_word(word)
    if is_known(word) then
        return word
    end
    for part in iterate_words "wood tree$ leaves sapling brick cobble block sandstone flower" do
        word = word:gsub(part, " %0 ")
    end
    return word
end

local function split_name(mod, name)
    name = name_overrides[name] or name
    if mod == "minecraft" then -- where wood has bark; in Luanti it is planks
        name = name:gsub("_wood$", "_log")
    end
    local words = { mod_words[mod] }
    for word in name:gsub("%a+", split_compound_word):gmatch("%a+") do
        words[#words + 1] = word
    end
    return words
end

-- Luanti puts the form first. In "stair_gold_block" and "door_glass", the rest is the substance.
local leading_forms = index_by_word { [true] = "stairs slab door trapdoor gate" }

local function changes_form(found, word)
    if leading_forms[found.form] then
        return forms[word] and forms[word] ~= "cube" and forms[word] ~= "log"
    end
    return found.thing ~= "flower_pot" and (forms[word] or fixed_blocks[word])
end

local function read_words(words)
    local found = {}
    local index = 1
    while words[index] do
        local word = words[index] .. "_" .. (words[index + 1] or "")
        local paired = is_known(word)
        word = paired and word or words[index]
        if word == "double" and found.form == "slab" then
            found.form = "cube"
        elseif changes_form(found, word) then
            found.form, found.thing = forms[word], fixed_blocks[word]
        end
        found.substance = found.substance or substances[word]
        found.dye = found.dye or dyes[word]
        index = index + (paired and 2 or 1)
    end
    return found
end

-- The states of these blocks select among their variants.
local selectors = {
    rail = choose_rail, vine = choose_vine, standing_lantern = matches["minecraft:lantern"],
}

-- The names of wooden forms, after the prefix of the wood, and of iron ones.
local wooden_blocks = { fence = "fence", gate = "planks_gate", door = "door",
    trapdoor = "planks_trapdoor", log = "log", leaves = "leaves" }
local iron_blocks = { door = "iron_door", trapdoor = "iron_trapdoor" }

-- The pale block that a tint turns into any other substance.
local tintable_blocks = { slab = "plaster_slab", stairs = "plaster_stairs", wall = "plaster_wall",
    fence = "railing", gate = "birch_planks_gate", door = "birch_door",
    trapdoor = "birch_planks_trapdoor", log = "pillar" }

-- Returns a stand-in, and optionally a block or colour that tints it.
local function choose_stand_in(mod, name, states)
    local found = read_words(split_name(mod, name))
    local form, substance = found.form or "cube", found.substance
    if found.thing then
        local select_variant = selectors[found.thing]
        return select_variant and select_variant(states) or found.thing,
            dyed_blocks[found.thing] and found.dye or nil
    elseif form == "cube" and substance == "wool" then
        return substance, found.dye
    elseif form == "cube" then
        return plain_colours[name] or substance or found.dye or "polished_stone"
    end
    local wood = substance and substance:match("^(.*)planks$")
    if wooden_blocks[form] and (wood or not substance or form == "leaves") then
        return (wood or "") .. wooden_blocks[form]
    elseif iron_blocks[form] and substance == "iron_block" then
        return iron_blocks[form]
    end
    local colour = substance ~= "wool" and substance or found.dye or substance or "stone"
    if shape_prefixes[colour] and (form == "slab" or form == "stairs" or form == "wall") then
        return shape_prefixes[colour] .. "_" .. form
    end
    return tintable_blocks[form] or form, colour
end

-- Returns the plant of a pot whose name is "potted_" and `name`.
function choose_potted_plant(name)
    local match = matches["minecraft:" .. name]
    return type(match) == "string" and match or read_words(split_name("", name)).thing or "fern"
end

-- Returns Karst's block, optionally a block or colour that tints it, and "match" unless it is a
-- stand-in.
function lookups.choose_block(name, states)
    local match = matches[name]
    if match then
        return type(match) == "function" and match(states) or match, nil, "match"
    end
    local colon = name:find(":", 1, true)
    return choose_stand_in(name:sub(1, colon - 1), name:sub(colon + 1), states)
end
