// Stored recipes, and the names of blocks within them.
#include "fuzz/targets.h"

#include "pack/pack.h"
#include "terrain/terrain.h"

#include <xxhash.h>

static const content *get_built_in_content(void) {
    static content content;
    if (!content.blocks)
        assert_ok(pack_add_built_in(&content, &error));
    return &content;
}

static void make_recipe_seeds(const seed_sink *sink) {
    static const char *const terrains[] = {"void", "flat", "caves", "mixed",
                                           (KARST_ROOT "/examples/terrain_hills.lua")};
    for (size_t index = 0; index < COUNT_OF(terrains); index++) {
        blob stored;
        assert_ok(pack_compile_recipe(get_built_in_content(), terrains[index], 1,
                                      (karst_progress){}, &stored, &error));
        sink->take(sink, stored);
        heap_free(stored.bytes);
    }
}

// Asserts that every generated value is in range.
static void generate_and_check_chunk(const recipe *recipe, const block_table *blocks, int3 chunk) {
    static pool *pool;
    pool = pool ? pool : pool_create(nullptr);
    generator *generator = generator_create(recipe, simd_detect());
    chunk_cells cells = cells_make_air();
    assert_true(generator_run(generator, chunk, pool, &cells));
    chunk_y_range span = generator_get_y_range(generator, chunk.x, chunk.z);
    bool valid = true, empty = true;
    for (int index = 0; index < CHUNK_CELLS; index += 61) {
        valid &= block_table_get_variant(blocks, cells_get_block(&cells, index)) &&
                 cells_get_density(&cells, index) != 0 &&
                 cells_get_material(&cells, index) < get_built_in_content()->material_count &&
                 cells_get_water(&cells, index) <= KARST_WATER_SOURCE;
        empty &=
            cells_get_block(&cells, index) == KARST_AIR && cells_get_density(&cells, index) > 0;
    }
    assert_true(valid && (empty || (chunk.y >= span.low && chunk.y <= span.high)));
    cells_release(&cells);
    generator_destroy(generator);
}

static bool run_recipe(blob input, temp_dir *directory) {
    (void)directory;
    block_table *blocks;
    assert_ok(block_table_create(&blocks, get_built_in_content(), &error));
    recipe *recipe;
    karst_error error = {0};
    bool opened = recipe_open(&recipe, input, 1, blocks, &error);
    if (opened) {
        // One chunk per input, for throughput.
        karst_box world = box_to_chunks(get_world_bounds());
        const int3 places[] = {{0, -1, 0}, {0, 0, -1}, world.low, world.high};
        generate_and_check_chunk(recipe, blocks,
                                 places[XXH3_64bits(input.bytes, input.size) % COUNT_OF(places)]);
        recipe_close(recipe);
    } else {
        assert_valid_input_error(&error);
    }
    block_table_destroy(blocks);
    return opened;
}

const fuzz_target recipe_target = {"recipe", make_recipe_seeds, run_recipe};
