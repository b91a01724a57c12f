// A progress indicator on standard error. It appears after a delay, and only on a terminal.
#pragma once

#include <stdbool.h>

typedef struct progress_line {
    const char *label;
    double next_draw; // in seconds on the monotonic clock
    bool on_terminal, drawn;
    struct remote *remote; // a connection to keep alive, or nullptr
} progress_line;

progress_line progress_begin(const char *label);

// A karst_progress callback whose context is `line`. Returns false once a stop is requested.
bool progress_report(void *line, double fraction);

// Erases `line` from the terminal. Call it before printing anything else.
void progress_end(progress_line *line);
