// The Lua binding of karst_export and karst_clip_export.
#include "script/interrupt.h"
#include "script/values.h"

static void check_options(lua_State *lua, int index, karst_export_desc *desc) {
    static const char *const names[] = {"layer", "millimetres", "max_error", "height_map", nullptr};
    static const char *const layers[] = {"both", "blocks", "ground", nullptr};
    if (lua_isnoneornil(lua, index))
        return;
    const fields table = check_fields(lua, index, "world.export", names);
    desc->layers = (karst_layers)field_get_choice(&table, "layer", layers, 0);
    desc->millimetres = field_get_number_or(&table, "millimetres", 0);
    if (field_is_set(&table, "millimetres") && desc->millimetres <= 0)
        field_fail_expected(&table, "millimetres", "above 0");
    desc->max_error = field_get_number_or(&table, "max_error", 0);
    desc->is_height_map = field_get_boolean(&table, "height_map", false);
}

static int world_export(lua_State *lua) {
    const karst_clip *clip = lua_isuserdata(lua, 1) ? check_clip_argument(lua) : nullptr;
    const int path_index = clip ? 2 : 7;
    karst_export_desc desc = {.box = clip ? (karst_box){} : check_box_argument(lua, 1)};
    desc.path = check_name_argument(lua, path_index);
    check_options(lua, path_index + 1, &desc);
    karst_error error;
    bool written;
    CALL_WITH_FETCH(written, get_script(lua)->desc.remote,
                    clip ? karst_clip_export(get_world(lua), clip, &desc, &error)
                         : karst_export(get_world(lua), &desc, &error),
                    &error);
    interrupt_check(lua);
    check_result(lua, written, &error);
    return 0;
}

void bind_export(lua_State *lua) {
    static const luaL_Reg functions[] = {{"export", world_export}, {nullptr, nullptr}};
    luaL_setfuncs(lua, functions, 0);
}
