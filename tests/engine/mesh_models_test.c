// Shapes other than cubes, and water.
#include "grid/patch.h"
#include "support/surface.h"
#include "support/test_grid.h"

#include <stdlib.h>

static const karst_box eight_chunks = {{-1, -1, -1}, {0, 0, 0}};

// Each face must be in the range of its opacity.
static karst_mesh build_checked_mesh(test_grid *grid, void **state, int3 chunk) {
    karst_mesh mesh = grid_build_mesh(grid, state, chunk);
    for (karst_opacity opacity = 0; opacity < KARST_OPACITY_COUNT; opacity++) {
        karst_range range = mesh.model_ranges[opacity];
        for (uint32_t index = range.first; index < range.first + range.count; index++)
            assert_int_equal(block_table_get_variant(grid->blocks, mesh.model_vertices[index].block)
                                 ->info.opacity,
                             opacity);
    }
    return mesh;
}

static surface collect_model_triangles(test_grid *grid, void **state) {
    surface models = {0};
    FOR_BOX (chunk, grid->chunks) {
        karst_mesh mesh = build_checked_mesh(grid, state, chunk);
        surface_add_models(&models, &mesh, get_chunk_origin(chunk));
    }
    return models;
}

static size_t count_faces(test_grid *grid, void **state) {
    surface models = collect_model_triangles(grid, state);
    size_t faces = models.count / 2;
    surface_free(&models);
    return faces;
}

static void test_faces_between_shapes_are_culled(void **state) {
    static const struct {
        const char *west, *east;
        size_t faces;
    } pairs[] = {
        {"slab", "air", 6},       {"slab", "stone", 5},
        {"slab", "slab", 10},     {"slab", "slab[half=top]", 12},
        {"slab", "glass", 6},     {"stairs", "air", 11},
        {"stairs", "stairs", 18}, {"stairs", "slab", 15},
        {"fence", "air", 6},      {"fence", "fence", 28},
        {"pane", "stone", 9},     {"ladder[facing=west]", "stone", 1},
        {"door", "air", 6},       {"plant", "stone", 2},
    };
    test_grid *grid = grid_create(eight_chunks);
    for (size_t pair = 0; pair < COUNT_OF(pairs); pair++) {
        grid_set_block(grid, (int3){-1, 0, 0}, pairs[pair].west);
        grid_set_block(grid, (int3){0, 0, 0}, pairs[pair].east);
        size_t faces = count_faces(grid, state);
        if (faces != pairs[pair].faces)
            fail_msg("%s beside %s has %zu faces", pairs[pair].west, pairs[pair].east, faces);
    }
    grid_destroy(grid);
}

static void test_slab_winding_and_texture_coordinates(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    grid_set_block(grid, (int3){0}, "slab");
    surface slab = collect_model_triangles(grid, state);
    assert_closed(&slab, false);
    assert_true(fabs(surface_get_volume(&slab) - 0.5) < 1e-9);
    karst_mesh mesh = build_checked_mesh(grid, state, (int3){0});
    for (uint32_t index = 0; index < mesh.model_vertex_count; index++) {
        karst_model_vertex at = mesh.model_vertices[index];
        const int from_the_left[KARST_FACE_COUNT] = {at.z, 512 - at.z, at.x,
                                                     at.x, 512 - at.x, at.x};
        assert_int_equal(at.u, from_the_left[at.face] / 4);
        if (at.face / 2 != 1)
            assert_int_equal(at.v, at.y ? 64 : 128);
    }
    surface_free(&slab);
    grid_destroy(grid);
}

static void test_door_texture_aligns_with_hinges(void **state) {
    static const char *const names[] = {"door[facing=east]", "door[facing=east,open=true]"};
    test_grid *grid = grid_create(eight_chunks);
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        grid_set_block(grid, (int3){0}, names[name]);
        karst_mesh mesh = build_checked_mesh(grid, state, (int3){0});
        assert_int_equal(mesh.model_vertex_count, 24);
        for (uint32_t index = 0; index < mesh.model_vertex_count; index++) {
            karst_model_vertex at = mesh.model_vertices[index];
            if (at.face / 2 == (name ? 2 : 0))
                assert_int_equal(at.u, (name ? at.x : at.z) / 4);
        }
    }
    grid_destroy(grid);
}

static void test_plants_and_torches_snap_to_ground(void **state) {
    static const char *const names[] = {"plant", "torch"};
    test_grid *grid = grid_create(eight_chunks);
    grid_set_box(grid, (karst_box){{-3, -1, -3}, {3, -1, 3}}, CHANNEL_DENSITY, -8);
    grid_set_box(grid, (karst_box){{-3, 0, -3}, {3, 0, 3}}, CHANNEL_DENSITY, 24);
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        grid_set_block(grid, (int3){0}, names[name]);
        karst_mesh mesh = build_checked_mesh(grid, state, (int3){0});
        int lowest = KARST_MODEL_UNIT;
        for (uint32_t index = 0; index < mesh.model_vertex_count; index++)
            lowest = min_int(lowest, mesh.model_vertices[index].y);
        assert_int_equal(lowest, -KARST_MODEL_UNIT / 4);
    }
    grid_destroy(grid);
}

static void test_model_buffer_grows_for_waterlogged_fences(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    const karst_box cells = get_chunk_bounds((int3){0});
    grid_set_box(grid, cells, CHANNEL_BLOCK, find_test_block(grid->blocks, "fence"));
    FOR_BOX (cell, cells)
        grid_set(grid, cell, CHANNEL_WATER, (cell.x + cell.y + cell.z) % 2 * 3);
    int posts = 4 * CHUNK_CELLS + 2 * CHUNK_ROWS, rails = 4 * 8 * 31 * CHUNK_ROWS,
        water = 3 * CHUNK_CELLS;
    assert_int_equal(grid_build_mesh(grid, state, (int3){0}).model_vertex_count,
                     4 * (posts + rails + water));
    grid_destroy(grid);
}

static void test_level_water_merges_to_one_quad_per_chunk(void **state) {
    test_grid *grid = grid_create((karst_box){{-1, -2, -1}, {1, 0, 1}});
    grid_set_box(grid, (karst_box){{-32, -64, -32}, {63, 9, 63}}, CHANNEL_WATER,
                 KARST_WATER_SOURCE);
    grid_set_block(grid, (int3){4, 9, 4}, "plant"); // which shares its cell
    karst_mesh mesh = build_checked_mesh(grid, state, (int3){0});
    assert_int_equal(mesh.quad_count, 1);
    assert_int_equal(mesh.quad_ranges[KARST_TRANSLUCENT][KARST_FACE_TOP].count, 1);
    assert_int_equal(mesh.quads[0].block, grid->blocks->water);
    karst_box cells = quad_get_cells(mesh.quads[0]);
    assert_true(int3_equal(cells.low, (int3){0, 9, 0}) &&
                int3_equal(cells.high, (int3){31, 9, 31}));
    assert_int_equal(mesh.model_ranges[KARST_TRANSLUCENT].count, 0);
    mesh = build_checked_mesh(grid, state, (int3){0, -1, 0});
    assert_int_equal(mesh.quad_count + mesh.model_vertex_count, 0);
    grid_destroy(grid);
}

static void test_flowing_water_mesh_is_watertight(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    const karst_box pool = {{-7, -1, -7}, {7, -1, 7}};
    FOR_BOX (cell, pool)
        grid_set(grid, cell, CHANNEL_WATER, max_int(0, 7 - abs(cell.x) - abs(cell.z)));
    grid_set_box(grid, (karst_box){{0, 0, 0}, {0, 3, 0}}, CHANNEL_WATER, 7);
    surface water = collect_model_triangles(grid, state);
    assert_closed(&water, false);
    assert_true(surface_get_volume(&water) > 4);

    // The surface descends monotonically from the waterfall.
    for (int x = 1; x < 7; x++) {
        const triangle *top =
            surface_raycast(&water, (karst_point){x + 0.3, 9, 0.6}, (karst_point){0, -1, 0});
        assert_true(top && triangle_get_normal(top).x > 0);
    }
    surface_free(&water);
    grid_destroy(grid);
}

static void test_water_surface_extends_into_shore(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    const karst_box lake = {{-4, -1, -4}, {-1, -1, -1}};
    grid_set_box(grid, (karst_box){{-9, -3, -9}, {9, -1, 9}}, CHANNEL_DENSITY, -4);
    grid_set_box(grid, lake, CHANNEL_DENSITY, 4);
    grid_set_box(grid, lake, CHANNEL_WATER, KARST_WATER_SOURCE);
    surface rim = collect_model_triangles(grid, state);
    assert_int_equal(rim.count, 2 * (6 * 6 - 4 * 4));
    for (size_t index = 0; index < 3 * rim.count; index++) {
        karst_point at = rim.triangles[index / 3].corners[index % 3];
        bool outer = fmax(fabs(at.x + 2), fabs(at.z + 2)) == 3;
        assert_true(outer ? at.y < -0.5 : at.y == -1.0 / 8);
    }
    assert_int_equal(build_checked_mesh(grid, state, (int3){-1, -1, -1}).quad_count, 1);
    surface_free(&rim);
    grid_destroy(grid);
}

// Returns whether a triangle of `water` has the edge from `to` to `from`.
static bool has_opposite_edge(const surface *water, karst_point from, karst_point to) {
    for (size_t index = 0; index < 3 * water->count; index++) {
        const karst_point *corners = water->triangles[index / 3].corners;
        if (point_length(point_subtract(corners[index % 3], to)) == 0 &&
            point_length(point_subtract(corners[(index + 1) % 3], from)) == 0)
            return true;
    }
    return false;
}

// The ground is the plane y = -`gradient` x, and the stream runs down it across chunk borders.
static void assert_stream_follows_slope(void **state, double gradient) {
    test_grid *grid = grid_create(eight_chunks);
    const double scale = 1 / hypot(1, gradient);
    FOR_BOX (cell, ((karst_box){{-9, -30, -4}, {9, 30, 4}}))
        grid_set(grid, cell, CHANNEL_DENSITY,
                 (int8_t)density_from_distance((int)lround(
                     (cell.y + 0.5 + gradient * (cell.x + 0.5)) * scale * DENSITY_PER_CELL)));
    for (int x = -5; x <= 5; x++) {
        const int bed = (int)ceil(-gradient * (x + 0.5) - 0.5);
        const int top = x > -5 ? (int)ceil(-gradient * (x - 0.5) - 0.5) : bed;
        grid_set_box(grid, (karst_box){{x, bed, 0}, {x, top, 0}}, CHANNEL_WATER, WATER_FALLING);
    }
    surface water = collect_model_triangles(grid, state);
    for (int step = -40; step <= 40; step++) {
        const triangle *top =
            surface_raycast(&water, (karst_point){step / 10.0, 30, 0.45}, (karst_point){0, -1, 0});
        assert_non_null(top);
        const karst_point normal = triangle_get_normal(top);
        assert_true(point_dot(normal, (karst_point){gradient * scale, scale, 0}) >
                    0.9 * point_length(normal));
    }
    // The sheet is thin, and its only open edges are under the ground.
    for (size_t index = 0; index < 3 * water.count; index++) {
        const karst_point *corners = water.triangles[index / 3].corners;
        const karst_point at = corners[index % 3];
        assert_true((at.y + gradient * at.x) * scale <
                    (has_opposite_edge(&water, at, corners[(index + 1) % 3]) ? 0.55 : 0));
    }
    surface_free(&water);
    grid_destroy(grid);
}

static void test_stream_is_continuous_sheet_on_any_slope(void **state) {
    static const double gradients[] = {0.13, 0.577, 1.3, 2.7};
    for (size_t index = 0; index < COUNT_OF(gradients); index++)
        assert_stream_follows_slope(state, gradients[index]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_faces_between_shapes_are_culled),
        cmocka_unit_test(test_slab_winding_and_texture_coordinates),
        cmocka_unit_test(test_door_texture_aligns_with_hinges),
        cmocka_unit_test(test_plants_and_torches_snap_to_ground),
        cmocka_unit_test(test_model_buffer_grows_for_waterlogged_fences),
        cmocka_unit_test(test_level_water_merges_to_one_quad_per_chunk),
        cmocka_unit_test(test_flowing_water_mesh_is_watertight),
        cmocka_unit_test(test_water_surface_extends_into_shore),
        cmocka_unit_test(test_stream_is_continuous_sheet_on_any_slope),
    };
    return cmocka_run_group_tests(tests, meshers_setup, meshers_teardown);
}
