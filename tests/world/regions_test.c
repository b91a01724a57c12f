// Copying layers, converting, moving, stacking, and selecting connected blocks.
#include "slope_fixture.h"

static const karst_box hut = {{-2, 29, -2}, {2, 33, 2}}, hillside = {{-6, 24, -6}, {6, 38, 6}};

// A half-buried hut with a door, and a chest that has metadata.
static karst_world *open_hut_world(void) {
    karst_world *world = open_slope_world();
    assert_ok(karst_fill_carved(world, hut, find_block(world, "planks"), &error));
    assert_ok(karst_hollow_carved(world, hut, &error));
    set_cell(world, (int3){-2, 30, 0}, "door");
    set_cell(world, (int3){1, 30, 1}, "chest");
    set_metadata_text(world, (int3){1, 30, 1}, "gold");
    return world;
}

static karst_box shift_box(karst_box box, int3 offset) {
    return (karst_box){int3_add(box.low, offset), int3_add(box.high, offset)};
}

static void assert_hut_at(karst_world *world, int3 offset) {
    assert_int_equal(count_blocks(world, shift_box(hut, offset), "planks"), 125 - 27 - 2);
    assert_int_equal(count_blocks(world, shift_box(hut, offset), "door"), 2);
    assert_string_equal(get_metadata_text(world, int3_add((int3){1, 30, 1}, offset)).text, "gold");
}

static void paste_region(karst_world *world, karst_region region, int3 position) {
    karst_clip *clip, *turned;
    assert_ok(karst_copy_region(world, &region, &clip, &error));
    assert_ok(karst_clip_turn(world, clip, 0, KARST_MIRROR_NONE, &turned, &error));
    assert_ok(karst_paste(world, &(karst_paste_desc){turned, .at = position}, &error));
    karst_clip_free(turned);
    karst_clip_free(clip);
}

static void test_clip_of_one_layer_leaves_other_layer(void **) {
    karst_world *world = open_hut_world();
    const int3 uphill = {13, 0, 0}, sky = {0, 60, 0};
    const karst_box target = shift_box(hillside, uphill);
    const int buried_count = count_buried(world, target);
    paste_region(world, (karst_region){hillside, .layer = KARST_REGION_BLOCKS}, target.low);
    assert_hut_at(world, uphill);
    assert_int_equal(count_buried(world, target), buried_count);

    set_cell(world, (int3){0, 90, 0}, "sign");
    set_metadata_text(world, (int3){0, 90, 0}, "kept");
    paste_region(world, (karst_region){hillside, .layer = KARST_REGION_GROUND},
                 shift_box(hillside, sky).low);
    assert_int_equal(count_buried(world, shift_box(hillside, sky)), count_buried(world, hillside));
    assert_int_equal(count_blocks(world, shift_box(hillside, sky), "planks"), 0);
    assert_string_equal(get_metadata_text(world, (int3){0, 90, 0}).text, "kept");
    close_world(world);
}

static int3 measure_auto_copy(karst_world *world, karst_box box) {
    karst_clip *clip;
    assert_ok(
        karst_copy_region(world, &(karst_region){box, .layer = KARST_REGION_AUTO}, &clip, &error));
    const int3 size = karst_clip_size(clip);
    karst_clip_free(clip);
    return size;
}

static void test_auto_layer_takes_building_or_else_terrain(void **) {
    karst_world *world = open_hut_world();
    assert_true(int3_equal(measure_auto_copy(world, hillside), box_get_extent(hut)));
    const karst_box empty_hillside = shift_box(hillside, (int3){0, 0, 20});
    assert_true(int3_equal(measure_auto_copy(world, empty_hillside), box_get_extent(hillside)));
    assert_fails(
        karst_clear_region(world, &(karst_region){empty_hillside, .layer = KARST_REGION_STRUCTURE},
                           &error),
        "no structure");

    const int buried_count = count_buried(world, hillside);
    assert_ok(
        karst_clear_region(world, &(karst_region){hillside, .layer = KARST_REGION_AUTO}, &error));
    assert_int_equal(count_blocks(world, hillside, "air"), box_get_volume(hillside));
    assert_int_equal(count_buried(world, hillside), buried_count);
    close_world(world);
}

static bool count_changes(void *total, const karst_block_change *changes, size_t count,
                          karst_error *) {
    for (size_t index = 0; index < count; index++)
        *(int64_t *)total +=
            changes[index].added < 0 ? -changes[index].added : changes[index].added;
    return true;
}

static void test_overlapping_move_preserves_blocks_and_counts(void **) {
    karst_world *world = open_hut_world();
    const uint64_t original = get_checksum(world, hillside);
    int64_t changed_count = 0;
    karst_world_set_accountant(world, (karst_accountant){count_changes, &changed_count, true});
    static const int3 offsets[] = {{1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {2, -1, -3}, {0, 0, 0}};
    for (size_t index = 0; index < COUNT_OF(offsets); index++) {
        const karst_move_desc move = {
            {hut, .layer = KARST_REGION_BLOCKS}, offsets[index], .carve = true};
        assert_ok(karst_move(world, &move, &error));
        assert_hut_at(world, offsets[index]);
        assert_int_equal(count_blocks(world, hillside, "planks"), 96);
        assert_int_equal(count_buried(world, shift_box(hut, offsets[index])), 0);
        assert_true(undo_edit(world));
        assert_int_equal(get_checksum(world, hillside), original);
    }
    assert_int_equal(changed_count, 0);
    close_world(world);
}

static void test_move_takes_whole_door_across_border(void **) {
    karst_world *world = open_hut_world();
    set_cell(world, (int3){-2, 61, 1}, "glass");
    const karst_move_desc move = {{.box = {{-2, 29, -1}, {-2, 30, 1}}}, .offset = {0, 30, 0}};
    assert_ok(karst_move(world, &move, &error));
    assert_int_equal(count_blocks(world, (karst_box){{-2, 60, 0}, {-2, 61, 0}}, "door"), 2);
    assert_int_equal(count_blocks(world, hut, "door"), 0);
    assert_string_equal(get_block_name(world, (int3){-2, 31, 1}), "planks");
    assert_string_equal(get_block_name(world, (int3){-2, 61, 1}), "glass");
    close_world(world);
}

static void test_move_of_both_layers_equals_clear_and_paste(void **) {
    karst_world *world = open_hut_world();
    const int3 offset = {3, 2, -5};
    const karst_box region = box_expand(hillside, 7);
    karst_clip *clip;
    assert_ok(karst_copy(world, hillside, &clip, &error));
    assert_ok(karst_move(world, &(karst_move_desc){{.box = hillside}, .offset = offset}, &error));
    const uint64_t moved = get_checksum(world, region);
    assert_true(undo_edit(world));
    assert_ok(karst_clear(world, hillside, &error));
    assert_ok(karst_paste(world, &(karst_paste_desc){clip, .at = int3_add(hillside.low, offset)},
                          &error));
    assert_int_equal(get_checksum(world, region), moved);
    karst_clip_free(clip);
    close_world(world);
}

static void test_stack_repeats_region_in_one_step(void **) {
    karst_world *world = open_hut_world();
    const karst_box row = {hillside.low, {45, 38, 6}};
    const uint64_t original = get_checksum(world, row);
    karst_move_desc stack = {{hillside, .layer = KARST_REGION_AUTO}, {7, 0, 0}, .carve = true};
    assert_ok(karst_stack(world, &stack, 5, &error));
    for (int copy = 0; copy <= 5; copy++) {
        assert_hut_at(world, (int3){7 * copy, 0, 0});
        assert_int_equal(count_buried(world, shift_box(hut, (int3){7 * copy, 0, 0})), 0);
    }
    assert_true(get_contents(world, (int3){10, 30, 0}).buried);
    assert_true(undo_edit(world));
    assert_int_equal(get_checksum(world, row), original);

    assert_fails(karst_stack(world, &stack, 0, &error), "1 to 1024 copies");
    stack.offset = (int3){};
    assert_fails(karst_stack(world, &stack, 1, &error), "must not be 0,0,0");
    stack.offset.x = INT32_MAX;
    assert_fails(karst_stack(world, &stack, 1024, &error), "outside the world");
    close_world(world);
}

static void test_connected_selection_moves_only_its_blocks(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    fill_box(world, (karst_box){{0, 0, 0}, {0, 3, 0}}, "stone");
    set_cell(world, (int3){1, 4, 1}, "dirt"); // by a corner
    set_cell(world, (int3){1, 5, 1}, "poppy");
    set_cell(world, (int3){1, 0, 0}, "poppy");
    karst_selection *selection;
    assert_ok(karst_select_connected(world, &(karst_connected_desc){.cell = {0, 1, 0}}, &selection,
                                     &error));
    assert_int_equal(karst_selection_describe(selection).cell_count, 6);
    assert_true(karst_selection_contains(selection, (int3){1, 5, 1}));
    assert_false(karst_selection_contains(selection, (int3){1, 0, 0}));

    set_cell(world, (int3){11, 0, 1}, "glass");
    assert_ok(karst_move(world, &(karst_move_desc){{.selection = selection}, .offset = {10, 0, 0}},
                         &error));
    assert_string_equal(get_block_name(world, (int3){11, 5, 1}), "poppy");
    assert_string_equal(get_block_name(world, (int3){0, 0, 0}), "air");
    assert_string_equal(get_block_name(world, (int3){1, 0, 0}), "poppy");
    assert_string_equal(get_block_name(world, (int3){11, 0, 1}), "glass");
    assert_ok(karst_selection_translate(selection, (int3){10, 0, 0}, &error));
    assert_true(int3_equal(karst_selection_get_cell(selection, 0), (int3){10, 1, 0}));
    karst_selection_free(selection);

    karst_connected_desc desc = {{10, 1, 0}, KARST_MATCH_TYPE, 4};
    assert_ok(karst_select_connected(world, &desc, &selection, &error));
    karst_selection_free(selection);
    desc.match = KARST_MATCH_ANY;
    desc.max_cell_count = 1000;
    assert_fails(karst_select_connected(world, &desc, &selection, &error),
                 "more than 1000 blocks are connected to 10,1,0");
    desc.cell.y = 50;
    assert_fails(karst_select_connected(world, &desc, &selection, &error), "no block at 10,50,0");
    close_world(world);
}

static size_t count_connected(karst_world *world, int3 cell) {
    karst_selection *selection;
    assert_ok(
        karst_select_connected(world, &(karst_connected_desc){.cell = cell}, &selection, &error));
    const size_t cell_count = karst_selection_describe(selection).cell_count;
    karst_selection_free(selection);
    return cell_count;
}

static void test_connected_building_excludes_adjacent_tree(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    fill_box(world, (karst_box){{0, 0, 0}, {0, 3, 0}}, "brick");
    fill_box(world, (karst_box){{3, 0, 0}, {3, 2, 0}}, "log");
    fill_box(world, (karst_box){{1, 3, 0}, {5, 3, 0}}, "leaves");
    assert_int_equal(count_connected(world, (int3){0, 0, 0}), 4);
    set_cell(world, (int3){1, 3, 0}, "air");
    assert_int_equal(count_connected(world, (int3){3, 0, 0}), 7);
    assert_int_equal(count_connected(world, (int3){5, 3, 0}), 7);
    close_world(world);
}

static void convert_layer(karst_world *world, karst_box box, karst_region_layer layer) {
    assert_ok(karst_convert(world, &(karst_region){box, .layer = layer}, &error));
}

static void test_conversion_round_trip_keeps_solid_cells(void **) {
    karst_world *world = open_slope_world();
    const karst_box surroundings = box_expand(hillside, 2);
    const int buried_count = count_buried(world, hillside);
    const int total_count = count_buried(world, surroundings);
    convert_layer(world, hillside, KARST_REGION_GROUND);
    assert_int_equal(count_blocks(world, hillside, "grass"), buried_count);
    assert_int_equal(count_buried(world, surroundings), total_count - buried_count);
    convert_layer(world, hillside, KARST_REGION_BLOCKS);
    assert_int_equal(count_blocks(world, hillside, "grass"), 0);
    assert_int_equal(count_buried(world, surroundings), total_count);
    for (int x = -8; x <= 8; x++) {
        const karst_hit hit =
            cast_ray(world, (karst_point){x + 0.2, 50, 0.7}, (karst_point){0, -1, 0});
        assert_true(fabs(hit.at.y - get_slope_height(x + 0.2, 0.7)) < 0.45);
    }
    assert_fails(karst_convert(world, &(karst_region){.box = hillside}, &error),
                 "only blocks or ground");
    close_world(world);
}

static void test_conversion_pairs_materials_with_blocks(void **) {
    // A block, its material, and the block of that material.
    static const char *const expected[][3] = {
        {"stone", "rock", "stone"},           {"dirt", "soil", "dirt"},
        {"grass", "turf", "grass"},           {"dry_grass", "dry_turf", "dry_grass"},
        {"iron_ore", "iron_ore", "iron_ore"}, {"snowy_grass", "snow", "snow"},
        {"cobblestone", "rock", "stone"},     {"#e0dcd0", "limestone", "limestone"},
    };
    karst_world *world = open_slope_world();
    const int3 cell = {0, 100, 0};
    for (size_t index = 0; index < COUNT_OF(expected); index++) {
        set_cell(world, cell, expected[index][0]);
        convert_layer(world, (karst_box){cell, cell}, KARST_REGION_BLOCKS);
        assert_string_equal(
            karst_material_describe(world, get_contents(world, cell).material)->name,
            expected[index][1]);
        convert_layer(world, (karst_box){cell, cell}, KARST_REGION_GROUND);
        assert_string_equal(get_block_name(world, cell), expected[index][2]);
    }
    set_cell(world, cell, "leaves");
    convert_layer(world, (karst_box){cell, cell}, KARST_REGION_BLOCKS);
    assert_string_equal(get_block_name(world, cell), "leaves");
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_clip_of_one_layer_leaves_other_layer),
        cmocka_unit_test(test_auto_layer_takes_building_or_else_terrain),
        cmocka_unit_test(test_overlapping_move_preserves_blocks_and_counts),
        cmocka_unit_test(test_move_takes_whole_door_across_border),
        cmocka_unit_test(test_move_of_both_layers_equals_clear_and_paste),
        cmocka_unit_test(test_stack_repeats_region_in_one_step),
        temp_dir_test(test_connected_selection_moves_only_its_blocks),
        temp_dir_test(test_connected_building_excludes_adjacent_tree),
        cmocka_unit_test(test_conversion_round_trip_keeps_solid_cells),
        cmocka_unit_test(test_conversion_pairs_materials_with_blocks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
