// Colours as text.
#pragma once

#include "karst.h"

enum { COLOUR_TEXT_SIZE = sizeof "#rrggbb" };

// The format is exactly "#rrggbb".
[[nodiscard]] bool colour_parse(const char *text, karst_colour *colour);
void colour_format(karst_colour colour, char text[COLOUR_TEXT_SIZE]);
