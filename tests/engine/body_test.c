#include "base/vector.h"
#include "physics/collider.h"
#include "physics/physics.h"
#include "support/fake_cell_source.h"

static const double FRAME = 1.0 / 60, FRAME_TIMES[] = {0.5, 1.0 / 60, 0.0001};
static const karst_controls STILL = {0}, EASTWARDS = {.direction.x = 1};

static void walk_for(fake_cell_source *fixture, karst_body *body, karst_controls controls,
                     double seconds) {
    assert_ok(physics_walk(&fixture->source, body, &controls, seconds, &error));
}

static void move_body(fake_cell_source *fixture, karst_body *body, karst_point by) {
    assert_ok(physics_move(&fixture->source, body, by, &error));
}

static karst_body make_standing_body(fake_cell_source *fixture, double x, double y, double z) {
    karst_body body = {.feet = {x, y, z}};
    walk_for(fixture, &body, STILL, 3);
    assert_true(body.grounded);
    return body;
}

static fake_cell_source *add_floor(fake_cell_source *fixture) {
    fake_source_clear(fixture);
    fake_source_fill(fixture, (karst_box){{-60, -1, -60}, {60, -1, 60}}, "stone");
    return fixture;
}

static double sample_wall(karst_point at, double x) { return fabs(at.x - x) - 0.3; }

static double sample_plain_and_slope(karst_point at, double degrees) {
    return fmin(at.y, sample_east_slope(at, degrees));
}

static double sample_south_east_slope(karst_point at, double degrees) {
    return sample_east_slope((karst_point){(at.x + at.z) / sqrt(2), at.y, 0}, degrees);
}

static double sample_gully(karst_point at, double degrees) {
    return sample_east_slope((karst_point){fabs(at.x), at.y, at.z}, degrees);
}

static double sample_rough_ground(karst_point at, double height) {
    return at.y + height * (sin(at.x * 0.7 + at.y * 0.5) * cos(at.z * 0.6) +
                            sin(at.z * 0.23 + at.x * 0.31));
}

static void test_walk_speed_is_independent_of_frame_time(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    for (size_t index = 0; index < COUNT_OF(FRAME_TIMES); index++) {
        karst_body body = {0};
        for (int frame = 0; frame < lround(1 / FRAME_TIMES[index]); frame++)
            walk_for(fixture, &body, (karst_controls){.direction = {3, 9, 4}}, FRAME_TIMES[index]);
        assert_near(hypot(body.feet.x, body.feet.z), 4.3, 0.04);
        assert_near(body.feet.y, 0, 0);
    }
    karst_body body = {0};
    walk_for(fixture, &body, (karst_controls){.direction.x = 1, .sprint = true}, 1);
    assert_near(body.feet.x, 6, 0.1);
}

static void test_body_never_tunnels(void **state) {
    fake_cell_source *fixture = *state;
    for (int wall = 0; wall < 3; wall++) {
        add_floor(fixture);
        if (wall == 0)
            fake_source_set_ground(fixture, sample_wall, 5.5);
        else
            fake_source_fill(fixture, (karst_box){{5, 0, -9}, {5, 9, 9}},
                             wall == 1 ? "stone" : "pane");
        for (size_t index = 0; index < COUNT_OF(FRAME_TIMES); index++) {
            karst_body moved = {0}, thrown = {0};
            for (int frame = 0; frame < 1000 && frame * FRAME_TIMES[index] < 1; frame++) {
                move_body(fixture, &moved, (karst_point){100 * FRAME_TIMES[index], 0, 0});
                thrown.velocity.x = 100;
                walk_for(fixture, &thrown, EASTWARDS, FRAME_TIMES[index]);
            }
            assert_near(moved.feet.x, 4.92, 0.23);
            assert_near(thrown.feet.x, moved.feet.x, 1e-5);
        }
    }
}

static void test_body_slides_along_walls_and_slopes(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    fake_source_fill(fixture, (karst_box){{2, 0, -20}, {2, 3, 20}}, "stone");
    karst_body body = {.feet.y = 1};
    move_body(fixture, &body, (karst_point){10, -5, 7});
    assert_near(body.feet.x, 1.7, 1e-12);
    assert_true(body.feet.y == 0 && body.feet.z == 7 && body.grounded);

    fake_source_clear(fixture);
    fake_source_set_ground(fixture, sample_east_slope, 45);
    body = (karst_body){.feet.y = 9};
    move_body(fixture, &body, (karst_point){0, -20, 0});
    assert_near(body.feet.x, 0, 0);
    move_body(fixture, &body, (karst_point){10, 0, 0});
    assert_near(body.feet.x, 5, 0.2);
    assert_near(body.feet.y, body.feet.x + 0.3, 0.05);
}

static void test_step_height_is_below_one_block(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    fake_source_set_block(fixture, (int3){2, 0, 0}, "slab");
    fake_source_set_block(fixture, (int3){3, 0, 0}, "stone");
    fake_source_set_block(fixture, (int3){4, 1, 0}, "stairs[facing=east]");
    fake_source_set_block(fixture, (int3){5, 1, 0}, "stone");
    fake_source_set_block(fixture, (int3){6, 2, 0}, "stone");
    for (size_t index = 0; index < COUNT_OF(FRAME_TIMES); index++) {
        karst_body body = {.feet = {0.5, 0, 0.5}};
        for (int frame = 0; frame * FRAME_TIMES[index] < 1.5; frame++)
            walk_for(fixture, &body, EASTWARDS, FRAME_TIMES[index]);
        assert_near(body.feet.x, 5.7, 1e-9);
        assert_near(body.feet.y, 2, 0);
    }
}

static void test_body_steps_up_under_lintel(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    fake_source_set_ground(fixture, sample_flat_ground, 0.7);
    fake_source_fill(fixture, (karst_box){{3, 0, 0}, {9, 3, 0}}, "stone");
    fake_source_fill(fixture, (karst_box){{3, 1, 0}, {9, 2, 0}}, "air");
    karst_body body = make_standing_body(fixture, 0.5, 2, 0.5);
    walk_for(fixture, &body, EASTWARDS, 1);
    assert_near(body.feet.x, 4.8, 0.01);
}

static void test_jump_height_clears_one_block_only(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    fake_source_fill(fixture, (karst_box){{2, 0, 0}, {9, 0, 0}}, "stone");
    fake_source_set_block(fixture, (int3){6, 1, 0}, "stone");
    fake_source_set_block(fixture, (int3){6, 2, 0}, "slab");
    karst_body body = {.feet = {1.7, 0, 0.5}};
    walk_for(fixture, &body, (karst_controls){.direction.x = 1, .jump = true}, 5);
    walk_for(fixture, &body, STILL, 1);
    assert_near(body.feet.x, 5.7, 1e-9);
    assert_near(body.feet.y, 1, 0);
}

static void test_slopes_up_to_50_degrees_are_walkable(void **state) {
    fake_cell_source *fixture = *state;
    for (int turn = 0; turn < 6; turn++) {
        fake_source_set_ground(fixture, turn % 2 ? sample_south_east_slope : sample_east_slope,
                               (double[]){15, 40, 50}[turn / 2]);
        karst_body body = make_standing_body(fixture, 0.2, 4, 0.1), rest = body;
        assert_true(body.feet.x == 0.2 && body.feet.z == 0.1);
        for (int frame = 0; frame < 60; frame++)
            walk_for(fixture, &body, STILL, FRAME);
        assert_near(point_length(point_subtract(body.feet, rest.feet)), 0, 0);
        for (int frame = 0; frame < 240; frame++) {
            double way = frame < 120 ? 1 : -1;
            walk_for(fixture, &body,
                     (karst_controls){{way, 0, way * (turn % 2)}, .sprint = way < 0}, FRAME);
            assert_true(body.grounded);
            if (frame == 119)
                assert_near(hypot(body.feet.x - 0.2, body.feet.z - 0.1), 8.6, 0.01);
        }
    }
}

static void test_steeper_slopes_are_unwalkable(void **state) {
    fake_cell_source *fixture = *state;
    for (int degrees = 56; degrees <= 86; degrees += 10) {
        fake_source_set_ground(fixture, sample_plain_and_slope, degrees);
        karst_body body = make_standing_body(fixture, -3, 1, 0);
        for (int frame = 0; frame < 180; frame++) {
            walk_for(fixture, &body, (karst_controls){.direction = {1, 0, 1}}, FRAME);
            assert_true(body.grounded && body.feet.y < 0.8);
        }
        assert_near(body.feet.z, 3 * 4.3 / sqrt(2), 0.1);
        for (int frame = 0; frame < 300; frame++) {
            walk_for(fixture, &body, (karst_controls){.direction.x = 1, .jump = true}, FRAME);
            assert_true(body.feet.y < 2.5);
        }
        // interpolation rounds the slope's base
        assert_true(make_standing_body(fixture, 1, 20, 0).feet.y < 1.25);
    }
}

static void test_body_is_grounded_between_steep_slopes(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_gully, 75);
    karst_body body = make_standing_body(fixture, 1, 9, 0);
    double bottom = body.feet.y;
    walk_for(fixture, &body, (karst_controls){.jump = true}, 0.3);
    assert_near(body.feet.y - bottom, 1.25, 0.02);
}

static void test_crouching_stops_at_edges(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_fill(fixture, (karst_box){{0, -1, 0}, {2, -1, 4}}, "stone");
    karst_body body = {.feet = {0.5, 0, 0.5}};
    walk_for(fixture, &body, (karst_controls){.direction = {1, 0, 1}, .crouch = true}, 9);
    assert_near(body.feet.x, 3.28, 0.02);
    assert_near(body.feet.z, 5.28, 0.02);
    assert_near(body.feet.y, 0, 0);
    walk_for(fixture, &body, EASTWARDS, 0.5);
    assert_true(body.feet.y < -1);
}

static void test_flight_ignores_gravity(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_block(fixture, (int3){0, 20, 0}, "stone");
    karst_body body = {.feet = {0.5, 5, 0.5}};
    walk_for(fixture, &body, (karst_controls){.fly = true}, 1);
    assert_near(body.feet.y, 5, 0);
    walk_for(fixture, &body, (karst_controls){.direction.y = 1, .fly = true}, 3);
    assert_near(body.feet.y, 18.2, 1e-9);
}

static void test_body_climbs_and_exits_ladder(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    fake_source_fill(fixture, (karst_box){{3, 0, 0}, {30, 5, 0}}, "stone");
    fake_source_fill(fixture, (karst_box){{2, 0, 0}, {2, 5, 0}}, "ladder[facing=west]");
    karst_body body = {.feet = {0.5, 0, 0.5}};
    walk_for(fixture, &body, EASTWARDS, 1.5);
    double height = body.feet.y;
    assert_true(body.climbing && height > 2);
    walk_for(fixture, &body, (karst_controls){.crouch = true}, 1);
    assert_near(body.feet.y, height, 0);
    walk_for(fixture, &body, STILL, 0.5);
    assert_near(body.feet.y, height - 1.3, 0.01);
    walk_for(fixture, &body, EASTWARDS, 3);
    assert_true(body.feet.y == 6 && body.feet.x > 4);
}

static void test_body_exits_water_onto_ledge(void **state) {
    fake_cell_source *fixture = *state;
    for (int bank = 0; bank <= 2; bank++) {
        add_floor(fixture);
        fake_source_fill(fixture, (karst_box){{-5, 0, -5}, {4, 7, 5}}, "water");
        fake_source_fill(fixture, (karst_box){{5, 0, -5}, {50, 7 + bank, 5}}, "stone");
        karst_body body = {.feet.y = 12};
        walk_for(fixture, &body, STILL, 2);
        assert_true(body.swimming);
        assert_near(body.velocity.y, -0.8, 0.05);
        walk_for(fixture, &body, (karst_controls){.jump = true}, 4);
        assert_near(body.feet.y, 7.1, 0.2);
        walk_for(fixture, &body, (karst_controls){.direction.x = 1, .jump = true}, 5);
        assert_int_equal(body.feet.x > 6, bank < 2);
    }
}

static void test_body_stops_at_unloaded_chunks(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    fixture->unloaded_below = true;
    karst_body body = {.feet.y = 2};
    for (int frame = 0; frame < 300; frame++)
        walk_for(fixture, &body, STILL, FRAME);
    assert_true(body.feet.y > 0 && !body.grounded);
    fixture->unloaded_below = false;
    fixture->unloaded_east = true;
    walk_for(fixture, &body, EASTWARDS, 20);
    assert_near(body.feet.x, 31.2, 0.5);
    assert_near(body.feet.y, 0, 0);
    walk_for(fixture, &body, (karst_controls){.direction.x = -1}, 1);
    assert_true(body.feet.x < 28);
    move_body(fixture, &body, (karst_point){50, 0, 0});
    assert_near(body.feet.x, 31.2, 0.5);
}

static void test_depenetration_uses_minimum_lift(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_flat_ground, 2.25);
    karst_body body = {0};
    walk_for(fixture, &body, STILL, 0);
    assert_near(body.feet.y, 2.25, 1e-9);
    fake_source_fill(fixture, (karst_box){{-3, 3, -3}, {3, 3, 3}}, "stone");
    fake_source_fill(fixture, (karst_box){{-3, 6, -3}, {3, 9, 3}}, "stone");
    walk_for(fixture, &body, STILL, 0);
    assert_true(body.feet.x == 0 && body.feet.y == 4 && body.feet.z == 0);
}

static void test_closing_door_pushes_body_sideways(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    fake_source_fill(fixture, (karst_box){{0, 0, 0}, {0, 1, 0}}, "door[facing=north]");
    karst_body body = make_standing_body(fixture, 0.5, 0, 0.6);
    assert_near(body.feet.y, 0, 0);
    assert_near(body.feet.z, 13 / 16.0 - 0.3, 1e-9);
}

static void test_body_stays_within_world_bounds(void **state) {
    fake_cell_source *fixture = *state;
    karst_body body = {.feet = {KARST_MAX_XZ - 3, KARST_MIN_Y + 100, 0}};
    walk_for(fixture, &body, EASTWARDS, 1000);
    assert_true(body.grounded && body.feet.y == KARST_MIN_Y);
    assert_near(body.feet.x, KARST_MAX_XZ + 0.7, 1e-6);
    assert_near(make_standing_body(fixture, 0, -1e6, 0).feet.y, KARST_MIN_Y, 0);
}

// Random controls on rough ground, at the origin and at large coordinates.
static void test_random_walk_is_translation_invariant_and_collision_free(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_rough_ground, 2);
    fake_source_fill(fixture, (karst_box){{-4, 0, 2}, {4, 1, 3}}, "stairs[facing=south]");
    fake_source_fill(fixture, (karst_box){{3, -1, -6}, {5, 2, -2}}, "stone");
    random_stream random = {3};
    karst_body at_origin = make_standing_body(fixture, 0, 9, 0);
    const karst_point away = {1 << 29, 0, -(1 << 29)};
    karst_controls controls = {0};
    for (int frame = 0; frame < 6000; frame++) {
        if (frame % 30 == 0)
            controls =
                (karst_controls){{random_next_unit(&random) * 8 - 4 - at_origin.feet.x / 2, -1,
                                  random_next_unit(&random) * 8 - 4 - at_origin.feet.z / 2},
                                 .jump = random_next(&random) % 3 == 0,
                                 .sprint = random_next(&random) % 2,
                                 .crouch = random_next(&random) % 9 == 0,
                                 .fly = random_next(&random) % 9 == 0};
        karst_body distant = at_origin;
        distant.feet = point_add(at_origin.feet, away);
        at_origin.feet = point_subtract(distant.feet, away);
        walk_for(fixture, &at_origin, controls, FRAME);
        walk_for(fixture, &distant, controls, FRAME);
        assert_near(
            point_length(point_subtract(point_subtract(distant.feet, away), at_origin.feet)), 0,
            1e-7);
        collision_cache cache;
        collision_cache_open(&cache, &fixture->source, distant.feet);
        assert_true(collider_fits(
            &(collider){&cache, reader_to_local(&cache.reader, distant.feet), 0.3, 1.8}));
    }
}

// It touches more blocks than a collision_cache holds.
static void test_largest_body_collides(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    fake_source_fill(fixture, (karst_box){{20, 31, 15}, {20, 31, 15}}, "stone");
    karst_body body = {.feet = {0, 1, 0}, .width = MAX_BODY_SIZE, .height = MAX_BODY_SIZE};
    walk_for(fixture, &body, EASTWARDS, 2);
    assert_near(body.feet.x, 20 - MAX_BODY_SIZE / 2.0, 1e-9);
    assert_near(body.feet.y, 0, 1e-9);

    fake_source_clear(fixture);
    fake_source_set_ground(fixture, sample_plain_and_slope, 70);
    body.feet = (karst_point){-20, 1, 0};
    walk_for(fixture, &body, EASTWARDS, 2);
    assert_near(body.feet.x, -MAX_BODY_SIZE / 2.0, 0.6);
    assert_true(body.grounded);
}

static void test_body_overlap_follows_block_shape(void **state) {
    block_table *blocks = ((fake_cell_source *)*state)->blocks;
    const karst_body body = {.feet = {0.7, 0.5, 0.5}};
    const block_variant *stone = block_table_get_variant(blocks, find_test_block(blocks, "stone"));
    assert_true(physics_overlaps_block(&body, (int3){0, 2, 0}, stone));
    assert_false(physics_overlaps_block(&body, (int3){1, 1, 0}, stone));
    assert_false(physics_overlaps_block(
        &body, (int3){0}, block_table_get_variant(blocks, find_test_block(blocks, "slab"))));
    assert_false(physics_overlaps_block(
        &body, (int3){0}, block_table_get_variant(blocks, find_test_block(blocks, "torch"))));
}

static void test_ground_position_requires_walkable_surface(void **state) {
    fake_cell_source *fixture = *state;
    fake_source_set_ground(fixture, sample_plain_and_slope, 70);
    karst_point feet;
    assert_true(
        physics_find_ground_position(&fixture->source, (karst_point){-5, 20, 0}, 30, &feet));
    assert_near(feet.y, 0, 1e-9);
    assert_false(
        physics_find_ground_position(&fixture->source, (karst_point){-5, 20, 0}, 19, &feet));
    assert_false(
        physics_find_ground_position(&fixture->source, (karst_point){-5, -1, 0}, 30, &feet));
    assert_false(
        physics_find_ground_position(&fixture->source, (karst_point){3, 20, 0}, 30, &feet));
}

static void test_invalid_arguments_fail(void **state) {
    const cell_source *source = &((fake_cell_source *)*state)->source;
    karst_body body = {0};
    assert_fails(physics_move(source, &body, (karst_point){NAN, 0, 0}, &error), "move");
    assert_fails(physics_move(source, &body, (karst_point){1e9, 0, 0}, &error), "65536");
    assert_fails(physics_walk(source, &body, &STILL, -1, &error), "seconds");
    assert_fails(physics_walk(source, &body, &STILL, INFINITY, &error), "seconds");
    assert_fails(physics_walk(source, &body, &(karst_controls){.direction.z = NAN}, 1, &error),
                 "direction");
    assert_fails(physics_walk(source, &(karst_body){.velocity.y = NAN}, &STILL, 1, &error),
                 "velocity");
    assert_fails(physics_walk(source, &(karst_body){.width = -1}, &STILL, 1, &error), "body");
    assert_fails(physics_walk(source, &(karst_body){.feet.x = 1e12}, &STILL, 1, &error), "outside");
}

static void test_body_uses_own_speed_jump_gravity_and_impulse(void **state) {
    fake_cell_source *fixture = add_floor(*state);
    karst_body body = {.speed = 2, .jump_height = 4, .gravity = 8};
    walk_for(fixture, &body, EASTWARDS, 2);
    assert_near(body.feet.x, 4, 0.02);
    walk_for(fixture, &body, (karst_controls){.jump = true}, 1); // the time to the apex
    assert_near(body.feet.y, 4, 1e-6);
    walk_for(fixture, &body, STILL, 2);
    assert_ok(karst_body_apply_impulse(&body, (karst_point){0, 4, 0}, &error));
    walk_for(fixture, &body, STILL, 0.5);
    assert_near(body.feet.y, 1, 1e-6);
    assert_fails(karst_body_apply_impulse(&body, (karst_point){NAN, 0, 0}, &error), "velocity");
    body.gravity = -1;
    assert_fails(physics_walk(&fixture->source, &body, &STILL, 1, &error), "gravity");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_source_test(test_walk_speed_is_independent_of_frame_time),
        fake_source_test(test_body_never_tunnels),
        fake_source_test(test_body_slides_along_walls_and_slopes),
        fake_source_test(test_step_height_is_below_one_block),
        fake_source_test(test_body_steps_up_under_lintel),
        fake_source_test(test_jump_height_clears_one_block_only),
        fake_source_test(test_slopes_up_to_50_degrees_are_walkable),
        fake_source_test(test_steeper_slopes_are_unwalkable),
        fake_source_test(test_body_is_grounded_between_steep_slopes),
        fake_source_test(test_crouching_stops_at_edges),
        fake_source_test(test_flight_ignores_gravity),
        fake_source_test(test_body_climbs_and_exits_ladder),
        fake_source_test(test_body_exits_water_onto_ledge),
        fake_source_test(test_body_stops_at_unloaded_chunks),
        fake_source_test(test_depenetration_uses_minimum_lift),
        fake_source_test(test_closing_door_pushes_body_sideways),
        fake_source_test(test_body_stays_within_world_bounds),
        fake_source_test(test_random_walk_is_translation_invariant_and_collision_free),
        fake_source_test(test_largest_body_collides),
        fake_source_test(test_body_overlap_follows_block_shape),
        fake_source_test(test_ground_position_requires_walkable_surface),
        fake_source_test(test_invalid_arguments_fail),
        fake_source_test(test_body_uses_own_speed_jump_gravity_and_impulse),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
