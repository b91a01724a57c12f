// Compares the brush kernel with the CPU path, limited to OpenGL 4.3.
#include "compute/compute.h"
#include "driver_leaks.h"
#include "support/world.h"
#include "world/world.h"

#include <epoxy/gl.h>
#include <stdlib.h>

typedef struct fixture {
    karst_world *worlds[2]; // [0] uses the CPU, and [1] the kernels
    compute *compute;
} fixture;

static int set_up_fixture(void **state) {
    fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY, .seed = 7, .terrain = "caves"};
    assert_ok(karst_world_open(&fixture->worlds[0], &desc, &error));
    assert_ok(karst_world_open(&fixture->worlds[1], &desc, &error));
    setenv("MESA_GL_VERSION_OVERRIDE", "4.3", true);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "430", true);
    assert_ok(compute_open(&fixture->compute,
                           &(compute_desc){MESHER_GPU, .world = fixture->worlds[1]}, &error));
    return 0;
}

static int tear_down_fixture(void **state) {
    fixture *fixture = *state;
    assert_ok(compute_close(fixture->compute, &error));
    close_world(fixture->worlds[0]);
    close_world(fixture->worlds[1]);
    free(fixture);
    return 0;
}

// Compares every channel in `box`, including the material of air cells. Returns a checksum of the
// CPU's.
static uint64_t assert_same_cells(const fixture *fixture, karst_box box) {
    const karst_box chunks = box_to_chunks(box_intersect(box, get_world_bounds()));
    uint64_t sum = 0;
    FOR_BOX (at, chunks) {
        const chunk_cells *expected_cells =
            chunk_cache_load_cells(&fixture->worlds[0]->cache, at, nullptr);
        const chunk_cells *cells = chunk_cache_load_cells(&fixture->worlds[1]->cache, at, nullptr);
        for (channel_id id = CHANNEL_DENSITY; id <= CHANNEL_WATER; id++)
            for (int row = 0; row < CHUNK_ROWS; row++) {
                row_values values, expected;
                cells_read_row(cells, id, row, values);
                cells_read_row(expected_cells, id, row, expected);
                assert_true(memcmp(values, expected, sizeof values) == 0);
                for (int x = 0; x < CHUNK_SIZE; x++)
                    sum += (uint64_t)values[x] * (uint64_t)(row + x + 1);
            }
    }
    return sum;
}

// Returns whether `brush` changed a cell in `watched`.
static bool sculpt_both_worlds(const fixture *fixture, karst_brush brush, karst_box watched) {
    uint64_t before = assert_same_cells(fixture, watched);
    sculpt_brush(fixture->worlds[0], brush);
    sculpt_brush(fixture->worlds[1], brush);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return assert_same_cells(fixture, watched) != before;
}

static double random_double(random_stream *random, double low, double high) {
    return low + (high - low) * random_next_unit(random);
}

static karst_point random_point_near(random_stream *random, karst_point centre, double max_offset) {
    return point_add(centre, (karst_point){random_double(random, -max_offset, max_offset),
                                           random_double(random, -max_offset, max_offset),
                                           random_double(random, -max_offset, max_offset)});
}

static void test_every_brush_matches_cpu(void **state) {
    const fixture *fixture = *state;
    const karst_box watched = {{-32, -96, -32}, {31, -33, 31}};
    const karst_point centre = {0, -64, 0};
    random_stream random = {9};
    for (int which = 0; which < 2; which++)
        fill_box(fixture->worlds[which], (karst_box){{-9, -73, -9}, {9, -55, 9}}, "water");
    for (int trial = 0; trial < 5 * 3 * 4; trial++) {
        int variant = trial / 15;
        karst_brush brush = {.mode = (karst_brush_mode)(trial % 5),
                             .shape = (karst_brush_shape)(trial % 3),
                             .at = random_point_near(&random, centre, 3),
                             .radius = random_double(&random, 8, 11),
                             .strength = variant ? random_double(&random, 0.05, 1) : 1,
                             .normal = random_point_near(&random, (karst_point){0}, 1),
                             .material = (karst_material)(trial % 4 + 1)};
        if (variant & 1)
            brush.sweep = random_point_near(&random, (karst_point){0}, 6);
        if (variant & 2) {
            brush.mirror = trial % 2 ? KARST_MIRROR_X : KARST_MIRROR_Z;
            brush.mirror_at = random_double(&random, -1, 1);
            brush.clear_low = random_point_near(&random, brush.at, 4);
            brush.clear_high = point_add(brush.clear_low, (karst_point){1, 2, 1});
        }
        assert_true(sculpt_both_worlds(fixture, brush, watched));
    }
}

// They run on the CPU, between operations whose fields are resident on the GPU.
static void test_displacement_brushes_keep_order_in_stroke(void **state) {
    const fixture *fixture = *state;
    const karst_box watched = {{-32, 224, -32}, {31, 287, 31}};
    const uint64_t before = assert_same_cells(fixture, watched);
    for (int which = 0; which < 2; which++) {
        karst_world *world = fixture->worlds[which];
        karst_stroke_begin(world);
        for (karst_brush_mode mode = KARST_BRUSH_RAISE; mode <= KARST_BRUSH_ERODE; mode++) {
            sculpt_brush(world,
                         (karst_brush){.at = {mode, 250, 0}, .radius = 9, .background = true});
            sculpt_brush(
                world, (karst_brush){mode, .at = {2, 256, mode}, .radius = 12, .background = true});
        }
        assert_ok(karst_stroke_end(world, &error));
        assert_ok(karst_world_save(world, &error));
    }
    assert_true(assert_same_cells(fixture, watched) != before);
}

static void test_brushes_are_clipped_at_world_corner(void **state) {
    const int3 corner = {KARST_MAX_XZ, KARST_MAX_Y, -KARST_MAX_XZ};
    karst_brush brush = {.at = cell_to_point(corner), .radius = 5.5};
    for (brush.mode = 0; brush.mode <= KARST_BRUSH_PAINT; brush.mode++, brush.material++) {
        brush.radius = brush.mode == KARST_BRUSH_REMOVE ? 2 : 5.5;
        assert_true(sculpt_both_worlds(*state, brush, box_expand((karst_box){corner, corner}, 12)));
    }
}

static void test_brush_exceeding_slot_count_runs_in_batches(void **state) {
    const fixture *fixture = *state;
    karst_backend backend = compute_get_backend(fixture->compute);
    backend.places = 5;
    assert_ok(karst_world_set_backend(fixture->worlds[1], &backend, &error));
    // The brush contains the whole central chunk, which is therefore not uploaded.
    karst_brush brush = {.at = {1040, 1040, 16}, .radius = 36};
    const karst_box watched = {{992, 992, -32}, {1087, 1087, 63}};
    assert_true(sculpt_both_worlds(fixture, brush, watched));
    brush.mode = KARST_BRUSH_SMOOTH;
    brush.radius = 40;
    assert_true(sculpt_both_worlds(fixture, brush, watched));
    assert_true(undo_edit(fixture->worlds[0]) && undo_edit(fixture->worlds[1]));
    assert_same_cells(fixture, watched);
}

static void test_backend_with_missing_callback_is_rejected(void **state) {
    const fixture *fixture = *state;
    karst_backend backend = compute_get_backend(fixture->compute);
    backend.collect = nullptr;
    assert_fails(karst_world_set_backend(fixture->worlds[0], &backend, &error), "all of its calls");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_brush_matches_cpu),
        cmocka_unit_test(test_displacement_brushes_keep_order_in_stroke),
        cmocka_unit_test(test_brushes_are_clipped_at_world_corner),
        cmocka_unit_test(test_brush_exceeding_slot_count_runs_in_batches),
        cmocka_unit_test(test_backend_with_missing_callback_is_rejected),
    };
    return cmocka_run_group_tests(tests, set_up_fixture, tear_down_fixture);
}
