// Tests the search for the first view, through a recipe's `view`.
#include "pack/pack.h"
#include "support/terrain.h"

#include <stdlib.h>

static content built_in;

// Returns the y of the highest cell of the column that holds ground or water.
static int find_surface_y(test_terrain *fixture, int x, int z, bool *is_water) {
    for (int3 cell = {x, 319, z};; cell.y--) {
        const chunk_cells *cells = terrain_get_chunk(fixture, cell_to_chunk(cell));
        const bool is_ground = cells_get_density(cells, get_cell_index(cell)) < 0;
        *is_water = !is_ground && cells_get_water(cells, get_cell_index(cell));
        if (is_ground || *is_water)
            return cell.y;
        assert_true(cell.y > -100);
    }
}

static bool has_water_surface(test_terrain *fixture, int x, int z) {
    bool is_water;
    find_surface_y(fixture, x, z, &is_water);
    return is_water;
}

static test_terrain open_text(void **state, const char *lua, int64_t seed) {
    return terrain_open(&built_in, temp_dir_write_text(*state, "recipe.lua", lua), seed,
                        simd_detect());
}

// Islands cover about a twentieth of this sea.
#define ISLANDS                                                                                    \
    "local height = 40 * terrain.noise { size = 300, seed = 1 } - 20\n"                            \
    "local world = { ground = terrain.surface(height), water = terrain.y:below(0) }\n"

static void test_origin_is_dry_and_faces_water(void **state) {
    for (int seed = 0; seed < 4; seed++) {
        test_terrain fixture = open_text(
            state, ISLANDS "world.view = { height = height, water_level = 0 } terrain.world(world)",
            seed);
        assert_false(has_water_surface(&fixture, 0, 0));
        int water_count = 0;
        for (int z = -30; z >= -120; z -= 10)
            water_count += has_water_surface(&fixture, 0, z);
        assert_true(water_count >= 3);
        terrain_close(&fixture);
    }
}

static void test_site_and_interest_select_the_viewpoint(void **state) {
    static const char lua[] =
        "local marker = terrain.noise { size = 120, seed = 1 }\n"
        "local is_site, is_landmark = marker:below(-0.5), marker:above(0.5)\n"
        "local height = terrain.select(is_site, 10, is_landmark, 20, 0)\n"
        "terrain.world { ground = terrain.y - height,\n"
        "    view = { height = height, site = is_site, interest = is_landmark } }";
    for (int seed = 0; seed < 4; seed++) {
        test_terrain fixture = open_text(state, lua, seed);
        bool is_water;
        assert_int_equal(find_surface_y(&fixture, 0, 0, &is_water), 9);
        int landmark_count = 0;
        for (int z = -40; z >= -120; z -= 20)
            for (int x = z / 2; x <= -z / 2; x += 20)
                landmark_count += find_surface_y(&fixture, x, z, &is_water) == 19;
        assert_true(landmark_count >= 2);
        terrain_close(&fixture);
    }
}

static void test_terrain_is_not_translated_without_a_usable_site(void **state) {
    test_terrain expected = open_text(state, ISLANDS "terrain.world(world)", 1);
    const char *const recipes[] = {
        ISLANDS "world.view = { height = height, site = 0 } terrain.world(world)",
        ISLANDS "world.view = { height = height, water_level = 100 } terrain.world(world)"};
    for (size_t index = 0; index < COUNT_OF(recipes); index++) {
        test_terrain actual = open_text(state, recipes[index], 1);
        assert_int_equal(actual.stored.size, expected.stored.size);
        assert_memory_equal(actual.stored.bytes, expected.stored.bytes, expected.stored.size);
        terrain_close(&actual);
    }
    terrain_close(&expected);
}

// The undefined-behaviour sanitizer checks the arithmetic on these values.
static void test_extreme_field_values_are_accepted(void **state) {
    test_terrain fixture = open_text(
        state,
        "local huge = 1e30 * terrain.noise { size = 2 }\n"
        "terrain.world { ground = terrain.y + 0 * huge:shifted(1024, 0, -1024), view = {\n"
        "    height = huge:min(0), canopy = huge, site = huge, interest = huge, region = huge } }",
        1);
    assert_true(terrain_get_density(&fixture, (int3){0, -1, 0}) < 0);
    terrain_close(&fixture);
}

static void test_default_terrain_has_a_different_first_view_for_each_seed(void **state) {
    (void)state;
    enum { SAMPLE_COUNT = 25 };
    const int64_t seeds[] = {1, 2, 42, 777};
    int heights[COUNT_OF(seeds)][SAMPLE_COUNT];
    for (size_t index = 0; index < COUNT_OF(seeds); index++) {
        test_terrain fixture = terrain_open(&built_in, "mixed", seeds[index], simd_detect());
        bool is_water;
        const int floor = find_surface_y(&fixture, 0, 0, &is_water);
        for (int z = -5; z <= 11; z += 16)
            for (int x = -8; x <= 8; x += 4)
                assert_true(abs(find_surface_y(&fixture, x, z, &is_water) - floor) <= 4 &&
                            !is_water);
        for (int sample = 0; sample < SAMPLE_COUNT; sample++)
            heights[index][sample] =
                find_surface_y(&fixture, sample % 5 * 30 - 60, sample / 5 * -25 - 10, &is_water) -
                floor;
        for (size_t other = 0; other < index; other++) {
            int similar_count = 0;
            for (int sample = 0; sample < SAMPLE_COUNT; sample++)
                similar_count += abs(heights[index][sample] - heights[other][sample]) <= 2;
            assert_in_range(similar_count, 0, SAMPLE_COUNT / 2);
        }
        terrain_close(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_origin_is_dry_and_faces_water),
        temp_dir_test(test_site_and_interest_select_the_viewpoint),
        temp_dir_test(test_terrain_is_not_translated_without_a_usable_site),
        temp_dir_test(test_extreme_field_values_are_accepted),
        cmocka_unit_test(test_default_terrain_has_a_different_first_view_for_each_seed),
    };
    const int failures =
        pack_add_built_in(&built_in, nullptr) ? cmocka_run_group_tests(tests, nullptr, nullptr) : 1;
    pack_free(&built_in);
    return failures;
}
