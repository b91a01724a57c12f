// A transparent texture of the window's size, which keeps 2D drawing to be composited later.
#pragma once

#include "ui/toolkit/painter.h"

// The zero value is ready for use.
typedef struct layer {
    int width, height;
    GLuint framebuffer, colour, depth;
} layer;

// Clears `layer`, and redirects drawing to it until layer_end.
void layer_begin(layer *layer, const painter *painter);
void layer_end(void);

// Blends `layer` over the frame.
void layer_draw(const layer *layer, const painter *painter);

void layer_free(layer *layer);
