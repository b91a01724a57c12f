// The geometry of one block state, in cell space. Meshing, light, water, rays, collision and the
// exporters all read it, so they agree. A model is immutable, and block states may share one.
// grid/model_builder.h creates models.
#pragma once

#include "karst.h"

enum {
    MODEL_UNIT = KARST_MODEL_UNIT, // coordinates per cell
    MODEL_SIXTEENTH = MODEL_UNIT / 16,
    MODEL_MAX_COLLISION_HEIGHT = MODEL_UNIT * 3 / 2,
    MODEL_MAX_FORMS = 16,
    MODEL_BLOCK_TILE = KARST_NO_TILE, // the tile that the block has for the face's direction
    MODEL_ALL_FACES = (1 << KARST_FACE_COUNT) - 1,
    MODEL_HORIZONTAL_FACES = MODEL_ALL_FACES & ~(1 << KARST_FACE_BOTTOM | 1 << KARST_FACE_TOP),
};

typedef enum model_flag {
    MODEL_PASSABLE = 1 << 0,        // has no collision boxes
    MODEL_CLIMBABLE = 1 << 1,       // a body in its cell climbs
    MODEL_SNAPS_TO_GROUND = 1 << 2, // drawn and selected at the ground's surface; must be passable
    MODEL_INVISIBLE = 1 << 3,       // has no faces
    MODEL_FOLIAGE = 1 << 4,         // its faces are two-sided, and it has no volume
    MODEL_EXCLUDES_WATER =
        1 << 5, // water does not flow into its cell; implied if all faces are closed
} model_flag;

// In MODEL_UNITs from the minimum corner of the cell, by axis.
typedef struct model_box {
    int16_t low[3], high[3];
} model_box;

typedef struct model_box_list {
    const model_box *boxes;
    int count;
} model_box_list;

#define MODEL_FULL_BOX ((model_box){.high = {MODEL_UNIT, MODEL_UNIT, MODEL_UNIT}})
#define MODEL_EMPTY_BOX                                                                            \
    ((model_box){{INT16_MAX, INT16_MAX, INT16_MAX}, {INT16_MIN, INT16_MIN, INT16_MIN}})

static inline bool model_box_is_empty(model_box box) { return box.low[0] > box.high[0]; }
model_box model_box_union(model_box a, model_box b);
model_box model_box_intersect(model_box a, model_box b);

// Returns the layer of thickness 1 in front of `rectangle`, whose normal is `face`.
static inline model_box model_box_extrude(model_box rectangle, karst_face face) {
    if (face % 2)
        rectangle.high[face / 2]++;
    else
        rectangle.low[face / 2]--;
    return rectangle;
}

// Returns true if the boxes of `list` together fill `region`.
bool model_boxes_contain(model_box_list list, model_box region);

// A quad, or a triangle if its last two corners are equal.
typedef struct model_quad {
    int16_t corners[4][3]; // anticlockwise from outside
    uint8_t uvs[4][2];     // KARST_MODEL_TILE_UNIT per tile, from its top left
    uint8_t face;          // a karst_face: the direction nearest to its normal
    bool projected;        // `uvs` are ignored, and become those of a cube at the same positions
    bool flat_lit;         // it has the light of its own cell, and no ambient occlusion
    bool coloured;         // `colour` replaces the block's tint
    karst_colour colour;
    uint16_t tile; // or MODEL_BLOCK_TILE
} model_quad;

model_box model_get_quad_bounds(const model_quad *quad);

// The sixteenths of one side of a cell. Bit u of row v, along the side's width and height axes.
typedef struct model_footprint {
    uint16_t rows[16];
} model_footprint;

// Returns true if `quad` needs a karst_model_style.
bool model_quad_has_style(const model_quad *quad);

typedef struct model_face {
    model_quad quad;
    bool is_box_face, is_on_side;
    model_footprint footprint; // rounded outwards; only if `is_on_side`
} model_face;

// The geometry of a karst_model_vertex, in the same layout.
typedef struct model_vertex {
    int16_t position[3];
    uint8_t uv[2];
    uint16_t unused;
    uint8_t face, unused_byte;
    uint16_t weights[2]; // for shading: sixteenths along the face's width and height axes
} model_vertex;

// The faces of a group share their shading. Groups 0 to 5 lie on that side of the cell, where a
// neighbour may hide them.
enum {
    MODEL_GROUP_INNER = KARST_FACE_COUNT, // plus the axis of the face's direction
    MODEL_GROUP_FLAT = MODEL_GROUP_INNER + 3,
    MODEL_GROUP_SKIRT, // extends the boxes that touch the cell's floor one cell into the ground
    MODEL_GROUP_COUNT,
};

// A model's geometry for one set of connections.
typedef struct model_form {
    const model_face *faces;
    const model_vertex *vertices;            // four for each face
    int group_starts[MODEL_GROUP_COUNT + 1]; // indices into `faces`
    model_box_list volume;                   // what a solid export contains
    model_box_list collision, selection;
    model_box bounds;                         // of `selection`
    model_footprint covers[KARST_FACE_COUNT]; // the area that faces cover, rounded inwards
} model_form;

typedef struct block_model {
    unsigned flags;            // model_flag
    bool is_cube;              // one full box with the block's own tiles: meshed as quads
    bool has_skirt;            // some form has skirt faces
    bool has_styles;           // some face has a style
    uint8_t covered_faces;     // bit `face` is set if some form covers a part of that side
    uint8_t closed_faces;      // bit `face` is set if every form covers that whole side
    uint8_t arm_faces;         // the sides on which a connection changes the form
    uint8_t connectable_faces; // the sides on which models of `connection_group` connect to it
    uint32_t connection_group; // 0 for none
    int form_count;            // MODEL_MAX_FORMS if it has `arm_faces`, else 1
    model_form forms[];
} block_model;

static inline bool model_is_solid(const block_model *model) {
    return !(model->flags & MODEL_PASSABLE);
}

// Returns true if `model` extends an arm to `neighbour`, which is on its side `face`.
static inline bool model_connects_to(const block_model *model, karst_face face,
                                     const block_model *neighbour) {
    return model->arm_faces >> face & 1 &&
           (neighbour->is_cube ||
            (model->connection_group && neighbour->connection_group == model->connection_group &&
             neighbour->connectable_faces >> (face ^ 1) & 1));
}

// `connections` has bit `face` set for each side that model_connects_to accepts.
static inline const model_form *model_get_form(const block_model *model, unsigned connections) {
    connections &= model->arm_faces;
    return &model->forms[(connections & 3) | connections >> 2];
}

// Returns true if the models have the same flags, connections and faces, and their boxes fill the
// same space.
bool model_equals(const block_model *a, const block_model *b);
