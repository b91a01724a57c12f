// 2D drawing. Lengths are in logical units, which `scale` converts to pixels.
#pragma once

#include "render/scene.h"
#include "ui/toolkit/fonts.h"
#include "ui/toolkit/rect.h"

// The minimum drawable size in logical units, at any window size and scale.
enum { PAINTER_MIN_WIDTH = 800, PAINTER_MIN_HEIGHT = 450 };

typedef scene_colour rgba;

typedef struct painter {
    fonts *fonts;
    int pixel_width, pixel_height;
    float scale; // pixels per logical unit
    float width, height;
    bool input_only; // disables drawing, for a pass that only handles input
    rect clip;
    rect *drawn_bounds; // if not nullptr, it is extended by each rectangle that is drawn

    GLuint program, vertex_array, white;
    GLint screen_uniform, box_uniform, edge_uniform, colours_uniform;
} painter;

bool painter_open(painter *painter, karst_error *error);
void painter_close(painter *painter);

// `scale` is reduced if the minimum drawable size would not fit.
void painter_resize(painter *painter, int pixel_width, int pixel_height, float scale);

// Sets the OpenGL state. Call before drawing, and again after any other code has drawn.
void painter_begin(const painter *painter);

void painter_set_clip(painter *painter, rect area);
void painter_reset_clip(painter *painter);
bool painter_is_visible(const painter *painter, rect area);

void painter_fill_rect(const painter *painter, rect area, float radius, rgba colour);
void painter_draw_outline(const painter *painter, rect area, float radius, float width,
                          rgba colour);
void painter_draw_gradient(const painter *painter, rect area, rgba left, rgba right);
void painter_draw_texture(const painter *painter, rect area, float radius, GLuint texture,
                          rgba tint);

// Covers the window with `texture`, whose bottom row comes first.
void painter_draw_flipped_texture(const painter *painter, GLuint texture);

typedef enum alignment { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } alignment;

typedef struct text_style {
    float size;
    rgba colour;
    font_face face;
    alignment alignment;
    bool wrapped;  // at the width of `area`; otherwise overflow is clipped
    bool shadowed; // adds a drop shadow, for text with no background
} text_style;

// Draws `text` centred vertically in `area`.
void painter_draw_text(painter *painter, rect area, text_style style, const char *text);

// Returns the size of `text` when it is laid out in `width`.
rect painter_measure_text(const painter *painter, float width, text_style style, const char *text);

static inline rgba scale_alpha(rgba colour, float factor) {
    colour.alpha *= factor;
    return colour;
}

static inline rgba rgba_from_colour(karst_colour colour) {
    return (rgba){(float)colour.red / 255, (float)colour.green / 255, (float)colour.blue / 255, 1};
}
