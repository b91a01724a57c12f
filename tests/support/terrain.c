#include "support/terrain.h"

#include "pack/pack.h"

#include <stdlib.h>
#include <xxhash.h>

test_terrain terrain_open_stored(block_table *blocks, blob stored, int64_t seed, simd_level simd) {
    test_terrain fixture = {.blocks = blocks, .pool = pool_create(nullptr), .stored = stored};
    assert_ok(recipe_open(&fixture.recipe, stored, seed, blocks, &error));
    fixture.generator = generator_create(fixture.recipe, simd);
    assert_non_null(fixture.generator);
    return fixture;
}

test_terrain terrain_open(const content *content, const char *terrain, int64_t seed,
                          simd_level simd) {
    block_table *blocks;
    blob stored;
    assert_ok(block_table_create(&blocks, content, &error));
    assert_ok(pack_compile_recipe(content, terrain, seed, (karst_progress){}, &stored, &error));
    return terrain_open_stored(blocks, stored, seed, simd);
}

test_terrain terrain_open_text(const content *content, temp_dir *directory, const char *lua) {
    return terrain_open(content, temp_dir_write_text(directory, "recipe.lua", lua), 1,
                        simd_detect());
}

void terrain_close(test_terrain *fixture) {
    cells_release(&fixture->cached);
    generator_destroy(fixture->generator);
    recipe_close(fixture->recipe);
    heap_free(fixture->stored.bytes);
    block_table_destroy(fixture->blocks);
    pool_destroy(fixture->pool);
}

const chunk_cells *terrain_get_chunk(test_terrain *fixture, int3 chunk) {
    chunk_cells *cells = &fixture->cached;
    if (fixture->has_cached && int3_equal(fixture->cached_at, chunk))
        return cells;
    cells_release(cells);
    assert_true(generator_run(fixture->generator, chunk, fixture->pool, cells));
    fixture->has_cached = true;
    fixture->cached_at = chunk;
    chunk_y_range span = generator_get_y_range(fixture->generator, chunk.x, chunk.z);
    if (chunk.y < span.low || chunk.y > span.high) {
        assert_true(channel_is_filled_with(&cells->channels[CHANNEL_BLOCK], KARST_AIR));
        assert_true(channel_is_filled_with(&cells->channels[CHANNEL_DENSITY], DENSITY_AIR));
        assert_true(channel_is_filled_with(&cells->channels[CHANNEL_WATER], 0));
    }
    return cells;
}

const char *terrain_get_block_name(test_terrain *fixture, int3 cell) {
    karst_block block =
        cells_get_block(terrain_get_chunk(fixture, cell_to_chunk(cell)), get_cell_index(cell));
    return block_table_get_variant(fixture->blocks, block)->text;
}

int terrain_get_density(test_terrain *fixture, int3 cell) {
    return cells_get_density(terrain_get_chunk(fixture, cell_to_chunk(cell)), get_cell_index(cell));
}

static uint64_t hash_name(const char *name) { return XXH3_64bits(name, strlen(name)); }

uint64_t terrain_compute_checksum(test_terrain *fixture, int3 chunk) {
    const chunk_cells *cells = terrain_get_chunk(fixture, chunk);
    uint64_t sum = 0, block_sum = 0, material_sum = 0;
    int block = -1, material = -1;
    for (int index = 0; index < CHUNK_CELLS; index++) {
        if (block != cells_get_block(cells, index)) {
            block = cells_get_block(cells, index);
            block_sum =
                hash_name(block_table_get_variant(fixture->blocks, (karst_block)block)->text);
        }
        if (material != cells_get_material(cells, index)) {
            material = cells_get_material(cells, index);
            material_sum = hash_name(fixture->blocks->content->materials[material].name) * 3;
        }
        int density = cells_get_density(cells, index);
        sum = (sum ^ sum >> 29) * 0x100000001B3 + block_sum + (density < 0 ? material_sum : 0) +
              (uint64_t)(density * 16 + cells_get_water(cells, index));
    }
    return sum;
}
