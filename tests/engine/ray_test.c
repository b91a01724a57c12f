#include "base/vector.h"
#include "physics/ground.h"
#include "physics/physics.h"
#include "support/fake_cell_source.h"

static const karst_point DOWN = {0, -1, 0}, EAST = {1, 0, 0};

static karst_hit cast_ray(fake_cell_source *fixture, karst_point from, karst_point direction) {
    karst_hit hit;
    assert_ok(physics_raycast(&fixture->source, &(karst_ray){from, direction, .reach = 60}, &hit,
                              &error));
    return hit;
}

static void assert_cell(int3 actual, int3 expected) {
    if (!int3_equal(actual, expected))
        fail_msg("cell %d,%d,%d is not %d,%d,%d", actual.x, actual.y, actual.z, expected.x,
                 expected.y, expected.z);
}

static void test_ray_hits_each_face_at_negative_coordinates(void **state) {
    fake_cell_source *fixture = *state;
    int3 cell = {-1, -1, -1};
    fake_source_set_block(fixture, cell, "stone");
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        karst_point out = cell_to_point(get_face_normal(face)), centre = {-0.5, -0.5, -0.5};
        karst_hit hit =
            cast_ray(fixture, point_add(centre, point_scale(out, 5)), point_scale(out, -3));
        assert_int_equal(hit.kind, KARST_HIT_BLOCK);
        assert_int_equal(hit.block, find_test_block(fixture->blocks, "stone"));
        assert_cell(hit.cell, cell);
        assert_cell(hit.place, int3_add(cell, get_face_normal(face)));
        assert_near(hit.distance, 4.5, 0);
        assert_near(point_dot(hit.normal, out), 1, 0);
    }
}

static void test_ray_ends_at_reach_and_ignores_water(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_fill(fixture, (karst_box){{0, 0, 0}, {59, 0, 0}}, "water");
    fake_source_set_block(fixture, (int3){60, 0, 0}, "glass");
    assert_near(cast_ray(fixture, (karst_point){0, 0.5, 0.5}, EAST).distance, 60, 0);
    assert_int_equal(cast_ray(fixture, (karst_point){-0.01, 0.5, 0.5}, EAST).kind,
                     KARST_HIT_NOTHING);
    fixture->unloaded_east = true;
    assert_int_equal(cast_ray(fixture, (karst_point){5, 0.5, 0.5}, EAST).kind, KARST_HIT_NOTHING);
}

static void test_ray_origin_on_or_inside_surface(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_block(fixture, (int3){0, 0, 0}, "stone");
    assert_int_equal(cast_ray(fixture, (karst_point){0, 0.5, 0.5}, (karst_point){-1, 0, 0}).kind,
                     KARST_HIT_NOTHING);
    karst_hit hit = cast_ray(fixture, (karst_point){0.5, 1, 0.5}, DOWN);
    assert_true(hit.kind == KARST_HIT_BLOCK && hit.distance == 0 && hit.normal.y == 1);
    hit = cast_ray(fixture, (karst_point){0.5, 0.5, 0.5}, EAST);
    assert_true(hit.kind == KARST_HIT_BLOCK && hit.distance == 0);
    fake_source_set_ground(fixture, sample_flat_ground, 0);
    hit = cast_ray(fixture, (karst_point){9, -20, 9}, EAST);
    assert_true(hit.kind == KARST_HIT_GROUND && hit.distance == 0);
    assert_near(point_length(hit.normal), 1, 1e-12);
}

static void test_ray_hits_shared_block_edge(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_block(fixture, (int3){1, 0, 0}, "stone");
    fake_source_set_block(fixture, (int3){0, 0, 1}, "stone");
    assert_near(cast_ray(fixture, (karst_point){-2, 0.5, -2}, (karst_point){1, 0, 1}).at.x, 1,
                1e-12);
}

static void test_ray_respects_block_shapes(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_block(fixture, (int3){0, 0, 0}, "slab");
    fake_source_set_block(fixture, (int3){2, 0, 0}, "stairs[facing=east]");
    fake_source_fill(fixture, (karst_box){{0, 0, 4}, {1, 0, 4}}, "fence");
    karst_hit hit = cast_ray(fixture, (karst_point){0.5, 3, 0.5}, DOWN);
    assert_true(hit.at.y == 0.5 && hit.bounds_high.y == 0.5);
    hit = cast_ray(fixture, (karst_point){-3, 0.75, 0.5}, EAST);
    assert_true(hit.at.x == 2.5 && hit.bounds_low.x == 2 && hit.bounds_high.y == 1);
    assert_int_equal(cast_ray(fixture, (karst_point){0.9, 3, 4.5}, DOWN).kind, KARST_HIT_BLOCK);
    assert_int_equal(cast_ray(fixture, (karst_point){0.1, 3, 4.5}, DOWN).kind, KARST_HIT_NOTHING);
}

static void test_ray_hits_sphere_surface(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_sphere, 10);
    random_stream random = {1};
    for (int turn = 0; turn < 500; turn++) {
        karst_point out = random_next_point(&random, 1);
        out = point_scale(out, 1 / point_length(out));
        karst_hit hit = cast_ray(fixture, point_scale(out, 25), point_scale(out, -1));
        assert_int_equal(hit.kind, KARST_HIT_GROUND);
        assert_near(hit.distance, 15, 0.05);
        assert_near(point_dot(hit.normal, out), 1, 0.002);
        assert_int_equal(hit.material, hit.cell.x >= 0);
        const karst_point half = {0.5, 0.5, 0.5};
        assert_near(point_length(point_add(cell_to_point(hit.cell), half)), 9.3, 0.7);
        assert_near(point_length(point_add(cell_to_point(hit.place), half)), 10.5, 0.5);
    }
}

static double sample_noisy_ground(karst_point at, double unused) {
    (void)unused;
    random_stream random = {(uint64_t)(int64_t)(at.x * 7919 + at.y * 104729 + at.z * 15485863)};
    return random_next_unit(&random) * 2 - 0.3;
}

static void test_ray_matches_fixed_step_reference(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_noisy_ground, 0);
    random_stream random = {2};
    for (int turn = 0; turn < 300; turn++) {
        karst_point from = random_next_point(&random, 4), direction = random_next_point(&random, 1);
        if (turn % 3 == 0)
            direction.z = 0;
        direction = point_scale(direction, 1 / point_length(direction));
        karst_hit hit = cast_ray(fixture, from, direction);
        cell_reader reader = reader_create(&fixture->source, (karst_point){0});
        int steps = (int)((hit.kind == KARST_HIT_GROUND ? hit.distance : 60) * 100);
        for (int step = 0; step < steps; step++) {
            karst_point at = point_add(from, point_scale(direction, step / 100.0));
            assert_true(ground_sample_density(&reader, vector_from_point(at)) >= 0);
        }
        if (hit.distance > 0)
            assert_near(ground_sample_density(&reader, vector_from_point(hit.at)), 0, 1e-9);
    }
}

// Skipping an empty chunk must not skip the cells just beyond it.
static void test_empty_space_skipping_hits_chunk_corners(void **state) {
    fake_cell_source *fixture = *state;
    const int3 corners[] = {{0, 0, 0}, {31, 31, 31}};
    random_stream random = {5};
    for (size_t corner = 0; corner < COUNT_OF(corners); corner++)
        fake_source_set_block(fixture, corners[corner], "stone");
    for (int turn = 0; turn < 200; turn++) {
        karst_point away = random_next_point(&random, 1);
        away = point_scale(away, 50 / point_length(away));
        karst_point middle =
            point_add(cell_to_point(corners[turn % 2]), (karst_point){0.5, 0.5, 0.5});
        karst_hit hit = cast_ray(fixture, point_add(middle, away), point_scale(away, -1));
        assert_cell(hit.cell, corners[turn % 2]);
        assert_near(hit.distance, 49.3, 0.21);
    }
}

static void test_skirt_hit_reports_its_block(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_flat_ground, -0.3);
    karst_hit hit = cast_ray(fixture, (karst_point){3.5, 5, 0.5}, DOWN);
    assert_near(hit.at.y, -0.3, 0.02);
    assert_cell(hit.place, (int3){3, 0, 0});
    fake_source_set_block(fixture, hit.place, "stone");
    hit = cast_ray(fixture, (karst_point){0, -0.1, 0.5}, EAST);
    assert_true(hit.kind == KARST_HIT_BLOCK && hit.at.x == 3 && hit.bounds_low.y == 0);
    assert_cell(hit.cell, (int3){3, 0, 0});
    assert_cell(hit.place, (int3){2, 0, 0});
}

static void test_coplanar_block_has_priority_over_ground(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_flat_ground, 0);
    fake_source_set_block(fixture, (int3){0, -1, 0}, "stone");
    assert_int_equal(cast_ray(fixture, (karst_point){0.5, 4, 0.5}, DOWN).kind, KARST_HIT_BLOCK);
}

static void test_plant_hit_includes_ground_offset(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_flat_ground, -0.4);
    fake_source_set_block(fixture, (int3){3, 0, 0}, "plant");
    assert_cell(cast_ray(fixture, (karst_point){0, -0.2, 0.5}, EAST).cell, (int3){3, 0, 0});
    assert_int_equal(cast_ray(fixture, (karst_point){0, 0.6, 0.5}, EAST).kind, KARST_HIT_NOTHING);
}

static void test_ray_is_translation_invariant(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_sphere, 10);
    const karst_point from = {14.25, 9.5, -3.125}, direction = {-1, -0.7, 0.3};
    karst_hit at_origin = cast_ray(fixture, from, direction);
    karst_hit distant =
        cast_ray(fixture, point_add(from, (karst_point){1 << 29, 0, -(1 << 29)}), direction);
    assert_int_equal(distant.kind, KARST_HIT_GROUND);
    assert_near(distant.distance, at_origin.distance, 0);
    assert_cell(distant.cell, int3_add(at_origin.cell, (int3){1 << 29, 0, -(1 << 29)}));
}

static void test_invalid_arguments_fail(void **state) {
    const cell_source *source = &((fake_cell_source *)*state)->source;
    karst_hit hit;
    assert_fails(physics_raycast(source, &(karst_ray){0}, &hit, &error), "direction");
    assert_fails(physics_raycast(source, &(karst_ray){.direction = {1, NAN, 0}}, &hit, &error),
                 "direction");
    assert_fails(
        physics_raycast(source, &(karst_ray){.from.y = NAN, .direction = DOWN}, &hit, &error),
        "start");
    assert_fails(
        physics_raycast(source, &(karst_ray){.direction = DOWN, .reach = 1e9}, &hit, &error),
        "reach");
    assert_ok(physics_raycast(source, &(karst_ray){.direction.x = 1e-320}, &hit, &error));
}

static void test_ray_filter_selects_plants_and_water(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_fill(fixture, (karst_box){{5, 0, 5}, {5, 12, 5}}, "water");
    fake_source_set_block(fixture, (int3){5, -2, 5}, "plant");
    fake_source_set_block(fixture, (int3){5, -3, 5}, "stone");
    static const struct {
        const char *block;
        double y;
    } expected[] = {[KARST_RAY_BLOCKS] = {"plant", -2 + 13.0 / 16},
                    [KARST_RAY_SOLID] = {"stone", -2},
                    [KARST_RAY_ALL] = {"water", 12 + 7.0 / 8}};
    karst_ray ray = {{5.5, 40, 5.5}, DOWN};
    karst_hit hit;
    for (; ray.filter <= KARST_RAY_ALL; ray.filter++) {
        assert_ok(physics_raycast(&fixture->source, &ray, &hit, &error));
        assert_int_equal(hit.block, find_test_block(fixture->blocks, expected[ray.filter].block));
        assert_near(hit.at.y, expected[ray.filter].y, 0);
    }
    assert_fails(physics_raycast(&fixture->source, &ray, &hit, &error), "filter 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_source_test(test_ray_hits_each_face_at_negative_coordinates),
        fake_source_test(test_ray_ends_at_reach_and_ignores_water),
        fake_source_test(test_ray_origin_on_or_inside_surface),
        fake_source_test(test_ray_hits_shared_block_edge),
        fake_source_test(test_ray_respects_block_shapes),
        fake_source_test(test_ray_hits_sphere_surface),
        fake_source_test(test_ray_matches_fixed_step_reference),
        fake_source_test(test_empty_space_skipping_hits_chunk_corners),
        fake_source_test(test_skirt_hit_reports_its_block),
        fake_source_test(test_coplanar_block_has_priority_over_ground),
        fake_source_test(test_plant_hit_includes_ground_offset),
        fake_source_test(test_ray_is_translation_invariant),
        fake_source_test(test_invalid_arguments_fail),
        fake_source_test(test_ray_filter_selects_plants_and_water),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
