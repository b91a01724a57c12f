// Reverts one author's changes, from the audit log.
#pragma once

#include "world/editor/editor.h"

// Implements karst_rollback. Every earlier change must have been saved. `since` is in Unix
// milliseconds.
[[nodiscard]] bool editor_roll_back(editor *editor, const char *author, int64_t since,
                                    karst_progress progress, size_t *change_count,
                                    karst_error *error);
