// Planting and removing trees and plants.
#include "landscape_helpers.h"

static const karst_box region = {{-24, -12, -24}, {24, 24, 24}};

static size_t find_species(const char *name) {
    size_t species = 0;
    while (strcmp(karst_species_get_name(species), name) != 0)
        species++;
    return species;
}

static size_t plant_species(karst_world *world, const char *name, karst_planting_desc planting) {
    size_t count;
    planting.species = find_species(name);
    assert_ok(karst_plant(world, &planting, &count, &error));
    return count;
}

static size_t remove_vegetation(karst_world *world, karst_point at, double radius) {
    size_t count;
    assert_ok(karst_remove_vegetation(world, at, radius, &count, &error));
    return count;
}

static void test_every_species_is_planted_and_removed_completely(void **state) {
    karst_world *world = open_landscape(*state, "0.3 * x", KARST_NO_WORKERS);
    const uint64_t bare = get_checksum(world, region);
    for (size_t species = 0; karst_species_get_name(species); species++) {
        const char *name = karst_species_get_name(species);
        const karst_planting_desc planting = {
            .radius = 12, .density = 0.9, .seed = (uint32_t)species};
        assert_in_range(plant_species(world, name, planting), 3, 460);
        assert_int_equal(plant_species(world, name, planting), 0);
        assert_true(remove_vegetation(world, planting.at, 12) > 0);
        if (get_checksum(world, region) != bare)
            fail_msg("removing '%s' left blocks behind", name);
    }
    close_world(world);
}

static void test_trees_keep_their_spacing_and_follow_density(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    const size_t sparse = plant_species(
        world, "pine", (karst_planting_desc){.radius = 24, .density = 0.3, .spacing = 6});
    assert_true(undo_edit(world));
    const size_t dense = plant_species(
        world, "pine", (karst_planting_desc){.radius = 24, .density = 1, .spacing = 6});
    assert_true(sparse > 0 && dense > 2 * sparse);
    int3 trunks[100];
    size_t count = 0;
    FOR_BOX (cell, ((karst_box){{-24, 0, -24}, {24, 0, 24}})) {
        if (strcmp(get_block_name(world, cell), "pine_log") != 0)
            continue;
        for (size_t index = 0; index < count; index++)
            assert_true(point_length(cell_to_point(int3_subtract(trunks[index], cell))) >= 6);
        assert_true(count < COUNT_OF(trunks));
        trunks[count++] = cell;
    }
    assert_int_equal(count, dense);
    assert_int_equal(count_blocks(world, (karst_box){{-24, -1, -24}, {24, -1, 24}}, "grass"),
                     49 * 49);
    close_world(world);
}

static void test_unsuitable_surfaces_stay_bare(void **state) {
    karst_world *world = open_landscape(*state, "2 * (x - 50):max(0)", KARST_NO_WORKERS);
    karst_planting_desc planting = {.radius = 4, .density = 1};
    sculpt_brush(world, (karst_brush){KARST_BRUSH_PAINT, .radius = 8});
    assert_int_equal(plant_species(world, "grass", planting), 0);
    planting.any_surface = true;
    assert_true(plant_species(world, "grass", planting) > 40);
    fill_box(world, (karst_box){{-6, 0, 14}, {6, 0, 26}}, "water");
    planting.at.z = 20;
    assert_int_equal(plant_species(world, "grass", planting), 0);
    assert_int_equal(
        plant_species(world, "oak", (karst_planting_desc){{60, 20, 0}, 6, .density = 1}), 0);
    close_world(world);
}

static void test_buildings_survive_planting_and_removal(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    fill_box(world, (karst_box){{-3, 4, -3}, {3, 4, 3}}, "planks");
    fill_box(world, (karst_box){{-3, 0, -3}, {-3, 3, -3}}, "log");
    fill_box(world, (karst_box){{3, 0, 3}, {3, 3, 3}}, "log");
    fill_box(world, (karst_box){{9, 0, 9}, {9, 2, 9}}, "log");
    fill_box(world, (karst_box){{-9, 0, -4}, {-9, 1, 4}}, "leaves");
    const karst_box house = {{-3, 0, -3}, {3, 4, 3}};
    const uint64_t before = get_checksum(world, region);
    const karst_planting_desc planting = {.radius = 16, .density = 1};
    assert_true(plant_species(world, "oak", planting) > 5);
    assert_true(plant_species(world, "flowers", planting) > 500);
    assert_int_equal(count_blocks(world, house, "planks"), 49);
    assert_int_equal(count_blocks(world, (karst_box){{-2, 0, -2}, {2, 1, 2}}, "air"), 50);
    remove_vegetation(world, planting.at, 16);
    assert_int_equal(get_checksum(world, region), before);
    close_world(world);
}

static void test_removal_spares_the_neighbouring_tree(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    assert_int_equal(plant_species(world, "birch", (karst_planting_desc){.radius = 1}), 1);
    const int leaf_count = count_blocks(world, region, "leaves");
    assert_int_equal(plant_species(world, "maple", (karst_planting_desc){.at.x = 6, .radius = 1}),
                     1);
    assert_int_equal(remove_vegetation(world, (karst_point){.x = 6}, 2), 1);
    assert_int_equal(count_blocks(world, region, "birch_leaves"), leaf_count);
    assert_true(count_blocks(world, region, "autumn_leaves") < 8);
    close_world(world);
}

static void test_invalid_plantings_are_rejected(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    assert_fails(karst_plant(world, &(karst_planting_desc){}, nullptr, &error), "radius 0");
    assert_fails(
        karst_plant(world, &(karst_planting_desc){.radius = 1, .species = 99}, nullptr, &error),
        "species 99");
    assert_fails(
        karst_plant(world, &(karst_planting_desc){.radius = 1, .density = 2}, nullptr, &error),
        "density 2");
    assert_fails(
        karst_plant(world, &(karst_planting_desc){.radius = 1, .spacing = 0.5}, nullptr, &error),
        "spacing 0.5");
    assert_fails(karst_remove_vegetation(world, (karst_point){}, 200, nullptr, &error),
                 "at most 128");
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_every_species_is_planted_and_removed_completely),
        temp_dir_test(test_trees_keep_their_spacing_and_follow_density),
        temp_dir_test(test_unsuitable_surfaces_stay_bare),
        temp_dir_test(test_buildings_survive_planting_and_removal),
        temp_dir_test(test_removal_spares_the_neighbouring_tree),
        temp_dir_test(test_invalid_plantings_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
