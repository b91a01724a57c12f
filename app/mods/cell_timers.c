// Saved timers, one for each mod and cell. Each is a record; a queued timer whose record has
// changed is stale, and is skipped.
#include "mods/state.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define RECORD_GROUP "timers"

enum {
    MAX_CELL_TIMERS = 100'000,
    MAX_FIRED_PER_TICK = 256,
    CLOCK_SAVE_INTERVAL_TICKS = 10 * MOD_TICKS_PER_SECOND,
};

typedef struct timer_record {
    double due_tick;
    uint64_t serial;
    karst_cell cell;
    uint32_t padding;
} timer_record;

static record_key make_key(const mod *mod, karst_cell cell) {
    char name[40];
    snprintf(name, sizeof name, "%" PRId32 ",%" PRId32 ",%" PRId32, cell.x, cell.y, cell.z);
    return mod_make_record_key(mod, RECORD_GROUP, name);
}

static bool read_timer(const mod *mod, const char *key, timer *saved) {
    size_t size;
    const void *bytes = karst_record_get(mod->mods->world, key, &size);
    timer_record record;
    if (!bytes || size != sizeof record)
        return false;
    memcpy(&record, bytes, size);
    *saved = (timer){record.due_tick, record.serial, .cell = record.cell};
    return !isnan(record.due_tick);
}

static bool is_current(const mod *mod, const timer *queued) {
    timer saved;
    return read_timer(mod, make_key(mod, queued->cell).text, &saved) &&
           saved.serial == queued->serial;
}

static bool load_timer(void *context, const char *key) {
    mod *mod = context;
    timer saved;
    if (!read_timer(mod, key, &saved) || strcmp(key, make_key(mod, saved.cell).text) != 0)
        return true;
    if (saved.serial >= mod->mods->next_timer_serial)
        mod->mods->next_timer_serial = saved.serial + 1;
    mod->cell_timer_count++;
    return timer_queue_push(&mod->cell_timers, saved);
}

static void load_timers(lua_State *lua) {
    mod *mod = get_mod(lua);
    karst_error error;
    check_result(lua,
                 karst_record_list(get_world(lua), mod_make_record_key(mod, RECORD_GROUP, "").text,
                                   load_timer, mod, &error),
                 &error);
    if (mod->cell_timers.count < mod->cell_timer_count)
        luaL_error(lua, "out of memory");
}

// Each push writes no further than the element that has just been read.
static void remove_stale_timers(mod *mod) {
    timer_queue *queue = &mod->cell_timers;
    const size_t count = queue->count;
    queue->count = 0;
    for (size_t index = 0; index < count; index++)
        if (is_current(mod, &queue->items[index]))
            timer_queue_push(queue, queue->items[index]);
}

static int set_timer(lua_State *lua) {
    mod *mod = get_mod(lua);
    karst_world *world = get_world(lua);
    const karst_cell cell = check_cell_argument(lua, 1);
    const record_key key = make_key(mod, cell);
    const bool exists = read_timer(mod, key.text, &(timer){});
    karst_error error;
    luaL_checkany(lua, 4);
    if (lua_isnil(lua, 4)) {
        check_result(lua, karst_record_delete(world, key.text, &error), &error);
        mod->cell_timer_count -= exists;
        return 0;
    }
    timer added = mods_make_timer(mod->mods, check_duration_argument(lua, 4));
    added.cell = cell;
    check_result(lua, karst_get(world, cell, &(karst_contents){}, &error), &error);
    if (!exists && mod->cell_timer_count >= MAX_CELL_TIMERS)
        return luaL_error(lua, "a mod has at most %d cell timers", MAX_CELL_TIMERS);
    if (mod->cell_timers.count > 2 * mod->cell_timer_count + MAX_FIRED_PER_TICK)
        remove_stale_timers(mod);
    if (!timer_queue_push(&mod->cell_timers, added))
        return luaL_error(lua, "out of memory");
    const timer_record record = {added.due_tick, added.serial, .cell = cell};
    mods_save_clock(mod->mods);
    check_result(lua, karst_record_put(world, key.text, &record, sizeof record, &error), &error);
    mod->cell_timer_count += !exists;
    return 0;
}

static int get_timer(lua_State *lua) {
    const mod *mod = get_mod(lua);
    timer saved;
    if (read_timer(mod, make_key(mod, check_cell_argument(lua, 1)).text, &saved))
        lua_pushnumber(lua, fmax(ceil(saved.due_tick) - (double)mod->mods->tick, 0) /
                                MOD_TICKS_PER_SECOND);
    else
        lua_pushnil(lua);
    return 1;
}

// The record outlasts the listeners, so a timer whose listener fails fires again after a reload.
static void fire_timer(mod *mod, const timer *due) {
    karst_world *world = mod->mods->world;
    karst_contents contents;
    if (karst_get(world, due->cell, &contents, nullptr)) {
        char block[BLOCK_NAME_SIZE];
        snprintf(block, sizeof block, "%s", karst_block_describe(world, contents.block)->name);
        mod_dispatch(mod, &(mod_event){MOD_EVENT_BLOCK_TIMER, .cell = &due->cell, .block = block});
    }
    if (mod_is_running(mod) && is_current(mod, due) &&
        karst_record_delete(world, make_key(mod, due->cell).text, nullptr))
        mod->cell_timer_count--;
}

static void run_timers(mods *mods, void *) {
    FOR_MODS (mod, mods) {
        if (mod->cell_timer_count > 0 && mods->tick % CLOCK_SAVE_INTERVAL_TICKS == 0)
            mods_save_clock(mods);
        timer due;
        for (int count = 0; count < MAX_FIRED_PER_TICK &&
                            timer_queue_pop(&mod->cell_timers, (double)mods->tick, &due);
             count++)
            if (is_current(mod, &due))
                fire_timer(mod, &due);
    }
}

const mod_extension cell_timer_extension = {
    .world_functions = (const luaL_Reg[]){{"set_timer", set_timer}, {"get_timer", get_timer}, {}},
    .install = load_timers,
    .tick = run_timers};
