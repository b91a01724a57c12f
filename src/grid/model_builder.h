// Builds a block_model from parts. Coordinates are in MODEL_UNITs, and the caller validates them: a
// box has low <= high and lies in the cell, except that a collision box may reach
// MODEL_MAX_COLLISION_HEIGHT, and a free quad lies within half a cell of it.
#pragma once

#include "base/buffer.h"
#include "grid/block_model.h"

// Selects the forms that contain a part, by masks of horizontal faces. Zero selects every form.
typedef struct model_condition {
    uint8_t connected, unconnected;
} model_condition;

typedef enum model_box_role {
    MODEL_BOX_VOLUME,    // model_add_box adds these
    MODEL_BOX_COLLISION, // if the model has none, its selection boxes
    MODEL_BOX_SELECTION, // if the model has none, its volume and the bounds of its free quads
    MODEL_BOX_ROLE_COUNT,
} model_box_role;

typedef struct model_builder {
    unsigned flags;            // model_flag
    uint32_t connection_group; // any nonzero key; models with arms always connect to cubes
    uint8_t connectable_faces; // all horizontal faces by default
    model_condition condition; // applies to the parts added next
    buffer quads, boxes;       // private; an allocation failure is reported by model_finalize
} model_builder;

static inline model_builder model_builder_create(heap *heap) {
    return (model_builder){
        .connectable_faces = MODEL_HORIZONTAL_FACES, .quads.heap = heap, .boxes.heap = heap};
}

void model_builder_free(model_builder *builder);

// The appearance of one face of a box. Zero is the block's tile and tint, projected as on a cube.
typedef struct model_face_style {
    bool hidden, flat_lit, has_tile, has_uv, coloured;
    uint16_t tile;
    uint8_t uv[4]; // left, top, right and bottom as seen from outside, in KARST_MODEL_TILE_UNITs
    karst_colour colour;
} model_face_style;

// Returns `face` of `box`, with its `uvs` filled in.
model_quad model_make_box_quad(model_box box, karst_face face, model_face_style style);

// Adds the faces and the volume of `box`. `styles` is indexed by karst_face, and may be nullptr.
void model_add_box(model_builder *builder, model_box box, const model_face_style *styles);

// Adds a free quad or triangle. One that is a rectangle on a side of the cell covers that area.
void model_add_quad(model_builder *builder, model_quad quad);

// Adds a box that has no faces.
void model_add_bounds(model_builder *builder, model_box_role role, model_box box);

enum { MODEL_MAX_VOXELS = 32 }; // per side

// Voxel (x, y, z) is element (y * size.z + z) * size.x + x of `indices`; index 0 is empty.
typedef struct model_voxels {
    karst_cell size;
    const uint8_t *indices;
    const karst_colour *palette;
    uint16_t tile; // which the colours multiply, or MODEL_BLOCK_TILE
} model_voxels;

// Adds the merged surface of `voxels`, with its bounds as the selection box. The longest side is
// scaled to the cell, and resampled if it exceeds MODEL_MAX_VOXELS. The grid is centred on the
// cell's floor.
void model_add_voxels(model_builder *builder, const model_voxels *voxels);

// These transform the parts added so far, their conditions and `connectable_faces`, about the
// cell's centre. A positive quarter turn about y takes north to east, about x takes top to north,
// and about z takes top to east. Conditions must stay horizontal.
void model_rotate(model_builder *builder, int axis, int quarter_turns);
void model_mirror(model_builder *builder, int axis); // negates that coordinate

// Returns a model in one allocation, which heap_free frees, or nullptr if out of memory. `builder`
// is unchanged, so it can be transformed and finalized again.
[[nodiscard]] block_model *model_finalize(const model_builder *builder);
