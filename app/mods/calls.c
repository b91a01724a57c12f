// Calls into a mod's Lua state, and the callbacks and handles that refer to its functions.
#include "mods/state.h"
#include "shared/lua_limits.h"

#define HANDLE_TYPE "handle"

enum { MAX_CALL_DEPTH = 16 };

void mods_begin_scope(mods *mods) {
    if (mods->scope_depth++ > 0)
        return;
    mods->scope_serial++;
    mods->outer_context = karst_world_set_context(mods->world, mods->context);
}

void mods_end_scope(mods *mods) {
    if (--mods->scope_depth > 0)
        return;
    karst_world_set_context(mods->world, mods->outer_context);
    FOR_MODS (mod, mods)
        mod_collect_removed_listeners(mod);
}

// Charges the time from now on to `next`, which may be nullptr.
static void switch_mod(mods *mods, mod *next) {
    if (mods->current)
        mods->current->total_seconds += lua_limits_pause(mods->current->script.lua);
    mods->current = next;
    if (!next)
        return;
    if (next->scope_serial != mods->scope_serial)
        lua_limits_set_time(next->script.lua, mods->desc.time_limit_seconds);
    next->scope_serial = mods->scope_serial;
    lua_limits_resume(next->script.lua);
}

static int raise_nesting_error(lua_State *lua) {
    return luaL_error(lua, "events are nested more than %d deep", MAX_CALL_DEPTH);
}

// A mod that fails in a nested call keeps its state until its outermost call has unwound.
bool mod_call(mod *mod, lua_CFunction function, void *context) {
    mods *mods = mod->mods;
    lua_State *lua = mod->script.lua;
    if (!mod_is_running(mod) || sim_are_mods_suspended(mods->desc.sim) ||
        !lua_checkstack(lua, LUA_MINSTACK))
        return false;
    struct mod *caller = mods->current;
    mods_begin_scope(mods);
    karst_context *caller_context = karst_world_set_context(mods->world, mods->context);
    const karst_progress progress =
        karst_world_set_progress(mods->world, lua_limits_get_poller(lua));
    switch_mod(mods, mod);
    mod->call_depth++;
    lua_pushcfunction(lua, ++mods->call_depth > MAX_CALL_DEPTH ? raise_nesting_error : function);
    lua_pushlightuserdata(lua, context);
    karst_error error;
    const bool ok = lua_limits_call(lua, 1, 0, &error);
    mods->call_depth--;
    mod->call_depth--;
    if (!ok && !mod->error.status) {
        mod->error = error;
        lua_limits_cancel(lua);
    }
    switch_mod(mods, nullptr);
    karst_world_set_progress(mods->world, progress);
    if (mod->error.status && mod->call_depth == 0)
        mod_disable(mod);
    switch_mod(mods, caller);
    karst_world_set_context(mods->world, caller_context);
    mods_end_scope(mods);
    return ok;
}

// ---- Callbacks ----

mod_callback mod_callback_retain(lua_State *lua, int index) {
    luaL_checktype(lua, index, LUA_TFUNCTION);
    lua_pushvalue(lua, index);
    return (mod_callback){get_mod(lua), get_mod(lua)->generation, luaL_ref(lua, LUA_REGISTRYINDEX)};
}

bool mod_callback_is_alive(mod_callback callback) {
    return callback.mod && callback.generation == callback.mod->generation &&
           mod_is_running(callback.mod);
}

// A reference that cannot be released for lack of stack lasts until the mod stops.
static void release_reference(const mod *mod, int reference) {
    if (lua_checkstack(mod->script.lua, 2))
        luaL_unref(mod->script.lua, LUA_REGISTRYINDEX, reference);
}

void mod_callback_release(mod_callback *callback) {
    if (mod_callback_is_alive(*callback))
        release_reference(callback->mod, callback->reference);
    *callback = (mod_callback){};
}

typedef struct callback_call {
    int reference;
    mod_argument_pusher *push_arguments;
    const void *context;
    bool has_returned_false;
} callback_call;

static int run_callback(lua_State *lua) {
    callback_call *call = lua_touserdata(lua, 1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, call->reference);
    lua_call(lua, call->push_arguments ? call->push_arguments(lua, call->context) : 0, 1);
    call->has_returned_false = lua_isboolean(lua, -1) && !lua_toboolean(lua, -1);
    return 0;
}

mod_call_result mod_callback_call(mod_callback callback, mod_argument_pusher *push_arguments,
                                  const void *context) {
    callback_call call = {callback.reference, push_arguments, .context = context};
    if (!mod_callback_is_alive(callback) || !mod_call(callback.mod, run_callback, &call))
        return MOD_CALL_FAILED;
    return call.has_returned_false ? MOD_CALL_RETURNED_FALSE : MOD_CALL_RETURNED;
}

// ---- Handles ----

mod_handle *push_handle(lua_State *lua, int index) {
    luaL_checktype(lua, index, LUA_TFUNCTION);
    mod_handle *handle = lua_newuserdatauv(lua, sizeof *handle, 1);
    *handle = (mod_handle){.callback = mod_callback_retain(lua, index)};
    luaL_setmetatable(lua, HANDLE_TYPE);
    lua_pushvalue(lua, -1);
    handle->reference = luaL_ref(lua, LUA_REGISTRYINDEX);
    return handle;
}

void mod_handle_release(mod *mod, mod_handle *handle) {
    mod_callback_release(&handle->callback);
    release_reference(mod, handle->reference);
}

static int remove_handle(lua_State *lua) {
    mod_handle *handle = luaL_checkudata(lua, 1, HANDLE_TYPE);
    mod_callback_release(&handle->callback);
    get_mod(lua)->has_removed_listeners |= lua_getiuservalue(lua, 1, 1) != LUA_TNIL;
    return 0;
}

static void define_handle_type(lua_State *lua) {
    define_type(lua, HANDLE_TYPE, (const luaL_Reg[]){{"remove", remove_handle}, {}});
}

const mod_extension handle_extension = {.install = define_handle_type};
