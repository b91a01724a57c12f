// Commits a change set together with its undo step and its inventory change.
#pragma once

#include "world/editor/change_set.h"

// On failure nothing has changed. Either way, it ends the transaction of a streamed change.
[[nodiscard]] bool commit_change(change_set *set, bool counted, karst_error *error);

// Rolls back the transaction of `set`, if it has one.
void commit_abandon(change_set *set);
