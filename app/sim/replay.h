// Replays a command log, with no client and no viewer.
#pragma once

#include "karst.h"

// Executes the encoded commands in `bytes` on `world`, which must be as it was when the log began,
// and saves the clock and the players. Fails at the first command that is invalid or rejected.
//
// Water advances only in resident chunks. The replay keeps the chunks around each change resident,
// so it matches a session in which flowing water stayed within a viewer's range.
[[nodiscard]] bool sim_replay(karst_world *world, const uint8_t *bytes, size_t size,
                              karst_error *error);
