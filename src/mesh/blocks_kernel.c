#include "mesh/blocks.h"

#include "grid/patch.h"

// Sets `exposed` to the opaque cubes and skirts that have at least one non-solid neighbour.
static void find_exposed(const mesher_input *input, const shifted_mask *solid,
                         sparse_mask *exposed) {
    const slice_summary opaque = input->opaque_slices;
    uint64_t enclosed_slices = opaque.all << 1 & opaque.all & opaque.all >> 1;
    FOR_BITS (y, (uint32_t)(((opaque.some | opaque.some >> 1) & ~enclosed_slices) >> 1)) {
        u32x8 any_exposed = {0};
        FOR_BANDS (row, y) {
            const uint32_t *own = get_shifted_row(solid, row);
            u32x8 enclosed = ~(u32x8){0};
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++)
                enclosed &=
                    load_rows(own, -get_axis_stride(axis)) & load_rows(own, get_axis_stride(axis));
            any_exposed |=
                SIMD_STORE(u32x8, &exposed->cells.rows[row], load_rows(own, 0) & ~enclosed);
        }
        exposed->slices |= (uint32_t)has_any_bit((u64x4)any_exposed) << y;
    }
}

static bool slice_has_transparent(const cell_channel *blocks, int y) {
    if (!blocks->buffer)
        return blocks->fill != KARST_AIR && !block_is_opaque((karst_block)blocks->fill);
    // Adding `bias` maps air to the largest signed value and transparent ids to the smallest.
    const u16x16 bias = broadcast_u16(INT16_MAX);
    const u16x16 *ids = (const u16x16 *)blocks->buffer + y * CHUNK_ROWS / 16;
    i16x16 lowest = (i16x16)bias;
#pragma GCC unroll 8
    for (int index = 0; index < CHUNK_ROWS / 16; index += 2)
        lowest =
            min_i16(lowest, min_i16((i16x16)(ids[index] + bias), (i16x16)(ids[index + 1] + bias)));
    return has_any_bit((u64x4)less_i16(lowest, (i16x16)(bias + FIRST_OPAQUE_ID)));
}

static void copy_with_skirts(const mesher_input *input, int y, karst_block *ids) {
    for (int z = 0; z < CHUNK_SIZE; z++, ids += CHUNK_SIZE) {
        int row = get_padded_row(y, z);
        cells_read_row(input_get_centre(input), CHANNEL_BLOCK, get_row_index(y, z), ids);
        uint32_t skirt_cells =
            (uint32_t)((input->solid.rows[row] & input->inside_ground.rows[row]) >> 1);
        FOR_BITS (x, skirt_cells & ~cells_get_mask(input_get_centre(input), CHANNEL_OPAQUE,
                                                   get_row_index(y, z)))
            ids[x] = input_get_block(input, (int3){x, y + 1, z});
    }
}

static void find_ids(const mesher_input *input, uint32_t slices, block_masks *masks) {
    const karst_block *plane = input_get_centre(input)->channels[CHANNEL_BLOCK].buffer;
    masks->ids = plane && !input->has_skirts ? plane : masks->copied_ids;
    masks->index_mask = plane || input->has_skirts ? CHUNK_CELLS - 1 : CHUNK_MASK;
    if (input->has_skirts)
        FOR_BITS (y, slices | slices >> 1)
            copy_with_skirts(input, y, masks->copied_ids + y * CHUNK_ROWS);
    else if (!plane)
        cells_read_row(input_get_centre(input), CHANNEL_BLOCK, 0, masks->copied_ids);
}

// Compares the ids in the band at `y`, `z` with their west, north and bottom neighbours. The result
// is undefined at the chunk border.
static void compare_band(block_masks *masks, int y, int z) {
    const karst_block *ids = masks->ids + get_cell_index((int3){0, y, z});
    const karst_block *below = y ? ids - CHUNK_ROWS : ids;
    karst_block padded[(1 + ROW_LANES) * CHUNK_SIZE];
    if (ids == masks->ids) { // avoids reading before the buffer
        memset(padded, 0, CHUNK_SIZE * sizeof *ids);
        ids = memcpy(padded + CHUNK_SIZE, ids, ROW_LANES * CHUNK_SIZE * sizeof *ids);
    }
    uint32_t *west = &masks->same_id[KARST_FACE_WEST].rows[get_padded_row(y, z)];
    uint32_t *north = &masks->same_id[KARST_FACE_NORTH].rows[get_padded_row(y, z)];
    uint32_t *bottom = &masks->same_id[KARST_FACE_BOTTOM].rows[get_padded_row(y, z)];
#pragma GCC unroll 8
    for (int row = 0; row < ROW_LANES; row++, ids += CHUNK_SIZE, below += CHUNK_SIZE) {
        uint32_t equal[] = {compare_rows_equal(ids, ids - 1),
                            compare_rows_equal(ids, ids - CHUNK_SIZE),
                            compare_rows_equal(ids, below)};
        west[row] = equal[0], north[row] = equal[1], bottom[row] = equal[2];
    }
}

static void compare_slice(block_masks *masks, int y, bool everywhere) {
    const uint32_t *exposed = masks->cubes[KARST_OPAQUE].cells.rows;
    FOR_BANDS (row, y)
        if (masks->index_mask == CHUNK_MASK)
            for (karst_face face = 0; face < KARST_FACE_COUNT; face += 2)
                SIMD_STORE(u32x8, &masks->same_id[face].rows[row], ~(u32x8){0});
        else if (everywhere || has_any_bit((u64x4)load_rows(exposed, row)))
            compare_band(masks, y, row - get_padded_row(y, 0));
}

// Derives the east, top and south masks of slice `y` and clears the border bits. Only transparent
// cubes need them.
static void mirror_slice(block_masks *masks, int y, bool with_above) {
    chunk_mask *same_id = masks->same_id;
    same_id[KARST_FACE_NORTH].rows[get_padded_row(y, 0)] = 0;
    for (int row = get_padded_row(y, 0); row < get_padded_row(y, CHUNK_SIZE); row++) {
        same_id[KARST_FACE_WEST].rows[row] &= ~1U;
        same_id[KARST_FACE_BOTTOM].rows[row] &= y ? UINT32_MAX : 0;
        same_id[KARST_FACE_EAST].rows[row] = same_id[KARST_FACE_WEST].rows[row] >> 1;
        same_id[KARST_FACE_SOUTH].rows[row] = same_id[KARST_FACE_NORTH].rows[row + 1];
        same_id[KARST_FACE_TOP].rows[row] =
            with_above ? same_id[KARST_FACE_BOTTOM].rows[row + SLICE_STRIDE] : 0;
    }
}

static void compare_across_border(const mesher_input *input, int3 cell, karst_block id,
                                  block_masks *masks) {
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        int3 next = int3_add(cell, get_face_normal(face));
        if ((next.x | next.y | next.z) & ~CHUNK_MASK && input_get_block(input, next) == id)
            masks->same_id[face].rows[get_padded_row(cell.y, cell.z)] |= 1U << cell.x;
    }
}

static void classify_transparent(const mesher_input *input, int y, block_masks *masks) {
    for (int z = 0; z < CHUNK_SIZE; z++) {
        const karst_block *ids = masks->ids + (get_cell_index((int3){0, y, z}) & masks->index_mask);
        uint32_t on_ground = (uint32_t)(input->inside_ground.rows[get_padded_row(y - 1, z)] >> 1);
        bool border_row = y == 0 || y == CHUNK_MASK || z == 0 || z == CHUNK_MASK;
        // Each iteration handles all cells of one id.
        for (uint32_t remaining = compare_row_in_range(ids, FIRST_TRANSPARENT_ID, FIRST_OPAQUE_ID);
             remaining;) {
            karst_block id = ids[__builtin_ctz(remaining)];
            uint32_t cells = compare_row_in_range(ids, id, id + 1);
            remaining &= ~cells;
            const block_variant *kind = block_table_get_variant(input->blocks, id);
            // A transparent cube's skirt is emitted as a model.
            uint32_t models = variant_is_cube(kind) ? cells & on_ground : cells;
            if (models)
                sparse_mask_add(&masks->models[kind->info.opacity], y, z, models);
            if (!variant_is_cube(kind))
                continue;
            sparse_mask_add(&masks->cubes[kind->info.opacity], y, z, cells);
            FOR_BITS (x, border_row ? cells : cells & (1U | 1U << CHUNK_MASK))
                compare_across_border(input, (int3){x, y, z}, id, masks);
        }
    }
}

void SIMD_KERNEL(block_masks_build)(const mesher_input *input, block_masks *masks) {
    for (karst_opacity opacity = 0; opacity < KARST_OPACITY_COUNT; opacity++)
        masks->cubes[opacity].slices = masks->models[opacity].slices = 0;
    shift_mask(&input->solid, -1, CHUNK_SIZE, &masks->solid);
    find_exposed(input, &masks->solid, &masks->cubes[KARST_OPAQUE]);
    uint32_t transparent = 0;
    FOR_BITS (y, (uint32_t)~(input->opaque_slices.all >> 1))
        transparent |=
            (uint32_t)slice_has_transparent(&input_get_centre(input)->channels[CHANNEL_BLOCK], y)
            << y;

    uint32_t in_use = transparent | masks->cubes[KARST_OPAQUE].slices;
    find_ids(input, in_use, masks);
    FOR_BITS (y, in_use)
        compare_slice(masks, y, transparent >> y & 1);
    FOR_BITS (y, transparent)
        mirror_slice(masks, y, transparent >> 1 >> y & 1);
    FOR_BITS (y, transparent)
        classify_transparent(input, y, masks);
}
