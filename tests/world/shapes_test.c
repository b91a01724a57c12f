// karst_build: properties that hold for every size. tests/program/lua/building.lua has examples.
#include "edit/build_geometry.h"
#include "edit/patch_builder.h"
#include "slope_fixture.h"

// High above the slope, and across a chunk border on each axis.
constexpr int3 SKY = {-3, 94, -2};

static void build_shape(karst_world *world, const char *name, karst_build_desc desc) {
    desc.pattern =
        (karst_pattern){&(karst_pattern_entry){.block = find_block(world, name)}, .entry_count = 1};
    assert_ok(karst_build(world, &desc, &error));
}

static karst_build_desc make_random_desc(random_stream *random) {
    karst_build_desc desc = {
        .shape = (karst_build_shape)random_next_int(random, 0, KARST_BUILD_SHAPE_COUNT - 1),
        .from = SKY,
        .thickness = random_next_int(random, 0, 3),
        .hollow = random_next_int(random, 0, 1),
        .has_floor = random_next_int(random, 0, 1),
        .axis = (karst_axis[]){KARST_AXIS_NONE, KARST_AXIS_X,
                               KARST_AXIS_Z}[random_next_int(random, 0, 2)],
        .roof = {random_next_int(random, 0, 2),
                 .pitch = (karst_roof_pitch)random_next_int(random, 0, KARST_PITCH_STEEP)}};
    desc.to =
        int3_add(SKY, (int3){random_next_int(random, -11, 11), random_next_int(random, -11, 11),
                             random_next_int(random, -11, 11)});
    return desc;
}

static int find_piece(const build_geometry *geometry, int3 cell) {
    const build_row row = geometry_get_row(geometry, cell.y, cell.z);
    return build_row_find_piece(&row, cell.x);
}

// Returns the faces through which the interior of the shape may meet the outside.
static unsigned get_open_faces(const build_geometry *geometry) {
    const unsigned ends = geometry->axis ? 3U << 2 * (geometry->axis - 1) : 0;
    const unsigned base =
        1U << (geometry->to.y < geometry->from.y ? KARST_FACE_TOP : KARST_FACE_BOTTOM);
    switch (geometry->shape) {
    case KARST_BUILD_WALLS:
        return 1U << KARST_FACE_TOP | 1U << KARST_FACE_BOTTOM;
    case KARST_BUILD_CYLINDER:
        return ends;
    case KARST_BUILD_DOME:
    case KARST_BUILD_ARCH:
        return ends | base;
    default:
        return geometry_is_roof(geometry) ? 1U << KARST_FACE_BOTTOM : 0;
    }
}

static void test_spans_are_disjoint_bounded_and_closed(void **) {
    random_stream random = {1};
    for (int trial = 0; trial < 1500; trial++) {
        const karst_build_desc desc = make_random_desc(&random);
        build_geometry geometry;
        assert_ok(geometry_prepare(&geometry, &desc, &error));
        geometry.avoids_diagonals = trial % 2;
        int64_t span_cell_count = 0, cell_count = 0;
        FOR_ROWS (y, z, geometry.bounds) {
            const build_row row = geometry_get_row(&geometry, y, z);
            FOR_ROW_SPANS (span, row)
                span_cell_count += span->high - span->low + 1;
        }
        FOR_BOX (cell, geometry.bounds) {
            const int piece = find_piece(&geometry, cell);
            cell_count += piece >= 0;
            for (karst_face face = 0; piece == PIECE_INTERIOR && face < KARST_FACE_COUNT; face++)
                if (!(get_open_faces(&geometry) >> face & 1) &&
                    find_piece(&geometry, int3_add(cell, get_face_normal(face))) < 0)
                    fail_msg("trial %d: shape %d is open at face %d", trial, desc.shape, face);
        }
        assert_true(cell_count > 0);
        assert_int_equal(span_cell_count, cell_count);
    }
}

typedef struct visited_cells {
    karst_cell_block cells[8192];
    size_t count;
} visited_cells;

static bool record_cell(void *context, const karst_build_cell *item) {
    visited_cells *visited = context;
    visited->cells[visited->count++] = (karst_cell_block){item->cell, item->block};
    return visited->count < COUNT_OF(visited->cells);
}

static void test_visit_predicts_the_edit(void **) {
    static visited_cells visited;
    karst_world *world = open_slope_world();
    const karst_pattern_entry entries[] = {{find_block(world, "stone_stairs"), 2},
                                           {find_block(world, "stone_stairs[facing=east]"), 1}};
    random_stream random = {2};
    for (int trial = 0; trial < 60; trial++) {
        karst_build_desc desc = make_random_desc(&random);
        desc.pattern =
            (karst_pattern){entries, COUNT_OF(entries), (karst_axis)(trial % 4), (uint32_t)trial};
        int64_t cell_count;
        visited.count = 0;
        assert_ok(karst_build_count_cells(&desc, &cell_count, &error));
        assert_ok(
            karst_build_visit(world, &desc, (karst_build_visitor){record_cell, &visited}, &error));
        assert_int_equal(visited.count, cell_count);
        assert_ok(karst_build(world, &desc, &error));
        for (size_t index = 0; index < visited.count; index++)
            assert_int_equal(get_contents(world, visited.cells[index].cell).block,
                             visited.cells[index].block);
        assert_true(undo_edit(world));
        assert_int_equal(get_contents(world, visited.cells->cell).block, KARST_AIR);
    }
    close_world(world);
}

// Replaces the slope in `cell` by placing one with its facing, which must change nothing.
static void assert_slope_is_connected(karst_world *world, int3 cell) {
    const karst_block block = get_contents(world, cell).block;
    const char *facing = karst_block_get_state(world, block, "facing");
    if (!facing)
        return;
    const int3 ahead = get_face_normal(facing_parse(facing));
    set_cell(world, cell, "air");
    const karst_placement_desc desc = {find_block(world, "roof_slope"), cell, KARST_FACE_TOP,
                                       .look = {ahead.x, 0, ahead.z}};
    karst_block_plan plan;
    assert_ok(karst_plan_placement(world, &desc, &plan, &error));
    assert_int_equal(plan.count, 1);
    assert_int_equal(plan.cells->block, block);
    assert_true(undo_edit(world));
}

static void test_hipped_roof_follows_the_connection_rules(void **) {
    karst_world *world = open_slope_world();
    for (int size = 0; size < 5 * 5; size++) {
        const karst_build_desc desc = {KARST_BUILD_HIPPED_ROOF, SKY,
                                       int3_add(SKY, (int3){size % 5, 0, size / 5}),
                                       .roof.overhang = 1};
        karst_box bounds;
        assert_ok(karst_build_get_bounds(&desc, &bounds, &error));
        build_shape(world, "roof_tiles", desc);
        FOR_BOX (cell, bounds)
            assert_slope_is_connected(world, cell);
        assert_true(undo_edit(world));
    }
    close_world(world);
}

static void test_roofs_keep_out_the_sky(void **) {
    karst_world *world = open_slope_world();
    for (int index = 0; index < 12; index++) {
        const int3 top = int3_add(SKY, (int3){7, 2, 5 + index % 2});
        build_shape(world, "brick",
                    (karst_build_desc){KARST_BUILD_WALLS, SKY, top, .has_floor = true});
        assert_int_equal(get_light(world, int3_add(SKY, (int3){2, 2, 2})).sky, KARST_MAX_LIGHT);
        build_shape(
            world, "slate_tiles",
            (karst_build_desc){index & 2 ? KARST_BUILD_GABLED_ROOF : KARST_BUILD_HIPPED_ROOF,
                               {SKY.x, top.y + 1, SKY.z},
                               top,
                               .roof = {1, .pitch = (karst_roof_pitch)(index / 4)}});
        assert_int_equal(get_light(world, int3_add(SKY, (int3){2, 2, 2})).sky, 0);
        assert_true(undo_edit(world) && undo_edit(world));
    }
    close_world(world);
}

static void test_walls_on_a_slope_make_a_clean_room(void **) {
    karst_world *world = open_slope_world();
    const karst_box house = {{-5, 30, -4}, {6, 36, 4}}, around = box_expand(house, 6);
    const karst_box room = {{-4, 31, -3}, {5, 36, 3}};
    const uint64_t original = get_checksum(world, around);
    karst_build_desc desc = {KARST_BUILD_WALLS, house.low, house.high, .has_floor = true};
    build_shape(world, "brick", desc);
    assert_true(count_buried(world, room) > 0);
    assert_true(undo_edit(world));

    desc.carve = desc.has_foundation = true;
    build_shape(world, "brick", desc);
    assert_int_equal(count_buried(world, house), 0);
    const karst_hit corner =
        cast_ray(world, (karst_point){0, 34, 0}, (karst_point){5.99, -3, 3.99});
    assert_int_equal(corner.kind, KARST_HIT_BLOCK);
    for (int3 cell = house.low; !get_contents(world, cell).buried; cell.y--)
        assert_string_equal(get_block_name(world, cell), "brick");
    assert_string_equal(get_block_name(world, (int3){-4, 29, -3}), "air");
    assert_true(undo_edit(world));
    assert_int_equal(get_checksum(world, around), original);
    close_world(world);
}

static bool cancel_operation(void *report_count, double) {
    ++*(int *)report_count;
    return false;
}

static void test_connecting_a_large_shape_can_be_cancelled(void **) {
    karst_world *world = open_slope_world();
    int report_count = 0;
    karst_world_set_progress(world, (karst_progress){cancel_operation, &report_count});
    const karst_build_desc desc = {
        KARST_BUILD_DOME, SKY, int3_add(SKY, (int3){999, 499, 999}),
        .pattern = {&(karst_pattern_entry){.block = find_block(world, "stone_stairs")},
                    .entry_count = 1}};
    assert_fails(karst_build(world, &desc, &error), "cancelled");
    assert_int_equal(report_count, 1);
    assert_false(undo_edit(world));
    close_world(world);
}

static void test_invalid_descriptors_are_rejected(void **) {
    karst_world *world = open_slope_world();
    const karst_pattern pattern = {&(karst_pattern_entry){.block = find_block(world, "brick")},
                                   .entry_count = 1};
    assert_fails(karst_build(world, &(karst_build_desc){}, &error), "1 to 32 entries, not 0");
    assert_fails(
        karst_build(world, &(karst_build_desc){.pattern = pattern, .thickness = -1}, &error),
        "thickness is -1");
    assert_fails(
        karst_build(world, &(karst_build_desc){.pattern = pattern, .roof.gable = 60000}, &error),
        "no block 60000");
    assert_fails(karst_build(world,
                             &(karst_build_desc){
                                 .from.x = -KARST_MAX_XZ, .to.x = KARST_MAX_XZ, .pattern = pattern},
                             &error),
                 "chunks");
    assert_false(undo_edit(world));
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spans_are_disjoint_bounded_and_closed),
        cmocka_unit_test(test_visit_predicts_the_edit),
        cmocka_unit_test(test_hipped_roof_follows_the_connection_rules),
        cmocka_unit_test(test_roofs_keep_out_the_sky),
        cmocka_unit_test(test_walls_on_a_slope_make_a_clean_room),
        cmocka_unit_test(test_connecting_a_large_shape_can_be_cancelled),
        cmocka_unit_test(test_invalid_descriptors_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
