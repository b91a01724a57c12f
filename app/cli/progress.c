#include "cli/progress.h"

#include "common/stop.h"
#include "platform/clock.h"
#include "platform/stream.h"
#include "remote/remote.h"

#include <stdio.h>

static const double INITIAL_DELAY_SECONDS = 0.3, REDRAW_SECONDS = 0.1;

progress_line progress_begin(const char *label) {
    return (progress_line){.label = label,
                           .next_draw = get_monotonic_seconds() + INITIAL_DELAY_SECONDS,
                           .on_terminal = stream_is_terminal(stderr)};
}

bool progress_report(void *line, double fraction) {
    progress_line *progress = line;
    if (progress->on_terminal && get_monotonic_seconds() >= progress->next_draw) {
        fprintf(stderr, "\r%s %3.0f%%", progress->label, fraction * 100);
        progress->next_draw = get_monotonic_seconds() + REDRAW_SECONDS;
        progress->drawn = true;
    }
    if (progress->remote)
        remote_keep_alive(progress->remote);
    return !stop_is_requested();
}

void progress_end(progress_line *line) {
    if (line->drawn)
        fputs("\r\033[K", stderr);
    line->drawn = false;
}
