#include "host/generator.h"

#include "base/result.h"
#include "host/distances.h"
#include "host/water.h"
#include "terrain/arithmetic.h"

struct host_generator {
    karst_generator callbacks;
    int64_t seed;
    const block_table *blocks;
    simd_level simd;
    float distances[CHUNK_CELLS];
};

host_generator *host_generator_create(karst_generator callbacks, int64_t seed,
                                      const block_table *blocks, simd_level simd) {
    host_generator *result = heap_allocate(blocks->content->heap, sizeof *result);
    if (!result)
        return nullptr;
    result->callbacks = callbacks;
    result->seed = seed;
    result->blocks = blocks;
    result->simd = simd;
    return result;
}

void host_generator_destroy(host_generator *generator) { heap_free(generator); }

karst_box host_generator_get_bounds(const host_generator *generator, karst_box box, int cell_size) {
    karst_box narrowed = box;
    if (generator->callbacks.bound)
        generator->callbacks.bound(generator->callbacks.context, &narrowed);
    // Air cells near the surface affect its shape, so they are included.
    const int margin = (DENSITY_AIR / DENSITY_PER_CELL + 1) * cell_size;
    box.low.y = clamp_int(narrowed.low.y, box.low.y + margin, INT16_MAX) - margin;
    box.high.y = clamp_int(narrowed.high.y, INT16_MIN, box.high.y - margin) + margin;
    return box;
}

static bool validate_cells(const host_generator *generator, const karst_land *land,
                           karst_error *error) {
    const char *name = generator->callbacks.name;
    if (has_nan(land->distances, CHUNK_CELLS))
        return fail(error, KARST_ERROR_ARGUMENT, "generator '%s' gave a distance of NaN", name);
    karst_material highest = 0;
    for (int index = 0; index < CHUNK_CELLS; index++) {
        if (!block_table_get_variant(generator->blocks, land->blocks[index]))
            return fail(error, KARST_ERROR_ARGUMENT,
                        "generator '%s' gave block %d, which the world does not have", name,
                        land->blocks[index]);
        highest = land->materials[index] > highest ? land->materials[index] : highest;
    }
    return highest < generator->blocks->content->material_count ||
           fail(error, KARST_ERROR_ARGUMENT,
                "generator '%s' gave material %d, which the world does not have", name, highest);
}

bool host_generator_run(host_generator *generator, int3 origin, int cell_size, pool *pool,
                        chunk_cells *cells, karst_error *error) {
    const karst_generator *callbacks = &generator->callbacks;
    if (!callbacks->fill)
        return fail(error, KARST_ERROR_FILE,
                    "unedited terrain comes from generator '%s', which this program lacks",
                    callbacks->name);
    const karst_land land = {.seed = generator->seed,
                             .origin = origin,
                             .size = {CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE},
                             .cell_size = cell_size,
                             .blocks = cells_make_writable(cells, CHANNEL_BLOCK, pool),
                             .distances = generator->distances,
                             .materials = cells_make_writable(cells, CHANNEL_MATERIAL, pool),
                             .water = cells_make_writable(cells, CHANNEL_WATER, pool)};
    int8_t *densities = cells_overwrite(cells, CHANNEL_DENSITY, pool);
    if (!land.blocks || !land.materials || !land.water || !densities)
        return fail_memory(error);
    for (int index = 0; index < CHUNK_CELLS; index++)
        land.distances[index] = INFINITY;
    callbacks->fill(callbacks->context, &land);
    if (!validate_cells(generator, &land, error))
        return false;

    for (int index = 0; cell_size > 1 && index < CHUNK_CELLS; index++)
        land.distances[index] /= (float)cell_size;
    SIMD_CALL(generator->simd, values_to_channel)
    (CHANNEL_DENSITY, land.distances, CHUNK_CELLS, densities);
    normalize_water(generator->blocks, land.blocks, land.water, CHUNK_CELLS);
    return true;
}
