// Carving and foundations on a slope, verified with rays against the meshes and the cells.
#include "slope_fixture.h"
#include "support/mesh_raycaster.h"

// It crosses a chunk border on each axis. Its west edge floats, and its east wall is buried.
static const karst_box house = {{-5, 28, -4}, {6, 33, 4}};

// Returns the distance from `point` to the nearest face of `box`; negative if it is outside.
static double measure_inset(karst_box box, karst_point point) {
    return fmin(fmin(fmin(point.x - box.low.x, box.high.x + 1 - point.x),
                     fmin(point.y - box.low.y, box.high.y + 1 - point.y)),
                fmin(point.z - box.low.z, box.high.z + 1 - point.z));
}

// Returns the greatest distance by which a mesh, or the surface that rays and bodies use, extends
// into `room`. It samples the corners of the room, and the middle of its edges and faces.
static double measure_intrusion(karst_world *world, karst_box room) {
    const int3 extent = box_get_extent(room);
    const karst_point eye = {room.low.x + extent.x * 0.47, room.high.y + 0.6,
                             room.low.z + extent.z * 0.53};
    mesh_raycaster raycaster = raycaster_open(world, (karst_viewer_desc){.at = eye, .view = 32});
    raycaster_wait_until_loaded(&raycaster);
    static const double fractions[] = {0.004, 0.3, 0.62, 0.996};
    double intrusion = 0;
    for (int index = 0; index < 64; index++) {
        const karst_point target = {room.low.x + extent.x * fractions[index & 3],
                                    room.low.y + extent.y * fractions[index >> 2 & 3],
                                    room.low.z + extent.z * fractions[index >> 4]};
        const mesh_hit drawn = raycaster_cast(&raycaster, target);
        const karst_hit hit = cast_ray(
            world, eye, (karst_point){target.x - eye.x, target.y - eye.y, target.z - eye.z});
        if (drawn.cell_size)
            intrusion = fmax(intrusion, measure_inset(room, drawn.at));
        if (hit.kind == KARST_HIT_GROUND)
            intrusion = fmax(intrusion, measure_inset(room, hit.at));
    }
    raycaster_close(&raycaster);
    return intrusion;
}

// Returns how far the ground just outside the walls of `box` lies below the slope, at most.
static double measure_moat_depth(karst_world *world, karst_box box) {
    double depth = 0;
    const karst_box ring = {{box.low.x - 1, 0, box.low.z - 1}, {box.high.x + 1, 0, box.high.z + 1}};
    FOR_BOX (cell, ring) {
        const double x = fmin(fmax(cell.x + 0.5, box.low.x - 0.02), box.high.x + 1.02);
        const double z = fmin(fmax(cell.z + 0.5, box.low.z - 0.02), box.high.z + 1.02);
        if (cell.x > ring.low.x && cell.x < ring.high.x && cell.z > ring.low.z &&
            cell.z < ring.high.z)
            continue;
        const double height = get_slope_height(x, z);
        const karst_hit hit =
            cast_ray(world, (karst_point){x, height + 1, z}, (karst_point){0, -1, 0});
        depth = fmax(depth, height - hit.at.y);
    }
    return depth;
}

static void test_carved_room_has_no_ground_and_no_moat(void **) {
    karst_world *world = open_slope_world();
    const karst_box room = box_expand(house, -1), region = box_expand(house, 3);
    const uint64_t original = get_checksum(world, region);
    const int buried_outside = count_buried(world, region) - count_buried(world, house);
    assert_ok(karst_fill_carved(world, house, find_block(world, "planks"), &error));
    assert_ok(karst_hollow_carved(world, house, &error));
    assert_int_equal(count_buried(world, house), 0);
    assert_int_equal(count_buried(world, region), buried_outside);
    assert_int_equal(count_blocks(world, room, "air"), box_get_volume(room));
    assert_true(measure_intrusion(world, room) < 0.001);
    assert_true(measure_moat_depth(world, house) < 0.3);

    assert_true(undo_edit(world) && undo_edit(world));
    assert_int_equal(get_checksum(world, region), original);
    close_world(world);
}

// The two ways to clear a room without carving, which show that the measurements detect them.
static void test_clearing_leaves_chamfer_or_moat(void **) {
    karst_world *world = open_slope_world();
    const karst_box room = box_expand(house, -1);
    fill_box(world, house, "planks");
    assert_ok(karst_clear(world, room, &error));
    assert_true(measure_intrusion(world, room) > 0.1);
    assert_ok(karst_clear(world, box_expand(house, 1), &error));
    fill_box(world, house, "planks");
    assert_true(measure_moat_depth(world, house) > 0.3);
    close_world(world);
}

static void test_hollow_carves_box_that_fill_left_buried(void **) {
    karst_world *world = open_slope_world();
    fill_box(world, house, "planks");
    assert_true(count_buried(world, house) > 200);
    assert_ok(karst_hollow_carved(world, house, &error));
    assert_int_equal(count_buried(world, house), 0);
    assert_true(measure_intrusion(world, box_expand(house, -1)) < 0.001);
    assert_true(measure_moat_depth(world, house) < 0.3);
    close_world(world);
}

static void test_carved_air_has_level_floor(void **) {
    karst_world *world = open_slope_world();
    const karst_box cut = {{2, 30, -3}, {12, 45, 3}};
    assert_ok(karst_fill_carved(world, cut, KARST_AIR, &error));
    for (int x = 3; x < 12; x++) {
        const karst_hit hit =
            cast_ray(world, (karst_point){x + 0.3, 44, 0.6}, (karst_point){0, -1, 0});
        assert_true(fabs(hit.at.y - 30) < 0.03);
    }
    close_world(world);
}

static void test_carved_water_fills_uncovered_cells(void **) {
    karst_world *world = open_slope_world();
    const karst_box pool = {{4, 27, 0}, {7, 29, 2}};
    assert_ok(karst_fill_carved(world, pool, find_block(world, "water"), &error));
    assert_int_equal(count_blocks(world, pool, "water"), box_get_volume(pool));
    close_world(world);
}

static void test_carved_plan_exposes_top_face(void **) {
    karst_world *world = open_slope_world();
    const karst_block_plan plan = {
        .cells = {{{4, 31, 0}, find_block(world, "stone")}}, .count = 1, .own_count = 1};
    assert_true(get_contents(world, (int3){4, 32, 0}).buried);
    assert_fails(karst_apply_plan_carved(world, &plan, -1, &error), "headroom");
    assert_ok(karst_apply_plan_carved(world, &plan, 2, &error));
    const karst_hit hit = cast_ray(world, (karst_point){4.5, 40, 0.5}, (karst_point){0, -1, 0});
    assert_int_equal(hit.kind, KARST_HIT_BLOCK);
    assert_true(hit.at.y == 32);
    close_world(world);
}

// Builds `house` in the air, with a doorway, and a roof that overhangs by two cells.
static karst_clip *copy_house(karst_world *world, bool has_floor) {
    const karst_box box = {{house.low.x, 100, house.low.z}, {house.high.x, 105, house.high.z}};
    const karst_box bounds = {{box.low.x - 2, 100, box.low.z - 2},
                              {box.high.x + 2, 105, box.high.z + 2}};
    karst_box room = box_expand(box, -1), roof = bounds;
    room.low.y -= !has_floor;
    roof.low.y = roof.high.y;
    fill_box(world, box, "planks");
    fill_box(world, room, "air");
    fill_box(world, roof, "cobblestone");
    fill_box(world, (karst_box){{box.low.x, 100 + has_floor, 0}, {box.low.x, 102, 1}}, "air");
    karst_clip *clip;
    assert_ok(karst_copy(world, bounds, &clip, &error));
    assert_ok(karst_clear(world, bounds, &error));
    return clip;
}

static void paste_house(karst_world *world, bool has_floor, int y, karst_fitting fitting) {
    karst_clip *clip = copy_house(world, has_floor);
    const karst_paste_desc paste = {clip, .at = {house.low.x - 2, y, house.low.z - 2}};
    assert_ok(karst_paste_fitted(world, &paste, fitting, &error));
    karst_clip_free(clip);
}

static void test_carved_paste_keeps_ground_under_eaves(void **) {
    karst_world *world = open_slope_world();
    karst_box walls = house;
    walls.high.y--;
    karst_box surroundings = box_expand(walls, 3);
    surroundings.high.y = walls.high.y;
    const int buried_outside = count_buried(world, surroundings) - count_buried(world, walls);
    paste_house(world, true, house.low.y, (karst_fitting){.carve = true});
    assert_int_equal(count_buried(world, house), 0);
    assert_int_equal(count_buried(world, surroundings), buried_outside);
    assert_true(measure_intrusion(world, box_expand(house, -1)) < 0.001);
    close_world(world);
}

static void test_room_without_floor_gets_level_ground(void **) {
    karst_world *world = open_slope_world();
    paste_house(world, false, house.low.y, (karst_fitting){true, KARST_FOUNDATION_GROUND});
    karst_box room = box_expand(house, -1);
    room.low.y--;
    assert_int_equal(count_buried(world, room), 0);
    assert_true(measure_intrusion(world, room) < 0.2);
    for (int x = room.low.x; x <= room.high.x; x++)
        for (int z = room.low.z; z <= room.high.z; z++) {
            const karst_hit hit =
                cast_ray(world, (karst_point){x + 0.5, 31, z + 0.5}, (karst_point){0, -1, 0});
            assert_true(fabs(hit.at.y - house.low.y) < 0.03);
        }
    close_world(world);
}

// Counts the cells below the walls and the floor of a house at `y` that are neither ground nor
// block.
static int count_gaps_below(karst_world *world, int y) {
    const karst_box below = {{house.low.x, 20, house.low.z}, {house.high.x, y - 1, house.high.z}};
    int count = 0;
    FOR_BOX (cell, below)
        count += !get_contents(world, cell).buried && !get_contents(world, cell).block;
    return count;
}

static void test_natural_foundation_raises_slope_to_base(void **) {
    karst_world *world = open_slope_world();
    const karst_box region = {{-40, 0, -30}, {20, 45, 30}};
    const uint64_t original = get_checksum(world, region);
    assert_true(count_gaps_below(world, 33) > 200);
    paste_house(world, true, 33, (karst_fitting){true, KARST_FOUNDATION_NATURAL});
    assert_int_equal(count_gaps_below(world, 33), 0);
    assert_int_equal(count_blocks(world, (karst_box){{-9, 20, -9}, {9, 32, 9}}, "planks"), 0);

    // Downhill, turf falls from the base to the terrain with no step.
    double previous = 33;
    for (int x = house.low.x - 1; x > -40; x--) {
        const karst_hit hit =
            cast_ray(world, (karst_point){x + 0.5, 35, 0.5}, (karst_point){0, -1, 0});
        assert_true(hit.at.y <= previous + 0.01 && hit.at.y > previous - 1.7);
        assert_string_equal(karst_material_describe(world, hit.material)->name, "turf");
        previous = hit.at.y;
    }
    assert_true(fabs(previous - get_slope_height(-38.5, 0.5)) < 0.05);
    assert_true(undo_edit(world));
    assert_int_equal(get_checksum(world, region), original);
    close_world(world);
}

static void test_block_foundation_extends_floor_but_not_eaves(void **) {
    karst_world *world = open_slope_world();
    const karst_box below = {{-9, 20, -9}, {9, 32, 9}};
    const int gap_count = count_gaps_below(world, 33), buried_count = count_buried(world, below);
    paste_house(world, true, 33, (karst_fitting){.foundation = KARST_FOUNDATION_BLOCKS});
    assert_int_equal(count_gaps_below(world, 33), 0);
    assert_int_equal(count_blocks(world, below, "planks"), gap_count);
    assert_int_equal(count_blocks(world, below, "cobblestone"), 0);
    assert_int_equal(count_buried(world, below), buried_count);
    close_world(world);
}

static void test_natural_foundation_on_blocks_uses_blocks(void **) {
    karst_world *world = open_slope_world();
    fill_box(world, (karst_box){{-20, 50, -20}, {20, 50, 20}}, "grass");
    paste_house(world, true, 54, (karst_fitting){.foundation = KARST_FOUNDATION_NATURAL});
    assert_int_equal(count_blocks(world, (karst_box){{-9, 50, -9}, {9, 53, 9}}, "planks"),
                     3 * 12 * 9);
    close_world(world);
}

static void test_foundation_without_terrain_fails(void **) {
    karst_world *world = open_slope_world();
    karst_clip *clip = copy_house(world, true);
    const karst_paste_desc paste = {clip, .at = {0, 200, 0}};
    assert_fails(karst_paste_fitted(world, &paste,
                                    (karst_fitting){.foundation = KARST_FOUNDATION_GROUND}, &error),
                 "no terrain for a foundation within 64 cells below 2,200,2");
    assert_fails(karst_paste_fitted(world, &paste,
                                    (karst_fitting){.foundation = (karst_foundation)9}, &error),
                 "foundation 9");
    assert_string_equal(get_block_name(world, (int3){2, 200, 2}), "air");
    karst_clip_free(clip);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_carved_room_has_no_ground_and_no_moat),
        cmocka_unit_test(test_clearing_leaves_chamfer_or_moat),
        cmocka_unit_test(test_hollow_carves_box_that_fill_left_buried),
        cmocka_unit_test(test_carved_air_has_level_floor),
        cmocka_unit_test(test_carved_water_fills_uncovered_cells),
        cmocka_unit_test(test_carved_plan_exposes_top_face),
        cmocka_unit_test(test_carved_paste_keeps_ground_under_eaves),
        cmocka_unit_test(test_room_without_floor_gets_level_ground),
        cmocka_unit_test(test_natural_foundation_raises_slope_to_base),
        cmocka_unit_test(test_block_foundation_extends_floor_but_not_eaves),
        cmocka_unit_test(test_natural_foundation_on_blocks_uses_blocks),
        cmocka_unit_test(test_foundation_without_terrain_fails),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
