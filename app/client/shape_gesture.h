// Turns the points that the player marks with a shape tool into its command. The shape is
// `client->tool->variant`.
#pragma once

#include "client/state.h"

// The greatest distance of a shape's second point from its first, on each axis.
enum { MAX_DRAG_DISTANCE = 255 };

// The values of the options `direction` and `outline`.
enum { DIRECTION_AUTOMATIC, DIRECTION_ACROSS };
enum { OUTLINE_FROM_CENTRE, OUTLINE_FROM_CORNER };

bool shape_is_roof(karst_build_shape shape);

// Whether a shape that starts now with `button` would be inset. Erasing and repainting always are.
bool shape_gesture_starts_inset(const client *client, action button);

// Whether both corners of the shape come from the crosshair, so that its height is no option.
bool shape_gesture_marks_height(const client *client);

// Returns the click that would start a shape at the target, which must exist.
block_placement shape_gesture_get_click(const client *client, bool is_inset);

// Returns the second point for the current aim.
karst_cell shape_gesture_find_end(const client *client);

// The tool must not be idle. Every byte of the payload is set, so that it can be a preview's key.
void shape_gesture_make_command(const client *client, command *command);
