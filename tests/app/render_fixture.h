// An empty world and a renderer, for image tests. Each test works in its own region, far from the
// others, and gives positions relative to that region's origin.
#pragma once

#include "driver_leaks.h"
#include "render/gl/window.h"
#include "render/offscreen.h"
#include "support/temp_dir.h"
#include "support/test.h"

#include <epoxy/gl.h>

// Mesa is limited to this OpenGL version.
#ifndef FIXTURE_GL
#define FIXTURE_GL "3.3"
#define FIXTURE_GLSL "330"
#endif

enum { WIDTH = 240, HEIGHT = 180, PIXELS = WIDTH * HEIGHT };

static const karst_colour BACKDROP = {255, 0, 255};

typedef struct render_fixture {
    void *directory;
    gl_window window;
    karst_world *world;
    renderer *renderer;
    karst_cell origin;
    scene scene;
    karst_colour pixels[PIXELS], reference[PIXELS];
} render_fixture;

static inline void write_plain_tile(render_fixture *fixture, const char *name, int size,
                                    karst_colour colour) {
    karst_colour pixels[64 * 64];
    for (int index = 0; index < size * size; index++)
        pixels[index] = colour;
    assert_ok(image_save(&(image){size, size, pixels}, temp_dir_get_path(fixture->directory, name),
                         &error));
}

// The pack has a green tile between two red ones, each of a different size.
static inline int fixture_set_up(void **state) {
    render_fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    temp_dir_create(&fixture->directory);
    temp_dir *directory = fixture->directory;
    write_plain_tile(fixture, "plain_a.png", 16, (karst_colour){255, 0, 0});
    write_plain_tile(fixture, "plain_b.png", 32, (karst_colour){0, 255, 0});
    write_plain_tile(fixture, "plain_c.png", 64, (karst_colour){255, 0, 0});
    temp_dir_write_text(directory, "pack.lua",
                        "pack.tiles { folder = '.' }\n"
                        "pack.block { name = 'plain_a' }\n"
                        "pack.block { name = 'plain_b' }\n"
                        "pack.block { name = 'plain_c' }\n");
    karst_world_desc desc = {.path = temp_dir_get_path(directory, "fixture.karst"),
                             .terrain = "void",
                             .pack = directory->path};
    assert_ok(karst_world_open(&fixture->world, &desc, &error));

    setenv("MESA_GL_VERSION_OVERRIDE", FIXTURE_GL, true);
    setenv("MESA_GLSL_VERSION_OVERRIDE", FIXTURE_GLSL, true);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    assert_ok(gl_window_open(&fixture->window, &(gl_window_desc){"", WIDTH, HEIGHT, true}, &error));
    assert_ok(renderer_open(&fixture->renderer, fixture->world, &error));
    return 0;
}

static inline int fixture_tear_down(void **state) {
    render_fixture *fixture = *state;
    renderer_close(fixture->renderer);
    gl_window_close(&fixture->window);
    assert_ok(karst_world_close(fixture->world, &error));
    temp_dir_remove(&fixture->directory);
    free(fixture);
    return 0;
}

static inline render_fixture *begin_region(void **state) {
    render_fixture *fixture = *state;
    fixture->origin.x += 1024;
    fixture->scene =
        (scene){.width = WIDTH, .height = HEIGHT, .view = 48, .hour = 12, .backdrop = &BACKDROP};
    return fixture;
}

static inline karst_cell get_region_cell(const render_fixture *fixture, int x, int y, int z) {
    return (karst_cell){fixture->origin.x + x, y, fixture->origin.z + z};
}

static inline karst_point get_region_point(const render_fixture *fixture, karst_point at) {
    return (karst_point){fixture->origin.x + at.x, at.y, fixture->origin.z + at.z};
}

static inline karst_block find_block(render_fixture *fixture, const char *name) {
    karst_block block;
    assert_ok(karst_block_find(fixture->world, name, &block, &error));
    return block;
}

static inline void fill_blocks(render_fixture *fixture, int x0, int y0, int z0, int x1, int y1,
                               int z1, const char *name) {
    karst_box box = {get_region_cell(fixture, x0, y0, z0), get_region_cell(fixture, x1, y1, z1)};
    assert_ok(karst_fill(fixture->world, box, find_block(fixture, name), &error));
}

static inline void set_block(render_fixture *fixture, int x, int y, int z, const char *name) {
    fill_blocks(fixture, x, y, z, x, y, z, name);
}

static inline void sculpt_sphere(render_fixture *fixture, karst_brush_mode mode, karst_point at,
                                 double radius, const char *material) {
    karst_brush brush = {.mode = mode, .at = get_region_point(fixture, at), .radius = radius};
    assert_ok(karst_material_find(fixture->world, material, &brush.material, &error));
    assert_ok(karst_sculpt(fixture->world, &brush, &error));
}

static inline void capture_image(render_fixture *fixture) {
    image image;
    assert_ok(image_capture(&image, WIDTH, HEIGHT, &error));
    memcpy(fixture->pixels, image.pixels, sizeof fixture->pixels);
    free(image.pixels);
}

// Draws the scene with the meshes that are already loaded.
static inline void draw_scene(render_fixture *fixture) {
    assert_ok(renderer_draw(fixture->renderer, &fixture->scene, &error));
    capture_image(fixture);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static inline void aim_camera(render_fixture *fixture, karst_point from, karst_point to) {
    fixture->scene.camera =
        (scene_camera){.at = get_region_point(fixture, from),
                       .forward = {to.x - from.x, to.y - from.y, to.z - from.z}};
}

// Loads the view from `from` towards `to`, and draws it.
static inline void load_and_draw(render_fixture *fixture, karst_point from, karst_point to) {
    aim_camera(fixture, from, to);
    assert_ok(offscreen_load_view(fixture->renderer, fixture->world, &fixture->scene,
                                  (karst_progress){0}, &error));
    draw_scene(fixture);
}

static inline karst_colour get_pixel(const render_fixture *fixture, int x, int y) {
    return fixture->pixels[y * WIDTH + x];
}

static inline karst_colour get_centre_pixel(const render_fixture *fixture) {
    return get_pixel(fixture, WIDTH / 2, HEIGHT / 2);
}

static inline int get_brightness(karst_colour colour) {
    return (colour.red + colour.green + colour.blue) / 3;
}

static inline int get_colour_distance(karst_colour one, karst_colour other) {
    return abs(one.red - other.red) + abs(one.green - other.green) + abs(one.blue - other.blue);
}

static inline int count_backdrop(const render_fixture *fixture) {
    int count = 0;
    for (int index = 0; index < PIXELS; index++)
        count += get_colour_distance(fixture->pixels[index], BACKDROP) == 0;
    return count;
}

static inline void save_reference(render_fixture *fixture) {
    memcpy(fixture->reference, fixture->pixels, sizeof fixture->reference);
}

// Counts the pixels that differ from the saved reference by more than `tolerance`.
static inline int count_changed(const render_fixture *fixture, int tolerance) {
    int count = 0;
    for (int index = 0; index < PIXELS; index++)
        count += get_colour_distance(fixture->pixels[index], fixture->reference[index]) > tolerance;
    return count;
}
