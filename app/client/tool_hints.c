#include "client/tool_hints.h"

#include <stdarg.h>
#include <stdio.h>

static void add_hint(tool_hints *hints, tool_hint hint, const char *text) {
    snprintf(hint.text, sizeof hint.text, "%s", text);
    if (hints->count < MAX_TOOL_HINTS)
        hints->items[hints->count++] = hint;
}

void hints_add_action(tool_hints *hints, action action, const char *text) {
    add_hint(hints, (tool_hint){.first = action, .last = action}, text);
}

void hints_add_action_pair(tool_hints *hints, action first, const char *text) {
    add_hint(hints, (tool_hint){.first = first, .last = first + 1}, text);
}

void hints_add_value(tool_hints *hints, const char *label, const char *format, ...) {
    char text[sizeof hints->items->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_hint(hints, (tool_hint){.label = label}, text);
}

void hints_add_size(tool_hints *hints, karst_cell size) {
    hints_add_value(hints, "Size", "%d × %d × %d", size.x, size.y, size.z);
}
