#include "mesh/ground_rule.h"
#include "support/surface.h"
#include "support/test_grid.h"

#include <stdlib.h>

static const karst_box eight_chunks = {{-1, -1, -1}, {0, 0, 0}};

static int get_density(test_grid *grid, int3 cell) { return grid_get(grid, cell, CHANNEL_DENSITY); }

static bool is_opaque(test_grid *grid, int3 cell) {
    return block_is_opaque(grid_get(grid, cell, CHANNEL_BLOCK));
}

// ---- The reference ----

static void check_normal(test_grid *grid, const karst_ground_vertex *vertex, int3 solid,
                         int3 empty) {
    double fraction = compute_ground_crossing(get_density(grid, solid), get_density(grid, empty)) /
                      (double)KARST_GROUND_UNIT;
    int3 out = int3_subtract(empty, solid);
    const int outwards[3] = {out.x, out.y, out.z};
    double gradient[3];
    for (int axis = 0; axis < 3; axis++) {
        int3 step = get_face_normal(2 * axis + 1);
        int at_solid = get_density(grid, int3_add(solid, step)) -
                       get_density(grid, int3_subtract(solid, step));
        int at_empty = get_density(grid, int3_add(empty, step)) -
                       get_density(grid, int3_subtract(empty, step));
        gradient[axis] = at_solid + (at_empty - at_solid) * fraction;
        if (outwards[axis] && gradient[axis] * outwards[axis] <= 0)
            gradient[axis] = outwards[axis];
    }
    double length = point_length((karst_point){gradient[0], gradient[1], gradient[2]});
    for (int axis = 0; axis < 3; axis++)
        assert_true(fabs(vertex->normal[axis] - 127 * gradient[axis] / length) < 0.51);
}

static void check_light(test_grid *grid, const karst_ground_vertex *vertex, int3 origin, int3 solid,
                        int3 empty) {
    bool skirt = grid_get(grid, solid, CHANNEL_BLOCK) == KARST_AIR &&
                 is_opaque(grid, int3_add(solid, (int3){0, 1, 0}));
    bool known = !is_opaque(grid, empty) || !(is_opaque(grid, solid) || skirt);
    int3 from = int3_subtract(is_opaque(grid, empty) ? solid : empty, origin);
    karst_light light = light_unpack(known ? light_get_cell(&grid->light, from) : 0);
    assert_int_equal(vertex->light_weight, known ? 255 : 0);
    assert_memory_equal(
        &vertex->light,
        (&(karst_light){16 * light.sky, 16 * light.red, 16 * light.green, 16 * light.blue}),
        sizeof light);
}

// Weights each cell by its overlap with a cube of side 3 around the vertex.
static void check_coverage(test_grid *grid, const karst_ground_vertex *vertex, int3 lower,
                           int3 upper, int along) {
    const int3 step = int3_subtract(upper, lower);
    const double fraction = floor(along * 16.0 / KARST_GROUND_UNIT) / 16;
    double matching = 0, total = 0;
    FOR_BOX (cell, box_expand((karst_box){lower, upper}, 1)) {
        const double slice =
            point_dot(cell_to_point(int3_subtract(cell, lower)), cell_to_point(step));
        const int density = get_density(grid, cell);
        const double weight =
            density > 0 ? 0
                        : fmin(2 - fabs(slice - fraction), 1) *
                              clamp_int(density + COVERAGE_DEPTH, 0, COVERAGE_FULL_WEIGHT);
        total += weight;
        matching += grid_get(grid, cell, CHANNEL_MATERIAL) == vertex->material ? weight : 0;
    }
    const double expected = 1 + 254 * (16 * matching + 1) / (16 * total + 1);
    assert_int_equal(vertex->material_coverage, (int)(expected + 1e-9));
}

static void check_vertex(test_grid *grid, const karst_ground_vertex *vertex, int3 origin) {
    const int at[3] = {vertex->x - GROUND_MIDPOINT, vertex->y - GROUND_MIDPOINT,
                       vertex->z - GROUND_MIDPOINT};
    const int past[3] = {at[0] % KARST_GROUND_UNIT, at[1] % KARST_GROUND_UNIT,
                         at[2] % KARST_GROUND_UNIT};
    assert_int_equal(!past[0] + !past[1] + !past[2], 2);
    int3 lower = int3_add(origin, (int3){at[0] / KARST_GROUND_UNIT, at[1] / KARST_GROUND_UNIT,
                                         at[2] / KARST_GROUND_UNIT});
    int3 upper = int3_add(lower, (int3){past[0] > 0, past[1] > 0, past[2] > 0});
    bool rising = get_density(grid, lower) < 0;
    int3 solid = rising ? lower : upper, empty = rising ? upper : lower;
    assert_true(get_density(grid, solid) < 0 && get_density(grid, empty) > 0);

    int along = past[0] + past[1] + past[2];
    assert_int_equal(rising ? along : KARST_GROUND_UNIT - along,
                     compute_ground_crossing(get_density(grid, solid), get_density(grid, empty)));
    assert_int_equal(vertex->material, grid_get(grid, solid, CHANNEL_MATERIAL));
    check_normal(grid, vertex, solid, empty);
    check_light(grid, vertex, origin, solid, empty);
    if (vertex->material_coverage)
        check_coverage(grid, vertex, lower, upper, along);
}

static void check_material_order(const karst_mesh *mesh) {
    for (uint32_t first = 0; first < mesh->ground_index_count; first += 3) {
        const uint32_t *corners = &mesh->ground_indices[first];
        karst_material material = mesh->ground_vertices[corners[0]].material;
        assert_int_equal(mesh->ground_vertices[corners[1]].material == material &&
                             mesh->ground_vertices[corners[2]].material == material,
                         first < mesh->ground_plain_index_count);
        for (int corner = 0; first >= mesh->ground_plain_index_count && corner < 3; corner++)
            assert_true(mesh->ground_vertices[corners[corner]].material_coverage > 0);
    }
}

// Meshes every chunk, and checks each vertex.
static surface mesh_and_check_ground(test_grid *grid, void **state) {
    surface ground = {0};
    FOR_BOX (chunk, grid->chunks) {
        karst_mesh mesh = grid_build_mesh(grid, state, chunk);
        for (uint32_t index = 0; index < mesh.ground_vertex_count; index++)
            check_vertex(grid, &mesh.ground_vertices[index], get_chunk_origin(chunk));
        surface_add_ground(&ground, &mesh, get_chunk_origin(chunk));
        check_material_order(&mesh);
    }
    return ground;
}

static int quantize_distance(double distance) {
    int density = clamp_int((int)lround(distance * DENSITY_PER_CELL), DENSITY_ROCK, DENSITY_AIR);
    return density ? density : 1;
}

// ---- Tests ----

static void test_crossings_avoid_edge_ends_and_midpoints(void **state) {
    (void)state;
    for (int solid = DENSITY_ROCK; solid < 0; solid++)
        for (int empty = 1; empty <= DENSITY_AIR; empty++) {
            double exact = solid / (double)(solid - empty);
            double crossing = compute_ground_crossing(solid, empty) / (double)KARST_GROUND_UNIT;
            assert_true(crossing > 0 && crossing < 1 && fabs(crossing - 0.5) >= 1.0 / 64);
            assert_true(fabs(crossing - (fabs(exact - 0.5) < 1.0 / 64 ? 31.0 / 64 : exact)) <
                        0.001);
        }
}

static void test_random_ground_is_watertight_across_chunks(void **state) {
    random_stream random = {2};
    for (int scene = 0; scene < 3; scene++) {
        test_grid *grid = grid_create(eight_chunks);
        karst_block stone = find_test_block(grid->blocks, "stone");
        const karst_box cells = {{-10, -10, -10}, {10, 10, 10}};
        FOR_BOX (cell, cells) {
            int size = random_next(&random) % 2 ? 1 : random_next_int(&random, 1, DENSITY_AIR);
            grid_set(grid, cell, CHANNEL_DENSITY,
                     random_next_int(&random, 0, 3) <= scene ? -size : size);
            grid_set(grid, cell, CHANNEL_MATERIAL, random_next_int(&random, 0, scene) * 127);
            grid_set(grid, cell, CHANNEL_BLOCK,
                     random_next_int(&random, 0, 4) < scene ? stone : KARST_AIR);
        }
        packed_light *light = (packed_light *)grid->light.cells;
        for (size_t index = 0; index < sizeof grid->light.cells / sizeof *light; index++)
            light[index] = random_next(&random);
        surface ground = mesh_and_check_ground(grid, state);
        assert_closed(&ground, false);
        assert_true(surface_get_volume(&ground) > 0);
        surface_free(&ground);
        grid_destroy(grid);
    }
}

static void test_sphere_mesh_is_spherical(void **state) {
    test_grid *grid = grid_create(eight_chunks);
    const karst_box cells = {{-20, -20, -20}, {19, 19, 19}};
    FOR_BOX (cell, cells)
        grid_set(
            grid, cell, CHANNEL_DENSITY,
            quantize_distance(
                point_length(point_add(cell_to_point(cell), (karst_point){0.5, 0.5, 0.5})) - 14));
    surface ground = mesh_and_check_ground(grid, state);
    assert_closed(&ground, false);
    assert_true(fabs(surface_get_volume(&ground) / (4 * M_PI / 3 * 14 * 14 * 14) - 1) < 0.01);
    karst_mesh mesh = grid_build_mesh(grid, state, (int3){0});
    for (uint32_t index = 0; index < mesh.ground_vertex_count; index++) {
        karst_ground_vertex vertex = mesh.ground_vertices[index];
        karst_point at = {vertex.x, vertex.y, vertex.z};
        karst_point normal = {vertex.normal[0], vertex.normal[1], vertex.normal[2]};
        assert_true(point_dot(at, normal) / point_length(at) / point_length(normal) > 0.999);
    }
    surface_free(&ground);
    grid_destroy(grid);
}

static void test_single_sample_yields_closed_mesh(void **state) {
    for (int hollow = 0; hollow < 2; hollow++) {
        test_grid *grid = grid_create(eight_chunks);
        if (hollow)
            grid_set_box(grid, (karst_box){{-4, -4, -4}, {4, 4, 4}}, CHANNEL_DENSITY, DENSITY_ROCK);
        surface before = mesh_and_check_ground(grid, state);
        grid_set(grid, (int3){0}, CHANNEL_DENSITY, hollow ? 1 : -1);
        surface after = mesh_and_check_ground(grid, state);
        assert_closed(&after, false);
        assert_int_equal(after.count, before.count + 8);
        assert_true((surface_get_volume(&after) - surface_get_volume(&before)) * (hollow ? -1 : 1) >
                    1e-7);
        surface_free(&before);
        surface_free(&after);
        grid_destroy(grid);
    }
}

static void test_checkerboard_crosses_every_edge(void **state) {
    test_grid *grid = grid_create((karst_box){{0, 0, 0}, {1, 1, 1}});
    const karst_box samples = {{0, 0, 0}, {32, 32, 32}};
    FOR_BOX (cell, samples)
        grid_set(grid, cell, CHANNEL_DENSITY, (cell.x + cell.y + cell.z) & 1 ? 9 : -5);
    karst_mesh mesh = grid_build_mesh(grid, state, (int3){0});
    assert_int_equal(mesh.ground_vertex_count, 3 * 32 * 33 * 33);
    assert_int_equal(mesh.ground_index_count, 4 * 3 * CHUNK_CELLS);
    uint32_t highest = 0;
    for (uint32_t index = 0; index < mesh.ground_index_count; index++)
        highest = mesh.ground_indices[index] > highest ? mesh.ground_indices[index] : highest;
    assert_int_equal(highest, mesh.ground_vertex_count - 1);
    grid_destroy(grid);
}

// A floor partly inside a slope, and single blocks on it, at the corner of eight chunks.
static test_grid *make_blocks_on_slope(double rise_x, double rise_z) {
    test_grid *grid = grid_create(eight_chunks);
    const karst_box cells = {{-9, -22, -9}, {9, 22, 9}};
    FOR_BOX (cell, cells)
        grid_set(grid, cell, CHANNEL_DENSITY,
                 quantize_distance((cell.y + 0.3 - rise_x * cell.x - rise_z * cell.z) /
                                   point_length((karst_point){rise_x, 1, rise_z})));
    grid_set_box(grid, (karst_box){{-2, 0, -2}, {2, 0, 2}}, CHANNEL_BLOCK,
                 find_test_block(grid->blocks, "stone"));
    static const char *const names[] = {"stone", "slab", "fence", "stairs"};
    for (int index = 0; index < 4; index++) {
        int3 cell = {2 * index - 3, -20, 4};
        while (get_density(grid, cell) < 0)
            cell.y++;
        grid_set_block(grid, cell, names[index]);
    }
    return grid;
}

static void test_rays_from_air_never_hit_back_faces(void **state) {
    static const double rises[][2] = {{0, 0}, {0.3, 0.1}, {0.7, -0.7}, {-1, 0}};
    random_stream random = {3};
    for (size_t slope = 0; slope < COUNT_OF(rises); slope++) {
        test_grid *grid = make_blocks_on_slope(rises[slope][0], rises[slope][1]);
        surface all = mesh_and_check_ground(grid, state);
        FOR_BOX (chunk, eight_chunks) {
            karst_mesh mesh = grid_build_mesh(grid, state, chunk);
            surface_add_quads(&all, &mesh, get_chunk_origin(chunk));
            surface_add_models(&all, &mesh, get_chunk_origin(chunk));
        }
        for (int ray = 0; ray < 500; ray++) {
            karst_point ends[2];
            for (int end = 0; end < 2; end++) {
                double x = (random_next_unit(&random) - 0.5) * (end ? 10 : 16);
                double z = (random_next_unit(&random) - 0.5) * (end ? 10 : 16);
                double height = end ? -0.5 : 4.5;
                ends[end] = (karst_point){x, rises[slope][0] * x + rises[slope][1] * z + height, z};
            }
            karst_point direction = point_subtract(ends[1], ends[0]);
            const triangle *hit = surface_raycast(&all, ends[0], direction);
            assert_true(hit && point_dot(triangle_get_normal(hit), direction) < 0);
        }
        surface_free(&all);
        grid_destroy(grid);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_crossings_avoid_edge_ends_and_midpoints),
        cmocka_unit_test(test_random_ground_is_watertight_across_chunks),
        cmocka_unit_test(test_sphere_mesh_is_spherical),
        cmocka_unit_test(test_single_sample_yields_closed_mesh),
        cmocka_unit_test(test_checkerboard_crosses_every_edge),
        cmocka_unit_test(test_rays_from_air_never_hit_back_faces),
    };
    return cmocka_run_group_tests(tests, meshers_setup, meshers_teardown);
}
