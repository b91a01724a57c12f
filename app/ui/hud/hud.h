// The HUD, drawn over the world during play. It handles no input.
#pragma once

#include "ui/hud/carousel.h"
#include "ui/hud/debug_overlay.h"

typedef struct hud {
    bool help, debug;
    carousel blocks, materials;
    debug_overlay debug_overlay;
} hud;

void hud_advance(hud *hud, const session *session, double seconds);
void hud_draw(const hud *hud, ui_context *ui);

// Draws a bar at the top of the window. `progress` is from 0 to 1.
void hud_draw_progress(painter *painter, const char *label, double progress);
