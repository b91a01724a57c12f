// The palette's grid of tools.
#pragma once

#include "ui/context.h"
#include "ui/menus/catalogue.h"

float tool_cards_measure_height(const catalogue *catalogue);

// Draws the tools of `catalogue` from the top of `area`. Returns the one that was activated, or
// nullptr. `default_tool`, which may be null, is highlighted as the one that Enter chooses.
const tool *tool_cards_draw(ui_context *ui, rect area, const catalogue *catalogue,
                            const tool *default_tool);
