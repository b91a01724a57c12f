// The Lua binding of karst_build.
#include "script/interrupt.h"
#include "script/values.h"

// Each is in the order of its enum.
static const char *const SHAPES[] = {"box",   "line",        "wall",        "floor",
                                     "walls", "gabled_roof", "hipped_roof", "cylinder",
                                     "dome",  "arch",        nullptr};
static const char *const AXES[] = {"x", "y", "z", nullptr};
static const char *const MASKS[] = {"all", "air", "blocks", "surface", nullptr};
static const char *const PITCHES[] = {"normal", "shallow", "steep", nullptr};
static const char *const STYLES[] = {"slopes", "stairs", "cubes", nullptr};

// Blocks are kept by name until the call, since a lookup may reclaim ids.
typedef struct name_list {
    const char *names[KARST_MAX_PATTERN_ENTRIES]; // kept alive on the Lua stack
    int weights[KARST_MAX_PATTERN_ENTRIES];
    size_t count;
} name_list;

typedef struct build_arguments {
    karst_build_desc desc;
    name_list pattern, mask;
    const char *gable;
} build_arguments;

// Reads a name, or an array whose elements are names or, if `has_weights`, { name, weight }.
static name_list read_name_list(const fields *table, const char *name, bool has_weights) {
    lua_State *lua = table->lua;
    if (field_push(table, name) != LUA_TTABLE)
        return (name_list){{field_get_string(table, name)}, .count = 1};
    const int array = lua_gettop(lua);
    name_list list = {.count = lua_rawlen(lua, array)};
    if (list.count == 0 || list.count > KARST_MAX_PATTERN_ENTRIES)
        field_fail(table, name, "must list 1 to %d blocks, not %zu", KARST_MAX_PATTERN_ENTRIES,
                   list.count);
    luaL_checkstack(lua, 2 * KARST_MAX_PATTERN_ENTRIES + LUA_MINSTACK, nullptr);
    for (size_t index = 0; index < list.count; index++) {
        if (lua_rawgeti(lua, array, (lua_Integer)index + 1) == LUA_TTABLE && has_weights) {
            lua_rawgeti(lua, -1, 2);
            list.weights[index] = field_pop_integer(table, "weight", 1, KARST_MAX_PATTERN_WEIGHT);
            lua_rawgeti(lua, -1, 1);
        }
        list.names[index] = get_c_string(lua, -1);
        if (!list.names[index])
            field_fail_on_value(table, name,
                                has_weights ? "an array of names or { name, weight }"
                                            : "an array of names");
    }
    return list;
}

static int read_integer(const fields *table, const char *name, int min, int max) {
    if (!field_is_set(table, name))
        return 0;
    field_push(table, name);
    return field_pop_integer(table, name, min, max);
}

static karst_axis read_axis(const fields *table, const char *name) {
    return (karst_axis)(1 + field_get_choice(table, name, AXES, -1));
}

static void read_mask(const fields *table, build_arguments *arguments) {
    karst_mask *mask = &arguments->desc.mask;
    mask->cells = (karst_mask_cells)field_get_choice(table, "mask", MASKS, 0);
    mask->excludes_blocks = field_is_set(table, "except");
    if (mask->excludes_blocks && field_is_set(table, "only"))
        luaL_error(table->lua, "%s: give 'only' or 'except', not both", table->subject);
    if (mask->excludes_blocks || field_is_set(table, "only"))
        arguments->mask = read_name_list(table, mask->excludes_blocks ? "except" : "only", false);
}

static void read_roof(const fields *table, build_arguments *arguments) {
    karst_roof_desc *roof = &arguments->desc.roof;
    roof->overhang = read_integer(table, "overhang", 0, KARST_MAX_ROOF_OVERHANG);
    roof->pitch = (karst_roof_pitch)field_get_choice(table, "pitch", PITCHES, 0);
    roof->style = (karst_roof_style)field_get_choice(table, "style", STYLES, 0);
    roof->has_open_gables =
        field_push(table, "gable") == LUA_TBOOLEAN && !lua_toboolean(table->lua, -1);
    if (!roof->has_open_gables)
        arguments->gable = field_get_string_or(table, "gable", nullptr);
}

static bool build_with_names(karst_world *world, const build_arguments *arguments,
                             karst_error *error) {
    karst_pattern_entry entries[KARST_MAX_PATTERN_ENTRIES];
    karst_block listed[KARST_MAX_PATTERN_ENTRIES];
    karst_build_desc desc = arguments->desc;
    desc.pattern.entries = entries;
    desc.pattern.entry_count = arguments->pattern.count;
    desc.mask.blocks = listed;
    desc.mask.block_count = arguments->mask.count;
    for (size_t index = 0; index < arguments->pattern.count; index++) {
        entries[index].weight = arguments->pattern.weights[index];
        if (!karst_block_find(world, arguments->pattern.names[index], &entries[index].block, error))
            return false;
    }
    for (size_t index = 0; index < arguments->mask.count; index++)
        if (!karst_block_find(world, arguments->mask.names[index], &listed[index], error))
            return false;
    return (!arguments->gable ||
            karst_block_find(world, arguments->gable, &desc.roof.gable, error)) &&
           karst_build(world, &desc, error);
}

static int world_build(lua_State *lua) {
    static const char *const names[] = {"shape",  "from",  "to",         "block",  "gradient",
                                        "seed",   "mask",  "only",       "except", "thickness",
                                        "hollow", "floor", "foundation", "axis",   "overhang",
                                        "pitch",  "style", "gable",      "carve",  nullptr};
    const fields table = check_fields(lua, 1, "world.build", names);
    build_arguments arguments = {};
    karst_build_desc *desc = &arguments.desc;
    desc->shape = (karst_build_shape)field_get_choice(&table, "shape", SHAPES, 0);
    desc->from = field_get_cell(&table, "from");
    desc->to = field_get_cell(&table, "to");
    desc->pattern.gradient = read_axis(&table, "gradient");
    desc->pattern.seed = (uint32_t)read_integer(&table, "seed", INT32_MIN, INT32_MAX);
    desc->thickness = read_integer(&table, "thickness", 1, KARST_MAX_BUILD_THICKNESS);
    desc->hollow = field_get_boolean(&table, "hollow", false);
    desc->has_floor = field_get_boolean(&table, "floor", false);
    desc->has_foundation = field_get_boolean(&table, "foundation", false);
    desc->axis = read_axis(&table, "axis");
    desc->carve = field_get_boolean(&table, "carve", false);
    arguments.pattern = read_name_list(&table, "block", true);
    read_mask(&table, &arguments);
    read_roof(&table, &arguments);
    karst_error error;
    CHECK_WITH_RECLAIM(lua, build_with_names(get_world(lua), &arguments, &error), &error);
    return 0;
}

void bind_building(lua_State *lua) {
    lua_pushcfunction(lua, world_build);
    lua_setfield(lua, -2, "build");
}
