// The authoritative simulation: one world, its clock and any number of players. Commands go in, and
// edits of the world and events come out. It has no window, input device or sound.
#pragma once

#include "sim/command_log.h"
#include "sim/event.h"
#include "sim/player.h"

constexpr double TICK_SECONDS = 1.0 / 60;
constexpr double DAY_SECONDS = 20 * 60;

typedef struct sim sim;

typedef struct sim_desc {
    karst_world *world; // must outlive the simulation
    command_sink log;   // optional; receives every accepted command, for sim_replay
    bool synchronous;   // brush operations commit before their command returns
} sim_desc;

// Executes the commands whose cost depends on their size. `run` must call `work(argument)` once, on
// any thread, and return after it. Until then nothing else may access the simulation, its world or
// its listeners.
typedef struct sim_runner {
    void (*run)(void *context, void (*work)(void *argument), void *argument);
    void *context;
} sim_runner;

// Receives the commands of a replica, whose authoritative simulation is on a server.
typedef struct sim_forwarder {
    bool (*execute)(void *context, const command *command, karst_error *error);
    void *context;
} sim_forwarder;

typedef struct command_traits {
    bool is_host_only, is_local_only; // its author must be the host, or the local player
    bool accesses_cells;              // beyond the reads of a moving body
    bool is_long;                     // its cost depends on its size
} command_traits;

command_traits sim_describe_command(command_type type);

[[nodiscard]] bool sim_open(sim **opened, const sim_desc *desc, karst_error *error);

// Removes the remaining players without saving them. `sim` may be null.
void sim_close(sim *sim);

// Validates and applies `command`. On failure the command is rejected, and has had no effect. A
// transport must set `author` itself and never take it from a peer.
[[nodiscard]] bool sim_execute(sim *sim, const command *command, karst_error *error);

// As sim_execute, but bypasses the forwarder, and gives any player the local player's permission.
[[nodiscard]] bool sim_execute_trusted(sim *sim, const command *command, karst_error *error);

// sim_execute then passes every command to `forwarder`.
void sim_set_forwarder(sim *sim, sim_forwarder forwarder);

// Whether it has a forwarder, so that the authoritative simulation is on a server.
bool sim_is_replica(const sim *sim);

// Replaces the `synchronous` of the descriptor, and returns the previous value.
bool sim_set_synchronous(sim *sim, bool synchronous);

// While it is served, water also flows where no chunks are resident.
void sim_set_served(sim *sim, bool is_served);

// A zeroed `runner`, the default, executes every command on the calling thread.
void sim_set_runner(sim *sim, sim_runner runner);

// Writes the time of day and every player to the world's records. Ticks do so periodically.
bool sim_save(sim *sim, karst_error *error);

// `listener` must stay at its address until it is removed.
// Calls `query`, which only reads the world, through the runner.
[[nodiscard]] bool sim_run_long_query(sim *sim, void (*query)(void *argument), void *argument,
                                      karst_error *error);

void sim_add_listener(sim *sim, sim_listener *listener);
void sim_remove_listener(sim *sim, sim_listener *listener);

karst_world *sim_get_world(const sim *sim);
double sim_get_hour(const sim *sim);
void sim_set_hour(sim *sim, double hour);
uint64_t sim_get_tick_count(const sim *sim);
bool sim_is_clock_stopped(const sim *sim);

// The part of a tick that does not access the world, so a callback of an edit may call it.
void sim_advance_clock(sim *sim);

// Passes `event` to the listeners.
void sim_emit_event(const sim *sim, const sim_event *event);

// Returns nullptr unless a player named `name` has joined. The result is valid until they leave.
player *sim_find_player(const sim *sim, const char *name);

// Returns nullptr if no player has `id`.
player *sim_get_player(const sim *sim, player_id id);

// Iterates in id order, from a `previous` of nullptr. Returns nullptr after the last.
player *sim_get_next_player(const sim *sim, const player *previous);

// Whether a brush operation is still in the background, so that another edit would block.
bool sim_has_pending_brush_ops(const sim *sim);

// Waits for those operations, and commits them.
bool sim_flush_brush_ops(sim *sim, karst_error *error);
