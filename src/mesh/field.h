// Copies a chunk's ground and its border into a field, in the layout of rules/field.h.
#pragma once

#include "grid/cells.h"

typedef struct ground_field {
    int32_t words[KARST_FIELD_SIDE * KARST_FIELD_LAYER_WORDS];
} ground_field;

static inline karst_box field_get_bounds(void) {
    return (karst_box){{-1, -1, -1}, {CHUNK_SIZE + 1, CHUNK_SIZE + 1, CHUNK_SIZE + 1}};
}

// Writes the rows of `field` that intersect `cells`, with zero light and cover. A null entry of
// `around` is air.
SIMD_DECLARE(void, field_gather, ground_field *field,
             const chunk_cells *const around[NEIGHBOURHOOD_CHUNKS], karst_box cells);
