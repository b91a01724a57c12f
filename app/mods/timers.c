// The mods' clock, timeouts and intervals.
#include "mods/state.h"

#include <math.h>
#include <string.h>

#define CLOCK_KEY "mods/clock"

// Durations such as 0.15 s are not exact in binary, and must not take an extra tick.
constexpr double ROUNDING_TICKS = 1e-6;

static void load_clock(mods *mods, void *) {
    size_t size;
    const void *bytes = karst_record_get(mods->world, CLOCK_KEY, &size);
    if (bytes && size == sizeof mods->tick)
        memcpy(&mods->tick, bytes, size);
}

// After a failure the saved clock lags, which only delays timers.
void mods_save_clock(const mods *mods) {
    karst_record_put(mods->world, CLOCK_KEY, &mods->tick, sizeof mods->tick, nullptr);
}

static void close_clock(mods *mods, void *) { mods_save_clock(mods); }

double check_duration_argument(lua_State *lua, int index) {
    const double seconds = check_number_argument(lua, index);
    luaL_argcheck(lua, seconds >= 0, index, "the seconds must not be negative");
    return seconds * MOD_TICKS_PER_SECOND;
}

timer mods_make_timer(mods *mods, double delay_ticks) {
    return (timer){.due_tick = (double)mods->tick + fmax(delay_ticks - ROUNDING_TICKS, 0.5),
                   .serial = mods->next_timer_serial++};
}

static int add_timer(lua_State *lua, bool repeats) {
    mod *mod = get_mod(lua);
    const double delay_ticks = check_duration_argument(lua, 1);
    timer added = mods_make_timer(mod->mods, delay_ticks);
    added.handle = push_handle(lua, 2);
    added.handle->interval_ticks = repeats ? fmax(delay_ticks, 1) : 0;
    return timer_queue_push(&mod->timers, added) ? 1 : luaL_error(lua, "out of memory");
}

static int set_timeout(lua_State *lua) { return add_timer(lua, false); }
static int set_interval(lua_State *lua) { return add_timer(lua, true); }

static int get_time(lua_State *lua) {
    lua_pushnumber(lua, (double)get_mods(lua)->tick / MOD_TICKS_PER_SECOND);
    return 1;
}

// A mod that stops has no timers left.
static void run_timers(mods *mods, void *) {
    FOR_MODS (mod, mods)
        for (timer due; timer_queue_pop(&mod->timers, (double)mods->tick, &due);) {
            const bool repeats = due.handle->interval_ticks > 0 && due.handle->callback.mod;
            due.due_tick += due.handle->interval_ticks;
            if (repeats)
                timer_queue_push(&mod->timers, due);
            mod_callback_call(due.handle->callback, nullptr, nullptr);
            if (!repeats && mod_is_running(mod))
                mod_handle_release(mod, due.handle);
        }
}

const mod_extension timer_extension = {.game_functions =
                                           (const luaL_Reg[]){{"set_timeout", set_timeout},
                                                              {"set_interval", set_interval},
                                                              {"get_time", get_time},
                                                              {}},
                                       .open = load_clock,
                                       .close = close_clock,
                                       .tick = run_timers};
