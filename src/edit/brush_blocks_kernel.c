// The block brush kernel. It affects the cells whose centres are inside the shape.
#include "edit/brush.h"

enum { LANES = 8, NEIGHBOURS = 27 };

// Cell masks of one row.
typedef struct row_masks {
    uint32_t inside;
    uint32_t below_plane;
    uint32_t clear; // outside the box that must stay clear
} row_masks;

SIMD_INLINE row_masks compute_row_masks(const brush *brush, int3 start, uint32_t cells) {
    row_masks row = {0};
    for (int x = 0; x < CHUNK_SIZE; x += LANES) {
        if (!(cells >> x & 0xFF))
            continue;
        points at = brush_get_centres(brush, int3_add(start, (int3){x, 0, 0}));
        brush_reach reach = reach_of(brush->rule, at);
        row.inside |= (movemask_i32(reach.outside - 1) << x) & cells;
        row.clear |= movemask_i32(BRUSH_UNIT / 2 - 1 - outside_clearing(brush->rule, at)) << x;
        if (brush->rule.mode == KARST_BRUSH_FLATTEN)
            row.below_plane |= movemask_i32(pick(reach.by_image, above_plane(brush->rule.image, at),
                                                 above_plane(brush->rule.path, at)) -
                                            1)
                               << x;
    }
    return row;
}

// Returns a mask of the cells whose 3×3×3 neighbourhood has a majority of non-air blocks.
static uint32_t find_majority_cells(const patch_builder *builder, int3 start, uint32_t cells) {
    int slices[CHUNK_SIZE + 2] = {0};
    FOR_ROWS (y, z, box_expand((karst_box){start, start}, 1)) {
        row_values blocks;
        cells_read_row(patch_builder_find_cells(builder, (int3){start.x, y, z}), CHANNEL_BLOCK,
                       get_row_index(y, z), blocks);
        for (int x = 0; x < CHUNK_SIZE; x++)
            slices[x + 1] += blocks[x] != KARST_AIR;
        if (cells & 1)
            slices[0] += patch_builder_get_block(builder, (int3){start.x - 1, y, z}) != KARST_AIR;
        if (cells >> CHUNK_MASK)
            slices[CHUNK_SIZE + 1] +=
                patch_builder_get_block(builder, (int3){start.x + CHUNK_SIZE, y, z}) != KARST_AIR;
    }
    uint32_t majority = 0;
    for (int x = 0; x < CHUNK_SIZE; x++)
        majority |= (uint32_t)(slices[x] + slices[x + 1] + slices[x + 2] > NEIGHBOURS / 2) << x;
    return majority;
}

static void sculpt_row(const brush *brush, patch_builder *builder, int3 start, row_masks masks) {
    const int mode = brush->rule.mode, row = get_row_index(start.y, start.z);
    row_values blocks;
    cells_read_row(patch_builder_get_cells(builder), CHANNEL_BLOCK, row, blocks);
    uint32_t air = compare_row_in_range(blocks, KARST_AIR, KARST_AIR + 1);
    uint32_t target = mode == KARST_BRUSH_SMOOTH ? find_majority_cells(builder, start, masks.inside)
                      : mode == KARST_BRUSH_FLATTEN ? masks.below_plane
                      : mode == KARST_BRUSH_PAINT   ? ~air
                      : mode == KARST_BRUSH_ADD     ? UINT32_MAX
                                                    : 0;
    uint32_t written = mode == KARST_BRUSH_ADD || mode == KARST_BRUSH_PAINT ? UINT32_MAX : air;
    patch_builder_write_value(builder, CHANNEL_BLOCK, row, masks.inside & ~target, KARST_AIR);
    patch_builder_write_block(builder, row, masks.inside & target & written & masks.clear,
                              brush->block);
}

void SIMD_KERNEL(brush_write_blocks)(const brush *brush, patch_builder *builder, karst_box part) {
    FOR_ROWS (y, z, part) {
        int3 start = {part.low.x & ~CHUNK_MASK, y, z};
        row_masks masks = compute_row_masks(brush, start,
                                            make_row_mask(part.low.x, part.high.x) &
                                                brush_get_row_mask(brush, start));
        if (masks.inside)
            sculpt_row(brush, builder, start, masks);
    }
}
