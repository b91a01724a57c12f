// The sculpt brush: its position, its bounds, and the command for one operation.
#pragma once

#include "client/state.h"

// Sets `position` to the brush's centre. Returns false if the brush has no target.
bool brush_get_position(const client *client, karst_point *position);

// Returns the distance from the brush's centre to its farthest point.
double brush_get_bounding_radius(const sculpt_tool *sculpt);

karst_point brush_mirror_point(const sculpt_tool *sculpt, karst_point point);

// Completes `brush` with the tool's settings and sends it. Returns false if it is rejected.
bool brush_send_op(client *client, karst_brush brush);
