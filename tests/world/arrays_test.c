// Tests karst_arrays, and the standalone mesher on caller-owned volumes.
#include "support/surface.h"
#include "support/world.h"

#include <stdlib.h>

enum { WIDTH = 70, HEIGHT = 33, DEPTH = 41, CELL_COUNT = WIDTH * HEIGHT * DEPTH };
static const karst_box VOLUME_BOX = {{0}, {WIDTH - 1, HEIGHT - 1, DEPTH - 1}};

static int get_volume_index(int3 cell) { return (cell.y * DEPTH + cell.z) * WIDTH + cell.x; }

static karst_mesher *open_mesher(karst_mesher_desc desc) {
    karst_mesher *mesher;
    assert_ok(karst_mesher_open(&mesher, &desc, &error));
    return mesher;
}

static karst_arrays *mesh_volume(karst_mesher *mesher, karst_volume volume) {
    karst_arrays *arrays;
    assert_ok(karst_mesher_volume(mesher, &volume, &arrays, &error));
    return arrays;
}

static karst_point get_vertex_vector(const float *array, uint32_t vertex) {
    return (karst_point){array[3 * vertex], array[3 * vertex + 1], array[3 * vertex + 2]};
}

// Also asserts that the parts of `arrays` cover its triangles in order, each with its own tile.
static surface build_surface(const karst_arrays *arrays) {
    surface surface = {0};
    uint32_t next = 0;
    long previous = -1;
    for (const karst_part *part = arrays->parts; part < arrays->parts + arrays->part_count;
         part++) {
        assert_int_equal(part->indices.first, next);
        assert_true(((long)part->opacity << 16 | part->tile) > previous);
        previous = (long)part->opacity << 16 | part->tile;
        for (; next < part->indices.first + part->indices.count; next += 3) {
            const uint32_t *corners = &arrays->indices[next];
            for (int corner = 0; corner < 3; corner++) {
                assert_true(corners[corner] < arrays->vertex_count &&
                            arrays->tiles[corners[corner]] == part->tile);
                assert_true(fabs(point_length(get_vertex_vector(arrays->normals, corners[corner])) -
                                 1) < 1e-5);
            }
            surface_add(&surface, get_vertex_vector(arrays->positions, corners[0]),
                        get_vertex_vector(arrays->positions, corners[1]),
                        get_vertex_vector(arrays->positions, corners[2]));
        }
    }
    assert_int_equal(next, arrays->index_count);
    return surface;
}

static void test_single_block_meshes_to_cube_with_face_tiles(void **state) {
    (void)state;
    const karst_block_desc blocks[] = {[1] = {.tiles = {10, 11, 12, 13, 14, 15}}};
    karst_mesher *mesher = open_mesher((karst_mesher_desc){blocks, COUNT_OF(blocks)});
    karst_arrays *cube = mesh_volume(mesher, (karst_volume){{1, 1, 1}, &(karst_block){1}});
    karst_mesher_close(mesher);
    assert_int_equal(cube->vertex_count, 24);
    surface surface = build_surface(cube);
    assert_closed(&surface, false);
    assert_true(fabs(surface_get_volume(&surface) - 1) < 1e-9);
    for (uint32_t vertex = 0; vertex < cube->vertex_count; vertex++) {
        const karst_face face = (karst_face)(cube->tiles[vertex] - 10);
        assert_true(point_dot(get_vertex_vector(cube->normals, vertex),
                              cell_to_point(get_face_normal(face))) == 1);
        assert_int_equal(cube->lights[vertex].sky, 16 * KARST_MAX_LIGHT);
        if (face / 2 != 1) // tiles are upright on side faces
            assert_true(cube->uvs[2 * vertex + 1] == 1 - cube->positions[3 * vertex + 1]);
    }
    surface_free(&surface);
    karst_arrays_free(cube);
}

static void test_mesh_volume_equals_block_count(void **state) {
    (void)state;
    static karst_block blocks[CELL_COUNT];
    random_stream random = {1};
    int count = 0;
    for (int index = 0; index < CELL_COUNT; index++) {
        blocks[index] =
            random_next_int(&random, 0, 9) ? 0 : (karst_block)random_next_int(&random, 4090, 4095);
        count += blocks[index] != 0;
    }
    karst_mesher *mesher = open_mesher((karst_mesher_desc){0});
    const karst_volume volume = {{WIDTH, HEIGHT, DEPTH}, blocks};
    karst_arrays *arrays = mesh_volume(mesher, volume);
    surface surface = build_surface(arrays);
    assert_true(fabs(surface_get_volume(&surface) - count) < 1e-6);
    assert_int_equal(arrays->part_count, 6);

    karst_mesh mesh;
    const int3 origin = {45, -3, 7};
    assert_ok(karst_mesher_chunk(mesher, &volume, origin, &mesh, &error));
    assert_true(mesh.quad_count > 0);
    for (uint32_t index = 0; index < mesh.quad_count; index++)
        assert_int_equal(
            mesh.quads[index].block,
            blocks[get_volume_index(int3_add(origin, quad_get_cells(mesh.quads[index]).low))]);
    surface_free(&surface);
    karst_arrays_free(arrays);
    karst_mesher_close(mesher);
}

static void test_ground_mesh_is_closed_at_chunk_and_volume_borders(void **state) {
    (void)state;
    static float distances[CELL_COUNT];
    static karst_material materials[CELL_COUNT];
    const karst_point centre = {32, 16, 20};
    FOR_BOX (cell, VOLUME_BOX) {
        const karst_point middle = point_add(cell_to_point(cell), (karst_point){0.5, 0.5, 0.5});
        distances[get_volume_index(cell)] =
            (float)point_length(point_subtract(middle, centre)) - 14;
        materials[get_volume_index(cell)] = cell.x < 32 ? 3 : 200;
    }
    karst_mesher *mesher = open_mesher((karst_mesher_desc){0});
    karst_volume volume = {{WIDTH, HEIGHT, DEPTH}, .distances = distances, .materials = materials};
    karst_arrays *sphere = mesh_volume(mesher, volume);
    surface surface = build_surface(sphere);
    assert_closed(&surface, false);
    assert_true(sphere->part_count == 2 && sphere->parts[0].tile == 3 &&
                sphere->parts[1].tile == 200);
    assert_true(sphere->vertex_count < sphere->index_count / 4); // most vertices are shared
    for (uint32_t vertex = 0; vertex < sphere->vertex_count; vertex++) {
        const karst_point out =
            point_subtract(get_vertex_vector(sphere->positions, vertex), centre);
        assert_true(fabs(point_length(out) - 14) < 0.06);
        assert_true(point_dot(out, get_vertex_vector(sphere->normals, vertex)) > 0.99 * 14);
    }
    surface_free(&surface);
    karst_arrays_free(sphere);

    const float edge_values[] = {-1, 0, -0.0F, INFINITY, -INFINITY, 1e30F, -1e-30F};
    random_stream random = {2};
    for (int index = 0; index < CELL_COUNT; index++)
        distances[index] = edge_values[random_next_int(&random, 0, COUNT_OF(edge_values) - 1)];
    volume.size = (int3){32, 3, 64};
    karst_arrays *noise = mesh_volume(mesher, volume);
    surface = build_surface(noise);
    assert_closed(&surface, false);
    surface_free(&surface);
    karst_arrays_free(noise);
    karst_mesher_close(mesher);
}

// The mesher skips uniform chunks of air, blocks or ground.
static void test_mesher_does_not_skip_almost_uniform_chunk(void **state) {
    (void)state;
    enum { SIDE = 40, COUNT = SIDE * SIDE * SIDE };
    static karst_block blocks[COUNT];
    static float distances[COUNT];
    karst_mesher *mesher = open_mesher((karst_mesher_desc){0});
    for (int solid = 0; solid < 2; solid++) {
        for (int index = 0; index < COUNT; index++) {
            blocks[index] = (karst_block)solid;
            distances[index] = solid ? -1 : 1;
        }
        const karst_volume volumes[] = {{{SIDE, SIDE, SIDE}, blocks},
                                        {{SIDE, SIDE, SIDE}, .distances = distances}};
        for (int has_outlier = 0; has_outlier < 2; has_outlier++) {
            for (const karst_volume *volume = volumes; volume < volumes + 2; volume++) {
                karst_mesh interior, boundary;
                assert_ok(karst_mesher_chunk(mesher, volume, (int3){2, 2, 2}, &interior, &error));
                assert_int_equal(interior.quad_count + interior.ground_index_count > 0,
                                 has_outlier);
                assert_ok(karst_mesher_chunk(mesher, volume, (int3){8, 2, 2}, &boundary, &error));
                assert_int_equal(boundary.quad_count + boundary.ground_index_count > 0,
                                 has_outlier || solid);
            }
            const int last = (33 * SIDE + 33) * SIDE + 33;
            blocks[last] = !solid;
            distances[last] = solid ? 1 : -1;
        }
    }
    karst_mesher_close(mesher);
}

static const karst_block_desc SHAPES[] = {
    [1] = {0},
    {.opacity = KARST_TRANSLUCENT},
    {KARST_SHAPE_SLAB, .state = "half=top"},
    {KARST_SHAPE_STAIRS, .state = "facing=west"},
    {KARST_SHAPE_FENCE},
    {KARST_SHAPE_WATER, KARST_TRANSLUCENT},
};
static const char *const NAMES[] = {
    "air", "stone", "ice", "stone_slab[half=top]", "stone_stairs[facing=west]", "fence", "water"};

typedef struct random_volume {
    karst_block numbers[CELL_COUNT], ids[COUNT_OF(NAMES)];
    float distances[CELL_COUNT];
} random_volume;

static void fill_random_volume(void *context, const karst_land *land) {
    const random_volume *random_volume = context;
    const karst_box part = box_intersect(get_chunk_bounds(cell_to_chunk(land->origin)), VOLUME_BOX);
    if (!box_is_empty(part))
        FOR_BOX (cell, part) {
            land->blocks[get_cell_index(cell)] =
                random_volume->ids[random_volume->numbers[get_volume_index(cell)]];
            land->distances[get_cell_index(cell)] =
                random_volume->distances[get_volume_index(cell)];
        }
}

static double compute_area_and_free(karst_arrays *arrays) {
    surface surface = build_surface(arrays);
    double area = surface_get_area(&surface);
    surface_free(&surface);
    karst_arrays_free(arrays);
    return area;
}

static void test_mesher_matches_world_with_same_cells(void **state) {
    (void)state;
    static random_volume random_volume;
    random_stream random = {3};
    FOR_BOX (cell, VOLUME_BOX) {
        const int number = random_next_int(&random, -30, COUNT_OF(NAMES) - 1);
        random_volume.numbers[get_volume_index(cell)] = (karst_block)max_int(number, 0);
        random_volume.distances[get_volume_index(cell)] =
            (float)(cell.y - 20 + 14 * sin(cell.x / 9.0 + cell.z / 7.0));
    }
    karst_world *world;
    assert_ok(karst_world_open(
        &world,
        &(karst_world_desc){.mode = KARST_OPEN_IN_MEMORY,
                            .generator = {"jumble", fill_random_volume, .context = &random_volume}},
        &error));
    for (size_t number = 0; number < COUNT_OF(NAMES); number++)
        random_volume.ids[number] = find_block(world, NAMES[number]);
    karst_mesher *mesher = open_mesher((karst_mesher_desc){SHAPES, COUNT_OF(SHAPES)});
    const karst_volume volume = {
        {WIDTH, HEIGHT, DEPTH}, random_volume.numbers, random_volume.distances};

    karst_viewer *viewer;
    assert_ok(karst_viewer_open(&viewer, world,
                                &(karst_viewer_desc){.at = {32, 16, 16}, .view = 32}, &error));
    int compared_count = 0;
    while (karst_viewer_describe(viewer).waiting) {
        assert_ok(karst_world_wait(world, &error));
        for (karst_mesh_event event; karst_viewer_next_mesh(viewer, &event); compared_count++) {
            karst_mesh mesh;
            karst_arrays *world_arrays, *volume_arrays;
            assert_ok(karst_mesher_chunk(mesher, &volume, event.origin, &mesh, &error));
            assert_int_equal(mesh.model_vertex_count, event.mesh.model_vertex_count);
            assert_int_equal(mesh.ground_index_count, event.mesh.ground_index_count);
            assert_ok(karst_mesh_unpack(world, &event.mesh, &world_arrays, &error));
            assert_ok(karst_mesher_unpack(mesher, &mesh, &volume_arrays, &error));
            assert_true(fabs(compute_area_and_free(world_arrays) -
                             compute_area_and_free(volume_arrays)) < 1e-3);
        }
    }
    assert_true(compared_count >= 8);
    karst_mesher_close(mesher);
    close_world(world);
}

static void test_mesher_applies_host_light_to_faces(void **state) {
    (void)state;
    karst_light lights[27];
    for (size_t index = 0; index < COUNT_OF(lights); index++)
        lights[index] = (karst_light){.red = 9, .blue = 200};
    karst_volume volume = {{3, 3, 3}, (karst_block[27]){[13] = 1}, .lights = lights};
    karst_mesher *mesher = open_mesher((karst_mesher_desc){0});
    karst_arrays *lit = mesh_volume(mesher, volume);
    for (size_t index = 0; index < COUNT_OF(lights); index++)
        lights[index].red = (uint8_t)(index % 3 * 4); // increases with x
    karst_arrays *gradient = mesh_volume(mesher, volume);
    volume.lights = nullptr;
    karst_arrays *skylit = mesh_volume(mesher, volume);
    for (int vertex = 0; vertex < 24; vertex++) {
        assert_memory_equal(&lit->lights[vertex], (&(karst_light){0, 144, 0, 240}), sizeof *lights);
        assert_memory_equal(&skylit->lights[vertex], &(karst_light){.sky = 240}, sizeof *lights);
        if (gradient->normals[3 * vertex] == 0)
            assert_int_equal(gradient->lights[vertex].red,
                             gradient->positions[3 * vertex] == 1 ? 32 : 96);
    }
    karst_arrays_free(gradient);
    karst_arrays_free(lit);
    karst_arrays_free(skylit);
    karst_mesher_close(mesher);
}

static bool try_mesher(karst_block_desc block, karst_volume volume, karst_allocator allocator,
                       karst_error *error) {
    const karst_block_desc blocks[] = {[1] = block, {KARST_SHAPE_WATER}};
    karst_mesher *mesher = nullptr;
    karst_arrays *arrays = nullptr;
    bool meshed = karst_mesher_open(&mesher, &(karst_mesher_desc){blocks, 3, allocator}, error) &&
                  karst_mesher_volume(mesher, &volume, &arrays, error);
    karst_arrays_free(arrays);
    karst_mesher_close(mesher);
    return meshed;
}

static void test_mesher_rejects_invalid_input(void **state) {
    (void)state;
    const karst_allocator default_allocator = {0};
    const karst_block_desc cube = {0};
    const karst_volume none = {0};
    assert_ok(try_mesher(cube, none, default_allocator, &error));
    assert_fails(
        try_mesher(cube, (karst_volume){{1, 1, 1}, &(karst_block){3}}, default_allocator, &error),
        "block 3 at index 0, but the mesher's last is 2");
    assert_fails(try_mesher(cube, (karst_volume){{1, 1, 1}, .distances = &(float){NAN}},
                            default_allocator, &error),
                 "NaN");
    assert_fails(try_mesher(cube, (karst_volume){{1, -1, 1}}, default_allocator, &error),
                 "1 by -1 by 1");
    assert_fails(try_mesher((karst_block_desc){99}, none, default_allocator, &error),
                 "block 1 has no such shape");
    assert_fails(try_mesher((karst_block_desc){KARST_SHAPE_WATER}, none, default_allocator, &error),
                 "second kind of water");
    assert_fails(
        try_mesher((karst_block_desc){.state = "facing=north"}, none, default_allocator, &error),
        "block '1' has no state 'facing'");
}

typedef struct failing_allocator {
    int remaining_count;
    size_t live_bytes;
} failing_allocator;

static void *reallocate_with_fault(void *context, void *block, size_t old_size, size_t size) {
    failing_allocator *failing_allocator = context;
    if (size && failing_allocator->remaining_count-- == 0)
        return nullptr;
    failing_allocator->live_bytes += size - old_size;
    if (size)
        return realloc(block, size);
    free(block);
    return nullptr;
}

static void test_mesher_survives_each_allocation_failure(void **state) {
    (void)state;
    const karst_volume volume = {{3, 1, 1}, (karst_block[]){1, 2, 0}, (float[]){1, 1, -1}};
    for (int success_count = 0;; success_count++) {
        failing_allocator failing_allocator = {.remaining_count = success_count};
        karst_error error = {0};
        bool meshed =
            try_mesher((karst_block_desc){KARST_SHAPE_FENCE}, volume,
                       (karst_allocator){reallocate_with_fault, &failing_allocator}, &error);
        assert_int_equal(failing_allocator.live_bytes, 0);
        assert_int_equal(meshed, failing_allocator.remaining_count >= 0);
        if (meshed)
            break;
        assert_int_equal(error.status, KARST_ERROR_MEMORY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_single_block_meshes_to_cube_with_face_tiles),
        cmocka_unit_test(test_mesh_volume_equals_block_count),
        cmocka_unit_test(test_ground_mesh_is_closed_at_chunk_and_volume_borders),
        cmocka_unit_test(test_mesher_does_not_skip_almost_uniform_chunk),
        cmocka_unit_test(test_mesher_matches_world_with_same_cells),
        cmocka_unit_test(test_mesher_applies_host_light_to_faces),
        cmocka_unit_test(test_mesher_rejects_invalid_input),
        cmocka_unit_test(test_mesher_survives_each_allocation_failure),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
