// The mesh of one LOD tile under construction. Positions are in LOD cells from the tile's corner.
#pragma once

#include "lod/palette.h"

typedef struct patch_appearance {
    karst_colour lower, upper; // at the low and high v edges
    uint16_t tile;
    lod_light light;
    uint16_t faces_up; // shaded with an upward normal, whatever its orientation
} patch_appearance;

enum { SEAM_DEPTH = 3 }; // LOD cells below the surface at which a seam turns black

typedef struct lod_tile {
    const lod_terrain *terrain;
    lod_palette *palette;
    int row;
    float bottom, top; // in world cells
    bool has[RLE_CHANNEL_COUNT];
    patch_appearance seam_appearance; // zero until set for the current seam
    buffer vertices, indices, patches;
} lod_tile;

static inline float tile_convert_height(const lod_tile *tile, float y) {
    return (y - tile->bottom) / (float)tile->terrain->cell_size;
}

karst_far_vertex lod_make_vertex(const float position[3], const float normal[3],
                                 karst_colour colour, uint16_t tile, lod_light light);

void lod_set_vertex_position(karst_far_vertex *vertex, const float position[3]);

uint32_t tile_add_vertex(lod_tile *tile, karst_far_vertex vertex); // returns its index

// Adds a triangle fan around `vertices[0]`. The vertices are anticlockwise from outside.
void tile_add_fan(lod_tile *tile, const uint32_t *vertices, int count);

// Returns `colour` tinted by the proxy cover of `column`, if `y` is near the surface.
karst_colour tile_apply_cover_tint(const lod_tile *tile, int column, float y, karst_colour colour);

// Only a sliver of a seam is visible, so it takes the appearance of the top of the span that it
// cuts. The first appearance is reused for the whole side, so that patches merge. Below SEAM_DEPTH
// a seam can only close a cave, and is black.
bool tile_is_below_seam_depth(const lod_tile *tile, const lod_span *span, float y);
patch_appearance tile_get_seam_appearance(lod_tile *tile, int3 column, const lod_span *span,
                                          float y, lod_appearance appearance);

// The axes of a face's plane: u is horizontal, and v is vertical if either is.
static inline int get_u_axis(karst_face face) { return face / 2 == 0 ? 2 : 0; }
static inline int get_v_axis(karst_face face) { return face / 2 == 1 ? 2 : 1; }

// Returns true if u followed by v turns anticlockwise, seen from outside `face`.
static inline bool is_uv_anticlockwise(karst_face face) {
    return (face / 2 == 2) == (face % 2 == 1);
}

// A rectangle in a face's plane.
typedef struct lod_patch {
    float plane, low[2], high[2];
    patch_appearance appearance;
} lod_patch;

// Padding a patch's edges closes the cracks at T-junctions.
typedef enum patch_padding {
    PAD_NONE,
    PAD_ALL_EDGES,
    PAD_EXCEPT_TOP, // a padded top edge would protrude above the adjoining horizontal face
} patch_padding;

// Patches added in row order are merged where their appearance is equal. Flushing triangulates
// them.
void tile_add_patch(lod_tile *tile, lod_patch patch);
void tile_flush_patches(lod_tile *tile, karst_face face, patch_padding padding);
