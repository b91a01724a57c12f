// Generated water is contained by its banks, and water plants are rooted in it.
#include "pack/pack.h"
#include "support/terrain.h"

enum {
    LAYER_COUNT = 4, // chunks in y, from the lowest that is checked; the last is only a neighbour
    MAX_POOL_DISTANCE = 6, // from the foot of a waterfall's cliff to its plunge pool
    COLUMNS_PER_SEED = 120,
};

static content built_in;

// A column of chunks with its eight neighbours, generated on demand.
typedef struct test_area {
    test_terrain *terrain;
    karst_box chunk_bounds;
    bool is_generated[3][LAYER_COUNT + 1][3];
    chunk_cells chunks[3][LAYER_COUNT + 1][3];
} test_area;

typedef struct water_counts {
    int water, elevated_water, waterfall_sides;
    int seagrass, kelp, coral, lily_pads;
} water_counts;

static const chunk_cells *get_cells(test_area *area, int3 cell) {
    const int3 chunk = cell_to_chunk(cell), index = int3_subtract(chunk, area->chunk_bounds.low);
    assert_true(box_contains(area->chunk_bounds, chunk));
    chunk_cells *cells = &area->chunks[index.x][index.y][index.z];
    if (!area->is_generated[index.x][index.y][index.z])
        *cells = cells_retain(terrain_get_chunk(area->terrain, chunk));
    area->is_generated[index.x][index.y][index.z] = true;
    return cells;
}

static karst_block get_block(test_area *area, int3 cell) {
    return cells_get_block(get_cells(area, cell), get_cell_index(cell));
}

static bool is_solid(test_area *area, int3 cell) {
    const karst_block block = get_block(area, cell);
    return cells_get_density(get_cells(area, cell), get_cell_index(cell)) < 0 ||
           (block && variant_is_cube(block_table_get_variant(area->terrain->blocks, block)));
}

static bool has_water(test_area *area, int3 cell) {
    return cells_get_water(get_cells(area, cell), get_cell_index(cell));
}

// Returns true if water that enters `cell` reaches water at or below `max_y`, or a pit of one
// cell, without rising and in at most `step_count` horizontal steps.
// NOLINTNEXTLINE(misc-no-recursion): `step_count` decreases
static bool drains_into_water(test_area *area, int3 cell, int max_y, int step_count) {
    while (!has_water(area, cell) && !is_solid(area, int3_add(cell, (int3){0, -1, 0})))
        cell.y--;
    if (has_water(area, cell))
        return cell.y <= max_y;
    bool is_pit = true;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const int3 next = int3_add(cell, get_face_normal(face));
        if (face / 2 == 1 || is_solid(area, next))
            continue;
        if (step_count > 0 && drains_into_water(area, next, max_y, step_count - 1))
            return true;
        is_pit &= has_water(area, next);
    }
    return is_pit;
}

static void check_water_cell(test_area *area, int3 cell, water_counts *counts) {
    counts->water++;
    counts->elevated_water += cell.y >= 0;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const int3 next = int3_add(cell, get_face_normal(face));
        if (face == KARST_FACE_TOP || has_water(area, next) || is_solid(area, next))
            continue;
        counts->waterfall_sides++;
        if (face == KARST_FACE_BOTTOM ||
            !drains_into_water(area, next, cell.y - 1, MAX_POOL_DISTANCE))
            fail_msg("water would flood the land at %d,%d,%d", next.x, next.y, next.z);
    }
}

static void check_plant(test_area *area, int3 cell, water_counts *counts) {
    const karst_block block = get_block(area, cell);
    if (block == KARST_AIR || block_is_opaque(block))
        return;
    const char *name = block_table_get_variant(area->terrain->blocks, block)->info.name;
    const int3 below = int3_add(cell, (int3){0, -1, 0});
    if (strcmp(name, "lily_pad") == 0) {
        counts->lily_pads++;
        assert_true(!has_water(area, cell) && has_water(area, below));
        return;
    }
    int *count = strcmp(name, "seagrass") == 0     ? &counts->seagrass
                 : strcmp(name, "kelp") == 0       ? &counts->kelp
                 : strncmp(name, "coral_", 6) == 0 ? &counts->coral
                                                   : nullptr;
    if (!count)
        return;
    ++*count;
    if (!has_water(area, cell) || !(is_solid(area, below) || get_block(area, below) == block))
        fail_msg("the %s at %d,%d,%d is dry or unsupported", name, cell.x, cell.y, cell.z);
}

// Checks three chunks, from `lowest` upwards.
static void check_column(test_terrain *terrain, int3 lowest, water_counts *counts) {
    test_area area = {.terrain = terrain,
                      .chunk_bounds = {int3_subtract(lowest, (int3){1, 1, 1}),
                                       int3_add(lowest, (int3){1, LAYER_COUNT - 1, 1})}};
    for (int3 chunk = lowest; chunk.y < lowest.y + LAYER_COUNT - 1; chunk.y++) {
        const karst_box box = get_chunk_bounds(chunk);
        if (channel_is_filled_with(&get_cells(&area, box.low)->channels[CHANNEL_WATER], 0))
            continue;
        FOR_BOX (cell, box) {
            if (has_water(&area, cell) && !is_solid(&area, cell))
                check_water_cell(&area, cell, counts);
            check_plant(&area, cell, counts);
        }
    }
    FOR_BOX (index, ((karst_box){{0, 0, 0}, {2, LAYER_COUNT, 2}}))
        if (area.is_generated[index.x][index.y][index.z])
            cells_release(&area.chunks[index.x][index.y][index.z]);
}

static void check_terrain(const char *name, int64_t seed, int lowest_chunk_y, int column_count,
                          water_counts *counts) {
    test_terrain terrain = terrain_open(&built_in, name, seed, simd_detect());
    random_stream random = {(uint64_t)seed};
    for (int column = 0; column < column_count; column++) {
        const int x = random_next_int(&random, -300, 300), z = random_next_int(&random, -300, 300);
        check_column(&terrain, (int3){x, lowest_chunk_y, z}, counts);
    }
    terrain_close(&terrain);
}

static void test_landscape_water_is_contained(void **state) {
    (void)state;
    const char *const names[] = {"mixed", "blocks", "smooth"};
    for (int index = 0; index < (int)COUNT_OF(names); index++) {
        water_counts counts = {};
        for (int seed = 3 * index; seed < 3 * index + 3; seed++)
            check_terrain(names[index], seed, -1, COLUMNS_PER_SEED, &counts);
        assert_true(counts.water > counts.elevated_water && counts.elevated_water > 1000);
        assert_true(counts.waterfall_sides > 100);
        assert_true(counts.seagrass && counts.kelp && counts.coral && counts.lily_pads);
    }
}

static void test_level_water_has_no_exposed_side(void **state) {
    (void)state;
    water_counts caves = {}, hills = {};
    check_terrain("caves", 3, -9, 10, &caves);
    check_terrain(KARST_ROOT "/examples/terrain_hills.lua", 4, -2, 100, &hills);
    assert_true(caves.water > 1000 && hills.water > 1000);
    assert_int_equal(caves.waterfall_sides + hills.waterfall_sides, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_landscape_water_is_contained),
        cmocka_unit_test(test_level_water_has_no_exposed_side),
    };
    const int failures =
        pack_add_built_in(&built_in, nullptr) ? cmocka_run_group_tests(tests, nullptr, nullptr) : 1;
    pack_free(&built_in);
    return failures;
}
