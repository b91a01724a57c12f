// Events for the interface to show and play: the simulation's, and the client's own.
#pragma once

#include "client/action.h"
#include "sim/effect.h"

typedef enum client_event_type {
    EVENT_BLOCK_PLACED,
    EVENT_BLOCK_BROKEN,
    EVENT_BLOCK_USED,
    EVENT_FOOTSTEP,
    EVENT_REGION_EDITED,
    EVENT_EFFECT,
    EVENT_SELECTION_CHANGED, // of the slot, the tool or one of its settings
    EVENT_UNDONE,
    EVENT_REDONE,
    EVENT_NOTICE,
    EVENT_RESULT, // a notice that is displayed for longer
    EVENT_REJECTED,
} client_event_type;

typedef struct client_event {
    client_event_type type;
    karst_point position;
    karst_block block;
    const char *sound_set;                     // null for a door's second half
    char text[sizeof(karst_error){0}.message]; // set by EVENT_UNDONE and the types after it
    sim_effect effect;                         // set by EVENT_EFFECT
} client_event;

enum { EVENT_QUEUE_CAPACITY = 128 };

typedef struct event_queue {
    client_event events[EVENT_QUEUE_CAPACITY]; // a ring buffer
    unsigned popped_count, pushed_count;
} event_queue;

// If `queue` is full, its oldest event is discarded.
void event_queue_push(event_queue *queue, client_event event);
[[gnu::format(printf, 3, 4)]] void
event_queue_push_message(event_queue *queue, client_event_type type, const char *format, ...);

// Returns false if `queue` is empty.
bool event_queue_pop(event_queue *queue, client_event *event);
