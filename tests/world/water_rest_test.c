// A property test: after any edits water comes to rest, and without sources all of it dries.
// KARST_SEEDS sets how many seeds to run, and KARST_FIRST_SEED the first.
#include "support/height_field.h"
#include "support/world_file.h"

#include <stdio.h>

enum { RADIUS = 7, EDIT_COUNT = 120, EDITS_PER_CHECK = 8, TIMEOUT_SECONDS = 120 };

// It is within one chunk horizontally, so that little terrain is generated.
static const karst_box edited_box = {{16 - RADIUS, 8, 16 - RADIUS}, {16 + RADIUS, 13, 16 + RADIUS}};

// A moat surrounds the edits. Its lake takes their outflow, which keeps the ponds' searches short.
static const karst_box moat_box = {{4, 8, 4}, {28, 9, 28}};

static double add_moat(double x, double z, double height) {
    const double distance = fmax(fabs(x - 16.5), fabs(z - 16.5));
    return distance > 12 ? 24 : distance > 10 ? 8 : height;
}

static double get_open_height(double x, double z) {
    return fmax(15 - 0.4 * hypot(x - 16, z - 16), 10.25);
}

static double get_level_height(double x, double z) { return add_moat(x, z, 10.25); }

static double get_hill_height(double x, double z) { return add_moat(x, z, get_open_height(x, z)); }

static double get_rough_height(double x, double z) {
    return add_moat(x, z, 12 + sin(x * 0.9 + sin(z * 0.4)) + sin(z * 0.7 + x * 0.2));
}

static karst_box pick_box(random_stream *random, int3 low, int max_extent) {
    karst_box box = {low, low};
    box.high.x += random_next_int(random, 0, max_extent);
    box.high.y += random_next_int(random, 0, max_extent / 2);
    box.high.z += random_next_int(random, 0, max_extent);
    return box;
}

static void apply_random_edit(karst_world *world, random_stream *random) {
    static const char *const blocks[] = {"stone", "stone", "air", "stone_slab",
                                         "stone_stairs[facing=east]"};
    int3 cell;
    cell.x = random_next_int(random, edited_box.low.x, edited_box.high.x);
    cell.y = random_next_int(random, edited_box.low.y, edited_box.high.y);
    cell.z = random_next_int(random, edited_box.low.z, edited_box.high.z);
    const int kind = random_next_int(random, 0, 9);
    if (kind == 0) {
        undo_edit(world);
    } else if (kind <= 3) {
        fill_box(world,
                 pick_box(random, cell, kind == 3 && random_next_int(random, 0, 3) == 0 ? 2 : 0),
                 "water");
    } else if (kind <= 5) {
        const karst_box box = pick_box(random, cell, 4);
        fill_box(world, box, blocks[random_next_int(random, 0, 4)]);
    } else {
        karst_brush brush = {.at = cell_to_point(cell)};
        brush.mode = (karst_brush_mode)random_next_int(random, 0, KARST_BRUSH_ERODE);
        brush.mode = kind == 6 ? KARST_BRUSH_REMOVE : brush.mode;
        brush.radius = 1.5 + 3 * random_next_unit(random);
        brush.strength = 0.5 + 0.5 * random_next_unit(random);
        sculpt_brush(world, brush);
    }
}

static void record_change(void *changed, const karst_change *change) {
    *(karst_box *)changed = change->box;
}

static void wait_until_at_rest(karst_world *world, int seed) {
    karst_box changed;
    karst_world_set_listener(world, (karst_listener){record_change, &changed});
    int seconds = 0;
    do {
        changed = (karst_box){.low.x = 1};
        assert_ok(karst_flow(world, 1, &error));
    } while (!box_is_empty(changed) && ++seconds < TIMEOUT_SECONDS);
    karst_world_set_listener(world, (karst_listener){});
    if (!box_is_empty(changed))
        fail_msg("seed %d: water at %d,%d,%d still changes after %d seconds", seed, changed.low.x,
                 changed.low.y, changed.low.z, seconds);
}

static void run_seed(temp_dir *directory, int seed) {
    static height_function *const terrains[] = {get_level_height, get_hill_height, get_rough_height,
                                                get_open_height};
    const bool has_moat = seed % 16 != 1;
    char name[32];
    snprintf(name, sizeof name, "%d.karst", seed);
    karst_world *world =
        open_height_field(directory, name, &terrains[has_moat ? seed % 3 : 3], KARST_NO_WORKERS);
    if (has_moat)
        assert_ok(karst_fill_basin(world, &(karst_basin_desc){{4.5, 9.5, 4.5}, 10}, &error));
    random_stream random = {(uint64_t)seed};
    for (int edit = 1; edit <= EDIT_COUNT; edit++) {
        apply_random_edit(world, &random);
        assert_ok(karst_flow(world, 0.2 * random_next_int(&random, 0, 4), &error));
        if (edit % EDITS_PER_CHECK == 0)
            wait_until_at_rest(world, seed);
    }
    const karst_box source_box = box_union(box_expand(edited_box, 2), moat_box);
    FOR_BOX (cell, source_box)
        if (get_contents(world, cell).water == KARST_WATER_SOURCE)
            set_cell(world, cell, "air");
    wait_until_at_rest(world, seed);
    const int wet_count = count_wet_cells(world, box_expand(edited_box, 9));
    if (wet_count)
        fail_msg("seed %d: %d cells stay wet without a source", seed, wet_count);
    close_world(world);
}

static void test_water_comes_to_rest_and_dries_after_random_edits(void **state) {
    const int first_seed = get_env_int("KARST_FIRST_SEED", 1);
    const int seed_count = get_env_int("KARST_SEEDS", 16);
    for (int seed = first_seed; seed < first_seed + seed_count; seed++)
        run_seed(*state, seed);
}

// Each has a rare junction: a spring beside an outlet or between two ponds, or an outlet that is
// directly above a pond.
static void test_water_comes_to_rest_and_dries_at_rare_junctions(void **state) {
    static const int seeds[] = {10213, 10238, 10688, 10758};
    for (size_t index = 0; index < COUNT_OF(seeds); index++)
        run_seed(*state, seeds[index]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_water_comes_to_rest_and_dries_after_random_edits),
        temp_dir_test(test_water_comes_to_rest_and_dries_at_rare_junctions),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
