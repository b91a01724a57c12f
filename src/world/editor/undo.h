// Undo and redo. Each is a change that reverts the deltas of one step.
#pragma once

#include "world/editor/editor.h"

// Implements karst_undo or karst_redo, according to `cause`, in the selected context.
[[nodiscard]] bool editor_move_in_history(editor *editor, karst_cause cause,
                                          karst_progress progress, bool *done, karst_error *error);
