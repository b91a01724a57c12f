// Lua bindings that import models and height maps.
#include "script/interrupt.h"
#include "script/values.h"

#include <math.h>

static void push_summary(lua_State *lua, const karst_clip *clip) {
    const karst_import_info *model = karst_import_describe(clip);
    lua_newtable(lua);
    lua_pushstring(lua, model->format);
    lua_setfield(lua, -2, "format");
    set_cell_field(lua, "size", model->size);
    set_integer_field(lua, "cells", (int64_t)model->cells);
    lua_newtable(lua);
    for (size_t index = 0; index < model->foreign_count; index++) {
        const karst_foreign_block *block = &model->foreign[index];
        lua_newtable(lua);
        lua_pushstring(lua, block->name);
        lua_setfield(lua, -2, "name");
        lua_pushstring(lua, karst_block_describe(get_world(lua), block->stand_in)->name);
        lua_setfield(lua, -2, "stand_in");
        set_integer_field(lua, "cells", (int64_t)block->cells);
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
    lua_setfield(lua, -2, "foreign");
    lua_newtable(lua);
    for (size_t index = 0; karst_clip_get_note(clip, index); index++) {
        lua_pushstring(lua, karst_clip_get_note(clip, index));
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
    lua_setfield(lua, -2, "notes");
}

static fields check_options(lua_State *lua, const char *function_name, const char *const *names) {
    lua_settop(lua, 2);
    if (lua_isnil(lua, 2)) {
        lua_newtable(lua);
        lua_replace(lua, 2);
    }
    return check_fields(lua, 2, function_name, names);
}

// Returns 0 if the field is absent.
static int get_whole_number(const fields *options, const char *name) {
    const double value = field_get_number_or(options, name, 0);
    if (value != floor(value) || fabs(value) > INT32_MAX)
        field_fail_expected(options, name, "a whole number");
    return (int)value;
}

#define LOAD_OPTION_NAMES "layer", "height", "size", "turn", "fill", "colour_map", "from", "to"

// Pushes the imported clip and then its summary table.
static karst_clip **load_clip(lua_State *lua, fields options) {
    static const char *const layers[] = {"auto", "blocks", "ground", nullptr};
    karst_import_desc desc = {.path = check_name_argument(lua, 1)};
    desc.layers = (karst_layers)field_get_choice(&options, "layer", layers, 0);
    desc.height = field_get_number_or(&options, "height", 0);
    if (field_is_set(&options, "height") && desc.height <= 0)
        field_fail_expected(&options, "height", "above 0");
    static const char *const fills[] = {"auto", "shell", nullptr};
    desc.fill = (karst_mesh_fill)field_get_choice(&options, "fill", fills, 0);
    desc.size = get_whole_number(&options, "size");
    if (field_is_set(&options, "size") && desc.size <= 0)
        field_fail_expected(&options, "size", "above 0");
    desc.quarter_turns = get_whole_number(&options, "turn");
    desc.colour_map = field_get_string_or(&options, "colour_map", nullptr);
    desc.has_box = field_is_set(&options, "from") || field_is_set(&options, "to");
    if (desc.has_box)
        desc.box = (karst_box){field_get_cell(&options, "from"), field_get_cell(&options, "to")};
    karst_clip **clip = push_clip(lua);
    karst_error error;
    CHECK_WITH_RECLAIM(lua, karst_import(get_world(lua), &desc, clip, &error), &error);
    push_summary(lua, *clip);
    return clip;
}

static int world_load(lua_State *lua) {
    static const char *const names[] = {LOAD_OPTION_NAMES, nullptr};
    add_clip_gc_pressure(lua, *load_clip(lua, check_options(lua, "world.load", names)));
    return 2;
}

static int world_import(lua_State *lua) {
    static const char *const names[] = {"at", LOAD_OPTION_NAMES, nullptr};
    fields options = check_options(lua, "world.import", names);
    karst_paste_desc paste = {.merge = true, .progress = interrupt_get_progress(lua)};
    if (field_is_set(&options, "at"))
        paste.at = field_get_cell(&options, "at");
    karst_clip **clip = load_clip(lua, options);
    paste.clip = *clip;
    karst_error error;
    bool pasted;
    CALL_WITH_FETCH(pasted, get_script(lua)->desc.remote,
                    karst_paste(get_world(lua), &paste, &error), &error);
    karst_clip_free(*clip);
    *clip = nullptr;
    if (!pasted)
        interrupt_check(lua);
    check_result(lua, pasted, &error);
    return 1;
}

void bind_import(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"import", world_import}, {"load", world_load}, {nullptr, nullptr}};
    luaL_setfuncs(lua, functions, 0);
}
