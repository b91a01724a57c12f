// The runtime's state, private to its own files. Other bindings need only mods/mod.h.
#pragma once

#include "mods/mod.h"
#include "mods/mods.h"
#include "mods/timer_queue.h"

#define PLAYER_TYPE "player"

enum { MOD_TICKS_PER_SECOND = 20, MAX_MOD_VALUE_SIZE = 64 << 10 };

// The listeners of game.emit follow those of the built-in events.
enum { CUSTOM_EVENT = MOD_EVENT_TYPE_COUNT };

typedef enum filter_kind : uint8_t {
    FILTER_BLOCK,
    FILTER_ITEM,
    FILTER_ENTITY,
    FILTER_KIND_COUNT
} filter_kind;

// A listener or a timer: a userdata, which the registry keeps alive until the runtime releases it.
typedef struct mod_handle {
    mod_callback callback; // dead once the handle is removed
    int reference;         // to this userdata
    double interval_ticks; // of an interval or a random tick; else 0
    // A listener's user value keeps these alive.
    const char *custom_name;
    const char **filters[FILTER_KIND_COUNT]; // each ends with nullptr; nullptr matches anything
} mod_handle;

typedef ARRAY(mod_handle *) handle_list;

struct mod {
    script script; // first, for get_mod; its `lua` is nullptr unless the mod has started
    mods *mods;
    mod_entry entry;
    mod_stamps stamps;
    uint32_t generation; // counts its starts
    karst_error error;   // why it is not running, until it starts again
    int call_depth;
    uint64_t scope_serial; // of the scope whose time limit it has
    double total_seconds, sampled_seconds, load;

    // These last until it stops.
    handle_list listeners[CUSTOM_EVENT + 1];
    bool has_removed_listeners;
    timer_queue timers, cell_timers;
    size_t cell_timer_count; // `cell_timers` also holds replaced ones
    ptrdiff_t storage_growth;
};

struct mods {
    mods_desc desc; // without its `list`
    karst_world *world;
    karst_context *context;
    mod *items; // each follows its dependencies
    size_t count;
    void **extension_states;

    int scope_depth, call_depth;
    uint64_t scope_serial;
    karst_context *outer_context;
    mod *current; // whose code is executing, or nullptr

    uint64_t tick; // saved with the world
    double pending_seconds, next_reload_time;
    uint64_t next_timer_serial;
    uint32_t random_tick_version; // counts the listeners of random ticks ever added
};

#define FOR_MODS(name, mods)                                                                       \
    for (struct mod *name = (mods)->items; name < (mods)->items + (mods)->count; name++)

static inline bool mod_is_running(const mod *mod) { return mod->script.lua && !mod->error.status; }

// ---- mods.c ----

extern const mod_extension *const MOD_EXTENSIONS[]; // ends with nullptr

mod *mods_find(const mods *mods, const char *name); // nullptr if it is absent

// Stops `mod` after its `error` has been set, and reports that.
void mod_disable(mod *mod);

// ---- environment.c ----

// Sets the globals of a new state. It may raise an error.
void install_mod_environment(lua_State *lua);

// ---- calls.c ----

// A scope is one event or tick from outside. In it, edits use the simulation's context, and all the
// calls into a mod share one time limit. Scopes nest.
void mods_begin_scope(mods *mods);
void mods_end_scope(mods *mods);

// Calls `function` with `context` as a light userdata. An error disables `mod`.
bool mod_call(mod *mod, lua_CFunction function, void *context);

// Pushes a new handle for the function at `index`.
mod_handle *push_handle(lua_State *lua, int index);
void mod_handle_release(mod *mod, mod_handle *handle);

// ---- events.c ----

// Runs the listeners of `mod` alone. Returns false if one vetoes `event`.
bool mod_dispatch(mod *mod, const mod_event *event);

bool filter_matches(const char *const *filter, const char *name);
void mod_collect_removed_listeners(mod *mod);

// ---- timers.c ----

// Returns the ticks in the argument, which is in seconds.
double check_duration_argument(lua_State *lua, int index);

// Returns a timer that is due after `delay_ticks`, and no sooner than the next tick.
timer mods_make_timer(mods *mods, double delay_ticks);

// Puts the tick into the world's records, so that it is saved with what refers to it.
void mods_save_clock(const mods *mods);

// ---- storage.c ----

typedef struct record_key {
    char text[117];
} record_key;

// Returns "mods/MOD/`group`/`name`". `group` has at most 7 bytes, and `name` 64.
record_key mod_make_record_key(const mod *mod, const char *group, const char *name);
