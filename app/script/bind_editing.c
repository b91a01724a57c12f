// Lua bindings for box edits and clips.
#include "script/interrupt.h"
#include "script/values.h"

#include <math.h>

static const char CLIP_TYPE[] = "clip";

static int world_replace(lua_State *lua) {
    karst_box box = check_box_argument(lua, 1);
    const char *replaced = check_name_argument(lua, 7), *block = check_name_argument(lua, 8);
    karst_error error;
    CHECK_WITH_RECLAIM(lua, karst_replace_named(get_world(lua), box, replaced, block, &error),
                       &error);
    return 0;
}

static bool check_carve_option(lua_State *lua, int index, const char *function_name) {
    static const char *const names[] = {"carve", nullptr};
    const fields options = check_optional_fields(lua, index, function_name, names);
    return field_get_boolean(&options, "carve", false);
}

static int world_fill(lua_State *lua) {
    const karst_box box = check_box_argument(lua, 1);
    const karst_block block = check_block_argument(lua, 7);
    const bool carves = lua_gettop(lua) > 7 && check_carve_option(lua, 8, "world.fill");
    karst_error error;
    CHECK_WITH_FETCH(
        lua, (carves ? karst_fill_carved : karst_fill)(get_world(lua), box, block, &error), &error);
    return 0;
}

static int world_hollow(lua_State *lua) {
    const karst_box box = check_box_argument(lua, 1);
    const bool carves = check_carve_option(lua, 7, "world.hollow");
    karst_error error;
    CHECK_WITH_FETCH(
        lua, (carves ? karst_hollow_carved : karst_hollow)(get_world(lua), box, &error), &error);
    return 0;
}

static karst_clip **get_clip_slot(lua_State *lua) { return luaL_checkudata(lua, 1, CLIP_TYPE); }

const karst_clip *check_clip_argument(lua_State *lua) {
    const karst_clip *clip = *get_clip_slot(lua);
    luaL_argcheck(lua, clip, 1, "the clip has been freed");
    return clip;
}

static ptrdiff_t estimate_clip_bytes(const karst_clip *clip) {
    const karst_cell size = karst_clip_size(clip);
    return (ptrdiff_t)fmin((double)size.x * size.y * size.z, KARST_MAX_CLIP_CELLS) * 4;
}

static int clip_free(lua_State *lua) {
    karst_clip **clip = get_clip_slot(lua);
    if (*clip)
        add_external_memory(lua, -estimate_clip_bytes(*clip));
    karst_clip_free(*clip);
    *clip = nullptr;
    return 0;
}

static int clip_get_size(lua_State *lua) {
    karst_cell size = karst_clip_size(check_clip_argument(lua));
    lua_pushinteger(lua, size.x);
    lua_pushinteger(lua, size.y);
    lua_pushinteger(lua, size.z);
    return 3;
}

karst_clip **push_clip(lua_State *lua) {
    karst_clip **clip = lua_newuserdatauv(lua, sizeof(karst_clip *), 0);
    *clip = nullptr;
    luaL_setmetatable(lua, CLIP_TYPE);
    return clip;
}

void add_clip_gc_pressure(lua_State *lua, const karst_clip *clip) {
    add_external_memory(lua, estimate_clip_bytes(clip));
}

static int field_get_quarter_turns(fields table) {
    double turns = field_get_number_or(&table, "turn", 0);
    if (turns != floor(turns) || fabs(turns) >= 90)
        field_fail_expected(&table, "turn", "a whole number of quarter turns");
    return (int)turns & 3;
}

static karst_foundation field_get_foundation(const fields *table) {
    static const char *const kinds[] = {"ground", "blocks", nullptr};
    const bool is_name = field_push(table, "foundation") == LUA_TSTRING;
    lua_pop(table->lua, 1);
    if (is_name)
        return field_get_choice(table, "foundation", kinds, 0) ? KARST_FOUNDATION_BLOCKS
                                                               : KARST_FOUNDATION_GROUND;
    return field_get_boolean(table, "foundation", false) ? KARST_FOUNDATION_NATURAL
                                                         : KARST_FOUNDATION_NONE;
}

static int world_paste(lua_State *lua) {
    static const char *const names[] = {"at",    "turn",       "mirror", "merge",
                                        "carve", "foundation", nullptr};
    karst_paste_desc paste = {.clip = check_clip_argument(lua)};
    fields table = check_fields(lua, 2, "world.paste", names);
    paste.at = field_get_cell(&table, "at");
    paste.merge = field_get_boolean(&table, "merge", false);
    const karst_fitting fitting = {field_get_boolean(&table, "carve", false),
                                   field_get_foundation(&table)};
    int turns = field_get_quarter_turns(table);
    karst_mirror mirror = field_get_mirror(&table);
    karst_world *world = get_world(lua);
    karst_clip *transformed = nullptr;
    karst_error error;
    if (turns != 0 || mirror != KARST_MIRROR_NONE) {
        CHECK_WITH_RECLAIM(
            lua, karst_clip_turn(world, paste.clip, turns, mirror, &transformed, &error), &error);
        paste.clip = transformed;
    }
    bool pasted;
    CALL_WITH_FETCH(pasted, get_script(lua)->desc.remote,
                    karst_paste_fitted(world, &paste, fitting, &error), &error);
    karst_clip_free(transformed);
    check_result(lua, pasted, &error);
    return 0;
}

void bind_editing(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"replace", world_replace}, {"hollow", world_hollow}, {"fill", world_fill},
        {"paste", world_paste},     {nullptr, nullptr},
    };
    static const luaL_Reg methods[] = {
        {"size", clip_get_size}, {"__gc", clip_free}, {nullptr, nullptr}};
    luaL_setfuncs(lua, functions, 0);
    define_type(lua, CLIP_TYPE, methods);
}
