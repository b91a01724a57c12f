// What a file of Lua bindings for mods needs. Each mod has a lua_State of its own, which is also a
// script's, so script/values.h and get_world work in it.
//
// To add functions to `game`, `world` or the player object, define a mod_extension and name it in
// mods/extension_list.inc. Functions of `world` that plain scripts have too belong in app/script.
#pragma once

#include "script/interrupt.h"
#include "script/values.h"
#include "sim/mod_event.h"
#include "sim/sim.h"

typedef struct mods mods; // all the mods of one simulation
typedef struct mod mod;

// Every member may be null. `state` is `state_size` zeroed bytes, one block for each `mods`.
typedef struct mod_extension {
    const luaL_Reg *game_functions, *world_functions, *player_methods;
    void (*install)(lua_State *lua); // into each new state, for types and other globals

    size_t state_size;
    void (*open)(mods *mods, void *state);  // before any mod runs
    void (*close)(mods *mods, void *state); // after every mod has stopped
    void (*tick)(mods *mods, void *state);  // 20 times a second, before the mods' listeners

    // Follows the mods' listeners, unless one has vetoed `event`.
    void (*observe_event)(mods *mods, void *state, const mod_event *event);

    // `mod` has failed, or is about to be reloaded or closed: remove what it registered. Its
    // callbacks are dead already, and need no release.
    void (*release_mod)(mods *mods, void *state, const mod *mod);
} mod_extension;

#define MOD_EXTENSION(name) extern const mod_extension name;
#include "mods/extension_list.inc"
#undef MOD_EXTENSION

mod *get_mod(lua_State *lua);
mods *get_mods(lua_State *lua);
const char *mod_get_name(const mod *mod);
sim *mods_get_sim(const mods *mods);
void *mods_get_extension_state(const mods *mods, const mod_extension *extension);

// As sim_dispatch_mod_event. A binding may call it: nesting is bounded.
bool mods_dispatch(mods *mods, const mod_event *event);

// ---- Players ----

// Pushes the player object, or nil for nullptr. One player is always the same object in a mod.
void push_player(lua_State *lua, const player *player);

// Raises an error unless the value at `index` is a player object whose player has not left.
player *check_player_argument(lua_State *lua, int index);

// ---- Callbacks ----

// A Lua function that C keeps. It dies when its mod fails or reloads. Zeroed, it is dead.
typedef struct mod_callback {
    mod *mod;
    uint32_t generation;
    int reference;
} mod_callback;

typedef enum mod_call_result : uint8_t {
    MOD_CALL_FAILED, // the callback is dead or cannot run now, or its error has stopped the mod
    MOD_CALL_RETURNED_FALSE,
    MOD_CALL_RETURNED,
} mod_call_result;

// Raises an error unless the value at `index` is a function.
mod_callback mod_callback_retain(lua_State *lua, int index);
void mod_callback_release(mod_callback *callback); // zeroes it; a dead one is allowed
bool mod_callback_is_alive(mod_callback callback);

// Pushes a callback's arguments and returns their count. It may raise an error.
typedef int mod_argument_pusher(lua_State *lua, const void *context);

// Calls `callback` within the mod's limits, in the simulation's edit context. `push_arguments` may
// be null. The call may add and release callbacks, and may end in `release_mod`.
mod_call_result mod_callback_call(mod_callback callback, mod_argument_pusher *push_arguments,
                                  const void *context);

// A mod_argument_pusher whose `context` is a mod_event. It ignores the `type`.
int push_mod_event(lua_State *lua, const void *context);
