// The hotbar: seven items or materials, with the selected one enlarged in the centre.
#pragma once

#include "ui/context.h"

typedef struct carousel {
    int selected, length;
    double offset; // the remaining scroll animation, in slots
} carousel;

// Animates towards `selected` by the shorter direction around the `length` slots.
void carousel_update_selection(carousel *carousel, int selected, int length, double seconds);

// Returns the area that a carousel covers, without its enlarged centre.
rect carousel_get_tray_rect(const painter *painter);

void carousel_draw_blocks(const carousel *carousel, ui_context *ui);
void carousel_draw_materials(const carousel *carousel, ui_context *ui);
