// The simulation's state, private to this directory.
#pragma once

#include "sim/forms.h"
#include "sim/game_rules.h"
#include "sim/mod_event.h"
#include "sim/sim.h"

struct sim {
    karst_world *world;
    bool synchronous, is_served;
    command_log *log; // null unless commands are recorded
    sim_listener *listeners;
    sim_runner runner;
    sim_forwarder forwarder;
    mod_hooks mods;
    int mod_suspension_count;
    game_rules rules;
    input_hooks input_hooks;
    int32_t form_serial; // of the latest form

    player **players; // indexed by id - 1; null where the id is free
    size_t player_capacity;

    double hour;
    uint64_t tick_count;
    bool has_sculpted;     // since brush operations were last flushed
    double step_remainder; // of sim_advance_time
    double flow_seconds;   // accumulated since water last advanced
};

// Iterates over the players that have joined, in id order.
#define FOR_PLAYERS(name, sim)                                                                     \
    for (size_t name##_index = 0; name##_index < (sim)->player_capacity; name##_index++)           \
        for (player *name = (sim)->players[name##_index]; name; name = nullptr)
