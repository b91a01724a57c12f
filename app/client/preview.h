// What the active tool would do, as bounded lists of primitives that are drawn over the world.
// A tool calls preview_begin in every frame, and adds primitives only if that returns true:
//
//     if (preview_begin(&client->preview, &command.payload, sizeof command.payload))
//         preview_add_block(&client->preview, cell, block, 1);
#pragma once

#include "karst.h"

enum {
    MAX_PREVIEW_BLOCKS = 8192,
    MAX_PREVIEW_QUADS = 8192,
    MAX_PREVIEW_LINES = 4096,
    MAX_PREVIEW_VOLUMES = 8,
    MAX_PREVIEW_KEY_SIZE = 1024,
    PREVIEW_CAPTION_SIZE = 160,
};

typedef struct preview_colour {
    float red, green, blue, alpha; // sRGB, from 0 to 1
} preview_colour;

constexpr preview_colour PREVIEW_SELECTED = {1, 0.76F, 0.30F, 1};
constexpr preview_colour PREVIEW_ADDED = {0.55F, 1, 0.6F, 1};
constexpr preview_colour PREVIEW_REMOVED = {1, 0.50F, 0.42F, 1}; // also for a rejected edit
constexpr preview_colour PREVIEW_NEUTRAL = {0.55F, 0.82F, 1, 1};

typedef struct preview_block {
    karst_cell low;
    karst_block block;
    int32_t size; // in cells
    karst_light light;
    bool is_turned; // by a quarter turn, for a pane that runs along z
} preview_block;

typedef struct preview_quad {
    karst_point corners[4];
    preview_colour colour;
} preview_quad;

typedef struct preview_line {
    karst_point from, to;
    preview_colour colour;
} preview_line;

typedef struct preview_volume {
    karst_brush_shape shape;
    karst_point centre, radii;
    preview_colour colour;
} preview_volume;

typedef struct preview {
    bool is_visible; // preview_begin has been called in this frame
    bool is_valid;   // the primitives correspond to `key` and to the world's cells
    size_t key_size;
    uint8_t key[MAX_PREVIEW_KEY_SIZE];

    char caption[PREVIEW_CAPTION_SIZE]; // shown above the carousel
    bool is_warning;                    // `caption` says why the edit would be rejected
    size_t block_count, quad_count, line_count, volume_count;
    preview_block blocks[MAX_PREVIEW_BLOCKS];
    preview_quad quads[MAX_PREVIEW_QUADS];
    preview_line lines[MAX_PREVIEW_LINES];
    preview_volume volumes[MAX_PREVIEW_VOLUMES];
} preview;

// Shows `preview` in this frame. Returns false, and keeps its primitives, if the `key_size` bytes
// of `key` equal those of the previous call and nothing has invalidated it. Otherwise it is
// emptied. A `key` that is null or exceeds MAX_PREVIEW_KEY_SIZE never matches.
bool preview_begin(preview *preview, const void *key, size_t key_size);

static inline void preview_invalidate(preview *preview) { preview->is_valid = false; }

static inline preview_colour preview_set_alpha(preview_colour colour, float alpha) {
    colour.alpha = alpha;
    return colour;
}

// ---- Primitives. Each call returns false if its list is full. ----

// A translucent `block` in its true shape, scaled to `size` cells from the cell `low`.
bool preview_add_block(preview *preview, karst_cell low, karst_block block, int32_t size);

bool preview_add_lit_block(preview *preview, preview_block block); // the other has full daylight

// A flat, two-sided quad, which terrain occludes. Give `colour` an alpha of about 0.3.
bool preview_add_quad(preview *preview, const karst_point corners[4], preview_colour colour);

// One side, or all six sides, of the cells of `box`, as quads.
bool preview_add_side(preview *preview, karst_box box, karst_face face, preview_colour colour);
bool preview_add_cells(preview *preview, karst_box box, preview_colour colour);

// Lines are fainter where terrain occludes them.
bool preview_add_line(preview *preview, karst_point from, karst_point to, preview_colour colour);
bool preview_add_polyline(preview *preview, const karst_point *points, size_t point_count,
                          preview_colour colour);
bool preview_add_edges(preview *preview, karst_box box, preview_colour colour);

// Highlights the terrain inside a brush shape. A box also has its edges drawn, as a selection does.
bool preview_add_volume(preview *preview, preview_volume volume);
bool preview_add_box(preview *preview, karst_box box, preview_colour colour);

[[gnu::format(printf, 3, 4)]] void preview_set_caption(preview *preview, bool is_warning,
                                                       const char *format, ...);

// Returns a volume that is slightly larger than `box`, so that it contains the cells' faces.
preview_volume preview_volume_from_box(karst_box box, preview_colour colour);
