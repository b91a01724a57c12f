// Draws waypoints: over the world with their distances, and on the map.
#pragma once

#include "ui/context.h"

#define WAYPOINT_COLOUR ((rgba){0.45F, 0.85F, 1, 1})

// Draws a dot at `x`, `y` with `name` above it.
void waypoint_draw_marker(painter *painter, float x, float y, rgba colour, const char *name);

// As "120" or "12k", in cells.
typedef struct distance_text {
    char text[24];
} distance_text;
distance_text format_distance(double distance);

// Marks the waypoints that are in view and not hidden.
void waypoint_markers_draw(ui_context *ui);
