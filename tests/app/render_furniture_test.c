// Images of sign text, and of blocks that are defined while the renderer is open.
#include "render/icon_layout.h"
#include "render_fixture.h"
#include "sign_fixture.h"

static const karst_point sign_centre = {0.5, 0.7, 0.5}, sign_front = {0.5, 0.7, -0.7};

// Draws a blank sign, and saves the image as the reference.
static karst_cell draw_blank_sign(render_fixture *fixture, karst_point from) {
    set_block(fixture, 0, -1, 0, "stone");
    set_block(fixture, 0, 0, 0, "sign");
    load_and_draw(fixture, from, sign_centre);
    save_reference(fixture);
    return get_region_cell(fixture, 0, 0, 0);
}

static int count_text_pixels(render_fixture *fixture) {
    draw_scene(fixture);
    return count_changed(fixture, 0);
}

static void test_text_follows_edits_and_undo(void **state) {
    render_fixture *fixture = begin_region(state);
    const karst_cell cell = draw_blank_sign(fixture, sign_front);
    fixture->scene.may_block = false;
    store_sign_field(fixture->world, cell, "text", "I");
    const int narrow = count_text_pixels(fixture);
    store_sign_field(fixture->world, cell, "text", "WW");
    assert_true(narrow > 20 && count_text_pixels(fixture) > 2 * narrow);
    assert_ok(karst_undo(fixture->world, nullptr, &error));
    assert_int_equal(count_text_pixels(fixture), narrow);
    assert_ok(karst_undo(fixture->world, nullptr, &error));
    assert_int_equal(count_text_pixels(fixture), 0);
}

static void test_text_is_occluded(void **state) {
    for (int is_behind = 0; is_behind <= 1; is_behind++) {
        render_fixture *fixture = begin_region(state);
        set_block(fixture, 0, 0, -1, "stone");
        const karst_cell cell =
            draw_blank_sign(fixture, (karst_point){0.5, 0.7, is_behind ? 2 : -2});
        store_sign_field(fixture->world, cell, "text", "WW");
        assert_int_equal(count_text_pixels(fixture), 0);
    }
}

static void test_arbitrary_metadata_stays_on_the_board(void **state) {
    render_fixture *fixture = begin_region(state);
    const karst_cell cell = draw_blank_sign(fixture, sign_front);
    const int backdrop_count = count_backdrop(fixture);
    static char long_text[60000];
    for (size_t index = 0; index + 1 < sizeof long_text; index++)
        long_text[index] = (char)(1 + index * 37 % 255);
    store_sign_field(fixture->world, cell, "text", long_text);
    assert_true(count_text_pixels(fixture) > 0);
    assert_int_equal(count_backdrop(fixture), backdrop_count);

    store_sign_field(fixture->world, cell, "text", "\n\t\x01\n");
    assert_int_equal(count_text_pixels(fixture), 0);
    const uint8_t text_is_number[] = {0xa1, 0x64, 't', 'e', 'x', 't', 7};
    assert_ok(karst_set_metadata(fixture->world, cell,
                                 (karst_bytes){text_is_number, sizeof text_is_number}, &error));
    assert_int_equal(count_text_pixels(fixture), 0);
}

static void test_text_survives_cache_eviction(void **state) {
    render_fixture *fixture = begin_region(state);
    const karst_cell cell = draw_blank_sign(fixture, sign_front);
    store_sign_field(fixture->world, cell, "text", "first");
    draw_scene(fixture);
    save_reference(fixture);
    fill_blocks(fixture, -12, -12, 30, 12, 12, 30, "wall_sign");
    for (int index = 0; index < 25 * 25; index++) {
        char text[16];
        snprintf(text, sizeof text, "%d", index);
        store_sign_field(fixture->world,
                         get_region_cell(fixture, index % 25 - 12, index / 25 - 12, 30), "text",
                         text);
    }
    aim_camera(fixture, (karst_point){0.5, 0.7, 5}, (karst_point){0.5, 0.7, 30});
    assert_true(count_text_pixels(fixture) > 0);
    assert_ok(karst_clear(
        fixture->world,
        (karst_box){get_region_cell(fixture, -12, -12, 30), get_region_cell(fixture, 12, 12, 30)},
        &error));
    aim_camera(fixture, sign_front, sign_centre);
    assert_int_equal(count_text_pixels(fixture), 0);
}

static void test_block_defined_after_opening_is_drawn(void **state) {
    render_fixture *fixture = begin_region(state);
    const karst_shape_desc shape = {.base = {.voxel_size = {1, 2, 1},
                                             .voxels = (uint8_t[]){1, 1},
                                             .voxel_count = 2,
                                             .colours = &(karst_colour){0, 0, 255},
                                             .colour_count = 1}};
    const karst_block_definition definition = {"blue_post", .shape = &shape};
    assert_ok(karst_block_define(fixture->world, &definition, &(karst_block){}, &error));
    set_block(fixture, 0, 0, 0, "blue_post");
    load_and_draw(fixture, sign_front, sign_centre);
    assert_true(get_centre_pixel(fixture).blue > 80 && get_centre_pixel(fixture).red < 10);
}

static void test_icon_frames_every_cell(void **state) {
    render_fixture *fixture = *state;
    const icon_layout cube = icon_layout_compute(fixture->world, find_block(fixture, "stone"));
    const icon_layout door = icon_layout_compute(fixture->world, find_block(fixture, "door"));
    assert_true(cube.part_count == 1 && door.part_count == 2 && door.extent > cube.extent);
    assert_int_equal(door.parts[1], find_block(fixture, "door[half=top]"));
    assert_true(door.offsets[0][1] == -0.5F && door.offsets[1][1] == 0.5F);
}

static void draw_icon(render_fixture *fixture, karst_block block) {
    glClear(GL_COLOR_BUFFER_BIT);
    const block_icon icon = {block, WIDTH / 2.0F, HEIGHT / 2.0F, .size = 100};
    assert_ok(renderer_draw_icons(fixture->renderer, &icon, 1, WIDTH, HEIGHT, &error));
    capture_image(fixture);
}

// The id of the door's upper half is freed, and another block takes it.
static void test_icon_survives_id_reclamation(void **state) {
    render_fixture *fixture = *state;
    const karst_block door = find_block(fixture, "birch_door");
    draw_icon(fixture, door);
    save_reference(fixture);
    size_t freed_count;
    assert_ok(karst_block_reclaim(fixture->world, &freed_count, &error));
    assert_true(freed_count > 0);
    for (int index = 0; index < 32; index++) {
        char name[32];
        snprintf(name, sizeof name, "birch_door[tint=#ff00%02x]", index);
        draw_icon(fixture, find_block(fixture, name));
    }
    draw_icon(fixture, door);
    assert_int_equal(count_changed(fixture, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_text_follows_edits_and_undo),
        cmocka_unit_test(test_text_is_occluded),
        cmocka_unit_test(test_arbitrary_metadata_stays_on_the_board),
        cmocka_unit_test(test_text_survives_cache_eviction),
        cmocka_unit_test(test_block_defined_after_opening_is_drawn),
        cmocka_unit_test(test_icon_frames_every_cell),
        cmocka_unit_test(test_icon_survives_id_reclamation),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
