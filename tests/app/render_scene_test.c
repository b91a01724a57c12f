// Tests images of the sky, lighting, water and the scene's overlays.
#include "client/outline.h"
#include "render_fixture.h"

static const karst_point ORIGIN = {0, 0, 0};

static void test_sky_colour_follows_time_of_day(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.backdrop = nullptr;
    fill_blocks(fixture, -8, -3, -8, 8, -3, 8, "#ffffff");
    load_and_draw(fixture, ORIGIN, (karst_point){-1, 0, 0});
    karst_colour noon_sky = get_centre_pixel(fixture),
                 noon_terrain = get_pixel(fixture, WIDTH / 2, HEIGHT - 1);
    assert_true(noon_sky.blue > noon_sky.red + 30 && get_brightness(noon_terrain) > 200);

    fixture->scene.hour = 18.2;
    draw_scene(fixture);
    assert_true(get_centre_pixel(fixture).red > get_centre_pixel(fixture).blue + 60);

    fixture->scene.hour = 0;
    draw_scene(fixture);
    assert_in_range(get_brightness(get_pixel(fixture, WIDTH / 2, HEIGHT - 1)), 40, 100);
    int stars = 0;
    for (int index = 0; index < PIXELS / 2; index++)
        stars += get_brightness(fixture->pixels[index]) > 90;
    assert_in_range(stars, 5, PIXELS / 100);
}

static void test_sun_and_moon_rise_in_east(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.backdrop = nullptr;
    for (int night = 0; night < 2; night++) {
        fixture->scene.hour = night ? 20 : 6.2;
        int white[2] = {0};
        for (int east = 0; east < 2; east++) {
            load_and_draw(fixture, ORIGIN, (karst_point){east ? 1 : -1, 0.2, 0});
            for (int index = 0; index < PIXELS; index++)
                white[east] += get_brightness(fixture->pixels[index]) > (night ? 180 : 235);
        }
        assert_true(white[true] > white[false] + 40);
    }
}

static void test_clouds_move_with_time(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.backdrop = nullptr;
    load_and_draw(fixture, ORIGIN, (karst_point){0, 0.5, -1});
    save_reference(fixture);
    fixture->scene.seconds = 120;
    draw_scene(fixture);
    assert_in_range(count_changed(fixture, 60), PIXELS / 20, PIXELS * 2 / 3);
}

static void test_fog_hides_terrain_at_view_distance(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.backdrop = nullptr;
    fixture->scene.hour = 17.5;
    load_and_draw(fixture, ORIGIN, (karst_point){0, 0, -1});
    save_reference(fixture);
    // The wall is below the clouds. Only its centre is within the view distance.
    fill_blocks(fixture, -30, -30, -48, 30, 0, -48, "#000000");
    load_and_draw(fixture, ORIGIN, (karst_point){0, 0, -1});
    assert_true(renderer_describe(fixture->renderer).triangles > 0);
    assert_int_equal(count_changed(fixture, 16), 0);
    fixture->scene.view = 64;
    draw_scene(fixture);
    assert_in_range(count_changed(fixture, 100), PIXELS / 10, PIXELS);
}

static void test_shadow_points_away_from_sun(void **state) {
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -16, -1, -16, 16, -1, 16, "#a0a0a0");
    fill_blocks(fixture, -2, 0, -3, 1, 5, 2, "stone");
    fixture->scene.hour = 7;
    load_and_draw(fixture, (karst_point){0, 12, 0}, ORIGIN);
    int west = WIDTH / 2 - 60, east = WIDTH / 2 + 60;
    int plain = get_brightness(get_pixel(fixture, west, HEIGHT / 2));
    fixture->scene.shadows = true;
    draw_scene(fixture);
    assert_in_range(get_brightness(get_pixel(fixture, west, HEIGHT / 2)), plain / 2, plain - 20);
    for (int y = 0; y < HEIGHT; y++)
        assert_in_range(get_brightness(get_pixel(fixture, east, y)), plain - 12, plain + 12);
}

static void test_water_absorbs_with_depth_and_tints_underwater_view(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.backdrop = nullptr;
    fill_blocks(fixture, -16, -13, -16, 16, -1, 16, "#ff4040");
    fill_blocks(fixture, -15, -1, -15, 15, -1, 15, "water");
    fill_blocks(fixture, 0, -12, -15, 15, -1, 15, "water");
    load_and_draw(fixture, (karst_point){0, 6, 0}, ORIGIN);
    karst_colour shallow = get_pixel(fixture, WIDTH / 4, HEIGHT / 2);
    karst_colour deep = get_pixel(fixture, WIDTH * 3 / 4, HEIGHT / 2);
    assert_true(shallow.red > deep.red + 40 && deep.blue > deep.red + 40);

    load_and_draw(fixture, (karst_point){8, -3, 15}, (karst_point){8, -3, 0});
    assert_true(get_centre_pixel(fixture).blue > get_centre_pixel(fixture).red);
}

static void test_water_reflects_terrain(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.backdrop = nullptr;
    fill_blocks(fixture, -16, -6, -21, 16, -1, 4, "stone");
    fill_blocks(fixture, -15, -5, -20, 15, -1, 3, "water");
    fill_blocks(fixture, -15, 0, -21, -1, 8, -21, "plain_a");
    fill_blocks(fixture, 0, 0, -21, 15, 8, -21, "plain_b");
    for (int antialias = 0; antialias < 2; antialias++) {
        fixture->scene.antialias = antialias;
        load_and_draw(fixture, (karst_point){0, 1.5, 0}, (karst_point){0, 1.5, -1});
        karst_colour left = get_pixel(fixture, WIDTH / 3, HEIGHT * 2 / 3);
        karst_colour right = get_pixel(fixture, WIDTH * 2 / 3, HEIGHT * 2 / 3);
        assert_true(left.red > right.red + 30 && right.green > left.green + 30);
    }
}

// Foam is white, and neither the wall nor the deep water behind it has much red.
static void test_msaa_draws_no_foam_along_silhouette(void **state) {
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -40, -13, -40, 40, -1, 8, "plain_b");
    fill_blocks(fixture, -39, -12, -39, 39, -1, -3, "water");
    fill_blocks(fixture, -39, 0, -2, 39, 1, -2, "plain_b");
    int max_red[2] = {};
    for (int antialias = 0; antialias < 2; antialias++) {
        fixture->scene.antialias = antialias;
        load_and_draw(fixture, (karst_point){0, 8, 2}, (karst_point){1, 2, -2});
        for (int index = PIXELS / 3; index < PIXELS; index++)
            max_red[antialias] = SDL_max(max_red[antialias], fixture->pixels[index].red);
    }
    assert_in_range(max_red[true], 1, max_red[false] + 5);
}

static void test_hidden_cell_is_drawn_as_empty(void **state) {
    render_fixture *fixture = begin_region(state);
    karst_point eye = {2, 2.5, 3}, centre = {0.5, 0.5, 0.5};
    fill_blocks(fixture, -8, -1, -8, 8, -1, 8, "#606060");
    load_and_draw(fixture, eye, centre);
    save_reference(fixture);
    set_block(fixture, 0, 0, 0, "plain_b");
    load_and_draw(fixture, eye, centre);
    assert_in_range(count_changed(fixture, 130), PIXELS / 40, PIXELS);

    karst_cell cell = get_region_cell(fixture, 0, 0, 0);
    fixture->scene.hidden = &cell;
    fixture->scene.hidden_count = 1;
    draw_scene(fixture);
    assert_in_range(count_changed(fixture, 130), 0, 5);

    fixture->scene.blocks = &(scene_block){.block = find_block(fixture, "plain_a"),
                                           .centre = get_region_point(fixture, centre),
                                           .scale = 0.3F,
                                           .light = {.sky = KARST_MAX_LIGHT}};
    fixture->scene.block_count = 1;
    draw_scene(fixture);
    assert_true(get_centre_pixel(fixture).red > 100 && get_centre_pixel(fixture).green == 0);
}

static void test_target_is_outlined_and_face_highlighted(void **state) {
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -8, -1, -8, 8, -1, 8, "plain_b");
    load_and_draw(fixture, (karst_point){0.5, 3, 0.5}, (karst_point){0.5, 0, 0.5});
    karst_hit hit;
    karst_ray ray = {.from = fixture->scene.camera.at, .direction = fixture->scene.camera.forward};
    assert_ok(karst_raycast(fixture->world, &ray, &hit, &error));
    outline outline;
    outline_build(&outline, fixture->world, &hit);
    fixture->scene.target =
        &(scene_target){&hit, outline.hit_box, outline.edges, outline.edge_count};
    draw_scene(fixture);
    const int half_cell = 21;
    assert_in_range(get_centre_pixel(fixture).red, 30, 90);
    assert_in_range(get_pixel(fixture, WIDTH / 2 + half_cell, HEIGHT / 2).green, 0, 110);
    assert_int_equal(get_pixel(fixture, WIDTH / 2 + 2 * half_cell, HEIGHT / 2).red, 0);
}

static void test_brush_volume_outlines_intersection(void **state) {
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -30, -1, -30, 30, -1, 30, "#000000");
    load_and_draw(fixture, (karst_point){0, 20, 0}, ORIGIN);
    const int radius = 32;      // five cells, in pixels
    static scene_volume volume; // the scene outlives this call
    fixture->scene.volumes = &volume;
    for (karst_brush_shape shape = 0; shape <= KARST_BRUSH_CYLINDER; shape++) {
        volume = (scene_volume){shape, get_region_point(fixture, ORIGIN), {5, 5, 5}, {1, 0, 0, 1}};
        fixture->scene.volume_count = 1;
        draw_scene(fixture);
        assert_in_range(get_centre_pixel(fixture).red, 40, 130);
        assert_in_range(get_pixel(fixture, WIDTH / 2 + radius, HEIGHT / 2).red, 200, 255);
        assert_int_equal(get_pixel(fixture, WIDTH / 2 + 2 * radius, HEIGHT / 2).red, 0);
    }
}

static void test_line_is_depth_tested_unless_through(void **state) {
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -8, -8, -4, 8, 8, -4, "plain_b");
    scene_line line = {.from = get_region_point(fixture, (karst_point){-9, 0, -9}),
                       .to = get_region_point(fixture, (karst_point){9, 0, -9}),
                       .colour = {1, 0, 0, 1}};
    fixture->scene.lines = &line;
    fixture->scene.line_count = 1;
    load_and_draw(fixture, ORIGIN, (karst_point){0, 0, -1});
    assert_int_equal(get_centre_pixel(fixture).red, 0);
    line.through = true;
    draw_scene(fixture);
    assert_int_equal(get_centre_pixel(fixture).red, 255);
}

static void test_icon_position_size_and_fade(void **state) {
    render_fixture *fixture = begin_region(state);
    load_and_draw(fixture, ORIGIN, (karst_point){0, 0, -1});
    karst_block green = find_block(fixture, "plain_b");
    const block_icon icons[] = {{green, 60, 50, 60, 0, 0}, {green, 180, 50, 60, 0, 0.5F}};
    assert_ok(renderer_draw_icons(fixture->renderer, icons, 2, WIDTH, HEIGHT, &error));
    capture_image(fixture);
    int height = 0;
    for (int y = 0; y < HEIGHT; y++)
        height += get_pixel(fixture, 60, y).red == 0;
    assert_in_range(height, 56, 62);
    int top = get_pixel(fixture, 60, 35).green, left = get_pixel(fixture, 45, 60).green;
    assert_true(top > left && left > get_pixel(fixture, 75, 60).green);
    assert_in_range(get_pixel(fixture, 180, 35).red, 125, 130);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sky_colour_follows_time_of_day),
        cmocka_unit_test(test_sun_and_moon_rise_in_east),
        cmocka_unit_test(test_clouds_move_with_time),
        cmocka_unit_test(test_fog_hides_terrain_at_view_distance),
        cmocka_unit_test(test_shadow_points_away_from_sun),
        cmocka_unit_test(test_water_absorbs_with_depth_and_tints_underwater_view),
        cmocka_unit_test(test_water_reflects_terrain),
        cmocka_unit_test(test_msaa_draws_no_foam_along_silhouette),
        cmocka_unit_test(test_hidden_cell_is_drawn_as_empty),
        cmocka_unit_test(test_target_is_outlined_and_face_highlighted),
        cmocka_unit_test(test_brush_volume_outlines_intersection),
        cmocka_unit_test(test_line_is_depth_tested_unless_through),
        cmocka_unit_test(test_icon_position_size_and_fade),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
