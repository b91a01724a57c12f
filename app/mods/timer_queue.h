// A binary heap of timers, earliest first. The zero value is empty.
#pragma once

#include "shared/array.h"

typedef struct timer {
    double due_tick;
    uint64_t serial; // orders timers that are due together
    union {
        struct mod_handle *handle;
        karst_cell cell;
    };
} timer;

typedef ARRAY(timer) timer_queue;

// Returns false if memory runs out. It cannot fail right after a pop.
bool timer_queue_push(timer_queue *queue, timer added);

// Returns false if no timer is due by `tick`.
bool timer_queue_pop(timer_queue *queue, double tick, timer *popped);
