#include "base/bits.h"
#include "base/simd.h"
#include "grid/metadata_list.h"
#include "world/checksum/sum.h"

#include <xxhash.h>

// The weights along one axis of a chunk. They are zero outside the box.
typedef struct weights {
    uint64_t values[CHUNK_SIZE];
    uint64_t total;
} weights;

typedef struct part {
    const summed_box *summed;
    int low, high; // the y slices within the box
    weights x, y, z;
} part;

static weights compute_weights(int low, int high, int start, int axis) {
    weights result = {0};
    for (int at = low; at <= high; at++) {
        uint64_t bits = ((uint64_t)(at - start) * 3 + (uint64_t)axis + 1) * 0x9E3779B97F4A7C15U;
        bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93U;
        result.total += result.values[at & CHUNK_MASK] = (bits ^ bits >> 32) | 1;
    }
    return result;
}

static uint64_t get_total_weight(const part *part) {
    return part->x.total * part->y.total * part->z.total;
}

// ---- Numeric channels: one accumulator lane for each x ----

typedef struct lanes {
    u32x8 sums[CHUNK_SIZE / 8];
} lanes;

SIMD_INLINE void add_row(lanes *lanes, const void *row, bool is_8_bit, uint64_t weight) {
#pragma GCC unroll 4
    for (int group = 0; group < CHUNK_SIZE / 8; group++)
        if (is_8_bit)
            lanes->sums[group] += (uint32_t)weight * widen_u8((const uint8_t *)row + 8 * group);
        else
            lanes->sums[group] += (uint32_t)weight * widen_u16(((const u16x8 *)row)[group]);
}

static uint32_t add_lanes(const part *part, lanes lanes) {
    uint64_t sum = 0;
    for (int x = 0; x < CHUNK_SIZE; x++)
        sum += lanes.sums[x / 8][x % 8] * part->x.values[x];
    return (uint32_t)sum;
}

static uint32_t sum_bytes(const part *part, const cell_channel *channel) {
    uint8_t (*rows)[CHUNK_SIZE][CHUNK_SIZE] = channel->buffer;
    if (!rows)
        return (uint32_t)((uint8_t)channel->fill * get_total_weight(part));
    lanes lanes = {0};
    for (int y = part->low; y <= part->high; y++)
        for (int z = 0; z < CHUNK_SIZE; z++)
            add_row(&lanes, rows[y][z], true, part->y.values[y] * part->z.values[z]);
    return add_lanes(part, lanes);
}

static uint32_t sum_light(const part *part, const light_volume *light) {
    lanes lanes = {0};
    uint64_t uniform_sum = 0;
    for (int y = part->low; y <= part->high; y++)
        if (light->uniform_slices >> (y + 1) & 1)
            uniform_sum += light->cells[y + 1][0][0] * part->y.values[y];
        else
            for (int z = 0; z < CHUNK_SIZE; z++)
                add_row(&lanes, &light->cells[y + 1][z + 1][1], false,
                        part->y.values[y] * part->z.values[z]);
    return add_lanes(part, lanes) + (uint32_t)(uniform_sum * part->x.total * part->z.total);
}

// ---- Name hashes: looked up only where a cell differs from the one below ----

SIMD_INLINE uint64_t get_name_hash(const part *part, channel_id id, uint16_t value) {
    return id == CHANNEL_BLOCK ? block_table_get_variant(part->summed->blocks, value)->name_hash
                               : part->summed->material_hashes[value];
}

SIMD_INLINE u16x16 load_widened_bytes(cell_channel bytes, int first) {
    if (bytes.buffer)
        return widen_u8_to_u16(SIMD_LOAD(u8x16, (const uint8_t *)bytes.buffer + first));
    return broadcast_u16((uint8_t)bytes.fill);
}

// Returns the blocks of slice `y`, or its materials as hash indices, possibly in `scratch`.
SIMD_INLINE const uint16_t *read_slice(const chunk_cells *cells, channel_id id, int y,
                                       uint16_t scratch[CHUNK_ROWS]) {
    const cell_channel values = cells->channels[id], density = cells->channels[CHANNEL_DENSITY];
    if (id == CHANNEL_BLOCK)
        return (const uint16_t *)values.buffer + y * CHUNK_ROWS;
    for (int cell = 0; cell < CHUNK_ROWS; cell += 16)
        SIMD_STORE(u16x16, scratch + cell,
                   (load_widened_bytes(values, y * CHUNK_ROWS + cell) + 1) &
                       -(load_widened_bytes(density, y * CHUNK_ROWS + cell) >> 7));
    return scratch;
}

// Delta coding along y: a difference contributes to its slice and all above it. The slice below the
// lowest is taken as uniform.
SIMD_INLINE uint64_t sum_changes(const part *part, const chunk_cells *cells, channel_id id) {
    _Alignas(32) uint16_t slices[2][CHUNK_ROWS] = {0};
    const uint16_t *below = slices[~part->low & 1];
    uint16_t baseline = read_slice(cells, id, part->low, slices[part->low & 1])[0];
    for (int cell = 0; cell < CHUNK_ROWS; cell++)
        slices[~part->low & 1][cell] = baseline;
    uint64_t sum = get_name_hash(part, id, baseline) * get_total_weight(part),
             remaining_weight = part->y.total;
    for (int y = part->low; y <= part->high; remaining_weight -= part->y.values[y++]) {
        const uint16_t *slice = read_slice(cells, id, y, slices[y & 1]);
        uint32_t changed[CHUNK_SIZE];
        uint64_t changed_pairs = 0, slice_sum = 0; // two rows to a word halve the loops
#pragma GCC unroll 4
        for (int z = 0; z < CHUNK_SIZE; z++) {
            changed[z] = ~compare_rows_equal(slice + z * CHUNK_SIZE, below + z * CHUNK_SIZE);
            changed_pairs |= (uint64_t)(changed[z] != 0) << z / 2;
        }
        FOR_BITS (pair, changed_pairs)
            FOR_BITS (bit, changed[2 * pair] | (uint64_t)changed[2 * pair + 1] << CHUNK_SIZE) {
                int cell = 2 * pair * CHUNK_SIZE + bit;
                slice_sum +=
                    (get_name_hash(part, id, slice[cell]) - get_name_hash(part, id, below[cell])) *
                    part->x.values[cell & CHUNK_MASK] * part->z.values[cell >> CHUNK_SHIFT];
            }
        sum += slice_sum * remaining_weight;
        below = slice;
    }
    return sum;
}

static uint64_t sum_blocks(const part *part, const chunk_cells *cells) {
    if (cells->channels[CHANNEL_BLOCK].buffer)
        return sum_changes(part, cells, CHANNEL_BLOCK);
    return get_name_hash(part, CHANNEL_BLOCK, cells_get_block(cells, 0)) * get_total_weight(part);
}

static uint64_t sum_materials(const part *part, const chunk_cells *cells) {
    if (channel_is_filled_with(&cells->channels[CHANNEL_INSIDE_GROUND], 0))
        return 0;
    if (cells->channels[CHANNEL_MATERIAL].buffer || cells->channels[CHANNEL_INSIDE_GROUND].buffer)
        return sum_changes(part, cells, CHANNEL_MATERIAL);
    return get_name_hash(part, CHANNEL_MATERIAL, cells_get_material(cells, 0) + 1) *
           get_total_weight(part);
}

static uint64_t sum_metadata(const part *part, const chunk_cells *cells) {
    uint64_t sum = 0;
    metadata_list list = metadata_table_get_list(cells->metadata);
    for (metadata_item item; metadata_list_pop(&list, &item);) {
        const int3 cell = metadata_item_get_cell(item, (int3){});
        sum += XXH3_64bits_withSeed(item.value.data, item.value.size, 2) * part->x.values[cell.x] *
               part->y.values[cell.y] * part->z.values[cell.z];
    }
    return sum;
}

void SIMD_KERNEL(sum_chunk)(const summed_box *summed, int3 chunk, const chunk_cells *cells,
                            const light_volume *light, sums *total) {
    const karst_box box = box_intersect(summed->box, get_chunk_bounds(chunk));
    const int3 start = summed->box.low;
    const part part = {summed,
                       box.low.y & CHUNK_MASK,
                       box.high.y & CHUNK_MASK,
                       compute_weights(box.low.x, box.high.x, start.x, 0),
                       compute_weights(box.low.y, box.high.y, start.y, 1),
                       compute_weights(box.low.z, box.high.z, start.z, 2)};
    total->names +=
        sum_blocks(&part, cells) + sum_materials(&part, cells) + sum_metadata(&part, cells);
    total->density += sum_bytes(&part, &cells->channels[CHANNEL_DENSITY]);
    total->water += sum_bytes(&part, &cells->channels[CHANNEL_WATER]);
    total->light += sum_light(&part, light);
}
