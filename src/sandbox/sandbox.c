#include "sandbox/sandbox.h"

#include "base/result.h"
#include "platform/file.h"
#include "platform/locale.h"
#include "sandbox/built_in.h"
#include "shared/source_file.h"
#include "shared/string_search.h"

#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

#define PRELUDE_FILE "sandbox.lua"

enum { INSTRUCTIONS_PER_CHECK = 64 };

void sandbox_check_memory(lua_State *lua, const karst_error *cause) {
    if (cause->status != KARST_ERROR_MEMORY)
        return;
    lua_limits_report_heap_failure(lua);
    lua_limits_check(lua);
}

// ---- Calls ----------------------------------------------------------------------------------

// Leaves `results` values on the stack if it succeeds, and none if it fails.
static bool call_protected(lua_State *lua, lua_CFunction function, void *context, int results,
                           karst_error *error) {
    const int top = lua_gettop(lua);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, context);
    if (top > 0)
        lua_pushvalue(lua, top);
    // Lua's numbers and string order follow the thread's locale.
    const saved_locale host_locale = locale_use_c();
    const bool ok = lua_limits_call(lua, lua_gettop(lua) - top - 1, results, error);
    locale_restore(host_locale);
    return ok;
}

bool sandbox_call_protected(lua_State *lua, lua_CFunction function, void *context,
                            karst_error *error) {
    return call_protected(lua, function, context, 0, error);
}

typedef struct program {
    const char *name;
    const void *text; // nullptr to read the file of that name
    size_t size;
    bool unreadable;
} program;

static int run_program(lua_State *lua) {
    program *code = lua_touserdata(lua, 1);
    int status = code->text ? luaL_loadbufferx(lua, code->text, code->size,
                                               lua_pushfstring(lua, "@%s", code->name), "t")
                            : source_file_load(lua, code->name, lua_limits_check);
    code->unreadable = status == LUA_ERRFILE;
    if (status != LUA_OK)
        return lua_error(lua);
    lua_call(lua, 0, 1);
    return 1;
}

static bool run_code(lua_State *lua, program code, karst_error *error) {
    if (call_protected(lua, run_program, &code, 1, error))
        return true;
    if (error && code.unreadable)
        error->status = KARST_ERROR_FILE;
    if (error && !strstr(error->message, ".lua:") && !strstr(error->message, code.name))
        error_prefix(error, code.name);
    return false;
}

bool sandbox_run_file(lua_State *lua, const char *path, karst_error *error) {
    file_status file;
    if (file_get_status(path, &file) && file.size > SANDBOX_FILE_SIZE)
        return fail(error, KARST_ERROR_LIMIT, "%s: over the limit of %d MiB for a Lua file", path,
                    SANDBOX_FILE_SIZE >> 20);
    return run_code(lua, (program){.name = path}, error);
}

bool sandbox_run_text(lua_State *lua, const char *name, karst_bytes text, karst_error *error) {
    return run_code(
        lua, (program){.name = name, .text = text.size ? text.data : "", .size = text.size}, error);
}

bool sandbox_run_built_in(lua_State *lua, const char *name, karst_error *error) {
    program code = {.name = name};
    code.text = built_in_file(name, &code.size);
    if (!code.text)
        return fail(error, KARST_ERROR_FILE, "%s: no such built-in file", name);
    return run_code(lua, code, error);
}

// ---- States ---------------------------------------------------------------------------------

// Only the prelude sees the real libraries. What it returns becomes the table of globals.
static int install_globals(lua_State *lua) {
    luaL_requiref(lua, LUA_GNAME, luaopen_base, true);
    luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, true);
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, true);
    luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, true);
    string_search_install(lua, lua_limits_check);
    lua_limits_guard_strings(lua);
    size_t size;
    const char *prelude = (const char *)built_in_file(PRELUDE_FILE, &size);
    if (luaL_loadbufferx(lua, prelude, size, "=" LUA_PRELUDE_NAME, "t") != LUA_OK)
        return lua_error(lua);
    lua_pushcfunction(lua, lua_limits_check);
    lua_pushinteger(lua, SANDBOX_STRING_SIZE);
    lua_call(lua, 2, 1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    return 0;
}

lua_State *sandbox_open(heap *heap, karst_error *error) {
    lua_State *lua = lua_limits_open(&(lua_limits_desc){
        heap, SANDBOX_MEBIBYTES, .instructions_per_check = INSTRUCTIONS_PER_CHECK});
    if (!lua) {
        (void)fail_memory(error);
    } else if (sandbox_call_protected(lua, install_globals, nullptr, error)) {
        lua_limits_set_time(lua, SANDBOX_SECONDS);
        lua_limits_resume(lua);
        return lua;
    }
    sandbox_close(lua);
    return nullptr;
}

void sandbox_close(lua_State *lua) { lua_limits_close(lua); }
