// Tests images of LOD terrain and of the borders between levels, on a flat backdrop.
#include "render_fixture.h"

#include <math.h>

// A moving viewer that is drawn even while meshes are pending.
typedef struct flight {
    render_fixture *fixture;
    karst_world *world;
    karst_viewer *viewer;
} flight;

static flight flight_begin(render_fixture *fixture, karst_world *world) {
    flight flight = {fixture, world, nullptr};
    karst_viewer_desc desc = {.at = fixture->scene.camera.at,
                              .view = fixture->scene.view,
                              .detail = fixture->scene.detail,
                              .update_bytes = 64 << 10};
    assert_ok(renderer_open_viewer(fixture->renderer, &flight.viewer, desc, &error));
    fixture->scene.low_quality = true;
    return flight;
}

static karst_viewer_info flight_run_jobs(const flight *flight, int jobs) {
    scene_camera camera = flight->fixture->scene.camera;
    karst_viewer_move(flight->viewer, camera.at, camera.forward);
    for (int job = 0; job < jobs; job++) {
        assert_ok(karst_world_wait(flight->world, &error));
        assert_ok(renderer_update_meshes(flight->fixture->renderer, flight->viewer, &error));
    }
    return karst_viewer_describe(flight->viewer);
}

static void flight_draw(const flight *flight) {
    flight->fixture->scene.seconds += 0.1;
    draw_scene(flight->fixture);
}

static int count_backdrop_within(const render_fixture *fixture, double radius) {
    int count = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            count += hypot(x + 0.5 - WIDTH / 2.0, y + 0.5 - HEIGHT / 2.0) < radius &&
                     get_colour_distance(get_pixel(fixture, x, y), BACKDROP) == 0;
    return count;
}

// Sets the field of view so that a sphere of radius 40 fills the image's height.
static void aim_at_sphere(render_fixture *fixture, karst_point from, karst_point centre) {
    aim_camera(fixture, from, centre);
    karst_point away = fixture->scene.camera.forward;
    double distance = sqrt(away.x * away.x + away.y * away.y + away.z * away.z);
    fixture->scene.camera.field_of_view = 2 * asin(40 / distance) * 180 / M_PI;
}

static void test_sphere_across_levels_has_no_cracks(void **state) {
    for (int on_blocks = 0; on_blocks < 2; on_blocks++) {
        render_fixture *fixture = begin_region(state);
        karst_point centre = {3.3, 7.1, -5.2};
        karst_brush sphere = {.at = get_region_point(fixture, centre),
                              .radius = 40,
                              .on_blocks = on_blocks,
                              .block = find_block(fixture, "stone")};
        assert_ok(karst_sculpt(fixture->world, &sphere, &error));
        fixture->scene.view = 700;
        fixture->scene.detail = 64;
        aim_at_sphere(fixture, (karst_point){0, 0, 520}, centre);
        flight flight = flight_begin(fixture, fixture->world);
        while (flight_run_jobs(&flight, 1).waiting)
            continue;
        int unfinished = 0;
        // The camera spirals in through every level and out again.
        for (int step = -30; step <= 30; step++) {
            double distance = 62 * pow(520.0 / 62, abs(step) / 30.0), turn = (step + 30) * 0.03;
            karst_point direction = {sin(turn) * cos(turn / 2), sin(turn / 2),
                                     cos(turn) * cos(turn / 2)};
            aim_at_sphere(fixture,
                          (karst_point){direction.x * distance, direction.y * distance,
                                        direction.z * distance},
                          centre);
            unfinished += flight_run_jobs(&flight, step % 10 ? 6 : 400).waiting > 0;
            flight_draw(&flight);
            // Coarse levels may shrink the sphere's outline.
            assert_int_equal(count_backdrop_within(fixture, HEIGHT * 0.38), 0);
            assert_true(count_backdrop(fixture) > PIXELS / 8);
        }
        assert_true(unfinished > 10);
        karst_viewer_close(flight.viewer);
        fixture->origin.x += 1024;
    }
}

// Reopens the renderer on a world of generated `terrain`.
static karst_world *open_generated_world(render_fixture *fixture, const char *terrain) {
    karst_world *world;
    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY, .seed = 7, .terrain = terrain};
    assert_ok(karst_world_open(&world, &desc, &error));
    renderer_close(fixture->renderer);
    assert_ok(renderer_open(&fixture->renderer, world, &error));
    return world;
}

static void close_generated_world(render_fixture *fixture, const flight *flight) {
    karst_viewer_close(flight->viewer);
    renderer_close(fixture->renderer);
    assert_ok(karst_world_close(flight->world, &error));
    assert_ok(renderer_open(&fixture->renderer, fixture->world, &error));
}

// The camera pitches down enough for terrain to fill the image.
static void assert_flight_has_no_cracks(render_fixture *fixture, const char *terrain) {
    karst_world *world = open_generated_world(fixture, terrain);
    const char *requested = getenv("KARST_FLIGHT_FRAMES");
    int frames = requested ? (int)strtol(requested, nullptr, 10) : 16;
    fixture->scene.view = 512;
    fixture->scene.detail = 48;
    fixture->scene.camera = (scene_camera){{1000, 70, 1000}, {0, -0.8, -1}, 50};
    flight flight = flight_begin(fixture, world);
    while (!flight_run_jobs(&flight, 1).covered)
        continue;
    for (int frame = 0; frame < frames; frame++) {
        karst_point *eye = &fixture->scene.camera.at;
        fixture->scene.camera.forward = (karst_point){sin(frame * 0.7), -0.8, -cos(frame * 0.7)};
        eye->z += 3.3;
        karst_hit hit;
        karst_ray down = {{eye->x, 500, eye->z}, {0, -1, 0}, .reach = 600};
        assert_ok(karst_raycast(world, &down, &hit, &error));
        eye->y = fmax(hit.at.y + 20, eye->y - 4);
        assert_true(flight_run_jobs(&flight, 25).covered);
        flight_draw(&flight);
        if (count_backdrop(fixture))
            fail_msg("%s: %d pixels of backdrop in frame %d, from %g,%g,%g", terrain,
                     count_backdrop(fixture), frame, eye->x, eye->y, eye->z);
    }
    close_generated_world(fixture, &flight);
}

static void test_generated_ground_has_no_cracks(void **state) {
    assert_flight_has_no_cracks(begin_region(state), "mixed");
}
static void test_generated_blocks_have_no_cracks(void **state) {
    assert_flight_has_no_cracks(begin_region(state), "blocks");
}

// Much of a forest is visible only through gaps, which change as the camera moves.
static void test_lod_cluster_culling_preserves_image(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.view = 900;
    fixture->scene.detail = 32;
    fixture->scene.camera = (scene_camera){{1000, 9, 1000}, {0, -0.1, -1}, 40};
    const char *forest = temp_dir_write_text(
        fixture->directory, "forest.lua",
        "local height = 8 * terrain.noise { size = 200, octaves = 3 }\n"
        "terrain.scatter { template = require('trees').oak, spacing = 6, height = height }\n"
        "terrain.world { ground = terrain.surface(height), material = 'turf' }");
    flight flight = flight_begin(fixture, open_generated_world(fixture, forest));
    while (flight_run_jobs(&flight, 1).waiting)
        continue;
    size_t unculled = 0, drawn = 0;
    for (int frame = 0; frame < 16; frame++) {
        fixture->scene.camera.at.y += frame % 8 ? 1.5 : -10;
        fixture->scene.camera.forward.x -= 0.03;
        fixture->scene.occlusion = OCCLUSION_NONE;
        draw_scene(fixture);
        unculled += renderer_describe(fixture->renderer).triangles;
        save_reference(fixture);
        fixture->scene.occlusion = OCCLUSION_DEPTH_READBACK;
        draw_scene(fixture);
        drawn += renderer_describe(fixture->renderer).triangles;
        // Where two faces have equal depth, draw order decides a pixel.
        assert_in_range(count_changed(fixture, 0), 0, 3);
    }
    // Tiles are split into clusters only for a software renderer; otherwise whole ones are culled.
    assert_in_range(drawn, 1, unculled * (fixture->window.software ? 0.55 : 0.8));
    close_generated_world(fixture, &flight);
}

// With a single depth partition, the two walls would be within one depth step. They are in
// different tiles, so that they are not merged.
static void test_distant_surfaces_do_not_z_fight(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->origin.x += 8192;
    fill_blocks(fixture, -96, -64, -3071, 95, 63, -3071, "#00ff00");
    fill_blocks(fixture, -96, -64, -3075, 95, 63, -3075, "#ff0000");
    fixture->scene.view = 3300;
    load_and_draw(fixture, (karst_point){0}, (karst_point){0, 0, -1});
    for (int step = 0; step < 8; step++) {
        aim_camera(fixture, (karst_point){step * 1.7, 0, step * 1.3}, (karst_point){0, 0, -3071});
        fixture->scene.camera.field_of_view = 1;
        draw_scene(fixture);
        for (int index = 0; index < PIXELS; index++)
            assert_true(fixture->pixels[index].green > fixture->pixels[index].red);
    }
    fixture->origin.x += 8192;
}

static void test_floor_colour_is_equal_at_every_level(void **state) {
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -48, -2, -600, 47, -1, 0, "#80a060");
    fixture->scene.view = 700;
    fixture->scene.detail = 32;
    for (int hour = 8; hour <= 24; hour += 8) {
        fixture->scene.hour = hour;
        load_and_draw(fixture, (karst_point){0, 40, 0}, (karst_point){0, 0, -50});
        karst_colour nearest = get_pixel(fixture, WIDTH / 2, HEIGHT - 1);
        int mismatch_count = 0;
        for (int y = 0; y < HEIGHT; y++)
            mismatch_count += get_colour_distance(get_pixel(fixture, WIDTH / 2, y), nearest) > 6;
        assert_in_range(mismatch_count, 0, 2);
    }
}

static void test_replaced_lod_tile_fades_out(void **state) {
    render_fixture *fixture = begin_region(state);
    karst_point centre = {0, 0, -100};
    sculpt_sphere(fixture, KARST_BRUSH_ADD, centre, 20, "rock");
    fixture->scene.view = 256;
    fixture->scene.detail = 64;
    aim_camera(fixture, (karst_point){0, 0, 60}, centre);
    flight flight = flight_begin(fixture, fixture->world);
    while (flight_run_jobs(&flight, 1).waiting)
        continue;
    flight_draw(&flight);
    aim_camera(fixture, (karst_point){0, 0, -50}, centre);
    while (flight_run_jobs(&flight, 1).waiting)
        continue;

    flight_draw(&flight);
    save_reference(fixture);
    int changes[4];
    for (int frame = 0; frame < 4; frame++) {
        flight_draw(&flight);
        changes[frame] = count_changed(fixture, 0);
        save_reference(fixture);
    }
    assert_true(changes[0] > 20 && changes[1] > 20);
    assert_int_equal(changes[3], 0);
    karst_viewer_close(flight.viewer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sphere_across_levels_has_no_cracks),
        cmocka_unit_test(test_distant_surfaces_do_not_z_fight),
        cmocka_unit_test(test_floor_colour_is_equal_at_every_level),
        cmocka_unit_test(test_replaced_lod_tile_fades_out),
        cmocka_unit_test(test_lod_cluster_culling_preserves_image),
        cmocka_unit_test(test_generated_ground_has_no_cracks),
        cmocka_unit_test(test_generated_blocks_have_no_cracks),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
