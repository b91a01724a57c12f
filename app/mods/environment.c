// The globals of a mod: a standard library with no access to the system, `require`, `game` and
// `world`.
#include "mods/state.h"
#include "script/standard_library.h"
#include "shared/lua_limits.h"

#include <lualib.h>
#include <string.h>

#define MODULE_CACHE "modules"

enum { MAX_LIST_LENGTH = 1 << 24, MAX_UNCHECKED_LIST_LENGTH = 1 << 10 };

const unsigned char *mod_prelude_file(const char *name, size_t *size); // defined by karst_embed

// ---- require ----

// Returns the mod whose file calls `require`, which may be a dependency of the running one.
static const mod *find_calling_mod(lua_State *lua) {
    lua_Debug frame;
    for (int level = 1; lua_getstack(lua, level, &frame) && lua_getinfo(lua, "S", &frame);
         level++) {
        if (*frame.source != '@')
            continue;
        const mod *found = get_mod(lua);
        size_t found_length = 0;
        FOR_MODS (mod, get_mods(lua)) {
            const char *path = mod->entry.source.path.text;
            const size_t length = strlen(path);
            if (length > found_length && strncmp(frame.source + 1, path, length) == 0 &&
                frame.source[length + 1] == '/') {
                found = mod;
                found_length = length;
            }
        }
        return found;
    }
    return get_mod(lua);
}

// Returns the mod that has `module`, and removes the prefix that names a dependency.
static const mod *find_owner(const mod *caller, const char **module) {
    const mod_manifest *manifest = &caller->entry.manifest;
    for (size_t index = 0; index < manifest->dependency_count; index++) {
        const char *name = manifest->dependencies[index].name.text;
        const size_t length = strlen(name);
        const mod *dependency = mods_find(caller->mods, name);
        if (dependency && !dependency->entry.error.status && strncmp(*module, name, length) == 0 &&
            (*module)[length] == '.') {
            *module += length + 1;
            return dependency;
        }
    }
    return caller;
}

// Every dot becomes a slash, so a module cannot name a parent directory.
static int require_module(lua_State *lua) {
    const char *module = check_name_argument(lua, 1);
    const mod_source *source = &find_owner(find_calling_mod(lua), &module)->entry.source;
    const char *file = lua_pushfstring(lua, "%s.lua", luaL_gsub(lua, module, ".", "/"));
    const char *path = lua_pushfstring(lua, "%s/%s", source->path.text, file);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, MODULE_CACHE);
    const int cache = lua_gettop(lua);
    if (lua_getfield(lua, cache, path) != LUA_TNIL)
        return 1;
    if (!mod_source_has_file(source, file))
        return luaL_error(lua, "module '%s' not found: there is no file %s", lua_tostring(lua, 1),
                          path);
    mod_source_load_file(lua, source, file);
    lua_call(lua, 0, 1);
    if (lua_isnil(lua, -1))
        lua_pushboolean(lua, true);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, cache, path);
    return 1;
}

// ---- The standard library ----

// For a function of `table` that loops in C up to the length of its first argument.
static void check_list_length(lua_State *lua) {
    const lua_Unsigned length = lua_istable(lua, 1) ? lua_rawlen(lua, 1) : 0;
    luaL_argcheck(lua, length <= MAX_LIST_LENGTH, 1, "the list is too long");
    luaL_argcheck(lua, luaL_getmetafield(lua, 1, "__len") == LUA_TNIL, 1,
                  "a list with __len is not supported");
    if (length > MAX_UNCHECKED_LIST_LENGTH)
        lua_limits_check(lua);
}

static int call_with_bounded_length(lua_State *lua) {
    check_list_length(lua);
    return call_wrapped_function(lua);
}

// The wrapped function is itself a wrapper, which needs its own call frame to find its upvalue.
static int sort_with_bounded_length(lua_State *lua) {
    check_list_length(lua);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, 0);
    return 0;
}

static void install_standard_library(lua_State *lua) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_COLIBNAME, luaopen_coroutine},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_UTF8LIBNAME, luaopen_utf8},
                                         {}};
    for (const luaL_Reg *library = libraries; library->name; library++) {
        luaL_requiref(lua, library->name, library->func, true);
        lua_pop(lua, 1);
    }
    lua_limits_guard_strings(lua);
    standard_library_make_interruptible(lua);
    interrupt_wrap_function(lua, LUA_TABLIBNAME, "insert", call_with_bounded_length);
    interrupt_wrap_function(lua, LUA_TABLIBNAME, "remove", call_with_bounded_length);
    interrupt_wrap_function(lua, LUA_TABLIBNAME, "sort", sort_with_bounded_length);
    lua_register(lua, "print", print_to_host);
    lua_register(lua, "require", require_module);
    size_t size;
    const void *prelude = mod_prelude_file("prelude.lua", &size);
    if (luaL_loadbufferx(lua, prelude, size, "=" LUA_PRELUDE_NAME, "t") != LUA_OK)
        lua_error(lua);
    lua_pushcfunction(lua, lua_limits_check);
    lua_call(lua, 1, 0);
}

// ---- The API ----

// Gives the metatable on top of the stack a separate table of methods, and hides it, so that a mod
// cannot replace a finalizer.
static void seal_type(lua_State *lua) {
    const int metatable = lua_gettop(lua);
    lua_getfield(lua, metatable, "__index");
    if (lua_rawequal(lua, -1, metatable)) {
        lua_newtable(lua);
        for (lua_pushnil(lua); lua_next(lua, metatable); lua_pop(lua, 1))
            if (*lua_tostring(lua, -2) != '_') {
                lua_pushvalue(lua, -1);
                lua_setfield(lua, -4, lua_tostring(lua, -3));
            }
        lua_setfield(lua, metatable, "__index");
    }
    lua_pushboolean(lua, false);
    lua_setfield(lua, metatable, "__metatable");
    lua_settop(lua, metatable);
}

static void seal_types(lua_State *lua) {
    for (lua_pushnil(lua); lua_next(lua, LUA_REGISTRYINDEX); lua_pop(lua, 1)) {
        if (!lua_istable(lua, -1))
            continue;
        const bool is_type = lua_getfield(lua, -1, "__name") == LUA_TSTRING;
        lua_pop(lua, 1);
        if (is_type)
            seal_type(lua);
    }
}

static void add_functions(lua_State *lua, int table, const luaL_Reg *functions) {
    lua_pushvalue(lua, table);
    if (functions)
        luaL_setfuncs(lua, functions, 0);
    lua_pop(lua, 1);
}

void install_mod_environment(lua_State *lua) {
    install_standard_library(lua);
    const int world = lua_gettop(lua) + 1, game = world + 1, player = world + 2;
    push_world_table(lua);
    lua_pushvalue(lua, world);
    lua_setglobal(lua, "world");
    lua_newtable(lua);
    lua_pushvalue(lua, game);
    lua_setglobal(lua, "game");
    define_type(lua, PLAYER_TYPE, (const luaL_Reg[]){{}});
    luaL_getmetatable(lua, PLAYER_TYPE);
    for (const mod_extension *const *extension = MOD_EXTENSIONS; *extension; extension++) {
        add_functions(lua, world, (*extension)->world_functions);
        add_functions(lua, game, (*extension)->game_functions);
        add_functions(lua, player, (*extension)->player_methods);
        if ((*extension)->install)
            (*extension)->install(lua);
        lua_settop(lua, player);
    }
    lua_settop(lua, world - 1);
    seal_types(lua);
}
