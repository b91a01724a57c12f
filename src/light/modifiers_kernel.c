#include "grid/light_modifiers.h"
#include "light/modifiers.h"

typedef struct modifier_scan {
    const block_table *blocks;
    light_source_list *sources;
    light_barriers *barriers;
} modifier_scan;

// `start` is the region position of bit 0 of `cells`.
static void add_source(light_source_list *sources, karst_colour colour, int3 start,
                       uint32_t cells) {
    int nearest_x = start.x < 0 ? CHUNK_MASK - __builtin_clz(cells) : __builtin_ctz(cells);
    if (get_distance_to_output(start.x + nearest_x) + get_distance_to_output(start.y) +
            get_distance_to_output(start.z) >
        max_int(colour.red, max_int(colour.green, colour.blue)))
        return;
    packed_light emission = light_pack((karst_light){0, colour.red, colour.green, colour.blue});
    sources->rows[sources->count++] =
        (light_source_row){cells, (int8_t)start.x, (int8_t)start.y, (int8_t)start.z, emission};
    sources->same_colour &= emission == sources->rows[0].emission;
}

// Lane `face` of `closed` holds the cells with a barrier on that face.
static void add_barriers(light_barriers *barriers, int3 start, u32x8 closed) {
    uint64_t rows[KARST_FACE_COUNT];
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        rows[face] = get_region_row(closed[face], start.x);
    const int y = start.y + 1, z = start.z + BARRIER_PADDING;
    barriers->rows[y][0][z] |= rows[KARST_FACE_EAST] | rows[KARST_FACE_WEST] >> 1;
    barriers->rows[y][1][z] |= rows[KARST_FACE_TOP];
    barriers->rows[y - 1][1][z] |= rows[KARST_FACE_BOTTOM];
    barriers->rows[y][2][z] |= rows[KARST_FACE_SOUTH];
    barriers->rows[y][2][z - 1] |= rows[KARST_FACE_NORTH];
    barriers->slices |= UINT64_C(1) << start.y;
}

static void add_row(void *context, const chunk_cells *chunk, int3 start, uint32_t cells) {
    const modifier_scan *scan = context;
    const int row = get_row_index(start.y, start.z);
    start = int3_add(start, (int3){LIGHT_PADDING, LIGHT_PADDING, LIGHT_PADDING});
    u32x8 closed = {0};
    for (uint32_t matching; cells;) {
        const block_variant *variant =
            extract_variant_cells(chunk, scan->blocks, row, &cells, &matching);
        const karst_colour glow = variant->info.glow;
        if (glow.red || glow.green || glow.blue)
            add_source(scan->sources, glow, start, matching);
        else
            closed |= select_barrier_cells(variant, matching);
    }
    if (has_any_bit((u64x4)closed))
        add_barriers(scan->barriers, start, closed);
}

void SIMD_KERNEL(light_modifiers_find)(const neighbourhood *around, const block_table *blocks,
                                       light_source_list *sources, light_barriers *barriers) {
    sources->count = 0;
    sources->same_colour = true;
    FOR_BITS (y, barriers->slices) {
        memset(barriers->rows[y][1], 0, sizeof barriers->rows[y][1]);
        memset(barriers->rows[y + 1], 0, sizeof barriers->rows[y + 1]);
    }
    barriers->slices = 0;
    visit_light_modifiers(around, LIGHT_PADDING, add_row,
                          &(modifier_scan){blocks, sources, barriers});
}
