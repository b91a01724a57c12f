// Compares the block mesher with a reference that processes one face at a time.
#include "support/surface.h"
#include "support/test_grid.h"

#include <stdlib.h>

static const karst_box padding = {{-1, -1, -1}, {1, 1, 1}};
static const karst_box with_border = {{-1, -1, -1}, {32, 32, 32}};
static const karst_box padded_bounds = {{-2, -2, -2}, {33, 33, 33}};

// ---- The reference ----

static bool is_inside_ground(test_grid *grid, int3 cell) {
    return grid_get(grid, cell, CHANNEL_DENSITY) < 0;
}

static karst_block get_drawn_block(test_grid *grid, int3 cell) {
    karst_block block = grid_get(grid, cell, CHANNEL_BLOCK);
    karst_block above = grid_get(grid, int3_add(cell, (int3){0, 1, 0}), CHANNEL_BLOCK);
    return block == KARST_AIR && is_inside_ground(grid, cell) && block_is_opaque(above) ? above
                                                                                        : block;
}

static bool is_solid(test_grid *grid, int3 cell) {
    return block_is_opaque(get_drawn_block(grid, cell));
}
static bool blocks_light(test_grid *grid, int3 cell) {
    return is_solid(grid, cell) || is_inside_ground(grid, cell);
}

// Returns true if no closed face lies between the adjacent cells `from` and `to`.
static bool is_open_between(test_grid *grid, int3 from, int3 to) {
    karst_face face = 0;
    while (!int3_equal(int3_add(from, get_face_normal(face)), to))
        face++;
    const block_variant *first =
        block_table_get_variant(grid->blocks, grid_get(grid, from, CHANNEL_BLOCK));
    const block_variant *second =
        block_table_get_variant(grid->blocks, grid_get(grid, to, CHANNEL_BLOCK));
    return !((first->light_barriers >> face | second->light_barriers >> (face ^ 1)) & 1);
}

static int3 get_face_offset(karst_face face, int u, int v) {
    return face / 2 == 0 ? (int3){0, v, u} : face / 2 == 1 ? (int3){u, 0, v} : (int3){u, v, 0};
}

static bool is_visible(test_grid *grid, int3 cell, karst_face face) {
    karst_block block = get_drawn_block(grid, cell);
    int3 front = int3_add(cell, get_face_normal(face));
    if (!variant_is_cube(block_table_get_variant(grid->blocks, block)) || is_solid(grid, front) ||
        get_drawn_block(grid, front) == block || !is_open_between(grid, cell, front))
        return false;
    karst_box round = {int3_add(int3_min(cell, front), get_face_offset(face, -1, -1)),
                       int3_add(int3_max(cell, front), get_face_offset(face, 1, 1))};
    FOR_BOX (at, round)
        if (!is_inside_ground(grid, at))
            return true;
    return false;
}

typedef struct corner_shade {
    int occlusion;
    int light[4];
} corner_shade;

static corner_shade shade_corner(test_grid *grid, int3 cell, karst_face face, int corner) {
    int u = corner & 1 ? 1 : -1, v = corner & 2 ? 1 : -1;
    int3 front = int3_add(cell, get_face_normal(face));
    const int3 cells[4] = {front, int3_add(front, get_face_offset(face, u, 0)),
                           int3_add(front, get_face_offset(face, 0, v)),
                           int3_add(front, get_face_offset(face, u, v))};
    int sides = is_solid(grid, cells[1]) + is_solid(grid, cells[2]);
    corner_shade shade = {.occlusion = sides == 2 ? 3 : sides + is_solid(grid, cells[3])};

    bool counts[4] = {true};
    for (int side = 1; side <= 2; side++) {
        counts[side] =
            !blocks_light(grid, cells[side]) && is_open_between(grid, front, cells[side]);
        counts[3] |= counts[side] && !blocks_light(grid, cells[3]) &&
                     is_open_between(grid, cells[side], cells[3]);
    }
    for (int channel = 0; channel < 4; channel++) {
        int sum = 0;
        for (int index = 0; index < 4; index++)
            sum += counts[index] * (light_get_cell(&grid->light, cells[index]) >> 4 * channel & 15);
        shade.light[channel] = 16 * sum / (1 + counts[1] + counts[2] + counts[3]);
    }
    return shade;
}

// Asserts that the quad shades every corner of each of its faces as the unmerged face would.
static void check_face(test_grid *grid, karst_quad quad, const karst_quad_light *light, int3 cell) {
    karst_box cells = quad_get_cells(quad);
    karst_face face = quad_get_face(quad);
    int3 size = int3_subtract(cells.high, cells.low);
    int flat =
        ((face / 2 == 0 ? size.z : size.x) ? 1 : 0) | ((face / 2 == 1 ? size.z : size.y) ? 2 : 0);
    assert_true(is_visible(grid, cell, face));
    assert_int_equal(quad.block, get_drawn_block(grid, cell));
    for (int corner = 0; light && corner < 4; corner++) {
        corner_shade shade = shade_corner(grid, cell, face, corner);
        const int ends[2] = {corner, corner & ~flat};
        for (int end = 0; end < 2; end++) {
            const uint8_t *channels = (const uint8_t *)&light->corners[ends[end]];
            assert_int_equal(quad.occlusion >> 2 * ends[end] & 3, shade.occlusion);
            for (int channel = 0; channel < 4; channel++) // a third may round either way
                assert_in_range(channels[channel], shade.light[channel], shade.light[channel] + 1);
        }
    }
}

// Returns how many faces there are before merging.
static int check_mesh(test_grid *grid, const karst_mesh *mesh) {
    uint8_t *drawn = calloc(CHUNK_CELLS, 1);
    uint32_t next = 0;
    for (karst_opacity opacity = 0; opacity < KARST_OPACITY_COUNT; opacity++)
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
            karst_range range = mesh->quad_ranges[opacity][face];
            assert_int_equal(range.first, next);
            for (; next < range.first + range.count; next++) {
                karst_quad quad = mesh->quads[next];
                assert_int_equal(quad_get_face(quad), face);
                assert_int_equal(block_table_get_variant(grid->blocks, quad.block)->info.opacity,
                                 opacity);
                karst_box cells = quad_get_cells(quad);
                FOR_BOX (cell, cells) {
                    check_face(grid, quad, mesh->quad_lights ? &mesh->quad_lights[next] : nullptr,
                               cell);
                    assert_false(drawn[get_cell_index(cell)] >> face & 1);
                    drawn[get_cell_index(cell)] |= 1 << face;
                }
            }
        }
    assert_int_equal(next, mesh->quad_count);

    int faces = 0;
    const karst_box chunk = get_chunk_bounds((int3){0});
    FOR_BOX (cell, chunk)
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
            bool is_drawn = drawn[get_cell_index(cell)] >> face & 1;
            faces += is_drawn;
            assert_true(is_drawn || !is_visible(grid, cell, face));
        }
    free(drawn);
    return faces;
}

static int check_chunk(test_grid *grid, void **state, uint32_t *quad_count) {
    karst_mesh mesh = grid_build_mesh(grid, state, (int3){0});
    *quad_count = mesh.quad_count;
    return check_mesh(grid, &mesh);
}

// ---- Scenes ----

static karst_box pick_random_box(random_stream *random, int longest) {
    int3 low = {random_next_int(random, -8, 33), random_next_int(random, -8, 33),
                random_next_int(random, -8, 33)};
    int3 size = {random_next_int(random, 0, longest), random_next_int(random, 0, longest),
                 random_next_int(random, 0, longest)};
    return box_intersect((karst_box){low, int3_add(low, size)}, padded_bounds);
}

// Per channel, light falls by one per cell from a random box. Light-blocking cells get arbitrary
// values.
static void fill_random_light(test_grid *grid, random_stream *random) {
    karst_box sources[4];
    for (int channel = 0; channel < 4; channel++)
        sources[channel] = pick_random_box(random, channel ? 0 : 40);
    FOR_BOX (cell, with_border) {
        int light = 0;
        for (int channel = 0; channel < 4; channel++) {
            int3 gap = int3_subtract(
                cell, int3_min(int3_max(cell, sources[channel].low), sources[channel].high));
            light |= max_int(0, 15 - abs(gap.x) - abs(gap.y) - abs(gap.z)) << 4 * channel;
        }
        grid->light.cells[cell.y + 1][cell.z + 1][cell.x + 1] =
            blocks_light(grid, cell) ? random_next(random) : light;
    }
}

static void set_shaded(void **state, bool shaded) {
    mesher **meshers = *state;
    mesher_set_shaded(meshers[0], shaded);
    mesher_set_shaded(meshers[1], shaded);
}

static void test_random_boxes_match_reference(void **state) {
    static const char *const names[] = {"air",
                                        "air",
                                        "stone",
                                        "stone",
                                        "dirt",
                                        "log[axis=x]",
                                        "glass",
                                        "leaves",
                                        "lamp_red",
                                        "slab",
                                        "stairs[facing=east,half=top]",
                                        "stairs",
                                        "stairs[facing=west]",
                                        "stairs[facing=south]"};
    random_stream random = {1};
    for (int scene = 0; scene < 12; scene++) {
        test_grid *grid = grid_create(padding);
        int longest = scene % 3 == 0 ? 3 : 8 * (scene % 4 + 1);
        for (int box = 0; box < 6000 / (longest * longest) + 12; box++) {
            karst_box cells = pick_random_box(&random, longest);
            if (box_is_empty(cells))
                continue;
            if (scene % 2 && box % 4 == 0)
                grid_set_box(grid, cells, CHANNEL_DENSITY, -20);
            else
                grid_set_box(
                    grid, cells, CHANNEL_BLOCK,
                    find_test_block(grid->blocks, names[random_next(&random) % COUNT_OF(names)]));
        }
        fill_random_light(grid, &random);
        uint32_t quads;
        int faces = check_chunk(grid, state, &quads);
        assert_in_range(quads, 1, faces - 1);
        if (scene < 6) {
            uint32_t unshaded_quads;
            set_shaded(state, false);
            assert_int_equal(check_chunk(grid, state, &unshaded_quads), faces);
            assert_in_range(unshaded_quads, 1, quads - 1);
            set_shaded(state, true);
        }
        grid_destroy(grid);
    }
}

static void test_checkerboards_emit_every_face(void **state) {
    static const char *const pairs[2][2] = {{"stone", "air"}, {"glass", "leaves"}};
    for (int pair = 0; pair < 2; pair++) {
        test_grid *grid = grid_create(padding);
        FOR_BOX (cell, with_border)
            grid_set_block(grid, cell, pairs[pair][(cell.x + cell.y + cell.z) & 1]);
        uint32_t quads;
        check_chunk(grid, state, &quads);
        assert_int_equal(quads, 3 * CHUNK_CELLS * (pair + 1));
        grid_destroy(grid);
    }
}

static void test_solid_chunk_merges_to_six_quads(void **state) {
    for (int glass = 0; glass < 2; glass++) {
        test_grid *grid = grid_create(padding);
        karst_block block = find_test_block(grid->blocks, glass ? "glass" : "stone");
        grid_set_box(grid, get_chunk_bounds((int3){0}), CHANNEL_BLOCK, block);
        uint32_t quads;
        assert_int_equal(check_chunk(grid, state, &quads), 6 * CHUNK_ROWS);
        assert_int_equal(quads, 6);
        assert_false(grid_is_trivially_empty(grid, (int3){0}));
        assert_true(grid_is_trivially_empty(grid, (int3){0, 1, 0}));

        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            grid_set_box(grid, get_chunk_bounds(get_face_normal(face)), CHANNEL_BLOCK, block);
        assert_int_equal(grid_build_mesh(grid, state, (int3){0}).quad_count, 0);
        assert_int_equal(grid_is_trivially_empty(grid, (int3){0}), !glass);
        grid_destroy(grid);
    }
}

static void test_light_does_not_leak_through_diagonal_walls(void **state) {
    test_grid *grid = grid_create(padding);
    grid_set_block(grid, (int3){5, 4, 5}, "dirt");
    grid_set_block(grid, (int3){6, 5, 5}, "stone");
    grid_set_block(grid, (int3){5, 5, 6}, "stone");
    grid->light.cells[5 + 1][6 + 1][6 + 1] = 14;
    karst_mesh mesh = grid_build_mesh(grid, state, (int3){0});
    karst_range tops = mesh.quad_ranges[KARST_OPAQUE][KARST_FACE_TOP];
    assert_int_equal(tops.count, 3);
    uint32_t floor = tops.first;
    while (mesh.quads[floor].block != find_test_block(grid->blocks, "dirt"))
        floor++;
    assert_int_equal(mesh.quads[floor].occlusion >> 6, 3);
    assert_int_equal(mesh.quad_lights[floor].corners[3].sky, 0);
    grid_destroy(grid);
}

static void test_skirt_is_meshed_by_its_own_chunk(void **state) {
    test_grid *grid = grid_create(padding);
    grid_set_box(grid, (karst_box){{-32, -32, -32}, {63, 31, 63}}, CHANNEL_DENSITY, -16);
    grid_set_block(grid, (int3){3, 32, 3}, "stone");
    assert_false(grid_is_trivially_empty(grid, (int3){0}));
    uint32_t quads;
    assert_int_equal(check_chunk(grid, state, &quads), 4);
    grid_destroy(grid);
}

static void test_sunlight_on_slab_roof_does_not_shade_wall_below(void **state) {
    test_grid *grid = grid_create(padding);
    grid_set_box(grid, (karst_box){{4, 0, 4}, {4, 9, 8}}, CHANNEL_BLOCK,
                 find_test_block(grid->blocks, "stone"));
    grid_set_box(grid, (karst_box){{5, 5, -1}, {32, 5, 32}}, CHANNEL_BLOCK,
                 find_test_block(grid->blocks, "slab"));
    FOR_BOX (cell, with_border)
        grid->light.cells[cell.y + 1][cell.z + 1][cell.x + 1] = cell.y >= 5 ? KARST_MAX_LIGHT : 0;
    const karst_mesh mesh = grid_build_mesh(grid, state, (int3){0});
    const karst_range walls = mesh.quad_ranges[KARST_OPAQUE][KARST_FACE_EAST];
    assert_true(walls.count > 1);
    for (uint32_t index = walls.first; index < walls.first + walls.count; index++)
        for (int corner = 0; corner < 4; corner++)
            assert_int_equal(mesh.quad_lights[index].corners[corner].sky,
                             quad_get_cells(mesh.quads[index]).high.y >= 5 ? 16 * KARST_MAX_LIGHT
                                                                           : 0);
    grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_boxes_match_reference),
        cmocka_unit_test(test_checkerboards_emit_every_face),
        cmocka_unit_test(test_solid_chunk_merges_to_six_quads),
        cmocka_unit_test(test_light_does_not_leak_through_diagonal_walls),
        cmocka_unit_test(test_skirt_is_meshed_by_its_own_chunk),
        cmocka_unit_test(test_sunlight_on_slab_roof_does_not_shade_wall_below),
    };
    return cmocka_run_group_tests(tests, meshers_setup, meshers_teardown);
}
