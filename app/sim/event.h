// Events: the simulation's notifications of what commands did. Each is a plain value.
#pragma once

#include "sim/command.h"
#include "sim/effect.h"

typedef enum sim_event_type : uint8_t {
    SIM_EVENT_BLOCK_PLACED, // these three set `position`, `block` and `is_further_cell`
    SIM_EVENT_BLOCK_BROKEN,
    SIM_EVENT_BLOCK_USED,
    SIM_EVENT_REGION_EDITED, // by a brush or a paste at `position`
    SIM_EVENT_UNDONE,        // these two set `step`
    SIM_EVENT_REDONE,
    SIM_EVENT_CLIPBOARD_CHANGED,
    SIM_EVENT_ERROR,  // `error` describes a failure that did not reject its command
    SIM_EVENT_EFFECT, // `effect`, for `author` alone unless that is AUTHOR_HOST
} sim_event_type;

typedef struct sim_event {
    sim_event_type type;
    player_id author;
    karst_point position;
    karst_block block;
    bool is_further_cell; // of a block whose first cell has an event of its own
    karst_step_info step;
    karst_error error;
    sim_effect effect;
} sim_event;

// A node of the simulation's listener list. `notify` must not execute commands.
typedef struct sim_listener {
    void (*notify)(void *context, const sim_event *event);
    void *context;
    struct sim_listener *next;
} sim_listener;
