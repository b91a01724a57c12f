// Grid transforms: a mirror followed by a rotation about the y axis.
#pragma once

#include "base/coords.h"

typedef struct grid_transform {
    int quarter_turns; // clockwise as seen from above
    karst_mirror mirror;
} grid_transform;

static inline int3 transform_vector(int3 vector, grid_transform transform) {
    vector.x *= transform.mirror == KARST_MIRROR_X ? -1 : 1;
    vector.z *= transform.mirror == KARST_MIRROR_Z ? -1 : 1;
    for (int quarter = 0; quarter < (transform.quarter_turns & 3); quarter++)
        vector = (int3){-vector.z, vector.y, vector.x};
    return vector;
}

// Transforms `cell` about the low corner of cell 0,0,0, which preserves brick alignment.
static inline int3 transform_cell(int3 cell, grid_transform transform) {
    int3 centre = transform_vector((int3){2 * cell.x + 1, cell.y, 2 * cell.z + 1}, transform);
    return (int3){centre.x >> 1, cell.y, centre.z >> 1};
}

karst_face transform_face(karst_face face, grid_transform transform);

// By karst_face, and null-terminated.
extern const char *const face_names[KARST_FACE_COUNT + 1];

// Returns the horizontal face called `word`, or KARST_FACE_COUNT.
karst_face facing_parse(const char *word);

// ---- State keys and values, by Minecraft's conventions ----

enum { STATE_WORD_SIZE = 32 };

// Only a key that is a compass direction changes.
const char *transform_state_key(const char *key, grid_transform transform);

// The result may be `value`, a constant, or `scratch`.
const char *transform_state_value(const char *key, const char *value, grid_transform transform,
                                  char scratch[STATE_WORD_SIZE]);
