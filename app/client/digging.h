// Under the rule `mining`: times a dig while ACTION_BREAK is held, and shows its progress as
// cracks.
#pragma once

#include "client/state.h"

// Whether the player must hold the button to dig.
bool digging_is_timed(const client *client);

// Handles a press of ACTION_BREAK. Returns false if the player breaks blocks at once instead.
bool digging_start(client *client);

void digging_stop(client *client);
void digging_run_tick(client *client);
void digging_draw_cracks(const client *client, preview *preview);
