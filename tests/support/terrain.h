// A compiled recipe with everything needed to generate from it.
#pragma once

#include "support/temp_dir.h"
#include "support/test.h"
#include "terrain/terrain.h"

typedef struct test_terrain {
    block_table *blocks;
    pool *pool;
    blob stored;
    recipe *recipe;
    generator *generator;
    int3 cached_at; // the chunk that terrain_get_chunk last returned
    chunk_cells cached;
    bool has_cached;
} test_terrain;

// `terrain` is a preset name or a path. `content` must outlive the result.
test_terrain terrain_open(const content *content, const char *terrain, int64_t seed,
                          simd_level simd);
test_terrain terrain_open_text(const content *content, temp_dir *directory, const char *lua);
// The result owns `blocks` and `stored`.
test_terrain terrain_open_stored(block_table *blocks, blob stored, int64_t seed, simd_level simd);
void terrain_close(test_terrain *fixture);

// The result is valid until the next call. Fails the test if `chunk` is non-empty but outside its
// column's y range.
const chunk_cells *terrain_get_chunk(test_terrain *fixture, int3 chunk);

const char *terrain_get_block_name(test_terrain *fixture, int3 cell);
int terrain_get_density(test_terrain *fixture, int3 cell);

// Hashes the block and material names, density and water of `chunk`.
uint64_t terrain_compute_checksum(test_terrain *fixture, int3 chunk);
