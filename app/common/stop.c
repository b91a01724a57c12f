#include "common/stop.h"
#include "platform/program/signals.h"

#include <stdatomic.h>
#include <stddef.h>

static _Atomic signal_type first_signal;
static const stop_listener *_Atomic current_listener;

static void handle_signal(signal_type type) {
    const stop_listener *listener = current_listener;
    if (atomic_compare_exchange_strong(&first_signal, &(signal_type){SIGNAL_NONE}, type) &&
        listener)
        listener->notify(listener->context);
}

void stop_watch_signal(signal_type type) { signal_set_handler(type, handle_signal); }

bool stop_is_requested(void) { return first_signal != SIGNAL_NONE; }
signal_type stop_get_signal(void) { return first_signal; }

static bool should_continue([[maybe_unused]] void *context, [[maybe_unused]] double fraction) {
    return !stop_is_requested();
}

karst_progress stop_get_progress(void) { return (karst_progress){.report = should_continue}; }

void stop_set_listener(const stop_listener *listener) { current_listener = listener; }
