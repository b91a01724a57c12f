#include "shared/lua_limits.h"

#include "platform/clock.h"
#include "shared/error.h"

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <string.h>

enum { STRING_HEADER = 64, MAX_ARGUMENT_BYTES = 16 << 20, MIN_POLLED_ALLOCATION = 1 << 14 };

// The processor clock costs a system call, so it is read only this often by the wall clock.
constexpr double POLL_INTERVAL_SECONDS = 0.002;

// Before the first reading and after the last, wall time counts. The process may have been
// suspended, so it counts only up to this much.
constexpr double MAX_UNMEASURED_SECONDS = 0.02;

typedef enum limit : uint8_t {
    LIMIT_NONE,
    LIMIT_TIME,
    LIMIT_MEMORY,
    LIMIT_STRING,
    LIMIT_HEAP,
    LIMIT_CANCELLED,
} limit;

typedef struct limits {
    lua_limits_desc desc;
    lua_State *lua;
    size_t memory_used;
    double seconds, used_seconds;
    double resumed_at, polled_at; // by the wall clock; `polled_at` is infinite while paused
    double cpu_seconds;           // at `polled_at`, or NaN if it was not read
    karst_progress progress;
    limit exceeded;
} limits;

static limits *get_limits(lua_State *lua) {
    void *limits;
    lua_getallocf(lua, &limits);
    return limits;
}

static void describe_limit(const limits *limits, karst_error *error) {
    if (limits->exceeded == LIMIT_TIME)
        error_set(error, KARST_ERROR_LIMIT, "stopped at the time limit of %g s", limits->seconds);
    else if (limits->exceeded == LIMIT_HEAP)
        error_set(error, KARST_ERROR_MEMORY, "out of memory");
    else if (limits->exceeded == LIMIT_CANCELLED)
        error_set(error, KARST_ERROR_CANCELLED, "cancelled");
    else if (limits->exceeded == LIMIT_STRING)
        error_set(error, KARST_ERROR_LIMIT, "stopped at the memory limit of %d MiB for one string",
                  LUA_MAX_STRING_SIZE >> 20);
    else
        error_set(error, KARST_ERROR_LIMIT, "stopped at the memory limit of %d MiB",
                  limits->desc.mebibytes);
}

static void check_in_hook(lua_State *lua, lua_Debug *) { lua_limits_check(lua); }

static void set_exceeded_limit(limits *limits, limit exceeded) {
    if (limits->exceeded)
        return;
    limits->exceeded = exceeded;
    if (limits->lua)
        lua_sethook(limits->lua, check_in_hook, LUA_MASKCOUNT, 1);
}

void lua_limits_cancel(lua_State *lua) { set_exceeded_limit(get_limits(lua), LIMIT_CANCELLED); }

void lua_limits_report_heap_failure(lua_State *lua) {
    set_exceeded_limit(get_limits(lua), LIMIT_HEAP);
}

// ---- Time ----

void lua_limits_set_time(lua_State *lua, double seconds) {
    limits *limits = get_limits(lua);
    limits->seconds = seconds;
    limits->used_seconds = 0;
}

void lua_limits_resume(lua_State *lua) {
    limits *limits = get_limits(lua);
    limits->resumed_at = limits->polled_at = get_monotonic_seconds();
    limits->cpu_seconds = NAN;
}

double lua_limits_pause(lua_State *lua) {
    limits *limits = get_limits(lua);
    const double now = get_monotonic_seconds();
    limits->used_seconds += fmin(now - limits->polled_at, MAX_UNMEASURED_SECONDS);
    limits->polled_at = INFINITY;
    return now - limits->resumed_at;
}

static void read_clocks(limits *limits) {
    const double now = get_monotonic_seconds();
    if (now < limits->polled_at + POLL_INTERVAL_SECONDS)
        return;
    const double cpu_seconds = get_thread_cpu_seconds();
    limits->used_seconds += isnan(limits->cpu_seconds)
                                ? fmin(now - limits->polled_at, MAX_UNMEASURED_SECONDS)
                                : cpu_seconds - limits->cpu_seconds;
    limits->cpu_seconds = cpu_seconds;
    limits->polled_at = now;
    if (limits->progress.report && !limits->progress.report(limits->progress.context, 0))
        set_exceeded_limit(limits, LIMIT_CANCELLED);
}

// Returns false once a limit has been exceeded. It is a karst_progress callback.
static bool poll_limits(void *context, double) {
    limits *limits = context;
    if (!limits->exceeded)
        read_clocks(limits);
    if (limits->used_seconds > limits->seconds)
        set_exceeded_limit(limits, LIMIT_TIME);
    return !limits->exceeded;
}

karst_progress lua_limits_get_poller(lua_State *lua) {
    return (karst_progress){poll_limits, get_limits(lua)};
}

void lua_limits_set_progress(lua_State *lua, karst_progress progress) {
    get_limits(lua)->progress = progress;
}

// ---- Memory ----

static size_t get_memory_limit(const limits *limits) {
    return (size_t)limits->desc.mebibytes << 20;
}

// A failed allocation cannot report its source line. So one that exceeds a limit still succeeds, up
// to twice that limit, and a later instruction raises the error. A chain of __call metamethods runs
// no instruction, but grows the stack: so large blocks are refused once the time is over.
static void *reallocate_for_lua(void *context, void *block, size_t old_size, size_t size) {
    limits *limits = context;
    const size_t other_bytes = limits->memory_used - (block ? old_size : 0);
    if (size == 0) {
        heap_reallocate(limits->desc.heap, block, old_size, 0);
        limits->memory_used = other_bytes;
        return nullptr;
    }
    if (size >= MIN_POLLED_ALLOCATION && limits->desc.excludes_garbage && !poll_limits(limits, 0))
        return nullptr;
    if (!block && old_size == LUA_TSTRING && size > LUA_MAX_STRING_SIZE + STRING_HEADER)
        set_exceeded_limit(limits, LIMIT_STRING);
    const bool is_refused = other_bytes + size > 2 * get_memory_limit(limits);
    if (is_refused ||
        (!limits->desc.excludes_garbage && other_bytes + size > get_memory_limit(limits)))
        set_exceeded_limit(limits, LIMIT_MEMORY);
    void *resized =
        is_refused ? nullptr : heap_reallocate(limits->desc.heap, block, old_size, size);
    if (resized)
        limits->memory_used = other_bytes + size;
    else
        set_exceeded_limit(limits, LIMIT_HEAP);
    return resized;
}

void lua_limits_charge(lua_State *lua, ptrdiff_t size) {
    get_limits(lua)->memory_used += (size_t)size;
}

size_t lua_limits_get_memory(lua_State *lua) { return get_limits(lua)->memory_used; }

// ---- Checks ----

int lua_limits_check(lua_State *lua) {
    limits *limits = get_limits(lua);
    if (!limits->exceeded && limits->memory_used > get_memory_limit(limits)) {
        lua_gc(lua, LUA_GCCOLLECT);
        if (limits->memory_used > get_memory_limit(limits))
            set_exceeded_limit(limits, LIMIT_MEMORY);
    }
    if (poll_limits(limits, 0))
        return lua_gettop(lua);
    lua_sethook(lua, check_in_hook, LUA_MASKCOUNT, 1); // `lua` may be a coroutine
    karst_error cause;
    describe_limit(limits, &cause);
    lua_pushstring(lua, cause.message);
    return lua_error(lua);
}

// Wraps the C function in its upvalue, which scans each of any number of string arguments.
static int call_with_bounded_arguments(lua_State *lua) {
    size_t byte_count = 0;
    for (int index = lua_gettop(lua); index > 0; index--)
        if (lua_type(lua, index) == LUA_TSTRING)
            byte_count += lua_rawlen(lua, index);
    if (byte_count > MAX_ARGUMENT_BYTES)
        return luaL_error(lua, "the arguments are over the limit of %d MiB of strings in one call",
                          MAX_ARGUMENT_BYTES >> 20);
    const int result_count = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    if (byte_count > LUA_MAX_STRING_SIZE)
        lua_limits_check(lua);
    return result_count;
}

static void limit_argument_bytes(lua_State *lua, const char *library, const char *name) {
    lua_getglobal(lua, library);
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, call_with_bounded_arguments, 1);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

void lua_limits_guard_strings(lua_State *lua) {
    limit_argument_bytes(lua, LUA_MATHLIBNAME, "max");
    limit_argument_bytes(lua, LUA_MATHLIBNAME, "min");
    limit_argument_bytes(lua, LUA_STRLIBNAME, "char");
    limit_argument_bytes(lua, LUA_STRLIBNAME, "format");
}

// ---- Calls ----

static bool starts_with_file(const char *message, const char *file) {
    const size_t length = strlen(file);
    return strncmp(message, file, length) == 0 && message[length] == ':';
}

// Message handler: prefixes the error with the innermost file and line of user code.
static int locate_error(lua_State *lua) {
    const char *message = lua_isstring(lua, 1) ? lua_tostring(lua, 1) : "an error with no message";
    karst_error cause;
    if (get_limits(lua)->exceeded) { // a cancelled engine call has raised an error of its own
        describe_limit(get_limits(lua), &cause);
        message = cause.message;
    }
    if (starts_with_file(message, LUA_PRELUDE_NAME) && strchr(message, ' '))
        message = strchr(message, ' ') + 1;
    lua_Debug frame, innermost = {};
    for (int level = 0; level < 32 && lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.source[0] != '@')
            continue;
        if (starts_with_file(message, frame.short_src)) {
            lua_pushfstring(lua, "%s%s", frame.source + 1, message + strlen(frame.short_src));
            return 1;
        }
        if (!innermost.source)
            innermost = frame;
    }
    if (innermost.source)
        lua_pushfstring(lua, "%s:%d: %s", innermost.source + 1, innermost.currentline, message);
    else
        lua_pushstring(lua, message);
    return 1;
}

bool lua_limits_call(lua_State *lua, int argument_count, int result_count, karst_error *error) {
    const limits *limits = get_limits(lua);
    const int handler = lua_gettop(lua) - argument_count;
    lua_pushcfunction(lua, locate_error);
    lua_insert(lua, handler);
    const int status = lua_pcall(lua, argument_count, result_count, handler);
    lua_remove(lua, handler);
    if (status == LUA_OK && !limits->exceeded)
        return true;

    if (limits->exceeded == LIMIT_HEAP || limits->exceeded == LIMIT_CANCELLED ||
        (limits->exceeded && status != LUA_ERRRUN))
        describe_limit(limits, error);
    else
        error_set(error, limits->exceeded ? KARST_ERROR_LIMIT : KARST_ERROR_DATA, "%s",
                  lua_tostring(lua, -1));
    lua_settop(lua, handler - 1);
    return false;
}

// ---- States ----

lua_State *lua_limits_open(const lua_limits_desc *desc) {
    limits *limits = heap_allocate(desc->heap, sizeof *limits);
    if (!limits)
        return nullptr;
    *limits = (struct limits){*desc, .seconds = INFINITY, .polled_at = INFINITY};
    lua_State *lua = limits->lua = lua_newstate(reallocate_for_lua, limits);
    if (lua)
        lua_sethook(lua, check_in_hook, LUA_MASKCOUNT, desc->instructions_per_check);
    else
        heap_free(limits);
    return lua;
}

void lua_limits_close(lua_State *lua) {
    if (!lua)
        return;
    limits *limits = get_limits(lua);
    limits->lua = nullptr;
    lua_close(lua);
    heap_free(limits);
}
