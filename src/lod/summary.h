// A summary approximates the difference between an edited chunk and the generated one by boxes.
// Painted over the generated chunk, they give nearly the same LOD terrain as the edited one.
#pragma once

#include "grid/cells.h"
#include "lod/palette.h"

// In the order of painting. The values are part of the encoding.
typedef enum summary_layer : uint8_t {
    SUMMARY_REMOVED_GROUND,
    SUMMARY_ADDED_GROUND,
    SUMMARY_PAINTED_GROUND,
    SUMMARY_REMOVED_WATER,
    SUMMARY_ADDED_WATER,
    SUMMARY_REMOVED_BLOCKS,
    SUMMARY_ADDED_BLOCKS,
    SUMMARY_EMISSIVE_BLOCKS,
    SUMMARY_LAYER_COUNT,
} summary_layer;

static inline bool summary_layer_has_material(summary_layer layer) {
    return layer == SUMMARY_ADDED_GROUND || layer == SUMMARY_PAINTED_GROUND;
}

static inline bool summary_layer_has_block(summary_layer layer) {
    return layer >= SUMMARY_ADDED_BLOCKS;
}

typedef struct summary_box {
    summary_layer layer;
    uint8_t low[3], high[3]; // x, y and z within the chunk
    uint16_t value;          // the block or the material, if `layer` has one
} summary_box;

// An immutable buffer of the pool.
typedef struct chunk_summary {
    size_t box_count;
    summary_box boxes[];
} chunk_summary;

// Appends summary_box items to `boxes`, and sets its `failed` if memory runs out.
void summary_fit_boxes(const chunk_cells *generated, const chunk_cells *edited,
                       const block_table *blocks, int resolution, buffer *boxes);

// Paints `summary` over `cells`, and derives their channels. Returns false if out of memory.
[[nodiscard]] bool summary_paint(const chunk_summary *summary, chunk_cells *cells, pool *pool,
                                 simd_level simd);
