// The palette of tools and blocks: a list of categories, a search field, a grid, and in creative
// mode a colour picker.
#pragma once

#include "ui/context.h"
#include "ui/toolkit/text_field.h"

typedef struct palette_state {
    text_field search;
    char category[BLOCK_NAME_SIZE];       // CATEGORY_ALL is shown if none has this name
    char build_category[BLOCK_NAME_SIZE]; // the last one chosen in build mode
    int first_category;                   // the topmost visible row of the list
    double hue, desaturation, darkness;   // the colour picker's sliders, from 0 to 1
    const tool_option *option; // receives the chosen block instead of the carousel, if not null
} palette_state;

// Each opens the palette with an empty search. The first shows the last category in build mode, and
// otherwise does as the second, which shows the active tool's group.
void palette_show(ui_context *ui, palette_state *palette);
void palette_show_tools(ui_context *ui, palette_state *palette);
void palette_show_for_option(ui_context *ui, palette_state *palette, const tool_option *option);

// Returns the parent screen.
screen run_palette(ui_context *ui, palette_state *palette);
