// Graceful shutdown: SIGINT and SIGTERM set a stop request, which long loops poll.
#pragma once

#include "karst.h"
#include "platform/program/signals.h"

// Makes the signal set the stop request. SDL does not replace an installed handler, so it
// sends no SDL_QUIT for that signal.
void stop_watch_signal(signal_type type);

bool stop_is_requested(void);
signal_type stop_get_signal(void); // returns the first request's signal, or SIGNAL_NONE

// Returns a progress callback that cancels its call once a stop is requested.
karst_progress stop_get_progress(void);

// For work that cannot poll. `notify` runs inside the signal handler, on the first request.
typedef struct stop_listener {
    void (*notify)(void *context);
    void *context;
} stop_listener;

// Replaces the single listener. A nullptr `listener` removes it.
void stop_set_listener(const stop_listener *listener);
