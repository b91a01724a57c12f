#include "grid/light_modifiers.h"
#include "grid/mask_rows.h"
#include "mesh/input.h"

// A row with the last cell of the row to its west and the first of the row to its east.
#define JOIN_ROWS(west, middle, east) ((west) >> 31 | (middle) << 1 | ((east) & 1) << 33)

SIMD_INLINE uint64_t load_padded_row(const neighbourhood *around, channel_id id, int y, int z) {
    const chunk_cells *middle = neighbourhood_get_chunk(around, (int3){0, y, z});
    int row = get_row_index(y, z);
    return JOIN_ROWS((uint64_t)cells_get_mask(middle - 1, id, row),
                     (uint64_t)cells_get_mask(middle, id, row),
                     (uint64_t)cells_get_mask(middle + 1, id, row));
}

static bool is_channel_zero(const neighbourhood *around, channel_id id) {
    for (int chunk = 0; chunk < NEIGHBOURHOOD_CHUNKS; chunk++)
        if (!channel_is_filled_with(&around->chunks[chunk].channels[id], 0))
            return false;
    return true;
}

// Fills slices -1 to `top` of `mask` from channel `id`. `previous` summarizes its old contents.
static slice_summary gather_mask(const neighbourhood *around, channel_id id, int top,
                                 slice_summary previous, padded_mask *mask) {
    slice_summary summary = {0};
    if (is_channel_zero(around, id)) {
        if (previous.some)
            memset(mask, 0, sizeof *mask);
        return summary;
    }
    for (int y = -1; y <= top; y++) {
        const chunk_cells *middle = neighbourhood_get_chunk(around, (int3){0, y, 0});
        uint64_t *slice = &mask->rows[get_padded_row(y, 0)];
        slice[-1] = load_padded_row(around, id, y, -1);
        slice[CHUNK_SIZE] = load_padded_row(around, id, y, CHUNK_SIZE);
        u64x4 some = (u64x4){0} + (slice[-1] | slice[CHUNK_SIZE]);
        u64x4 all = (u64x4){0} + (slice[-1] & slice[CHUNK_SIZE]);
        const cell_channel west = middle[-1].channels[id], own = middle[0].channels[id],
                           east = middle[1].channels[id];
#pragma GCC unroll 8
        for (int z = 0, row = get_row_index(y, 0); z < CHUNK_SIZE; z += 4, row += 4) {
            u64x4 rows = JOIN_ROWS(mask_load_four_rows(west, row), mask_load_four_rows(own, row),
                                   mask_load_four_rows(east, row));
            SIMD_STORE(u64x4, slice + z, rows);
            some |= rows;
            all &= rows;
        }
        summary.some |= (uint64_t)has_any_bit(some) << (y + 1);
        summary.all |= (uint64_t)!has_any_bit(all ^ PADDED_ROW_FULL) << (y + 1);
    }
    return summary;
}

// An air cell inside ground, below an opaque cube, is meshed as that cube. Slices are processed
// upwards, so a skirt never produces another.
static void add_skirts(mesher_input *input) {
    input->has_skirts = false;
    FOR_BITS (slice, input->inside_ground_slices.some & input->opaque_slices.some >> 1)
        for (int y = slice - 1, z = -1; z <= CHUNK_SIZE; z++) {
            int row = get_padded_row(y, z);
            uint64_t *solid = &input->solid.rows[row];
            FOR_BITS (bit, input->inside_ground.rows[row] & ~solid[0] & solid[SLICE_STRIDE])
                if (input_get_block(input, (int3){bit - 1, y, z}) == KARST_AIR) {
                    *solid |= UINT64_C(1) << bit;
                    input->has_skirts = true;
                }
        }
}

static void compute_union(const padded_mask *a, const padded_mask *b, padded_mask *result) {
#pragma GCC unroll 10
    for (int row = get_padded_row(-1, -ROW_LANES); row < get_padded_row(CHUNK_SIZE + 1, CHUNK_SIZE);
         row += 4)
        SIMD_STORE(u64x4, &result->rows[row],
                   SIMD_LOAD(u64x4, &a->rows[row]) | SIMD_LOAD(u64x4, &b->rows[row]));
}

static void add_barrier_row(void *context, const chunk_cells *chunk, int3 start, uint32_t cells) {
    mesher_input *input = context;
    const int chunk_row = get_row_index(start.y, start.z);
    cells &= ~cells_get_mask(chunk, CHANNEL_OPAQUE, chunk_row);
    u32x8 closed = {0};
    for (uint32_t matching; cells;) {
        const block_variant *variant =
            extract_variant_cells(chunk, input->blocks, chunk_row, &cells, &matching);
        closed |= select_barrier_cells(variant, matching);
    }
    if (!has_any_bit((u64x4)closed))
        return;
    input->has_barriers = true;
    const int row = get_padded_row(start.y, start.z);
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        const int3 offset = face % 2 ? (int3){0} : get_face_normal((karst_face)face);
        const int shift = start.x + 1 + offset.x;
        input->barriers[face / 2].rows[row + offset.y * SLICE_STRIDE + offset.z] |=
            shift < 0 ? (uint64_t)closed[face] >> -shift : (uint64_t)closed[face] << shift;
    }
}

void SIMD_KERNEL(mesher_input_gather)(mesher_input *input) {
    if (input->has_barriers)
        memset(input->barriers, 0, sizeof input->barriers);
    input->has_barriers = false;
    visit_light_modifiers(input->around, 1, add_barrier_row, input);
    input->opaque_slices = gather_mask(input->around, CHANNEL_OPAQUE, CHUNK_SIZE + 1,
                                       input->opaque_slices, &input->solid);
    input->inside_ground_slices = gather_mask(input->around, CHANNEL_INSIDE_GROUND, CHUNK_SIZE,
                                              input->inside_ground_slices, &input->inside_ground);
    input->blocks_light =
        input->inside_ground_slices.some ? &input->solid_or_ground : &input->solid;
    if (input->inside_ground_slices.some)
        compute_union(&input->solid, &input->inside_ground, &input->solid_or_ground);
    add_skirts(input);
}
