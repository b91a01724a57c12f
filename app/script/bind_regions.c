// Lua bindings for the calls that take a region: a box, or a selection of connected blocks.
#include "script/interrupt.h"
#include "script/values.h"

static const char SELECTION_TYPE[] = "selection";

static const karst_selection *check_selection_argument(lua_State *lua) {
    const karst_selection *selection = *(karst_selection **)luaL_checkudata(lua, 1, SELECTION_TYPE);
    luaL_argcheck(lua, selection, 1, "the selection has been freed");
    return selection;
}

// Reads a selection or the six coordinates of a box, and then the optional table of `names`.
static karst_region check_region_arguments(lua_State *lua, const char *function_name,
                                           const char *const *names, fields *options) {
    static const char *const layers[] = {"all", "blocks", "ground", "structure", "auto", nullptr};
    karst_region region = {};
    if (luaL_testudata(lua, 1, SELECTION_TYPE))
        region.selection = check_selection_argument(lua);
    else
        region.box = check_box_argument(lua, 1);
    *options = check_optional_fields(lua, region.selection ? 2 : 7, function_name, names);
    region.layer = (karst_region_layer)field_get_choice(options, "layer", layers, KARST_REGION_ALL);
    return region;
}

static const char *const layer_field[] = {"layer", nullptr};

static int world_copy(lua_State *lua) {
    const karst_region region = check_region_arguments(lua, "world.copy", layer_field, &(fields){});
    karst_clip **clip = push_clip(lua);
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_copy_region(get_world(lua), &region, clip, &error), &error);
    add_clip_gc_pressure(lua, *clip);
    return 1;
}

static int world_clear(lua_State *lua) {
    const karst_region region =
        check_region_arguments(lua, "world.clear", layer_field, &(fields){});
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_clear_region(get_world(lua), &region, &error), &error);
    return 0;
}

static int world_convert(lua_State *lua) {
    static const char *const names[] = {"to", nullptr};
    static const char *const targets[] = {"ground", "blocks", nullptr};
    fields options;
    karst_region region = check_region_arguments(lua, "world.convert", names, &options);
    if (!field_is_set(&options, "to"))
        field_fail_expected(&options, "to", "\"ground\" or \"blocks\"");
    region.layer =
        field_get_choice(&options, "to", targets, 0) ? KARST_REGION_GROUND : KARST_REGION_BLOCKS;
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_convert(get_world(lua), &region, &error), &error);
    return 0;
}

static karst_move_desc check_move_arguments(lua_State *lua, const char *function_name,
                                            const char *const *names, fields *options) {
    karst_move_desc desc = {.region = check_region_arguments(lua, function_name, names, options)};
    desc.offset = field_get_cell(options, "by");
    desc.merge = field_get_boolean(options, "merge", false);
    desc.carve = field_get_boolean(options, "carve", false);
    return desc;
}

// A selection follows its blocks.
static int world_move(lua_State *lua) {
    static const char *const names[] = {"by", "layer", "merge", "carve", nullptr};
    const karst_move_desc desc = check_move_arguments(lua, "world.move", names, &(fields){});
    karst_selection **selection = luaL_testudata(lua, 1, SELECTION_TYPE);
    karst_error error;
    CHECK_WITH_FETCH(lua,
                     karst_move(get_world(lua), &desc, &error) &&
                         (!selection || karst_selection_translate(*selection, desc.offset, &error)),
                     &error);
    return 0;
}

static int field_get_count(const fields *table, const char *name, int max, int fallback) {
    if (!field_is_set(table, name))
        return fallback;
    field_push(table, name);
    return field_pop_integer(table, name, 1, max);
}

static int world_stack(lua_State *lua) {
    static const char *const names[] = {"by", "count", "layer", "merge", "carve", nullptr};
    fields options;
    const karst_move_desc desc = check_move_arguments(lua, "world.stack", names, &options);
    const int count = field_get_count(&options, "count", KARST_MAX_STACK_COPIES, 1);
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_stack(get_world(lua), &desc, count, &error), &error);
    return 0;
}

static ptrdiff_t estimate_selection_bytes(const karst_selection *selection) {
    return (ptrdiff_t)karst_selection_describe(selection).cell_count * 32 + (16 << 10);
}

static int world_select_connected(lua_State *lua) {
    static const char *const names[] = {"at", "match", "limit", nullptr};
    static const char *const matches[] = {"structure", "type", "any", nullptr};
    const fields table = check_fields(lua, 1, "world.select_connected", names);
    const karst_connected_desc desc = {
        field_get_cell(&table, "at"),
        (karst_match)field_get_choice(&table, "match", matches, KARST_MATCH_STRUCTURE),
        (size_t)field_get_count(&table, "limit", KARST_MAX_SELECTION_CELLS, 0)};
    karst_selection **selection = lua_newuserdatauv(lua, sizeof(karst_selection *), 0);
    *selection = nullptr;
    luaL_setmetatable(lua, SELECTION_TYPE);
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_select_connected(get_world(lua), &desc, selection, &error), &error);
    add_external_memory(lua, estimate_selection_bytes(*selection));
    return 1;
}

static int selection_free(lua_State *lua) {
    karst_selection **selection = luaL_checkudata(lua, 1, SELECTION_TYPE);
    if (*selection)
        add_external_memory(lua, -estimate_selection_bytes(*selection));
    karst_selection_free(*selection);
    *selection = nullptr;
    return 0;
}

static int selection_get_box(lua_State *lua) {
    const karst_box box = karst_selection_describe(check_selection_argument(lua)).box;
    const int32_t values[] = {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z};
    for (int index = 0; index < 6; index++)
        lua_pushinteger(lua, values[index]);
    return 6;
}

static int selection_get_count(lua_State *lua) {
    lua_pushinteger(
        lua, (lua_Integer)karst_selection_describe(check_selection_argument(lua)).cell_count);
    return 1;
}

static int selection_contains(lua_State *lua) {
    lua_pushboolean(
        lua, karst_selection_contains(check_selection_argument(lua), check_cell_argument(lua, 2)));
    return 1;
}

void bind_regions(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"copy", world_copy}, {"clear", world_clear}, {"convert", world_convert},
        {"move", world_move}, {"stack", world_stack}, {"select_connected", world_select_connected},
        {nullptr, nullptr},
    };
    static const luaL_Reg methods[] = {
        {"get_box", selection_get_box},
        {"get_count", selection_get_count},
        {"contains", selection_contains},
        {"__gc", selection_free},
        {nullptr, nullptr},
    };
    luaL_setfuncs(lua, functions, 0);
    define_type(lua, SELECTION_TYPE, methods);
}
