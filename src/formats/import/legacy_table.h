// The state of each legacy id, as a template; only legacy_blocks.c includes this. In a template,
// {MASK:a|b} selects by the bits of the data value under the hexadecimal MASK, and gives the first
// choice if there are too few. {MASK} is the number itself. Bits 4 to 7 come from
// legacy_complete_data.
#pragma once

#define DYES                                                                                       \
    "white|orange|magenta|light_blue|yellow|lime|pink|gray|light_gray|cyan|purple|blue|brown|"     \
    "green|red|black"
#define DYE "{f:" DYES "}"
#define WOOD "{7:oak|spruce|birch|jungle|acacia|dark_oak}"
#define FIRST_WOOD "{3:oak|spruce|birch|jungle}"
#define SECOND_WOOD "{1:acacia|dark_oak}"
#define LOG "_{c:log|log|log|wood}[axis={c:y|x|z}]"
#define LEAVES "_leaves[persistent=true]"
#define AXIS "[axis={c:y|x|z}]"
#define STONE_SLAB                                                                                 \
    "{7:smooth_stone|sandstone|petrified_oak|cobblestone|brick|stone_brick|nether_brick|quartz}"
#define SLAB "_slab[type={8:bottom|top}]"
#define DOUBLE_SLAB "_slab[type=double]"
#define FLAG(name, mask) #name "={" #mask ":false|true}"
#define FACING "facing={7:down|up|north|south|west|east}"
#define WALL_FACING "facing={7:north|north|north|south|west|east}"
#define COMPASS "facing={3:south|west|north|east}"
#define STAIRS                                                                                     \
    "_stairs[facing={3:east|west|south|north},half={4:bottom|top},"                                \
    "shape={70:straight|inner_left|inner_right|outer_left|outer_right}]"
#define DOOR                                                                                       \
    "_door[facing={3:east|south|west|north},half={8:lower|upper},hinge={10:left|right},"           \
    "open={4:false|true},powered={20:false|true}]"
#define TRAPDOOR "_trapdoor[facing={3:north|south|west|east},half={8:bottom|top}," FLAG(open, 4) "]"
#define GATE "_fence_gate[" COMPASS "," FLAG(open, 4) "]"
#define BUTTON                                                                                     \
    "_button[face={7:ceiling|wall|wall|wall|wall|floor},facing={7:north|east|west|south}," FLAG(   \
        powered, 8) "]"
#define PLATE "_pressure_plate[" FLAG(powered, 1) "]"
#define RAIL_SHAPES                                                                                \
    "north_south|east_west|ascending_east|ascending_west|ascending_north|ascending_south"
#define POWERED_RAIL "_rail[" FLAG(powered, 8) ",shape={7:" RAIL_SHAPES "}]"
#define TORCH_MOUNT "{7:|wall_|wall_|wall_|wall_}torch"
#define TORCH_FACING "{7:|facing=east,|facing=west,|facing=south,|facing=north,}"
#define REPEATER "repeater[delay={c:1|2|3|4}," COMPASS
#define COMPARATOR "comparator[" COMPASS ",mode={4:compare|subtract}," FLAG(powered, 8) "]"
#define SHULKER_BOX "_shulker_box[" FACING "]"
#define GLAZED "_glazed_terracotta[" COMPASS "]"
#define COMMAND_BLOCK "command_block[" FLAG(conditional, 8) "," FACING "]"
#define FOR_EACH_DYE(suffix)                                                                       \
    "white" suffix, "orange" suffix, "magenta" suffix, "light_blue" suffix, "yellow" suffix,       \
        "lime" suffix, "pink" suffix, "gray" suffix, "light_gray" suffix, "cyan" suffix,           \
        "purple" suffix, "blue" suffix, "brown" suffix, "green" suffix, "red" suffix,              \
        "black" suffix
#define MUSHROOM(colour)                                                                           \
    "{f:" colour "|" colour "|" colour "|" colour "|" colour "|" colour "|" colour "|" colour      \
    "|" colour "|" colour "||" colour "|" colour "|" colour "|" colour "|}mushroom_"               \
    "{f:block|block|block|block|block|block|block|block|block|block|stem|block|block|block|block|" \
    "stem}"

// clang-format off
// NOLINTBEGIN(bugprone-suspicious-missing-comma): the macros are parts of strings
static const char *const LEGACY_TEMPLATES[256] = {
    [0] = "air",
    "{7:stone|granite|polished_granite|diorite|polished_diorite|andesite|polished_andesite}",
    "grass_block", "{3:dirt|coarse_dirt|podzol}", "cobblestone", WOOD "_planks", WOOD "_sapling",
    "bedrock", "water[level={f}]", "water[level={f}]",
    [10] = "lava[level={f}]", "lava[level={f}]", "{1:sand|red_sand}", "gravel", "gold_ore",
    "iron_ore", "coal_ore", FIRST_WOOD LOG, FIRST_WOOD LEAVES, "{1:sponge|wet_sponge}",
    [20] = "glass", "lapis_ore", "lapis_block", "dispenser[" FACING "]",
    "{3:|chiseled_|cut_}sandstone", "note_block", "red_bed[" COMPASS ",part={8:foot|head}]",
    "powered" POWERED_RAIL, "detector" POWERED_RAIL,
    "sticky_piston[" FLAG(extended, 8) "," FACING "]",
    [30] = "cobweb", "{3:dead_bush|short_grass|fern}", "dead_bush",
    "piston[" FLAG(extended, 8) "," FACING "]", "piston_head[" FACING ",type={8:normal|sticky}]",
    DYE "_wool", "moving_piston[" FACING "]", "dandelion",
    "{f:poppy|blue_orchid|allium|azure_bluet|red_tulip|orange_tulip|white_tulip|pink_tulip|"
    "oxeye_daisy}", "brown_mushroom",
    [40] = "red_mushroom", "gold_block", "iron_block",
    "{f:smooth_stone_slab|sandstone_slab|petrified_oak_slab|cobblestone_slab|brick_slab|"
    "stone_brick_slab|nether_brick_slab|quartz_slab|smooth_stone|smooth_sandstone|oak_planks|"
    "cobblestone|bricks|stone_bricks|nether_bricks|smooth_quartz}{8:[type=double]|}",
    STONE_SLAB SLAB, "bricks", "tnt", "bookshelf", "mossy_cobblestone", "obsidian",
    [50] = TORCH_MOUNT "{7:|[facing=east]|[facing=west]|[facing=south]|[facing=north]}",
    "fire[age={f}]", "spawner", "oak" STAIRS, "chest[" WALL_FACING "]",
    "redstone_wire[power={f}]", "diamond_ore", "diamond_block", "crafting_table", "wheat[age={7}]",
    [60] = "farmland[moisture={7}]", "furnace[" WALL_FACING ",lit=false]",
    "furnace[" WALL_FACING ",lit=true]", "oak_sign[rotation={f}]", "oak" DOOR,
    "ladder[" WALL_FACING "]",
    "rail[shape={f:" RAIL_SHAPES "|south_east|south_west|north_west|north_east}]",
    "cobblestone" STAIRS, "oak_wall_sign[" WALL_FACING "]",
    "lever[face={7:ceiling|wall|wall|wall|wall|floor|floor|ceiling},"
    "facing={7:west|east|west|south|north|north|west|north}," FLAG(powered, 8) "]",
    [70] = "stone" PLATE, "iron" DOOR, "oak" PLATE, "redstone_ore[lit=false]",
    "redstone_ore[lit=true]", "redstone_" TORCH_MOUNT "[" TORCH_FACING "lit=false]",
    "redstone_" TORCH_MOUNT "[" TORCH_FACING "lit=true]", "stone" BUTTON,
    "snow[layers={7:1|2|3|4|5|6|7|8}]", "ice",
    [80] = "snow_block", "cactus", "clay", "sugar_cane", "jukebox", "oak_fence",
    "carved_pumpkin[" COMPASS "]", "netherrack", "soul_sand", "glowstone",
    [90] = "nether_portal[axis={3:x|x|z}]", "jack_o_lantern[" COMPASS "]",
    "cake[bites={7:0|1|2|3|4|5|6}]", REPEATER ",powered=false]", REPEATER ",powered=true]",
    DYE "_stained_glass", "oak" TRAPDOOR,
    "infested_{7:stone|cobblestone|stone_bricks|mossy_stone_bricks|cracked_stone_bricks|"
    "chiseled_stone_bricks}", "{3:|mossy_|cracked_|chiseled_}stone_bricks", MUSHROOM("brown_"),
    [100] = MUSHROOM("red_"), "iron_bars", "glass_pane", "melon", "pumpkin_stem[age={7}]",
    "melon_stem[age={7}]",
    "vine[" FLAG(east, 8) "," FLAG(north, 4) "," FLAG(south, 1) "," FLAG(west, 2) "]",
    "oak" GATE, "brick" STAIRS, "stone_brick" STAIRS,
    [110] = "mycelium", "lily_pad", "nether_bricks", "nether_brick_fence", "nether_brick" STAIRS,
    "nether_wart[age={3}]", "enchanting_table", "brewing_stand",
    "{3:cauldron|water_cauldron[level=1]|water_cauldron[level=2]|water_cauldron[level=3]}",
    "end_portal",
    [120] = "end_portal_frame[" FLAG(eye, 4) "," COMPASS "]", "end_stone", "dragon_egg",
    "redstone_lamp[lit=false]", "redstone_lamp[lit=true]", WOOD DOUBLE_SLAB, WOOD SLAB,
    "cocoa[age={c:0|1|2}," COMPASS "]", "sandstone" STAIRS, "emerald_ore",
    [130] = "ender_chest[" WALL_FACING "]", "tripwire_hook[" FLAG(attached, 4) "," COMPASS "]",
    "tripwire", "emerald_block", "spruce" STAIRS, "birch" STAIRS, "jungle" STAIRS, COMMAND_BLOCK,
    "beacon", "{1:|mossy_}cobblestone_wall",
    [140] = "flower_pot", "carrots[age={7}]", "potatoes[age={7}]", "oak" BUTTON,
    "skeleton_{7:skull|skull|wall_skull[facing=north]|wall_skull[facing=south]|"
    "wall_skull[facing=west]|wall_skull[facing=east]}",
    "{c:|chipped_|damaged_}anvil[" COMPASS "]", "trapped_chest[" WALL_FACING "]",
    "light_weighted_pressure_plate[power={f}]", "heavy_weighted_pressure_plate[power={f}]",
    COMPARATOR,
    [150] = COMPARATOR, "daylight_detector[inverted=false]", "redstone_block", "nether_quartz_ore",
    "hopper[facing={7:down|down|north|south|west|east}]",
    "{7:quartz_block|chiseled_quartz_block|quartz_pillar[axis=y]|quartz_pillar[axis=x]|"
    "quartz_pillar[axis=z]}", "quartz" STAIRS, "activator" POWERED_RAIL, "dropper[" FACING "]",
    DYE "_terracotta",
    [160] = DYE "_stained_glass_pane", SECOND_WOOD LEAVES, SECOND_WOOD LOG, "acacia" STAIRS,
    "dark_oak" STAIRS, "slime_block", "barrier", "iron" TRAPDOOR,
    "{3:prismarine|prismarine_bricks|dark_prismarine}", "sea_lantern",
    [170] = "hay_block" AXIS, DYE "_carpet", "terracotta", "coal_block", "packed_ice",
    "{7:sunflower|lilac|tall_grass|large_fern|rose_bush|peony}[half={8:lower|upper}]",
    "white_banner[rotation={f}]", "white_wall_banner[" WALL_FACING "]",
    "daylight_detector[inverted=true]", "{3:|chiseled_|cut_}red_sandstone",
    [180] = "red_sandstone" STAIRS, "{8:red_sandstone_slab[type=double]|smooth_red_sandstone}",
    "red_sandstone" SLAB, "spruce" GATE, "birch" GATE, "jungle" GATE, "dark_oak" GATE,
    "acacia" GATE, "spruce_fence", "birch_fence",
    [190] = "jungle_fence", "dark_oak_fence", "acacia_fence", "spruce" DOOR, "birch" DOOR,
    "jungle" DOOR, "acacia" DOOR, "dark_oak" DOOR, "end_rod[" FACING "]", "chorus_plant",
    [200] = "chorus_flower", "purpur_block", "purpur_pillar" AXIS, "purpur" STAIRS,
    "purpur" DOUBLE_SLAB, "purpur" SLAB, "end_stone_bricks", "beetroots[age={3}]", "dirt_path",
    "end_gateway",
    [210] = "repeating_" COMMAND_BLOCK, "chain_" COMMAND_BLOCK, "frosted_ice[age={3}]",
    "magma_block", "nether_wart_block", "red_nether_bricks", "bone_block" AXIS, "structure_void",
    "observer[" FACING "]",
    [219] = FOR_EACH_DYE(SHULKER_BOX),
    [235] = FOR_EACH_DYE(GLAZED),
    [251] = DYE "_concrete", DYE "_concrete_powder",
    [255] = "structure_block[mode={3:save|load|corner|data}]",
};
// NOLINTEND(bugprone-suspicious-missing-comma)
// clang-format on
