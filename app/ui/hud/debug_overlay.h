// The debug overlay: position, frame times, memory use and mods.
#pragma once

#include "ui/play/session.h"
#include "ui/toolkit/painter.h"

typedef struct debug_overlay {
    int frame_count; // since `text` was last formatted
    double seconds, max_frame_seconds;
    char text[2048];
} debug_overlay;

// Call once per frame with its duration in `seconds`.
void debug_overlay_record_frame(debug_overlay *overlay, const session *session, double seconds);
void debug_overlay_draw(const debug_overlay *overlay, painter *painter, rect content_rect);
