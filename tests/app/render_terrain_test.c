// Tests images of blocks and ground for common voxel rendering artifacts.
#include "render_fixture.h"

#include <math.h>

static void test_t_junctions_have_no_pinholes(void **state) {
    render_fixture *fixture = begin_region(state);
    random_stream random = {1};
    fill_blocks(fixture, -21, -21, -21, 20, 20, 20, "stone");
    fill_blocks(fixture, -20, -20, -20, 19, 19, 19, "air");
    for (int patch = 0; patch < 360; patch++) {
        int at[3] = {random_next_int(&random, -20, 19), random_next_int(&random, -20, 19),
                     random_next_int(&random, -20, 19)};
        at[patch % 3] = patch % 2 ? 20 : -21;
        set_block(fixture, at[0], at[1], at[2], "planks");
    }
    load_and_draw(fixture, (karst_point){0}, (karst_point){1, 0, 0});
    for (int pose = 0; pose < 100; pose++) {
        karst_point from = random_next_point(&random, 19.7);
        // Close to the floor, its T-junctions are seen at a grazing angle.
        from.y = pose % 3 ? from.y : -19.7;
        aim_camera(fixture, from, random_next_point(&random, 20));
        draw_scene(fixture);
        assert_int_equal(count_backdrop(fixture), 0);
    }
}

static void test_ground_has_no_gaps_at_blocks_or_chunk_borders(void **state) {
    render_fixture *fixture = begin_region(state);
    random_stream random = {2};
    sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){-14, -26, 0}, 30, "turf");
    sculpt_sphere(fixture, KARST_BRUSH_PAINT, (karst_point){0, 0, 3}, 3, "sand");
    fill_blocks(fixture, -2, 0, -2, 2, 0, 2, "planks");
    load_and_draw(fixture, (karst_point){40, 30, 0}, (karst_point){0});
    assert_in_range(count_backdrop(fixture), PIXELS / 10, PIXELS * 9 / 10);
    for (int pose = 0; pose < 40; pose++) {
        karst_point from = random_next_point(&random, 3);
        aim_camera(fixture, (karst_point){from.x / 2 + 2, from.y / 2 + 6, from.z / 2},
                   (karst_point){0.5, 0, 0.5});
        fixture->scene.camera.field_of_view = 35;
        draw_scene(fixture);
        assert_int_equal(count_backdrop(fixture), 0);
    }
}

static void test_tiles_do_not_bleed(void **state) {
    static const karst_colour blue = {0, 0, 255};
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -40, -1, -40, 40, -1, 40, "plain_b");
    for (int antialias = 0; antialias < 2; antialias++) {
        fixture->scene.antialias = antialias;
        fixture->scene.backdrop = &blue;
        load_and_draw(fixture, (karst_point){0.3, 0.4, 0.2}, (karst_point){20, 0, 30});
        for (int index = 0; index < PIXELS; index++)
            assert_int_equal(fixture->pixels[index].red, 0);
        assert_in_range(get_pixel(fixture, WIDTH / 2, HEIGHT - 1).green, 200, 255);
    }
}

// The tile of snowy grass is white at the top and brown at the bottom, so a texture coordinate that
// is extrapolated past the bottom edge wraps to white.
static void test_msaa_does_not_extrapolate_tiles(void **state) {
    static const karst_colour black = {0, 0, 0};
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -40, 0, -6, 40, 0, -6, "snowy_grass");
    fixture->scene.backdrop = &black;
    fixture->scene.antialias = true;
    load_and_draw(fixture, (karst_point){0, 0.5, 0}, (karst_point){0.4, 0.5, -1});
    for (int x = 0; x < WIDTH; x++) {
        int y = HEIGHT - 1;
        while (y > HEIGHT / 2 && get_brightness(get_pixel(fixture, x, y)) == 0)
            y--;
        const karst_colour edge = get_pixel(fixture, x, y);
        assert_true(edge.red > edge.blue);
    }
}

// The camera faces `face` from one cell away. Each texel must equal the tile's, times one common
// light factor.
static void assert_shows_tile(const render_fixture *fixture, const karst_block_info *info,
                              int face) {
    karst_tile tile = karst_tile_at(fixture->world, info->tiles[face]);
    double span = HEIGHT / (2 * tan(35 * M_PI / 180)), light = 0;
    for (int index = 0; index < tile.size * tile.size; index++) {
        int x = index % tile.size, y = index / tile.size;
        karst_colour shown =
            get_pixel(fixture, (int)(WIDTH / 2.0 + ((x + 0.5) / tile.size - 0.5) * span),
                      (int)(HEIGHT / 2.0 + ((y + 0.5) / tile.size - 0.5) * span));
        int texel = info->turned_faces >> face & 1 ? (tile.size - 1 - x) * tile.size + y : index;
        double green = tile.pixels[texel * 4 + 1];
        light = index ? light : shown.green / green;
        if (fabs(shown.green - green * light) > 3)
            fail_msg("%s, face %d: texel %d,%d is wrong", info->name, face, x, y);
    }
}

static void test_tiles_are_upright_and_unfiltered_on_every_face(void **state) {
    render_fixture *fixture = begin_region(state);
    const char *names[] = {"grass", "log[axis=x]"};
    for (int instanced = 0; instanced < 2; instanced++)
        for (int kind = 0; kind < 2; kind++) {
            scene_block block = {.block = find_block(fixture, names[kind]),
                                 .centre = get_region_point(fixture, (karst_point){0.5, 0.5, 0.5}),
                                 .scale = 1,
                                 .light = {.sky = KARST_MAX_LIGHT}};
            set_block(fixture, 0, 0, 0, instanced ? "air" : names[kind]);
            fixture->scene.blocks = &block;
            fixture->scene.block_count = (size_t)instanced;
            for (int face = 0; face < KARST_FACE_COUNT; face++) {
                double from[3] = {0.5, 0.5, 0.5};
                from[face / 2] += face % 2 ? 1.5 : -1.5;
                load_and_draw(fixture, (karst_point){from[0], from[1], from[2]},
                              (karst_point){0.5, 0.5, 0.5});
                assert_shows_tile(fixture, karst_block_describe(fixture->world, block.block), face);
            }
        }
}

static void test_distant_tiles_do_not_alias(void **state) {
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -40, -30, -40, 40, 30, -40, "brick");
    load_and_draw(fixture, (karst_point){0}, (karst_point){0, 0, -1});
    assert_in_range(count_backdrop(fixture), 0, PIXELS / 2);
    save_reference(fixture);
    aim_camera(fixture, (karst_point){0.06, 0.06, 0}, (karst_point){0.06, 0.06, -1});
    draw_scene(fixture);
    assert_in_range(count_changed(fixture, 60), 0, PIXELS / 100);
}

static void build_sample(render_fixture *fixture) {
    fill_blocks(fixture, -12, -1, -12, 12, -1, 12, "grass");
    sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){-3.25, 0, -3.5}, 4, "rock");
    fill_blocks(fixture, 2, 0, -2, 3, 2, -2, "brick");
    set_block(fixture, 1, 0, 1, "stone_stairs[facing=west]");
    set_block(fixture, 3, 0, 1, "poppy");
    fill_blocks(fixture, -1, -1, 2, 1, -1, 3, "water");
}

static void test_image_is_identical_at_large_coordinates(void **state) {
    render_fixture *fixture = begin_region(state);
    karst_cell saved_origin = fixture->origin;
    const karst_cell origins[] = {{0}, {1 << 29, 0, -(1 << 29)}, {-(1 << 29), 0, 1 << 29}};
    fixture->scene.backdrop = nullptr;
    for (int index = 0; index < 3; index++) {
        fixture->origin = origins[index];
        build_sample(fixture);
        load_and_draw(fixture, (karst_point){4.375, 3.625, 7.125}, (karst_point){0});
        if (index == 0)
            save_reference(fixture);
        else
            assert_int_equal(count_changed(fixture, 0), 0);
    }
    fixture->origin = saved_origin;
}

static void test_cave_is_lit_only_by_light_sources(void **state) {
    render_fixture *fixture = begin_region(state);
    karst_point eye = {0, 0, 0}, wall = {0, 0, -6};
    fixture->scene.backdrop = nullptr;
    sculpt_sphere(fixture, KARST_BRUSH_ADD, eye, 12, "snow");
    sculpt_sphere(fixture, KARST_BRUSH_REMOVE, eye, 6, "snow");
    load_and_draw(fixture, eye, wall);
    for (int index = 0; index < PIXELS; index++)
        assert_in_range(get_brightness(fixture->pixels[index]), 0, 20);

    fixture->scene.hand_light = 1;
    draw_scene(fixture);
    assert_in_range(get_brightness(get_centre_pixel(fixture)), 100, 255);
    fixture->scene.hand_light = 0;

    set_block(fixture, -2, 0, -3, "lamp_red");
    load_and_draw(fixture, eye, wall);
    karst_colour red = get_centre_pixel(fixture);
    assert_true(red.red > 100 && red.green < 20 && red.blue < 20);
    set_block(fixture, 2, 0, -3, "lamp_blue");
    load_and_draw(fixture, eye, wall);
    karst_colour violet = get_centre_pixel(fixture);
    assert_true(violet.red > 100 && violet.green < 20 && violet.blue > 100);
}

// With one corner occluded, per-triangle interpolation would depend on the quad's diagonal.
static void test_ambient_occlusion_is_symmetric(void **state) {
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -4, -1, -4, 4, -1, 4, "#808080");
    set_block(fixture, 0, 0, 0, "plain_a");
    load_and_draw(fixture, (karst_point){0.5, 4, 0.5}, (karst_point){0.5, 0, 0.5});
    const int cell = 26; // in pixels: 0.8 cells
    int left = WIDTH / 2 - 1 - cell, right = WIDTH / 2 + cell, top = HEIGHT / 2 - 1 - cell;
    int shaded = get_pixel(fixture, left, top).green;
    assert_true(shaded + 2 < get_pixel(fixture, left - cell, top - cell / 2).green);
    assert_in_range(get_pixel(fixture, right, top).green, shaded - 1, shaded + 1);
}

static void test_materials_blend_at_borders(void **state) {
    render_fixture *fixture = begin_region(state);
    sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){0, -20, 0}, 20, "basalt");
    sculpt_sphere(fixture, KARST_BRUSH_PAINT, (karst_point){20, 0, 0}, 20, "snow");
    load_and_draw(fixture, (karst_point){0, 3, 0}, (karst_point){0});
    int dark = get_brightness(get_pixel(fixture, 0, HEIGHT / 2));
    int light = get_brightness(get_pixel(fixture, WIDTH - 1, HEIGHT / 2)), between = 0;
    assert_true(dark + 100 < light);
    for (int index = 0; index < PIXELS; index++)
        between += abs(get_brightness(fixture->pixels[index]) - (dark + light) / 2) < 20;
    assert_in_range(between, HEIGHT / 2, PIXELS / 8);
}

static void test_glass_is_blended_back_to_front(void **state) {
    static const karst_colour grey = {128, 128, 128};
    render_fixture *fixture = begin_region(state);
    fixture->scene.backdrop = &grey;
    // Within one chunk, and then across two.
    for (int blue_at = 4; blue_at >= -4; blue_at -= 8) {
        fill_blocks(fixture, -8, 0, 0, 8, 9, 9, "air");
        fill_blocks(fixture, 1, 0, 0, 1, 9, 9, "glass_red");
        fill_blocks(fixture, blue_at, 0, 0, blue_at, 9, 9, "glass_blue");
        karst_point between = {2, 4.5, 4.5};
        load_and_draw(fixture, (karst_point){3.0 * blue_at, 4.5, 4.5}, between);
        karst_colour blue_first = get_centre_pixel(fixture);
        aim_camera(fixture, (karst_point){-3.0 * blue_at, 4.5, 4.5}, between);
        draw_scene(fixture);
        karst_colour red_first = get_centre_pixel(fixture);
        assert_true(red_first.red - red_first.blue > blue_first.red - blue_first.blue + 20);
    }
}

static void test_leaves_are_cut_out_and_plants_are_double_sided(void **state) {
    render_fixture *fixture = begin_region(state);
    karst_point centre = {0.5, 0.5, 0.5};
    set_block(fixture, 0, 0, 0, "leaves");
    load_and_draw(fixture, (karst_point){0.5, 0.5, 1.5}, centre);
    assert_in_range(count_backdrop(fixture), PIXELS / 50, PIXELS / 2);
    set_block(fixture, 0, 0, 0, "bush");
    for (int side = -1; side <= 1; side += 2) {
        load_and_draw(fixture, (karst_point){0.5 + side, 0.5, 0.5}, centre);
        assert_in_range(count_backdrop(fixture), PIXELS / 2, PIXELS * 9 / 10);
    }
}

static void test_decimated_ground_matches_and_has_no_cracks(void **state) {
    render_fixture *fixture = begin_region(state);
    if (!fixture->window.software)
        skip();
    fixture->scene.view = 128;
    karst_point centre = {0, 0, -100};
    sculpt_sphere(fixture, KARST_BRUSH_ADD, centre, 30, "rock");
    sculpt_sphere(fixture, KARST_BRUSH_PAINT, (karst_point){10, 10, -75}, 9, "snow");
    sculpt_sphere(fixture, KARST_BRUSH_REMOVE, (karst_point){-10, -8, -72}, 4, "rock");
    load_and_draw(fixture, (karst_point){0}, centre);
    size_t whole = renderer_describe(fixture->renderer).triangles;
    int backdrop = count_backdrop(fixture);
    save_reference(fixture);
    fixture->scene.low_quality = true;
    draw_scene(fixture);
    assert_in_range(renderer_describe(fixture->renderer).triangles, 1, whole / 2);
    assert_in_range(count_changed(fixture, 90), 0, (PIXELS - backdrop) / 50);
    for (int y = -35; y <= 35; y++)
        for (int x = -12; x <= 12; x++)
            assert_true(get_colour_distance(get_pixel(fixture, WIDTH / 2 + x, HEIGHT / 2 + y),
                                            BACKDROP) > 0);
}

static void test_replaced_meshes_release_arena_pages(void **state) {
    render_fixture *fixture = begin_region(state);
    sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){0}, 30, "rock");
    load_and_draw(fixture, (karst_point){0, 0, 44}, (karst_point){0});
    size_t bytes = renderer_describe(fixture->renderer).mesh_bytes;
    save_reference(fixture);
    for (int again = 0; again < 6; again++)
        load_and_draw(fixture, (karst_point){0, 0, 44}, (karst_point){0});
    assert_int_equal(renderer_describe(fixture->renderer).mesh_bytes, bytes);
    assert_int_equal(count_changed(fixture, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_t_junctions_have_no_pinholes),
        cmocka_unit_test(test_ground_has_no_gaps_at_blocks_or_chunk_borders),
        cmocka_unit_test(test_tiles_do_not_bleed),
        cmocka_unit_test(test_msaa_does_not_extrapolate_tiles),
        cmocka_unit_test(test_tiles_are_upright_and_unfiltered_on_every_face),
        cmocka_unit_test(test_distant_tiles_do_not_alias),
        cmocka_unit_test(test_image_is_identical_at_large_coordinates),
        cmocka_unit_test(test_cave_is_lit_only_by_light_sources),
        cmocka_unit_test(test_ambient_occlusion_is_symmetric),
        cmocka_unit_test(test_materials_blend_at_borders),
        cmocka_unit_test(test_glass_is_blended_back_to_front),
        cmocka_unit_test(test_leaves_are_cut_out_and_plants_are_double_sided),
        cmocka_unit_test(test_decimated_ground_matches_and_has_no_cracks),
        cmocka_unit_test(test_replaced_meshes_release_arena_pages),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
