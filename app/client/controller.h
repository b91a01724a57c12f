// The player controller: sends one move for each tick, and interpolates the eye between ticks.
#pragma once

#include "client/state.h"

// `movement` is x to the right, y upwards and z forwards, each from -1 to 1.
void controller_run_tick(client *client, karst_point movement);

// Call after any teleport. It resets the interpolation, the mirror plane and a span's anchor.
void controller_reset_after_teleport(client *client);

karst_point controller_get_eye(const client *client);

void controller_teleport_player(client *client, karst_point feet);
