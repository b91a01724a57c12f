// The colours and sizes of the interface.
#pragma once

#include "ui/toolkit/painter.h"

#define TEXT_COLOUR ((rgba){0.95F, 0.95F, 0.93F, 1})
#define SECONDARY_TEXT_COLOUR ((rgba){0.68F, 0.71F, 0.75F, 1})
#define INVERSE_TEXT_COLOUR ((rgba){0.10F, 0.08F, 0.04F, 1})
#define WHITE ((rgba){1, 1, 1, 1})
#define ACCENT ((rgba){1, 0.76F, 0.30F, 1})
#define WARNING ((rgba){1, 0.50F, 0.42F, 1})
#define PANEL_COLOUR ((rgba){0.075F, 0.09F, 0.12F, 0.95F})
#define OVERLAY_COLOUR ((rgba){0.05F, 0.06F, 0.09F, 0.62F}) // the background of HUD elements
#define CONTROL_COLOUR ((rgba){1, 1, 1, 0.08F})
#define HIGHLIGHT_COLOUR ((rgba){1, 1, 1, 0.17F})

#define BODY_TEXT ((text_style){14, TEXT_COLOUR, .face = FONT_REGULAR})
#define SMALL_TEXT ((text_style){12, SECONDARY_TEXT_COLOUR, .face = FONT_REGULAR})
#define TITLE_TEXT ((text_style){20, TEXT_COLOUR, .face = FONT_BOLD})
#define CODE_TEXT ((text_style){12, TEXT_COLOUR, .face = FONT_MONO})

enum {
    MARGIN = 12,
    GAP = 6,
    ROW_HEIGHT = 30,
    BADGE_HEIGHT = 24,
    CORNER_RADIUS = 6,
    PANEL_CORNER_RADIUS = 12
};

static inline rect cut_next_row(rect *content_rect) {
    return rect_cut_top(content_rect, ROW_HEIGHT, GAP);
}

static inline text_style set_alignment(text_style style, alignment alignment) {
    style.alignment = alignment;
    return style;
}

static inline text_style set_colour(text_style style, rgba colour) {
    style.colour = colour;
    return style;
}
