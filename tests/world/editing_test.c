// Tests fills, brushes and clips.
#include "support/world.h"

static int count_cells(karst_world *world, karst_box box, bool ground) {
    int count = 0;
    FOR_BOX (cell, box)
        count += ground ? get_contents(world, cell).buried
                        : get_contents(world, cell).block != KARST_AIR;
    return count;
}

static void test_set_normalizes_block_names_at_negative_coordinates(void **state) {
    static const char *const names[][2] = {
        {"#C04030", "#c04030"},
        {"planks[ tint = #102030 ]", "planks[tint=#102030]"},
        {"stone_stairs[half=top,facing=east]", "stone_stairs[facing=east,half=top]"},
        {"stone_stairs[facing=north]", "stone_stairs"},
        {"log[axis=y]", "log"},
        {"water", "water"},
    };
    karst_world *world = open_test_world(*state, "void", 1);
    int3 cell = point_to_cell((karst_point){-0.5, -0.5, -0.5});
    assert_true(int3_equal(cell_to_chunk(cell), (int3){-1, -1, -1}) &&
                get_cell_index(cell) == CHUNK_CELLS - 1);
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        set_cell(world, cell, names[index][0]);
        assert_string_equal(get_block_name(world, cell), names[index][1]);
        assert_int_equal(count_cells(world, box_expand((karst_box){cell, cell}, 1), false), 1);
    }
    close_world(world);
}

static void test_block_states_are_read_and_set_by_key(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    karst_block door = find_block(world, "door[ tint = #C04030, facing=east]"), changed;
    assert_string_equal(karst_block_get_state(world, door, "facing"), "east");
    assert_string_equal(karst_block_get_state(world, door, "tint"), "#c04030");
    assert_string_equal(karst_block_get_state(world, door, "open"), "false");
    assert_null(karst_block_get_state(world, door, "axis"));
    assert_null(karst_block_get_state(world, find_block(world, "torch"), "facing"));
    assert_null(karst_block_get_state(world, KARST_AIR, "tint"));
    assert_null(karst_block_get_state(world, 65535, "tint"));

    assert_true(karst_block_set_state(world, door, "open", "true", &changed, nullptr));
    assert_string_equal(karst_block_describe(world, changed)->name,
                        "door[facing=east,open=true,tint=#c04030]");
    assert_true(karst_block_set_state(world, changed, "open", "false", &changed, nullptr));
    assert_int_equal(changed, door);
    assert_true(karst_block_set_state(world, find_block(world, "#102030"), "tint", "#405060",
                                      &changed, nullptr));
    assert_string_equal(karst_block_describe(world, changed)->name, "#405060");

    assert_fails(karst_block_set_state(world, door, "axis", "x", &changed, &error),
                 "no state 'axis'");
    assert_fails(karst_block_set_state(world, door, "open", "ajar", &changed, &error),
                 "not 'ajar'");
    assert_fails(karst_block_set_state(world, KARST_AIR, "tint", "#102030", &changed, &error),
                 "no state 'tint'");
    assert_fails(karst_block_set_state(world, 65535, "half", "top", &changed, &error), "no block");
    assert_fails(karst_block_find(world, "door[open=true", &changed, &error), "closing ']'");
    assert_fails(karst_block_find(world, "door[open]", &changed, &error), "'open' is not a state");
    assert_fails(karst_block_find(world, "door[open=]", &changed, &error),
                 "'open=' is not a state");
    close_world(world);
}

static void test_invalid_edits_fail_and_change_nothing(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    karst_block block, stone = find_block(world, "stone");
    assert_fails(karst_block_find(world, "stoen", &block, &error), "unknown block 'stoen'");
    assert_fails(karst_block_find(world, "stone[facing=north]", &block, &error),
                 "no state 'facing'");
    assert_fails(karst_block_find(world, "stone_stairs[facing=up]", &block, &error), "not 'up'");
    assert_fails(karst_block_find(world, "#12345", &block, &error), "not a colour");
    assert_fails(karst_set(world, (int3){0, 2048, 0}, stone, &error), "outside the world");
    assert_fails(karst_set(world, (int3){0}, 65535, &error), "no block");
    assert_fails(
        karst_fill(world, (karst_box){{-100000, 0, -100000}, {100000, 0, 100000}}, stone, &error),
        "too large");
    assert_fails(karst_sculpt(world, &(karst_brush){.radius = NAN}, &error), "radius");
    assert_fails(karst_sculpt(world, &(karst_brush){.radius = 1, .at = {INFINITY}}, &error),
                 "outside");
    assert_fails(karst_sculpt(world, &(karst_brush){.radius = 1, .at = {0, 5000, 0}}, &error),
                 "outside");
    assert_fails(karst_sculpt(world, &(karst_brush){.radius = 1, .sweep = {1e6}}, &error),
                 "sweeps");
    assert_false(undo_edit(world));
    assert_int_equal(karst_world_describe(world).chunks_saved, 0);
    close_world(world);
}

// Returns the minimum radius at which the swept `brush` contains `point`, by sampling the sweep.
static double compute_reference_radius(const karst_brush *brush, karst_point point) {
    double min_radius = INFINITY;
    int steps = point_length(brush->sweep) > 0 ? 200 : 1;
    for (int step = 0; step <= steps; step++) {
        karst_point at = point_subtract(
            point, point_add(brush->at, point_scale(brush->sweep, (double)step / steps)));
        double radii[] = {point_length(at), fmax(fmax(fabs(at.x), fabs(at.z)), fabs(at.y)),
                          fmax(hypot(at.x, at.z), fabs(at.y))};
        min_radius = fmin(min_radius, radii[brush->shape]);
    }
    return min_radius;
}

static void test_brush_shapes_cover_cells_with_centres_inside(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    random_stream random = {5};
    for (int run = 0; run < 12; run++) {
        karst_brush brush = {
            .shape = run % 3,
            .on_blocks = run / 3 % 2,
            .block = find_block(world, "stone"),
            .at = {random_next_unit(&random), random_next_unit(&random), random_next_unit(&random)},
            .radius = 1 + 3 * random_next_unit(&random)};
        if (run >= 6)
            brush.sweep = (karst_point){-5, 3 * random_next_unit(&random), 4};
        sculpt_brush(world, brush);
        FOR_BOX (cell, box_expand((karst_box){0}, 10)) {
            double signed_distance =
                compute_reference_radius(
                    &brush, point_add(cell_to_point(cell), (karst_point){0.5, 0.5, 0.5})) -
                brush.radius;
            karst_contents contents = get_contents(world, cell);
            if (fabs(signed_distance) > (run >= 6 ? 0.05 : 0.002))
                assert_int_equal(brush.on_blocks ? contents.block != KARST_AIR : contents.buried,
                                 signed_distance < 0);
        }
        assert_true(undo_edit(world));
    }
    close_world(world);
}

static void test_large_brush_is_independent_of_chunk_alignment(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    for (int on_blocks = 0; on_blocks < 2; on_blocks++) {
        uint64_t sums[2][2];
        // Only the first centre puts a whole chunk inside the brush.
        const int3 centres[] = {{16, 16, 16}, {1024, 0, 0}};
        for (int centre_index = 0; centre_index < 2; centre_index++)
            for (karst_brush_mode mode = KARST_BRUSH_ADD; mode <= KARST_BRUSH_REMOVE; mode++) {
                sculpt_brush(world, (karst_brush){.mode = mode,
                                                  .at = cell_to_point(centres[centre_index]),
                                                  .radius = 36 - mode * 2,
                                                  .material = 2,
                                                  .on_blocks = on_blocks,
                                                  .block = find_block(world, "brick")});
                sums[mode][centre_index] = get_checksum(
                    world,
                    box_expand((karst_box){centres[centre_index], centres[centre_index]}, 30));
            }
        assert_int_equal(sums[0][0], sums[0][1]);
        assert_int_equal(sums[1][0], sums[1][1]);
        assert_int_not_equal(sums[0][0], sums[1][0]);
    }
    close_world(world);
}

static void test_mirrored_brush_equals_two_brushes_in_one_undo_step(void **state) {
    const karst_box box = box_expand((karst_box){0}, 24);
    karst_world *world = open_test_world(*state, "void", 1);
    sculpt_brush(world, (karst_brush){.at = {1, 0, 0}, .sweep = {9, 2, 3}, .radius = 4});
    sculpt_brush(world, (karst_brush){.at = {5, 0, 0}, .sweep = {-9, 2, 3}, .radius = 4});
    uint64_t expected = get_checksum(world, box);
    assert_true(undo_edit(world) && undo_edit(world));
    sculpt_brush(world, (karst_brush){.at = {1, 0, 0},
                                      .sweep = {9, 2, 3},
                                      .radius = 4,
                                      .mirror = KARST_MIRROR_X,
                                      .mirror_at = 3});
    assert_int_equal(get_checksum(world, box), expected);
    assert_true(undo_edit(world));
    assert_int_equal(count_cells(world, box, true), 0);
    close_world(world);
}

static void test_low_strength_brush_converges_to_full_shape(void **state) {
    const karst_box box = box_expand((karst_box){0}, 8);
    karst_world *world = open_test_world(*state, "void", 1);
    sculpt_brush(world, (karst_brush){.radius = 6});
    int expected_count = count_cells(world, box, true), previous_count = 0, growth_step_count = 0;
    undo_edit(world);
    for (int step = 0; step < 150; step++) {
        sculpt_brush(world, (karst_brush){.radius = 6, .strength = 0.05});
        int current_count = count_cells(world, box, true);
        assert_true(current_count >= previous_count);
        growth_step_count += current_count > previous_count;
        previous_count = current_count;
    }
    assert_int_equal(previous_count, expected_count);
    assert_true(growth_step_count > 10);
    close_world(world);
}

static void test_brush_smooths_flattens_and_paints(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    karst_material snow;
    assert_ok(karst_material_find(world, "snow", &snow, &error));
    sculpt_brush(
        world,
        (karst_brush){.shape = KARST_BRUSH_BOX, .at = {0, -20, 0}, .radius = 20, .material = snow});
    sculpt_brush(
        world,
        (karst_brush){.at = {0.5, 0, 0.5}, .sweep = {0, 4, 0}, .radius = 0.8, .material = snow});
    assert_true(get_contents(world, (int3){0, 3, 0}).buried);
    sculpt_brush(world, (karst_brush){.mode = KARST_BRUSH_SMOOTH, .radius = 10});
    assert_false(get_contents(world, (int3){0, 3, 0}).buried);
    assert_true(get_contents(world, (int3){5, -1, 0}).buried);

    sculpt_brush(world, (karst_brush){.mode = KARST_BRUSH_FLATTEN, .at = {0, 2, 0}, .radius = 10});
    assert_false(get_contents(world, (int3){3, 2, 0}).buried);
    assert_true(get_contents(world, (int3){3, 1, 0}).buried);
    assert_int_equal(get_contents(world, (int3){3, 0, 0}).material, snow);

    const karst_box box = box_expand((karst_box){0}, 8);
    int buried = count_cells(world, box, true);
    sculpt_brush(world, (karst_brush){.mode = KARST_BRUSH_PAINT, .radius = 3, .material = !snow});
    assert_int_equal(get_contents(world, (int3){0, -1, 0}).material, !snow);
    assert_int_equal(get_contents(world, (int3){5, -1, 0}).material, snow);
    assert_int_equal(count_cells(world, box, true), buried);
    close_world(world);
}

static void test_brush_adds_nothing_in_exclusion_box(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    for (int on_blocks = 0; on_blocks < 2; on_blocks++) {
        karst_body body = {.feet = {0.8, 0, 0.4}};
        sculpt_brush(world, (karst_brush){.radius = 6,
                                          .on_blocks = on_blocks,
                                          .block = find_block(world, "stone"),
                                          .clear_low = {0.5, 0, 0.1},
                                          .clear_high = {1.1, 1.8, 0.7}});
        assert_ok(karst_body_walk(world, &body, &(karst_controls){0}, 0.5, &error));
        assert_true(point_length(point_subtract(body.feet, (karst_point){0.8, 0, 0.4})) < 0.01);
        assert_true(count_cells(world, (karst_box){{4, 0, 0}, {4, 0, 0}}, !on_blocks) == 1);
    }
    close_world(world);
}

static void test_replace_hollow_and_clear_change_expected_cells(void **state) {
    const karst_box cube = {{28, 28, 28}, {37, 37, 37}};
    karst_world *world = open_test_world(*state, "void", 1);
    fill_box(world, cube, "stone");
    assert_ok(karst_hollow(world, box_expand(cube, 3), &error));
    assert_int_equal(count_cells(world, cube, false), 1000 - 512);
    assert_ok(karst_replace(world, cube, KARST_AIR, find_block(world, "sand"), &error));
    assert_string_equal(get_block_name(world, (int3){32, 32, 32}), "sand");
    assert_string_equal(get_block_name(world, cube.low), "stone");
    set_cell(world, cube.low, "stone_stairs[facing=east]");
    assert_ok(karst_replace(world, cube, find_block(world, "stone_stairs"),
                            find_block(world, "brick_stairs"), &error));
    assert_string_equal(get_block_name(world, cube.low), "brick_stairs[facing=east]");

    sculpt_brush(world, (karst_brush){.radius = 10});
    assert_ok(karst_hollow(world, box_expand((karst_box){0}, 12), &error));
    assert_false(get_contents(world, (int3){6, 0, 0}).buried);
    assert_true(get_contents(world, (int3){9, 0, 0}).buried);

    assert_ok(karst_clear(world, (karst_box){{0, -50, -50}, {80, 80, 80}}, &error));
    assert_int_equal(count_cells(world, cube, false), 0);
    assert_int_equal(count_cells(world, (karst_box){{0, -10, -10}, {10, 10, 10}}, true), 0);
    assert_true(get_contents(world, (int3){-1, 9, 0}).buried);
    close_world(world);
}

static void test_paste_preserves_checksum_at_large_offset(void **state) {
    const karst_box box = {{-12, -12, -12}, {12, 12, 12}};
    const int3 offset = {(1 << 29) + 5, 77, -(1 << 29) - 9};
    karst_world *world = open_test_world(*state, "void", 1);
    sculpt_brush(world, (karst_brush){.radius = 6, .material = 1});
    set_cell(world, (int3){3, 8, 1}, "lamp_red");
    set_cell(world, (int3){3, 9, 1}, "water");
    karst_clip *clip;
    assert_ok(karst_copy(world, box, &clip, &error));
    karst_box moved = {int3_add(box.low, offset), int3_add(box.high, offset)};
    assert_int_not_equal(get_checksum(world, moved), get_checksum(world, box));
    assert_ok(karst_paste(world, &(karst_paste_desc){.clip = clip, .at = moved.low}, &error));
    assert_int_equal(get_checksum(world, moved), get_checksum(world, box));
    set_cell(world, offset, "glass"); // inside ground, where it changes no light
    assert_int_not_equal(get_checksum(world, moved), get_checksum(world, box));
    karst_clip_free(clip);
    close_world(world);
}

static void test_clip_rotation_rotates_block_states(void **state) {
    static const struct {
        const char *name;
        int3 step;
    } facings[] = {{"stone_stairs", {0, 0, -1}},
                   {"stone_stairs[facing=east]", {1, 0, 0}},
                   {"stone_stairs[facing=south]", {0, 0, 1}},
                   {"stone_stairs[facing=west]", {-1, 0, 0}}};
    karst_world *world = open_test_world(*state, "void", 1);
    set_cell(world, (int3){1, 0, 1}, facings[0].name);
    set_cell(world, (int3){1, 0, 0}, "log[axis=z]");
    karst_clip *clip, *rotated;
    assert_ok(karst_copy(world, (karst_box){{0}, {2, 0, 2}}, &clip, &error));
    for (karst_mirror mirror = 0; mirror <= KARST_MIRROR_Z; mirror++)
        for (int quarter_turns = 0; quarter_turns < 4; quarter_turns++) {
            assert_ok(karst_clip_turn(world, clip, quarter_turns, mirror, &rotated, &error));
            assert_ok(karst_paste(world, &(karst_paste_desc){.clip = rotated, .at = {31, 0, 31}},
                                  &error));
            int facing = (quarter_turns + (mirror == KARST_MIRROR_Z ? 2 : 0)) % 4;
            assert_string_equal(get_block_name(world, (int3){32, 0, 32}), facings[facing].name);
            assert_string_equal(
                get_block_name(world, int3_add((int3){32, 0, 32}, facings[facing].step)),
                quarter_turns % 2 ? "log[axis=x]" : "log[axis=z]");
            karst_clip_free(rotated);
        }
    karst_clip_free(clip);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_set_normalizes_block_names_at_negative_coordinates),
        temp_dir_test(test_block_states_are_read_and_set_by_key),
        temp_dir_test(test_invalid_edits_fail_and_change_nothing),
        temp_dir_test(test_brush_shapes_cover_cells_with_centres_inside),
        temp_dir_test(test_large_brush_is_independent_of_chunk_alignment),
        temp_dir_test(test_mirrored_brush_equals_two_brushes_in_one_undo_step),
        temp_dir_test(test_low_strength_brush_converges_to_full_shape),
        temp_dir_test(test_brush_smooths_flattens_and_paints),
        temp_dir_test(test_brush_adds_nothing_in_exclusion_box),
        temp_dir_test(test_replace_hollow_and_clear_change_expected_cells),
        temp_dir_test(test_paste_preserves_checksum_at_large_offset),
        temp_dir_test(test_clip_rotation_rotates_block_states),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
