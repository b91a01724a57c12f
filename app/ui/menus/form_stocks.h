// The elements of a form that show an inventory or a list of recipes.
#pragma once

#include "ui/menus/form_state.h"

// Returns the height of `element` without its caption.
float stock_measure_height(const form_pass *pass, const element *element, float width);

void stock_draw_inventory(form_pass *pass, const element *element, element_state *state, rect area);
void stock_draw_recipes(form_pass *pass, const element *element, element_state *state, rect area);
