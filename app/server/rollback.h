// The rollback of one player's edits, on a server or in a file.
#pragma once

#include "sim/sim.h"

enum { ROLLBACK_SUMMARY_SIZE = 192 };

// Reverts the edits that `author` made in the last `duration`, or in the whole audit log if that is
// nullptr, as one step of the selected context. It saves the world, and describes the result in
// `summary`. `sim` is that of `world`, or nullptr if it has none.
[[nodiscard]] bool roll_back_author(karst_world *world, const sim *sim, const char *author,
                                    const char *duration, char summary[ROLLBACK_SUMMARY_SIZE],
                                    karst_error *error);
