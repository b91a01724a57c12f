// Photo mode: a free camera with its own time of day and field of view. The player stays where
// they are, and no tool receives input.
#pragma once

#include "client/state.h"

enum { MIN_PHOTO_FIELD_OF_VIEW = 10, MAX_PHOTO_FIELD_OF_VIEW = 120 };
constexpr double MIN_PHOTO_SPEED = 1;
constexpr double MAX_PHOTO_SPEED = 128;

// Starts from the current view. Both do nothing if the mode is already as requested.
void photo_mode_enter(client *client, double field_of_view);
void photo_mode_leave(client *client);

// `movement` is rightwards, upwards and forwards. It also applies the held actions.
void photo_mode_run_tick(client *client, karst_point movement);

// A press steps the time, the field of view or the speed, and the wheel zooms.
void photo_mode_handle_action(photo_mode *photo, action action);
void photo_mode_apply_zoom(photo_mode *photo, int notches);
