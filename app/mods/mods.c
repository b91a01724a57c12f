// Opens, starts, stops, reloads and ticks mods.
#include "common/failure.h"
#include "mods/state.h"
#include "platform/clock.h"
#include "shared/lua_limits.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOD_MEBIBYTES = 128, INSTRUCTIONS_PER_CHECK = 256 };

constexpr double LOADING_SECONDS = 5;
constexpr double DEFAULT_TIME_LIMIT_SECONDS = 1;
constexpr double RELOAD_POLL_SECONDS = 0.4;

// Three ticks of the simulation add up to slightly less than one of the mods.
constexpr double TICK_EPSILON = 1e-9;

const mod_extension *const MOD_EXTENSIONS[] = {
#define MOD_EXTENSION(name) &(name),
#include "mods/extension_list.inc"
#undef MOD_EXTENSION
    nullptr};

// Calls the member `hook` of each extension that has one.
#define NOTIFY_EXTENSIONS(mods, hook, ...)                                                         \
    for (size_t index = 0; MOD_EXTENSIONS[index]; index++)                                         \
        if (MOD_EXTENSIONS[index]->hook)                                                           \
    MOD_EXTENSIONS[index]->hook(mods, (mods)->extension_states[index] __VA_OPT__(, ) __VA_ARGS__)

mod *get_mod(lua_State *lua) { return (mod *)get_script(lua); }
mods *get_mods(lua_State *lua) { return get_mod(lua)->mods; }
const char *mod_get_name(const mod *mod) { return mod->entry.manifest.name.text; }
sim *mods_get_sim(const mods *mods) { return mods->desc.sim; }

void *mods_get_extension_state(const mods *mods, const mod_extension *extension) {
    size_t index = 0;
    while (MOD_EXTENSIONS[index] != extension)
        index++;
    return mods->extension_states[index];
}

mod *mods_find(const mods *mods, const char *name) {
    FOR_MODS (mod, mods)
        if (strcmp(mod_get_name(mod), name) == 0)
            return mod;
    return nullptr;
}

// The text follows the mod's name.
[[gnu::format(printf, 3, 4)]] static void report(const mod *mod, mod_report_type type,
                                                 const char *format, ...) {
    char text[2 * sizeof mod->error.message];
    const size_t length = (size_t)snprintf(text, sizeof text, "mod '%s' ", mod_get_name(mod));
    va_list values;
    va_start(values, format);
    vsnprintf(text + length, sizeof text - length, format, values);
    va_end(values);
    mod->mods->desc.report(mod->mods->desc.context, type, mod_get_name(mod), text);
}

static void report_print(void *context, const char *text) {
    const mod *mod = context;
    mod->mods->desc.report(mod->mods->desc.context, MOD_REPORT_PRINT, mod_get_name(mod), text);
}

// ---- Stopping ----

static void stop_mod(mod *mod) {
    lua_State *lua = mod->script.lua;
    if (!lua)
        return;
    mod->script.lua = nullptr;
    NOTIFY_EXTENSIONS(mod->mods, release_mod, mod);
    lua_limits_close(lua);
    for (int type = 0; type <= CUSTOM_EVENT; type++) {
        array_free(&mod->listeners[type]);
        mod->listeners[type] = (handle_list){};
    }
    array_free(&mod->timers);
    array_free(&mod->cell_timers);
    mod->timers = mod->cell_timers = (timer_queue){};
    mod->cell_timer_count = 0;
    mod->storage_growth = 0;
}

static bool depends_on(const mod *dependent, const mod *dependency) {
    const mod_manifest *manifest = &dependent->entry.manifest;
    for (size_t index = 0; index < manifest->dependency_count; index++)
        if (strcmp(manifest->dependencies[index].name.text, mod_get_name(dependency)) == 0)
            return true;
    return false;
}

void mod_disable(mod *mod) {
    mods *mods = mod->mods;
    stop_mod(mod);
    karst_error error;
    if (mod->error.status != KARST_ERROR_DATA &&
        !(sim_save(mods->desc.sim, &error) && karst_world_save(mods->world, &error)))
        sim_emit_event(mods->desc.sim, &(sim_event){SIM_EVENT_ERROR, .error = error});
    char dependents[256] = "";
    FOR_MODS (other, mods)
        if (mod_is_running(other) && depends_on(other, mod))
            snprintf(dependents + strlen(dependents), sizeof dependents - strlen(dependents),
                     "%s'%s'",
                     *dependents ? ", " : "; still running without it: ", mod_get_name(other));
    report(mod, MOD_REPORT_ERROR, "is disabled: %s%s", mod->error.message, dependents);
}

// ---- Starting ----

static int run_code_file(lua_State *lua) {
    lua_limits_set_time(lua, LOADING_SECONDS);
    install_mod_environment(lua);
    mod_source_load_file(lua, &get_mod(lua)->entry.source, MOD_CODE_FILE);
    lua_call(lua, 0, 0);
    return 0;
}

static bool check_dependencies(mod *mod) {
    const mod_manifest *manifest = &mod->entry.manifest;
    for (size_t index = 0; index < manifest->dependency_count; index++) {
        const mod_dependency *dependency = &manifest->dependencies[index];
        if (!dependency->is_optional && mods_find(mod->mods, dependency->name.text)->error.status)
            return failure(&mod->error, KARST_ERROR_DATA,
                           "it needs the mod '%s', which is disabled", dependency->name.text);
    }
    return true;
}

static void start_mod(mod *mod) {
    mod->error = (karst_error){};
    mod->generation++;
    if (!check_dependencies(mod)) {
        report(mod, MOD_REPORT_NOTICE, "is disabled: %s", mod->error.message);
        return;
    }
    if (!mod_source_has_file(&mod->entry.source, MOD_CODE_FILE))
        return;
    mod->script = (script){.desc = {mod->mods->world, .print = report_print, .context = mod,
                                    .sim = mod->mods->desc.sim},
                           .lua = lua_limits_open(&(lua_limits_desc){.mebibytes = MOD_MEBIBYTES,
                                                                     .excludes_garbage = true,
                                                                     .instructions_per_check =
                                                                         INSTRUCTIONS_PER_CHECK}),
                           .is_sandboxed = true};
    if (!mod->script.lua) {
        describe_failure(&mod->error, KARST_ERROR_MEMORY, "out of memory");
        mod_disable(mod);
        return;
    }
    *(script **)lua_getextraspace(mod->script.lua) = &mod->script;
    mod_call(mod, run_code_file, nullptr);
}

// A mod that has loaded again knows nothing of the players who are there.
static void announce_players(mod *mod) {
    mod_event event = {MOD_EVENT_PLAYER_JOIN,
                       .fields = {{"is_reload", MOD_FIELD_BOOLEAN, .boolean = true}}};
    while ((event.player = sim_get_next_player(mod->mods->desc.sim, event.player)))
        mod_dispatch(mod, &event);
}

// Dependents load again too, since they may have required the files that changed.
void mods_reload_changed(mods *mods) {
    bool is_stale[MAX_MODS] = {};
    FOR_MODS (mod, mods) {
        if (mod->entry.error.status)
            continue;
        const mod_stamps previous = mod->stamps;
        if (!mod->entry.source.is_built_in)
            mod->stamps = mod_source_compute_stamps(&mod->entry.source);
        bool *reloads = &is_stale[mod - mods->items];
        *reloads = mod->stamps.code != previous.code;
        FOR_MODS (other, mods)
            *reloads |= is_stale[other - mods->items] && depends_on(mod, other);
        if (*reloads)
            stop_mod(mod);
        if (mod->stamps.data != previous.data)
            report(mod, MOD_REPORT_NOTICE,
                   "has a changed pack or manifest: open the world again to apply it");
    }
    FOR_MODS (mod, mods)
        if (is_stale[mod - mods->items]) {
            start_mod(mod);
            announce_players(mod);
            if (!mod->error.status)
                report(mod, MOD_REPORT_NOTICE, "is reloaded");
        }
}

// ---- The simulation's hooks ----

bool mods_dispatch(mods *mods, const mod_event *event) {
    if (sim_are_mods_suspended(mods->desc.sim))
        return true;
    bool is_allowed = true;
    mods_begin_scope(mods);
    FOR_MODS (mod, mods)
        is_allowed = is_allowed && mod_dispatch(mod, event);
    if (is_allowed) {
        NOTIFY_EXTENSIONS(mods, observe_event, event);
    }
    mods_end_scope(mods);
    return is_allowed;
}

static bool dispatch_event(void *context, const mod_event *event) {
    return mods_dispatch(context, event);
}

static void run_tick(mods *mods) {
    mods->tick++;
    mods_begin_scope(mods);
    NOTIFY_EXTENSIONS(mods, tick);
    mods_dispatch(mods,
                  &(mod_event){MOD_EVENT_TICK, .fields = {{"seconds", MOD_FIELD_NUMBER,
                                                           .number = 1.0 / MOD_TICKS_PER_SECOND}}});
    mods_end_scope(mods);
    if (mods->tick % MOD_TICKS_PER_SECOND == 0)
        FOR_MODS (mod, mods) {
            mod->load = mod->total_seconds - mod->sampled_seconds;
            mod->sampled_seconds = mod->total_seconds;
        }
}

static void advance_mods(void *context, double seconds) {
    constexpr double tick_seconds = 1.0 / MOD_TICKS_PER_SECOND;
    mods *mods = context;
    mods->pending_seconds += seconds;
    if (mods->scope_depth > 0 || sim_are_mods_suspended(mods->desc.sim))
        return;
    if (mods->desc.reloads && get_monotonic_seconds() >= mods->next_reload_time) {
        mods_reload_changed(mods);
        mods->next_reload_time = get_monotonic_seconds() + RELOAD_POLL_SECONDS;
    }
    while (mods->pending_seconds >= tick_seconds - TICK_EPSILON) {
        mods->pending_seconds -= tick_seconds;
        run_tick(mods);
    }
}

static bool describe_mod(void *context, size_t index, mod_status *status) {
    const mods *mods = context;
    if (index >= mods->count)
        return false;
    const mod *mod = &mods->items[index];
    *status = (mod_status){mod_get_name(mod), mod->error.status ? mod->error.message : nullptr,
                           mod->load / MOD_TICKS_PER_SECOND,
                           mod->script.lua ? lua_limits_get_memory(mod->script.lua) : 0};
    return true;
}

// ---- Opening ----

static void free_mods(mods *mods) {
    for (size_t index = 0; mods->extension_states && MOD_EXTENSIONS[index]; index++)
        free(mods->extension_states[index]);
    free((void *)mods->extension_states);
    karst_context_close(mods->context);
    free(mods->items);
    free(mods);
}

static bool allocate_parts(mods *mods) {
    mods->items = calloc(mods->count, sizeof *mods->items);
    mods->extension_states =
        (void **)calloc(sizeof MOD_EXTENSIONS / sizeof *MOD_EXTENSIONS, sizeof(void *));
    bool ok = mods->items && mods->extension_states;
    for (size_t index = 0; ok && MOD_EXTENSIONS[index]; index++)
        if (MOD_EXTENSIONS[index]->state_size) {
            mods->extension_states[index] = calloc(1, MOD_EXTENSIONS[index]->state_size);
            ok = mods->extension_states[index];
        }
    return ok;
}

static void start_all(mods *mods, const karst_error *pack_error) {
    if (pack_error->status)
        mods->desc.report(mods->desc.context, MOD_REPORT_ERROR, "", pack_error->message);
    FOR_MODS (mod, mods) {
        if (mod->error.status) {
            report(mod, MOD_REPORT_NOTICE, "cannot run, and its blocks and data are kept: %s",
                   mod->error.message);
            continue;
        }
        if (!mod->entry.source.is_built_in)
            mod->stamps = mod_source_compute_stamps(&mod->entry.source);
        start_mod(mod);
    }
}

bool mods_open(mods **opened, const mods_desc *desc, karst_error *error) {
    const mod_list *list = desc->list;
    *opened = nullptr;
    if (list->entries.count == 0)
        return true;
    mods *mods = malloc(sizeof *mods);
    if (!mods)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the mods");
    *mods = (struct mods){*desc, sim_get_world(desc->sim), .count = list->entries.count};
    mods->desc.list = nullptr;
    if (desc->time_limit_seconds == 0)
        mods->desc.time_limit_seconds = DEFAULT_TIME_LIMIT_SECONDS;
    if (!(allocate_parts(mods) || failure(error, KARST_ERROR_MEMORY, "no memory for the mods")) ||
        !karst_context_open(&mods->context, mods->world, nullptr, error)) {
        free_mods(mods);
        return false;
    }
    for (size_t index = 0; index < mods->count; index++)
        mods->items[index] = (mod){.mods = mods,
                                   .entry = list->entries.items[index],
                                   .error = list->entries.items[index].error};
    sim_set_mod_hooks(desc->sim, (mod_hooks){dispatch_event, advance_mods, describe_mod, mods});
    NOTIFY_EXTENSIONS(mods, open);
    start_all(mods, &list->pack_error);
    *opened = mods;
    return true;
}

void mods_close(mods *mods) {
    if (!mods)
        return;
    sim_set_mod_hooks(mods->desc.sim, (mod_hooks){});
    FOR_MODS (mod, mods)
        stop_mod(mod);
    NOTIFY_EXTENSIONS(mods, close);
    free_mods(mods);
}
