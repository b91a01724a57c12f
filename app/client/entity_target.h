// Clicks on the entity under the crosshair.
#pragma once

#include "client/state.h"

// Hits or uses the entity in view, if it is nearer than `client->target`. Returns false if there is
// none, so that the click applies to that target.
bool entity_target_handle_click(client *client, action button);
