// Lua states with limits on processor time and memory. Once one is exceeded, every further
// instruction raises an error, so pcall cannot suppress it.
#pragma once

#include "shared/heap.h"

#include <lua.h>

// The chunk name of Lua code that sets up a state. Errors do not show its lines.
#define LUA_PRELUDE_NAME "prelude"

enum { LUA_MAX_STRING_SIZE = 1 << 20 };

typedef struct lua_limits_desc {
    heap *heap;
    int mebibytes;
    bool excludes_garbage; // collects before it judges, which makes the limit non-deterministic
    int instructions_per_check; // one may take milliseconds, as when it compares long strings
} lua_limits_desc;

// Returns a state with no libraries, no time limit and a paused clock, or nullptr if memory runs
// out.
[[nodiscard]] lua_State *lua_limits_open(const lua_limits_desc *desc);
void lua_limits_close(lua_State *lua); // nullptr is allowed

// Allows `seconds` of processor time from now.
void lua_limits_set_time(lua_State *lua, double seconds);

// Only the time from a resume to a pause counts. A pause returns that wall time.
double lua_limits_pause(lua_State *lua);
void lua_limits_resume(lua_State *lua);

// Lets `progress` cancel the code. It is polled every few milliseconds, with a fraction of 0.
void lua_limits_set_progress(lua_State *lua, karst_progress progress);

// Raises an error if a limit has been exceeded. Call it from long-running C functions. As a
// lua_CFunction it returns its arguments.
int lua_limits_check(lua_State *lua);

// For C code that must not raise: it cancels once lua_limits_check would raise.
karst_progress lua_limits_get_poller(lua_State *lua);

// Each acts as an exceeded limit, and does not raise.
void lua_limits_cancel(lua_State *lua);
void lua_limits_report_heap_failure(lua_State *lua);

// Counts `size` bytes outside the state against its limit, or releases them if it is negative.
void lua_limits_charge(lua_State *lua, ptrdiff_t size);
size_t lua_limits_get_memory(lua_State *lua);

// Makes the standard functions that scan any number of strings check the limits.
void lua_limits_guard_strings(lua_State *lua);

// Calls the function below `argument_count` arguments in protected mode. A failure leaves no
// results, and `error` names the innermost file and line. Its status is KARST_ERROR_DATA unless a
// limit has been exceeded. Only chunks whose names start with '@' count as files.
[[nodiscard]] bool lua_limits_call(lua_State *lua, int argument_count, int result_count,
                                   karst_error *error);
