// Compares the marching cubes kernel with the CPU mesher, limited to OpenGL 4.3.
#include "compute/export_meshing.h"
#include "compute/self_test.h"
#include "driver_leaks.h"
#include "render/gl/window.h"
#include "support/test_grid.h"

typedef struct fixture {
    gl_window window;
    device device;
    gpu_exporter exporter;
    void *meshers;
    ground_field field;
} fixture;

static int set_up_fixture(void **state) {
    fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    setenv("MESA_GL_VERSION_OVERRIDE", "4.3", true);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "430", true);
    assert_ok(
        gl_window_open(&fixture->window, &(gl_window_desc){"", 1, 1, .offscreen = true}, &error));
    assert_ok(device_open(&fixture->device, &error));
    return meshers_setup(&fixture->meshers);
}

static int tear_down_fixture(void **state) {
    fixture *fixture = *state;
    gpu_exporter_free(&fixture->exporter);
    device_close(&fixture->device);
    gl_window_close(&fixture->window);
    meshers_teardown(&fixture->meshers);
    free(fixture);
    return 0;
}

static const karst_box PADDED_CHUNK = {{-2, -2, -2}, {34, 34, 34}};

static test_grid *create_lit_grid(random_stream *random) {
    test_grid *grid = grid_create((karst_box){{-1, -1, -1}, {1, 1, 1}});
    FOR_BOX (at, box_expand(get_chunk_bounds((int3){0}), 1))
        grid->light.cells[at.y + 1][at.z + 1][at.x + 1] = (packed_light)random_next(random);
    return grid;
}

static uint32_t assert_same_mesh(fixture *fixture, test_grid *grid) {
    karst_mesh expected = grid_build_mesh(grid, &fixture->meshers, (int3){0}), mesh = {0};
    neighbourhood around = grid_get_neighbourhood(grid, (int3){0});
    mesher *baseline_mesher = ((mesher **)fixture->meshers)[1];
    karst_field field =
        mesher_run_to_field(baseline_mesher, &around, &grid->light, grid->blocks, &fixture->field)
            .ground_field;
    assert_int_equal(field.vertex_count, expected.ground_vertex_count);
    if (field.words)
        assert_ok(gpu_export_mesh(&fixture->exporter, &fixture->device, &field, &mesh, &error));
    assert_true(ground_meshes_match(&mesh, &expected));
    assert_int_equal(glGetError(), GL_NO_ERROR);
    grid_destroy(grid);
    return mesh.ground_index_count / 3;
}

static void test_random_fields_match_cpu(void **state) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        random_stream random = {seed};
        test_grid *grid = create_lit_grid(&random);
        // Even seeds use the minimum density magnitude; seeds above 2 limit the surface to a few
        // layers.
        int max_magnitude = seed % 2 ? DENSITY_AIR : 1,
            top = seed <= 2 ? 34 : random_next_int(&random, 0, 32);
        FOR_BOX (at, PADDED_CHUNK) {
            bool solid = at.y <= top && (random_next(&random) % 2 || (seed > 2 && at.y < top - 3));
            grid_set(grid, at, CHANNEL_DENSITY,
                     random_next_int(&random, 1, max_magnitude) * (solid ? -1 : 1));
            grid_set(grid, at, CHANNEL_MATERIAL, random_next(&random) % 8 ? 1 : 255);
            if (random_next(&random) % 4 == 0)
                grid_set_block(grid, at, "stone");
        }
        assert_true(assert_same_mesh(*state, grid) > 1000);
    }
}

static void test_checkerboard_chunk_matches_cpu(void **state) {
    test_grid *grid = create_lit_grid(&(random_stream){7});
    FOR_BOX (at, PADDED_CHUNK)
        grid_set(grid, at, CHANNEL_DENSITY, (at.x + at.y + at.z) & 1 ? DENSITY_ROCK : DENSITY_AIR);
    assert_int_equal(assert_same_mesh(*state, grid), 4 * CHUNK_CELLS);
}

static void test_single_corner_samples_match_cpu(void **state) {
    for (int corner = 0; corner < 16; corner++) {
        test_grid *grid = create_lit_grid(&(random_stream){8});
        int low = corner < 8 ? 0 : -1, high = CHUNK_SIZE - low;
        grid_set(grid,
                 (int3){corner & 1 ? high : low, corner & 2 ? high : low, corner & 4 ? high : low},
                 CHANNEL_DENSITY, -5);
        assert_int_equal(assert_same_mesh(*state, grid), corner < 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_fields_match_cpu),
        cmocka_unit_test(test_checkerboard_chunk_matches_cpu),
        cmocka_unit_test(test_single_corner_samples_match_cpu),
    };
    return cmocka_run_group_tests(tests, set_up_fixture, tear_down_fixture);
}
