// An on-screen keyboard, with which a gamepad edits a text field.
#pragma once

#include "ui/toolkit/text_field.h"

// Draws a dialog that edits `field`. Its Done button sets `input.back`. `is_shifted` persists
// between passes.
void widget_draw_screen_keyboard(widgets *widgets, const char *title, text_field *field,
                                 bool *is_shifted);
