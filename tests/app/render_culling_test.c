// Tests that invisible geometry is culled, and that culling never changes the image.
#include "render_fixture.h"

#include <math.h>

static const occlusion_method METHODS[] = {OCCLUSION_DEPTH_READBACK, OCCLUSION_QUERIES};

enum { METHOD_COUNT = sizeof METHODS / sizeof *METHODS, WARM_UP_FRAMES = 3 };

// Uses OpenGL's own count, which excludes triangles skipped by conditional rendering.
static GLuint draw_and_count_triangles(render_fixture *fixture) {
    GLuint query, count;
    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    draw_scene(fixture);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    glDeleteQueries(1, &query);
    return count;
}

// Each method must converge to drawing at most `fraction` of the triangles in the frustum.
static void assert_culls(render_fixture *fixture, karst_point from, karst_point to,
                         double fraction) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        fixture->scene.occlusion = OCCLUSION_NONE;
        load_and_draw(fixture, from, to);
        GLuint unculled = draw_and_count_triangles(fixture);
        save_reference(fixture);
        fixture->scene.occlusion = METHODS[method];
        for (int frame = 0; frame < WARM_UP_FRAMES; frame++)
            draw_scene(fixture);
        assert_in_range(draw_and_count_triangles(fixture), 1, unculled * fraction);
        assert_int_equal(count_changed(fixture, 0), 0);
    }
}

static void test_frustum_and_back_face_culling(void **state) {
    render_fixture *fixture = begin_region(state);
    set_block(fixture, 16, 16, 16, "stone");
    load_and_draw(fixture, (karst_point){-8, -8, -8}, (karst_point){16, 16, 16});
    assert_int_equal(draw_and_count_triangles(fixture), 6);
    assert_int_equal(renderer_describe(fixture->renderer).triangles, 6);
    aim_camera(fixture, (karst_point){-8, -8, -8}, (karst_point){-16, -16, -16});
    assert_int_equal(draw_and_count_triangles(fixture), 0);
}

static void test_caves_are_culled_from_surface(void **state) {
    render_fixture *fixture = begin_region(state);
    fill_blocks(fixture, -48, -1, -48, 48, -1, 48, "grass");
    sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){0, -24, 0}, 16, "rock");
    sculpt_sphere(fixture, KARST_BRUSH_REMOVE, (karst_point){0, -24, 0}, 12, "rock");
    assert_culls(fixture, (karst_point){0, 6, 4}, (karst_point){0, -24, 0}, 0.1);
}

static void test_surface_and_lod_are_culled_from_cave(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.view = 512;
    fill_blocks(fixture, -4, -24, -4, 4, -16, 4, "stone");
    fill_blocks(fixture, -3, -23, -3, 3, -17, 3, "air");
    for (int hill = 1; hill <= 4; hill++)
        sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){0, 0, -24.0 * hill * hill}, 12,
                      "turf");
    for (int pool = 0; pool < 400; pool++)
        set_block(fixture, pool % 20 * 2 - 20, 8, -36 - pool / 20 * 2, "water");
    assert_culls(fixture, (karst_point){0, -20, 0}, (karst_point){0, -16, -20}, 0.2);
}

// Gaps, leaves and water make visibility change often between frames.
static void build_maze(render_fixture *fixture) {
    random_stream random = {5};
    fill_blocks(fixture, -40, -2, -40, 40, -2, 40, "sand");
    fill_blocks(fixture, 10, -1, 10, 30, -1, 30, "water");
    for (int wall = 0; wall < 40; wall++) {
        int x = random_next_int(&random, -40, 40), z = random_next_int(&random, -40, 40);
        fill_blocks(fixture, x, -1, z, x + wall % 2 * 14, 12, z + !(wall % 2) * 14,
                    wall % 5 ? "brick" : "leaves");
    }
    for (int rock = 0; rock < 12; rock++)
        sculpt_sphere(fixture, KARST_BRUSH_ADD,
                      (karst_point){rock * 27 - 150, 4, rock * rock * -2.5}, 9, "rock");
}

static void test_occlusion_culling_preserves_image(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.view = 400;
    fixture->scene.backdrop = nullptr;
    build_maze(fixture);
    load_and_draw(fixture, (karst_point){0}, (karst_point){0, 0, -1});
    for (int method = 0; method < METHOD_COUNT; method++) {
        GLuint unculled = 0, drawn = 0;
        for (int step = 0; step < 30; step++) {
            // The camera moves in small steps, with a jump every tenth step.
            double turn = step * 0.04 + (step - step % 10) * 0.2;
            karst_point eye = {20 * sin(turn) + 0.3, 2.5, 20 * cos(turn) + 0.3};
            aim_camera(fixture, eye, (karst_point){0, 2, 0});
            fixture->scene.occlusion = OCCLUSION_NONE;
            unculled += draw_and_count_triangles(fixture);
            save_reference(fixture);
            fixture->scene.occlusion = METHODS[method];
            drawn += draw_and_count_triangles(fixture);
            // Where two faces have equal depth, draw order decides a pixel.
            assert_in_range(count_changed(fixture, 0), 0, 3);
        }
        assert_true(drawn < unculled);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_frustum_and_back_face_culling),
        cmocka_unit_test(test_caves_are_culled_from_surface),
        cmocka_unit_test(test_surface_and_lod_are_culled_from_cave),
        cmocka_unit_test(test_occlusion_culling_preserves_image),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
