// The hints that the HUD shows for the active tool. Keep each text within about 20 characters.
#pragma once

#include "client/action.h"
#include "karst.h"

enum { MAX_TOOL_HINTS = 10 };

typedef struct tool_hint {
    const char *label;  // of a value; if null, the keys of these actions are displayed
    action first, last; // inclusive
    char text[48];
} tool_hint;

// Hints beyond MAX_TOOL_HINTS are dropped.
typedef struct tool_hints {
    tool_hint items[MAX_TOOL_HINTS];
    int count;
} tool_hints;

// Says what `action` does in the tool's current step, such as "First corner".
void hints_add_action(tool_hints *hints, action action, const char *text);

// As hints_add_action, for `first` and the action after it.
void hints_add_action_pair(tool_hints *hints, action first, const char *text);

// Displays a measurement or a state, such as "Blocks" and "120". `label` must be a constant.
[[gnu::format(printf, 3, 4)]] void hints_add_value(tool_hints *hints, const char *label,
                                                   const char *format, ...);
void hints_add_size(tool_hints *hints, karst_cell size);
