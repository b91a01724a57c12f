// The process's signal handlers.
#pragma once

typedef enum signal_type {
    SIGNAL_NONE,
    SIGNAL_INTERRUPT,
    SIGNAL_TERMINATE,
    SIGNAL_HANG_UP,
    SIGNAL_BROKEN_PIPE,
    SIGNAL_FILE_SIZE_LIMIT,
    SIGNAL_TYPE_COUNT,
} signal_type;

// `handler` must be async-signal-safe. The signal interrupts blocking calls, which do not restart.
void signal_set_handler(signal_type type, void (*handler)(signal_type type));

// Returns whether the signal was already ignored.
bool signal_ignore(signal_type type);

// Writes `message` to standard error and exits with EXIT_FAILURE, without flushing or cleanup. It
// is async-signal-safe.
[[noreturn]] void exit_from_signal_handler(const char *message);
