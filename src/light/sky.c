#include "light/sky.h"

#include "base/bits.h"
#include "grid/masks.h"

typedef struct column_scan {
    sky_heightmap *sky;
    uint32_t pending[CHUNK_SIZE]; // per z, the columns whose height is not yet known
    int pending_row_count;
    int min_changed_y; // minimum old or new height of any changed column
} column_scan;

static void record_tops(column_scan *column_scan, int z, uint32_t found, int y) {
    if (!found)
        return;
    sky_heightmap *sky = column_scan->sky;
    column_scan->pending[z] &= ~found;
    column_scan->pending_row_count -= !column_scan->pending[z];
    sky->lowest = (int16_t)min_int(sky->lowest, y);
    sky->highest = (int16_t)max_int(sky->highest, y);
    FOR_BITS (x, found) {
        int16_t *top = &sky->tops[z][x];
        if (*top != y)
            column_scan->min_changed_y = min_int(column_scan->min_changed_y, min_int(*top, y));
        *top = (int16_t)y;
    }
}

static bool scan_downwards(column_scan *column_scan, int from_y, column_reader column,
                           simd_level simd) {
    for (int y = from_y; y >= KARST_MIN_Y && column_scan->pending_row_count;) {
        const chunk_cells *cells = column.get_chunk(column.context, y >> CHUNK_SHIFT);
        if (!cells)
            return false;
        int floor = y & ~CHUNK_MASK;
        if (channel_is_filled_with(&cells->channels[CHANNEL_BLOCK], KARST_AIR) &&
            channel_is_filled_with(&cells->channels[CHANNEL_INSIDE_GROUND], 0))
            y = floor - 1;
        for (; y >= floor && column_scan->pending_row_count; y--) {
            sun_occluders occluders;
            SIMD_CALL(simd, mask_find_sun_occluders)(cells, column.blocks, y, &occluders);
            for (int z = 0; z < CHUNK_SIZE; z++)
                record_tops(column_scan, z, occluders.cells[z] & column_scan->pending[z], y);
            for (int z = 0; z < CHUNK_SIZE && occluders.has_floors; z++)
                record_tops(column_scan, z, occluders.floors[z] & column_scan->pending[z], y - 1);
        }
    }
    for (int z = 0; z < CHUNK_SIZE && column_scan->pending_row_count; z++)
        record_tops(column_scan, z, column_scan->pending[z], SKY_UNBLOCKED);
    return true;
}

bool sky_heightmap_compute(sky_heightmap *sky, column_reader column, simd_level simd) {
    *sky = (sky_heightmap){.lowest = INT16_MAX, .highest = SKY_UNBLOCKED};
    column_scan column_scan = {.sky = sky, .pending_row_count = CHUNK_SIZE};
    for (int z = 0; z < CHUNK_SIZE; z++)
        column_scan.pending[z] = UINT32_MAX;
    return scan_downwards(&column_scan, KARST_MAX_Y, column, simd);
}

bool sky_heightmap_update(sky_heightmap *sky, karst_box *changed, column_reader column,
                          simd_level simd) {
    column_scan column_scan = {.sky = sky, .min_changed_y = changed->low.y};
    bool reaches_top = false; // if so, that top may be due to a barrier in the cell above
    for (int z = changed->low.z & CHUNK_MASK; z <= (changed->high.z & CHUNK_MASK); z++) {
        for (int x = changed->low.x & CHUNK_MASK; x <= (changed->high.x & CHUNK_MASK); x++) {
            column_scan.pending[z] |= (uint32_t)(sky->tops[z][x] <= changed->high.y) << x;
            reaches_top |= sky->tops[z][x] == changed->high.y;
        }
        column_scan.pending_row_count += column_scan.pending[z] != 0;
    }
    if (!scan_downwards(&column_scan, min_int(changed->high.y + reaches_top, KARST_MAX_Y), column,
                        simd))
        return false;
    changed->low.y = max_int(column_scan.min_changed_y, KARST_MIN_Y);
    return true;
}
