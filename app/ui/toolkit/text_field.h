// Editable UTF-8 text.
#pragma once

#include "ui/toolkit/widgets.h"

enum { TEXT_FIELD_SIZE = 1024 };

typedef struct text_field {
    char text[TEXT_FIELD_SIZE];
    size_t cursor;     // a byte offset, always on a character boundary
    bool is_selected;  // the whole text is, so the next edit replaces it
    bool is_multiline; // Enter inserts a line break, and Up and Down move between lines
} text_field;

void text_field_set_text(text_field *field, const char *text);

// Whether `offset` is not inside a UTF-8 sequence.
bool text_field_is_boundary(const text_field *field, size_t offset);

// Applies the text input, clipboard shortcut, deletion, Ctrl+A or cursor movement in `input`.
void text_field_handle_input(text_field *field, const menu_input *input);

// Draws a single line. `hint` is displayed while `field` is empty.
void text_field_draw(const text_field *field, painter *painter, rect area, text_style style,
                     const char *hint, bool with_cursor);

// Edits `field` while the widget has the focus. Returns true when Enter is pressed in it.
bool widget_draw_text_field(widgets *widgets, rect area, text_field *field, const char *hint);

// The same, with a short `label` at its left.
bool widget_draw_labelled_field(widgets *widgets, rect area, const char *label, text_field *field,
                                const char *hint);

// A dialog that asks for a name. Returns true when Enter or the button `label` confirms it.
bool widget_draw_name_dialog(widgets *widgets, const char *title, text_field *field,
                             const char *hint, const char *label);
