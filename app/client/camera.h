// The camera: first-person, orbiting a pivot, or free in photo mode.
#pragma once

#include "client/state.h"

karst_point camera_get_position(const client *client);
karst_point camera_get_forward(const client *client);

// Returns the horizontal direction that is closest to the view direction.
karst_face camera_get_heading(const client *client);

// Returns the mirror that swaps the view's left and right.
karst_mirror camera_get_mirror(const client *client);

// Returns the unit direction through the crosshair or the cursor.
karst_point camera_get_aim(const client *client);

// `right` and `up` are in radians. An orbiting camera pans instead while ACTION_SPRINT is held.
void camera_apply_rotation(client *client, double right, double up);

// Adds `right` to `yaw` and `up` to `pitch`, which stops short of the vertical.
void camera_rotate_angles(double *yaw, double *pitch, double right, double up);

void camera_toggle_orbit(client *client);
void camera_apply_zoom(client *client, double notches);

// Orbits by the x and y of `movement`, and zooms by its z.
void camera_apply_movement(client *client, karst_point movement, double seconds);
