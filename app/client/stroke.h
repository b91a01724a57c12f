// A stroke: one press, drag and release of the brush, sent as brush operations at a fixed rate.
#pragma once

#include "client/state.h"

// Sends the first brush operation immediately, so that the shortest click has an effect.
void stroke_begin(client *client, action button);
void stroke_end_frame(client *client);
void stroke_run_tick(client *client);

// Extends the stroke to the current aim, even between two operations, and ends it.
void stroke_release_button(client *client);
void stroke_end(client *client);
