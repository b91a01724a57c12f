// Reads the cells of CHANNEL_LIGHT_MODIFIER: the blocks that emit light or have light barriers.
#pragma once

#include "base/bits.h"
#include "base/simd.h"
#include "grid/block_table.h"
#include "grid/cells.h"

// `cells` of the row at `start`, which is the position of bit 0 relative to the centre chunk.
typedef void light_modifier_visitor(void *context, const chunk_cells *chunk, int3 start,
                                    uint32_t cells);

// Calls `visit` for each row with such cells at most `padding` from the centre chunk of `around`.
SIMD_INLINE void visit_light_modifiers(const neighbourhood *around, int padding,
                                       light_modifier_visitor *visit, void *context) {
    enum { ROWS_PER_VECTOR = 8 };
    const karst_box region = box_expand(get_chunk_bounds((int3){0}), padding);
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++) {
        const chunk_cells *chunk = &around->chunks[index];
        const uint32_t *mask = chunk->channels[CHANNEL_LIGHT_MODIFIER].buffer;
        if (channel_is_filled_with(&chunk->channels[CHANNEL_LIGHT_MODIFIER], 0))
            continue;
        const karst_box bounds =
            get_chunk_bounds((int3){index % 3 - 1, index / 9 - 1, index / 3 % 3 - 1});
        const karst_box overlap = box_intersect(bounds, region);
        const uint32_t span = make_row_mask(overlap.low.x, overlap.high.x);
        const uint32_t z_span = make_row_mask(overlap.low.z, overlap.high.z);
        for (int y = overlap.low.y; y <= overlap.high.y; y++)
            for (int z = overlap.low.z & -ROWS_PER_VECTOR; z <= overlap.high.z;
                 z += ROWS_PER_VECTOR) {
                const u32x8 rows =
                    (mask ? SIMD_LOAD(u32x8, mask + get_row_index(y, z)) : ~(u32x8){0}) & span;
                if (!has_any_bit((u64x4)rows))
                    continue;
                FOR_BITS (lane, movemask_i32(~equal_i32((i32x8)rows, (i32x8){0})) &
                                    z_span >> (z & CHUNK_MASK))
                    visit(context, chunk, (int3){bounds.low.x, y, z + lane}, rows[lane]);
            }
    }
}

// Removes the first of `*cells` in `row`, and all others with its id. Returns those as `matching`.
SIMD_INLINE const block_variant *extract_variant_cells(const chunk_cells *chunk,
                                                       const block_table *blocks, int row,
                                                       uint32_t *cells, uint32_t *matching) {
    const karst_block *ids = chunk->channels[CHANNEL_BLOCK].buffer;
    const karst_block id = cells_get_block(chunk, row * CHUNK_SIZE + __builtin_ctz(*cells));
    *matching = ids ? *cells & compare_row_in_range(ids + row * CHUNK_SIZE, id, id + 1) : *cells;
    *cells &= ~*matching;
    return block_table_get_variant(blocks, id);
}

// Lane `face` of the result is `cells` if `variant` has a light barrier on that face, else 0.
SIMD_INLINE u32x8 select_barrier_cells(const block_variant *variant, uint32_t cells) {
    const i32x8 face_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return (u32x8)equal_i32(face_bits & variant->light_barriers, face_bits) & cells;
}
