// Runs a recipe's Lua. The `terrain` table and the compiler are Lua too, in
// content/terrains/compiler. This file provides their host functions.
#include "base/file_name.h"
#include "base/result.h"
#include "pack/pack.h"
#include "pack/pack_files.h"
#include "sandbox/built_in.h"
#include "sandbox/sandbox.h"
#include "terrain/viewpoint.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

#define PRESET_DIRECTORY "terrains/"
#define FINISH_KEY "recipe finish"

enum { RECIPE_PATH_SIZE = 256 };

typedef struct compilation {
    block_table *blocks;
    const char *name;
    bool is_built_in; // its source is a path in content/
    int64_t seed;
    karst_progress progress;
    blob stored; // with a capacity of MAX_RECIPE_BYTES
} compilation;

static compilation *get_compilation(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

static void append_integer(lua_State *lua, uint64_t bits, size_t bytes) {
    blob *stored = &get_compilation(lua)->stored;
    if (stored->size + bytes > MAX_RECIPE_BYTES)
        luaL_error(lua, "the compiled recipe takes more than %d bytes", MAX_RECIPE_BYTES);
    for (size_t byte = 0; byte < bytes; byte++)
        stored->bytes[stored->size++] = (uint8_t)(bits >> 8 * byte);
}

static void append_argument(lua_State *lua, char code, int argument) {
    if (code == 's') {
        size_t length;
        const char *text = luaL_checklstring(lua, argument, &length);
        length = length < UINT8_MAX ? length : UINT8_MAX;
        append_integer(lua, length, 1);
        for (size_t index = 0; index < length; index++)
            append_integer(lua, (uint8_t)text[index], 1);
    } else if (code == 'f') {
        union {
            float value;
            uint32_t bits;
        } number = {(float)luaL_checknumber(lua, argument)};
        append_integer(lua, number.bits, sizeof number);
    } else if (code == 'd') {
        union {
            double value;
            uint64_t bits;
        } number = {luaL_checknumber(lua, argument)};
        append_integer(lua, number.bits, sizeof number);
    } else {
        append_integer(lua, (uint64_t)luaL_checkinteger(lua, argument), (size_t)(code - '0'));
    }
}

// write(codes, ...): 1, 2 and 4 are integers of that many bytes; f float, d double, s a name.
static int host_write(lua_State *lua) {
    const char *codes = luaL_checkstring(lua, 1);
    for (int index = 0; codes[index]; index++)
        append_argument(lua, codes[index], index + 2);
    return 0;
}

// where(): the innermost line that is running outside the compiler, as "file:line".
static int host_get_location(lua_State *lua) {
    lua_Debug frame;
    for (int level = 1; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "Sl", &frame) && frame.source[0] == '@') {
            lua_pushfstring(lua, "%s:%d", frame.source + 1, frame.currentline);
            return 1;
        }
    return 0;
}

// block_fault(name): an error message if `name` is not a placeable block, or nil.
static int host_check_block(lua_State *lua) {
    block_table *blocks = get_compilation(lua)->blocks;
    karst_block block;
    karst_error error = {0};
    bool found = block_table_find(blocks, luaL_checkstring(lua, 1), &block, &error);
    sandbox_check_memory(lua, &error);
    if (!found)
        lua_pushstring(lua, error.message);
    else if (block_table_get_variant(blocks, block)->info.shape == KARST_SHAPE_WATER)
        lua_pushliteral(lua, "water is not placed as a block; use terrain.world's `water`");
    else
        lua_pushnil(lua);
    return 1;
}

static int host_has_material(lua_State *lua) {
    const content *content = get_compilation(lua)->blocks->content;
    lua_pushboolean(lua, content_find_material(content, luaL_checkstring(lua, 1)) >= 0);
    return 1;
}

// load(directory, name): a built-in module as a function, or nil. Error locations skip the
// compiler's own modules.
static int host_load(lua_State *lua) {
    const char *directory = luaL_checkstring(lua, 1);
    const char *path =
        lua_pushfstring(lua, PRESET_DIRECTORY "%s/%s.lua", directory, luaL_checkstring(lua, 2));
    size_t size;
    const char *text = (const char *)built_in_file(path, &size);
    if (!text)
        return 0;
    const char *source =
        lua_pushfstring(lua, "%c%s", strcmp(directory, "compiler") ? '@' : '=', path);
    return luaL_loadbufferx(lua, text, size, source, "t") == LUA_OK ? 1 : lua_error(lua);
}

// find_viewpoint(...): x and z for the recipe written so far, which it then discards. The arguments
// are a node index for each view_field.
static int host_find_viewpoint(lua_State *lua) {
    compilation *compilation = get_compilation(lua);
    int fields[VIEW_FIELD_COUNT];
    for (int field = 0; field < VIEW_FIELD_COUNT; field++)
        fields[field] = (int)luaL_checkinteger(lua, field + 1);
    recipe *recipe = nullptr;
    karst_error error = {0};
    int3 viewpoint = {};
    const bool found =
        recipe_open(&recipe, compilation->stored, compilation->seed, compilation->blocks, &error) &&
        (viewpoint_find(recipe, fields, simd_detect(), &viewpoint) || fail_memory(&error));
    recipe_close(recipe);
    sandbox_check_memory(lua, &error);
    if (!found) {
        lua_pushfstring(lua, "world.view: %s", error.message);
        return lua_error(lua);
    }
    compilation->stored.size = 0;
    lua_pushinteger(lua, viewpoint.x);
    lua_pushinteger(lua, viewpoint.z);
    return 2;
}

static int install_terrain(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"write", host_write},
        {"where", host_get_location},
        {"block_fault", host_check_block},
        {"has_material", host_has_material},
        {"load", host_load},
        {"find_viewpoint", host_find_viewpoint},
        {nullptr, nullptr},
    };
    const compilation *compilation = lua_touserdata(lua, 1);
    lua_limits_set_progress(lua, compilation->progress);
    lua_pushcfunction(lua, host_load);
    lua_pushliteral(lua, "compiler");
    lua_pushliteral(lua, "start");
    lua_call(lua, 2, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, 1);
    luaL_setfuncs(lua, functions, 1);
    lua_call(lua, 1, 1);
    lua_setfield(lua, LUA_REGISTRYINDEX, FINISH_KEY);
    return 0;
}

static int write_recipe(lua_State *lua) {
    const compilation *compilation = lua_touserdata(lua, 1);
    lua_getfield(lua, LUA_REGISTRYINDEX, FINISH_KEY);
    lua_pushstring(lua, compilation->name);
    lua_call(lua, 1, 0);
    return 0;
}

static bool fail_unknown_preset(const char *terrain, karst_error *error) {
    char names[RECIPE_PATH_SIZE] = "";
    const char *path;
    for (size_t index = 0, used = 0; used < sizeof names && (path = built_in_file_name(index));
         index++) {
        if (strncmp(path, PRESET_DIRECTORY, strlen(PRESET_DIRECTORY)) != 0)
            continue;
        const char *name = path + strlen(PRESET_DIRECTORY);
        if (!strchr(name, '/'))
            used += (size_t)snprintf(names + used, sizeof names - used, "%.*s, ",
                                     (int)strcspn(name, "."), name);
    }
    return fail(error, KARST_ERROR_ARGUMENT,
                "no terrain is named '%.200s'; choose %sor a file ending in .lua", terrain, names);
}

static bool run_recipe(lua_State *lua, const char *terrain, karst_error *error) {
    if (name_has_extension(terrain, ".lua"))
        return sandbox_run_file(lua, terrain, error);
    char path[RECIPE_PATH_SIZE];
    snprintf(path, sizeof path, PRESET_DIRECTORY "%s.lua", terrain);
    if (strchr(terrain, '/') || !built_in_file(path, &(size_t){0}))
        return fail_unknown_preset(terrain, error);
    return sandbox_run_built_in(lua, path, error);
}

// Serialises the recipe, and validates it by parsing it.
static bool finish_recipe(lua_State *lua, const char *terrain, compilation *compilation,
                          karst_error *error) {
    recipe *opened;
    if (sandbox_call_protected(lua, write_recipe, compilation, error) &&
        recipe_open(&opened, compilation->stored, 0, compilation->blocks, error)) {
        recipe_close(opened);
        return true;
    }
    if (error && !strstr(error->message, ".lua:"))
        error_prefix(error, terrain);
    return false;
}

static bool compile_recipe(const content *content, const char *terrain, compilation compilation,
                           blob *stored, karst_error *error) {
    compilation.stored.bytes = heap_allocate(content->heap, MAX_RECIPE_BYTES);
    if (!compilation.stored.bytes)
        return fail_memory(error);
    lua_State *lua = sandbox_open(content->heap, error);
    bool compiled = lua && block_table_create_minimal(&compilation.blocks, content, error) &&
                    sandbox_call_protected(lua, install_terrain, &compilation, error) &&
                    (compilation.is_built_in ? sandbox_run_built_in(lua, terrain, error)
                                             : run_recipe(lua, terrain, error)) &&
                    finish_recipe(lua, terrain, &compilation, error);
    sandbox_close(lua);
    block_table_destroy(compilation.blocks);
    if (compiled)
        *stored = compilation.stored;
    else
        heap_free(compilation.stored.bytes);
    return compiled;
}

bool pack_compile_recipe(const content *content, const char *terrain, int64_t seed,
                         karst_progress progress, blob *stored, karst_error *error) {
    const char *slash = strrchr(terrain, '/');
    return compile_recipe(
        content, terrain,
        (compilation){.name = slash ? slash + 1 : terrain, .seed = seed, .progress = progress},
        stored, error);
}

bool pack_compile_recipe_as(const content *content, const char *terrain, const char *name,
                            blob *stored, karst_error *error) {
    return compile_recipe(content, terrain, (compilation){.name = name}, stored, error);
}

bool pack_compile_built_in_recipe(const content *content, const char *path, blob *stored,
                                  karst_error *error) {
    return compile_recipe(content, path, (compilation){.name = path, .is_built_in = true}, stored,
                          error);
}
