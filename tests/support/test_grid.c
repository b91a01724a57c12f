#include "support/test_grid.h"

#include <stdlib.h>

static chunk_cells *get_chunk(test_grid *grid, int3 chunk) {
    if (!box_contains(grid->chunks, chunk))
        return &grid->air;
    int3 at = int3_subtract(chunk, grid->chunks.low);
    int3 last = int3_subtract(grid->chunks.high, grid->chunks.low);
    return &grid->cells[(at.z * (last.y + 1) + at.y) * (last.x + 1) + at.x];
}

test_grid *grid_create(karst_box chunks) {
    test_grid *created = calloc(1, sizeof *created);
    assert_non_null(created);
    created->chunks = chunks;
    created->cells = calloc((size_t)box_get_volume(chunks), sizeof(chunk_cells));
    created->air = cells_make_air();
    created->pool = pool_create(nullptr);
    created->blocks = test_blocks_create();
    FOR_BOX (chunk, chunks)
        *get_chunk(created, chunk) = cells_make_air();
    return created;
}

void grid_destroy(test_grid *grid) {
    pool_destroy(grid->pool);
    block_table_destroy(grid->blocks);
    free(grid->cells);
    free(grid);
}

void grid_set(test_grid *grid, int3 cell, channel_id id, int value) {
    assert_true(box_contains(grid->chunks, cell_to_chunk(cell)));
    void *buffer = cells_make_writable(get_chunk(grid, cell_to_chunk(cell)), id, grid->pool);
    if (id == CHANNEL_BLOCK)
        ((karst_block *)buffer)[get_cell_index(cell)] = (karst_block)value;
    else
        ((uint8_t *)buffer)[get_cell_index(cell)] = (uint8_t)value;
}

void grid_set_box(test_grid *grid, karst_box cells, channel_id id, int value) {
    FOR_BOX (cell, cells)
        grid_set(grid, cell, id, value);
}

void grid_set_block(test_grid *grid, int3 cell, const char *block) {
    grid_set(grid, cell, CHANNEL_BLOCK, find_test_block(grid->blocks, block));
}

int grid_get(test_grid *grid, int3 cell, channel_id id) {
    const chunk_cells *cells = get_chunk(grid, cell_to_chunk(cell));
    if (id == CHANNEL_BLOCK)
        return cells_get_block(cells, get_cell_index(cell));
    return id == CHANNEL_DENSITY ? cells_get_density(cells, get_cell_index(cell))
                                 : channel_get_byte(&cells->channels[id], get_cell_index(cell));
}

static void derive_masks(test_grid *grid) {
    FOR_BOX (chunk, grid->chunks)
        assert_true(cells_derive(get_chunk(grid, chunk), grid->pool, simd_detect()));
}

static const karst_box neighbours = {{-1, -1, -1}, {1, 1, 1}};

bool grid_is_trivially_empty(test_grid *grid, int3 chunk) {
    derive_masks(grid);
    const chunk_cells *padded[NEIGHBOURHOOD_CHUNKS];
    FOR_BOX (at, neighbours)
        padded[get_neighbour_index(at.x, at.y, at.z)] = get_chunk(grid, int3_add(chunk, at));
    return mesh_is_trivially_empty(padded);
}

static const chunk_cells *get_source_chunk(void *grid, int3 chunk) {
    return get_chunk(grid, chunk);
}
static void release_nothing(void *grid) { (void)grid; }

cell_source grid_get_source(test_grid *grid) {
    derive_masks(grid);
    return (cell_source){.get_chunk = get_source_chunk,
                         .release_chunks = release_nothing,
                         .context = grid,
                         .blocks = grid->blocks};
}

int meshers_setup(void **state) {
    mesher **meshers = *state = calloc(2, sizeof(mesher *));
    meshers[0] = mesher_create(nullptr, simd_detect());
    meshers[1] = mesher_create(nullptr, SIMD_BASELINE);
    return 0;
}

int meshers_teardown(void **state) {
    mesher **meshers = *state;
    mesher_destroy(meshers[0]);
    mesher_destroy(meshers[1]);
    free(meshers);
    return 0;
}

#define assert_same_items(items, count)                                                            \
    assert_true(mesh.count == other.count &&                                                       \
                !memcmp(mesh.items, other.items, mesh.count * sizeof *mesh.items))

neighbourhood grid_get_neighbourhood(test_grid *grid, int3 chunk) {
    neighbourhood padded;
    FOR_BOX (at, neighbours)
        padded.chunks[get_neighbour_index(at.x, at.y, at.z)] =
            *get_chunk(grid, int3_add(chunk, at));
    return padded;
}

karst_mesh grid_build_mesh(test_grid *grid, void **state, int3 chunk) {
    bool trivially_empty = grid_is_trivially_empty(grid, chunk);
    neighbourhood padded = grid_get_neighbourhood(grid, chunk);
    mesher **meshers = *state;
    karst_mesh mesh = mesher_run(meshers[0], &padded, &grid->light, grid->blocks);
    karst_mesh other = mesher_run(meshers[1], &padded, &grid->light, grid->blocks);
    assert_same_items(quads, quad_count);
    if (mesh.quad_lights)
        assert_same_items(quad_lights, quad_count);
    assert_same_items(model_vertices, model_vertex_count);
    assert_same_items(ground_vertices, ground_vertex_count);
    assert_same_items(ground_indices, ground_index_count);
    assert_false(trivially_empty &&
                 (mesh.quad_count || mesh.model_vertex_count || mesh.ground_index_count));
    return mesh;
}
