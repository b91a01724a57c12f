#include "formats/export/export.h"
#include "support/surface.h"
#include "support/temp_dir.h"
#include "support/test_grid.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static const karst_box eight_chunks = {{-1, -1, -1}, {0, 0, 0}};

static bool export_grid(test_grid *grid, const karst_export_desc *desc, karst_error *error) {
    cell_source source = grid_get_source(grid);
    export_job job = {.source = &source, .desc = *desc, .pool = grid->pool, .simd = simd_detect()};
    return export_box(&job, error);
}

static surface export_and_read_stl(test_grid *grid, void **state, karst_box box,
                                   karst_layers layers) {
    karst_export_desc desc = {
        .path = temp_dir_get_path(*state, "Out.StL"), .box = box, .layers = layers};
    assert_ok(export_grid(grid, &desc, &error));
    return surface_read_stl(desc.path);
}

static double measure_closed_volume(test_grid *grid, void **state, karst_box box,
                                    karst_layers layers) {
    surface solid = export_and_read_stl(grid, state, box, layers);
    assert_closed(&solid, false);
    double volume = surface_get_volume(&solid);
    surface_free(&solid);
    return volume;
}

static void test_stl_is_z_up_from_low_corner(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    grid_set_block(grid, (int3){-4, -3, -2}, "stone");
    surface cube =
        export_and_read_stl(grid, state, (karst_box){{-5, -5, -5}, {5, 5, 5}}, KARST_LAYERS_ALL);
    assert_int_equal(cube.count, 12);
    for (size_t index = 0; index < 3 * cube.count; index++) {
        karst_point at = cube.triangles[index / 3].corners[index % 3];
        assert_true(fabs(at.x - 1.5) == 0.5 && fabs(at.y + 3.5) == 0.5 && fabs(at.z - 2.5) == 0.5);
    }
    assert_true(fabs(surface_get_volume(&cube) - 1) < 1e-9);
    surface_free(&cube);
    grid_destroy(grid);
}

static void test_cubes_have_exact_volume(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    static const char *const names[] = {"air", "stone", "stone", "stone", "glass", "plant"};
    random_stream random = {4};
    const karst_box filled = {{-9, -9, -9}, {9, 9, 9}}, box = {{-7, -1, -12}, {0, 6, 5}};
    int cubes = 0;
    FOR_BOX (cell, filled) {
        int name = cell.y > 2 ? 1 : random_next_int(&random, 0, COUNT_OF(names) - 1);
        grid_set_block(grid, cell, names[name]);
        cubes += name > 0 && name < 5 && box_contains(box, cell);
    }
    assert_true(fabs(measure_closed_volume(grid, state, box, KARST_LAYERS_ALL) - cubes) <
                2e-4 * cubes); // each pinched edge is indented
    grid_destroy(grid);
}

static void test_each_shape_is_closed(void **state) {
    static const struct {
        const char *name;
        int sixteenths;
    } shapes[] = {{"slab[half=top]", 2048},
                  {"stairs[facing=east]", 3072},
                  {"fence", 256},
                  {"pane", 512},
                  {"door", 768},
                  {"torch", 40}};
    test_grid *grid = grid_create(eight_chunks);
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        grid_set_block(grid, (int3){0}, shapes[index].name);
        double volume = measure_closed_volume(grid, state, (karst_box){0}, KARST_LAYERS_BLOCKS);
        assert_true(fabs(volume * 4096 - shapes[index].sixteenths) < 1e-6);
    }
    grid_destroy(grid);
}

static bool splits_an_edge(karst_point point, const triangle *triangle) {
    for (int side = 0; side < 3; side++) {
        karst_point back = point_subtract(triangle->corners[side], point);
        karst_point on = point_subtract(triangle->corners[(side + 1) % 3], point);
        if (point_dot(back, on) < 0 && point_length(point_cross(back, on)) == 0)
            return true;
    }
    return false;
}

static void test_shapes_and_cubes_form_one_solid(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    grid_set_block(grid, (int3){-1, -1, 0}, "stone");
    grid_set_block(grid, (int3){0, -1, 0}, "slab");
    grid_set_block(grid, (int3){-1, 0, 0}, "fence");
    const karst_box box = {{-2, -2, -1}, {1, 0, 0}};
    surface joined = export_and_read_stl(grid, state, box, KARST_LAYERS_ALL);
    assert_closed(&joined, false);
    assert_true(fabs(surface_get_area(&joined) - (6 + 4 - 1 + 1)) < 1e-9); // no face is inside
    surface_free(&joined);

    static const char *const names[] = {
        "air",   "stone", "glass", "slab[half=top]",    "stairs[facing=west]",
        "fence", "pane",  "door",  "torch[facing=east]"};
    random_stream random = {6};
    for (int round = 0; round < 3; round++) {
        FOR_BOX (cell, box)
            grid_set_block(grid, cell, names[random_next_int(&random, 0, COUNT_OF(names) - 1)]);
        surface heap = export_and_read_stl(grid, state, box, KARST_LAYERS_ALL);
        assert_closed(&heap, false);
        for (size_t corner = 0; corner < 3 * heap.count; corner++)
            for (size_t other = 0; other < heap.count; other++)
                if (splits_an_edge(heap.triangles[corner / 3].corners[corner % 3],
                                   &heap.triangles[other]))
                    fail_msg("a T-junction in round %d", round);
        surface_free(&heap);
    }
    grid_destroy(grid);
}

static void test_ground_is_clipped_to_box(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    const karst_box cells = {{-32, -12, -32}, {31, 1, 31}};
    FOR_BOX (cell, cells) // level, at y = 0.25
        grid_set(grid, cell, CHANNEL_DENSITY, max_int(DENSITY_ROCK, cell.y * DENSITY_PER_CELL + 8));
    const karst_box across = {{-3, -4, 0}, {6, 5, 4}}, one_cell = {{-1, -5, -1}, {-1, -5, -1}};
    assert_true(fabs(measure_closed_volume(grid, state, across, KARST_LAYERS_GROUND) - 50 * 4.25) <
                1e-6);
    assert_true(fabs(measure_closed_volume(grid, state, one_cell, KARST_LAYERS_ALL) - 1) < 1e-6);

    // The overlap of the ground and a block with its skirt counts once.
    grid_set_block(grid, (int3){1, 0, 1}, "stone");
    assert_true(fabs(measure_closed_volume(grid, state, across, KARST_LAYERS_GROUND) - 212.5) <
                1e-6);
    assert_true(fabs(measure_closed_volume(grid, state, across, KARST_LAYERS_BLOCKS) - 1) < 1e-6);
    assert_true(fabs(measure_closed_volume(grid, state, across, KARST_LAYERS_ALL) - 213.25) < 1e-6);
    grid_set_block(grid, (int3){1, 0, 1}, "fence");
    assert_true(fabs(measure_closed_volume(grid, state, across, KARST_LAYERS_ALL) -
                     (212.5 + 0.75 / 16)) < 1e-6);
    grid_destroy(grid);
}

static void test_random_ground_is_closed_for_any_box(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    random_stream random = {5};
    const karst_box cells = {{-8, -8, -8}, {8, 8, 8}};
    FOR_BOX (cell, cells) {
        int size = random_next(&random) % 2 ? 1 : random_next_int(&random, 1, DENSITY_AIR);
        grid_set(grid, cell, CHANNEL_DENSITY, random_next(&random) % 2 ? size : -size);
    }
    static const karst_box boxes[] = {{{-6, -5, -4}, {4, 5, 6}},
                                      {{0, 0, 0}, {5, 5, 5}},
                                      {{-5, -5, -5}, {-1, -1, -1}},
                                      {{-1, -9, -9}, {0, 9, 9}}};
    for (size_t index = 0; index < COUNT_OF(boxes); index++) {
        double share = measure_closed_volume(grid, state, boxes[index], KARST_LAYERS_GROUND) /
                       box_get_volume(boxes[index]);
        assert_true(share > 0.3 && share < 0.7);
    }
    grid_destroy(grid);
}

static const char *const SCENE_BLOCKS[] = {"stone",
                                           "stone",
                                           "stone",
                                           "glass",
                                           "slab[half=top]",
                                           "slab",
                                           "stairs[facing=west]",
                                           "fence",
                                           "pane",
                                           "door",
                                           "torch[facing=east]",
                                           "plant"};

static void scatter_blocks(test_grid *grid, random_stream *random, karst_box box, int percent) {
    FOR_BOX (cell, box) {
        const char *name = SCENE_BLOCKS[random_next_int(random, 0, COUNT_OF(SCENE_BLOCKS) - 1)];
        grid_set_block(grid, cell, random_next_int(random, 0, 99) < percent ? name : "air");
    }
}

static void test_random_scenes_are_manifold(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    random_stream random = {21};
    const karst_box cells = {{-5, -5, -5}, {4, 4, 4}};
    for (int round = 0; round < 12; round++) {
        // With equal magnitudes, the surface passes exactly through the blocks' faces.
        const int max_density = round % 3 ? DENSITY_AIR : 1;
        FOR_BOX (cell, cells)
            grid_set(grid, cell, CHANNEL_DENSITY,
                     random_next_int(&random, 1, max_density) *
                         (random_next(&random) % 3 ? 1 : -1));
        scatter_blocks(grid, &random, cells, round % 4 * 12 + 2);
        const karst_export_desc desc = {.path = temp_dir_get_path(*state, "out.stl"),
                                        .box = {{-4, -3, -round % 5}, {round % 4, 3, 3}},
                                        .max_error = round % 2 * 0.7};
        assert_ok(export_grid(grid, &desc, &error));
        surface solid = surface_read_stl(desc.path);
        assert_closed(&solid, false);
        surface_free(&solid);
    }
    grid_destroy(grid);
}

// Returns the number of shells of `solid` that enclose `point`.
static int compute_winding(const surface *solid, karst_point point) {
    int winding = 0;
    for (const triangle *at = solid->triangles; at < solid->triangles + solid->count; at++) {
        int turns = 0;
        for (int side = 0; side < 3; side++) {
            const karst_point from = at->corners[side], to = at->corners[(side + 1) % 3];
            turns += (from.x - point.x) * (to.y - point.y) > (from.y - point.y) * (to.x - point.x)
                         ? 1
                         : -1;
        }
        if (abs(turns) == 3 &&
            turns * point_dot(triangle_get_normal(at), point_subtract(at->corners[0], point)) > 0)
            winding += turns / 3;
    }
    return winding;
}

static double get_slope_distance(karst_point at) {
    return 0.25 * at.x + 0.75 * at.y - 0.5 * at.z + 0.1;
}

static void test_union_encloses_blocks_and_ground_once(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    random_stream random = {22};
    const karst_box box = {{-3, -2, -2}, {2, 1, 1}}, cells = box_expand(box, 1);
    FOR_BOX (cell, cells) {
        const karst_point centre = point_add(cell_to_point(cell), (karst_point){0.5, 0.5, 0.5});
        grid_set(grid, cell, CHANNEL_DENSITY,
                 (int)lround(get_slope_distance(centre) * DENSITY_PER_CELL));
    }
    scatter_blocks(grid, &random, box, 30);
    surface both = export_and_read_stl(grid, state, box, KARST_LAYERS_ALL);
    surface blocks = export_and_read_stl(grid, state, box, KARST_LAYERS_BLOCKS);
    assert_closed(&both, false);
    int counts[2] = {0};
    for (int sample = 0; sample < 3000; sample++) {
        const karst_point offset = {(random_next_int(&random, 0, 95) + 0.37) / 16,
                                    (random_next_int(&random, 0, 63) + 0.53) / 16,
                                    (random_next_int(&random, 0, 63) + 0.61) / 16};
        const karst_point in_file = {offset.x, -offset.z, offset.y},
                          at = point_add(offset, cell_to_point(box.low));
        const karst_point centre =
            point_add(cell_to_point(point_to_cell(at)), (karst_point){0.5, 0.5, 0.5});
        const int winding = compute_winding(&both, in_file);
        assert_in_range(winding, 0, 1);
        if (compute_winding(&blocks, in_file) || get_slope_distance(at) < -0.04)
            assert_int_equal(winding, 1);
        else if (get_slope_distance(at) > 0.04 && get_slope_distance(centre) > 0) // not in a skirt
            assert_int_equal(winding, 0);
        counts[winding]++;
    }
    assert_true(counts[0] > 500 && counts[1] > 500);
    surface_free(&both);
    surface_free(&blocks);
    grid_destroy(grid);
}

static void test_millimetres_scale_stl(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    grid_set_block(grid, (int3){0}, "stone");
    const karst_export_desc desc = {.path = temp_dir_get_path(*state, "out.stl"),
                                    .millimetres = 2.5};
    assert_ok(export_grid(grid, &desc, &error));
    surface cube = surface_read_stl(desc.path);
    assert_true(fabs(surface_get_volume(&cube) - 2.5 * 2.5 * 2.5) < 1e-9);
    surface_free(&cube);
    grid_destroy(grid);
}

static void test_invalid_requests_fail(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    karst_export_desc desc = {.path = temp_dir_get_path(*state, "out.txt")};
    assert_fails(export_grid(grid, &desc, &error), "out.txt': the name must end in .");
    desc.path = temp_dir_get_path(*state, "nowhere/out.stl");
    assert_fails(export_grid(grid, &desc, &error), "out.stl': No such file or directory");
    desc = (karst_export_desc){.path = temp_dir_get_path(*state, "out.stl"),
                               .box = get_world_bounds()};
    assert_fails(export_grid(grid, &desc, &error),
                 "2000000001 by 4096 by 2000000001 cells: the limit");
    desc = (karst_export_desc){.path = temp_dir_get_path(*state, "out.stl"), .millimetres = -1};
    assert_fails(export_grid(grid, &desc, &error), "millimetres is -1");
    desc = (karst_export_desc){.path = desc.path, .max_error = NAN};
    assert_fails(export_grid(grid, &desc, &error), "max_error is nan");
    desc = (karst_export_desc){.path = temp_dir_get_path(*state, "out.glb"), .millimetres = 2};
    assert_fails(export_grid(grid, &desc, &error), "millimetres applies only to .stl");
    desc = (karst_export_desc){.path = temp_dir_get_path(*state, "out.vox"), .max_error = 1};
    assert_fails(export_grid(grid, &desc, &error), "max_error applies only to");
    assert_int_equal(count_files(*state), 0);
    grid_destroy(grid);
}

static bool cancel_at_half(void *context, double done) {
    double *last = context;
    assert_true(done >= *last);
    *last = done;
    return done < 0.5;
}

static void test_failed_export_preserves_existing_file(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    const karst_box box = {{-9, -9, -9}, {9, 9, 9}};
    grid_set_box(grid, box, CHANNEL_BLOCK, find_test_block(grid->blocks, "stone"));
    surface old = export_and_read_stl(grid, state, (karst_box){0}, KARST_LAYERS_ALL);

    double done = 0;
    karst_export_desc desc = {.path = temp_dir_get_path(*state, "Out.StL"),
                              .box = box,
                              .progress = {cancel_at_half, &done}};
    karst_error error;
    assert_false(export_grid(grid, &desc, &error));
    assert_int_equal(error.status, KARST_ERROR_CANCELLED);
    assert_true(done == 0.5);

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, before.rlim_max});
    desc.progress.report = nullptr;
    bool written = export_grid(grid, &desc, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_true(!written && strstr(error.message, "File too large"));

    surface kept = surface_read_stl(desc.path);
    assert_int_equal(kept.count, old.count);
    assert_int_equal(count_files(*state), 1);
    surface_free(&old);
    surface_free(&kept);
    grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_stl_is_z_up_from_low_corner),
        temp_dir_test(test_cubes_have_exact_volume),
        temp_dir_test(test_each_shape_is_closed),
        temp_dir_test(test_shapes_and_cubes_form_one_solid),
        temp_dir_test(test_ground_is_clipped_to_box),
        temp_dir_test(test_random_ground_is_closed_for_any_box),
        temp_dir_test(test_random_scenes_are_manifold),
        temp_dir_test(test_union_encloses_blocks_and_ground_once),
        temp_dir_test(test_millimetres_scale_stl),
        temp_dir_test(test_invalid_requests_fail),
        temp_dir_test(test_failed_export_preserves_existing_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
