// Lays out the elements of a mod's form or HUD, and draws those that are not interactive.
#pragma once

#include "sim/player_interface.h"
#include "ui/context.h"

typedef struct element_view {
    ui_context *ui;
    const element_tree *tree;

    // Returns the height of an interactive element. It is nullptr for the HUD, which has none.
    float (*measure_interactive)(const struct element_view *view, const element *element,
                                 float width);
    void *context;
    rect areas[MAX_ELEMENT_COUNT]; // of the elements, from the top left of the root
} element_view;

// Returns the width that `element` needs, if its text wraps at `max_width`.
float element_view_measure_width(const element_view *view, const element *element, float max_width);

// Sets `view->areas`, and returns the height of the root.
float element_view_lay_out(element_view *view, float width);

// Returns the area of `element`, with the root at the top left of `origin`.
rect element_view_get_area(const element_view *view, const element *element, rect origin);

// It draws nothing for a row, a column or an interactive element.
void element_view_draw(const element_view *view, const element *element, rect area);

// Draws the icon of the item `name`, or a question mark if the world lacks it.
void draw_named_item(ui_context *ui, const char *name, rect area, float opacity);

// Draws `count` at the bottom right of `area`.
void draw_item_count(painter *painter, rect area, int64_t count);

void format_item_title(const ui_context *ui, const char *name, char title[ITEM_NAME_SIZE]);
