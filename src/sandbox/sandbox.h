// A Lua state for untrusted code, with time and memory limits. It has the deterministic parts of
// the string, table and math libraries.
#pragma once

#include "karst.h"
#include "shared/lua_limits.h"

enum {
    SANDBOX_SECONDS = 2,     // of processor time, from opening
    SANDBOX_MEBIBYTES = 128, // garbage included
    SANDBOX_STRING_SIZE = LUA_MAX_STRING_SIZE,
    SANDBOX_FILE_SIZE = 16 << 20,
};

// Use the state on the thread that opened it. content/sandbox.lua lists its globals.
[[nodiscard]] lua_State *sandbox_open(heap *heap, karst_error *error);
void sandbox_close(lua_State *lua); // nullptr is allowed

// Raises a Lua error if a limit has been exceeded. Call it from long-running C functions.
static inline void sandbox_check_limits(lua_State *lua) { lua_limits_check(lua); }

// If `cause` is KARST_ERROR_MEMORY, raises an error that the Lua code cannot catch.
void sandbox_check_memory(lua_State *lua, const karst_error *cause);

// Each runs Lua text and leaves its first result on the stack. A failure names file and line.
[[nodiscard]] bool sandbox_run_file(lua_State *lua, const char *path, karst_error *error);
[[nodiscard]] bool sandbox_run_text(lua_State *lua, const char *name, karst_bytes text,
                                    karst_error *error);
[[nodiscard]] bool sandbox_run_built_in(lua_State *lua, const char *name,
                                        karst_error *error); // under content/

// Calls `function` in protected mode, with `context` as a light userdata for its first argument.
// Its second is whatever is on top of the stack, which is left as it was.
[[nodiscard]] bool sandbox_call_protected(lua_State *lua, lua_CFunction function, void *context,
                                          karst_error *error);
