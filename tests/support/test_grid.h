// A box of chunks that a test fills cell by cell. Everything outside it is air.
#pragma once

#include "grid/source.h"
#include "mesh/mesher.h"
#include "support/test.h"

typedef struct test_grid {
    karst_box chunks;
    chunk_cells *cells;
    chunk_cells air;
    pool *pool;
    block_table *blocks;
    light_volume light; // used for every meshed chunk; initially dark
} test_grid;

test_grid *grid_create(karst_box chunks);
void grid_destroy(test_grid *grid);

void grid_set_box(test_grid *grid, karst_box cells, channel_id id, int value);
void grid_set(test_grid *grid, int3 cell, channel_id id, int value);
void grid_set_block(test_grid *grid, int3 cell, const char *block);
int grid_get(test_grid *grid, int3 cell, channel_id id);

cell_source grid_get_source(test_grid *grid);
neighbourhood grid_get_neighbourhood(test_grid *grid, int3 chunk);
bool grid_is_trivially_empty(test_grid *grid, int3 chunk);

// A cmocka group whose state is two meshers: of the best instruction set, and of the baseline.
int meshers_setup(void **state);
int meshers_teardown(void **state);

// Meshes `chunk` with both meshers of `state`, and asserts that the results are byte-identical.
karst_mesh grid_build_mesh(test_grid *grid, void **state, int3 chunk);
