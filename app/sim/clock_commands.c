// The tick, which advances the time of day and water once for all players, and saves periodically.
#include "sim/entities.h"
#include "sim/handlers.h"

#include <math.h>

constexpr int SAVE_INTERVAL_TICKS = 30;
constexpr int ENTITY_STEP_TICKS = 3;

// Players other than the local one are saved in this many groups, one at a time. An edit saves its
// author's inventory in any case.
constexpr uint64_t SAVE_GROUP_COUNT = 20;

// The clock alone causes a write only this often, so that an idle game leaves the disk idle.
constexpr double CLOCK_SAVE_INTERVAL_HOURS = 0.25;

constexpr double MAX_DEFERRED_FLOW_SECONDS = 1;

// The world rounds the hour that it stores by less than this.
constexpr double HOUR_EPSILON = 1e-9;

static bool save_records(sim *sim, bool is_periodic, karst_error *error) {
    const double tolerance_hours = is_periodic ? CLOCK_SAVE_INTERVAL_HOURS : HOUR_EPSILON;
    const uint64_t group = sim->tick_count / SAVE_INTERVAL_TICKS % SAVE_GROUP_COUNT;
    if (fabs(sim->hour - karst_world_time(sim->world)) > tolerance_hours &&
        !karst_world_set_time(sim->world, sim->hour, error))
        return false;
    FOR_PLAYERS (player, sim)
        if ((!is_periodic || player_is_local(player) || player->id % SAVE_GROUP_COUNT == group) &&
            !player_save(player, error))
            return false;
    return true;
}

bool sim_save(sim *sim, karst_error *error) { return save_records(sim, false, error); }

static bool advance_water(sim *sim, bool catching_up, karst_error *error) {
    sim->flow_seconds = fmin(sim->flow_seconds + TICK_SECONDS, MAX_DEFERRED_FLOW_SECONDS);
    if (catching_up)
        return true;
    double seconds = sim->flow_seconds;
    sim->flow_seconds = 0;
    return (sim->is_served ? karst_flow_bounded : karst_flow_nearby)(sim->world, seconds, error);
}

bool sim_is_clock_stopped(const sim *sim) {
    const player *local_player = sim_find_player(sim, LOCAL_PLAYER_NAME);
    return local_player && local_player->clock_stopped;
}

void sim_advance_clock(sim *sim) {
    if (!sim_is_clock_stopped(sim))
        sim->hour = fmod(sim->hour + 24 * TICK_SECONDS / DAY_SECONDS, 24);
    sim->tick_count++;
}

// A tick is never rejected, since time has passed even if water or saving fails.
bool execute_tick(sim *sim, player *, const command *command, karst_error *) {
    sim_advance_clock(sim);
    sim_advance_mods(sim, TICK_SECONDS);
    bool is_save_due = sim->tick_count % SAVE_INTERVAL_TICKS == 0;
    sim_event event = {.type = SIM_EVENT_ERROR};
    if (!advance_water(sim, command->catching_up, &event.error) ||
        (is_save_due && !save_records(sim, true, &event.error)))
        sim_emit_event(sim, &event);
    if (sim->tick_count % ENTITY_STEP_TICKS == 0 && !sim_step_nearby_entities(sim, &event.error))
        sim_emit_event(sim, &event);
    return true;
}

bool execute_set_time(sim *sim, player *, const command *command, karst_error *) {
    sim->hour = fmod(command->hour, 24);
    return true;
}

bool execute_stop_clock(sim *, player *author, const command *command, karst_error *) {
    author->clock_stopped = command->enabled;
    return true;
}
