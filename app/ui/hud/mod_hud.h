// The elements that mods add to the HUD.
#pragma once

#include "sim/player_interface.h"
#include "ui/context.h"

enum { MAX_BUILT_IN_HUD_AREAS = 16 };

// The parts of the window that are in use.
typedef struct hud_areas {
    rect items[MAX_BUILT_IN_HUD_AREAS + MAX_HUD_ELEMENTS];
    int count;
} hud_areas;

// Returns the free area of the size of `box` that is nearest to `anchor` of `content_rect`, and
// adds it to `areas`. It overlaps others only if there is no such area.
rect hud_areas_allocate(hud_areas *areas, rect content_rect, int anchor, rect box);

void mod_hud_draw_tints(ui_context *ui);

// Draws the other elements outside `areas`. Returns the bottom of those at the top left, or 0.
float mod_hud_draw_elements(ui_context *ui, rect content_rect, hud_areas *areas);
