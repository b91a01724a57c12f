#include "world/cache/lighting.h"

#include "base/bits.h"
#include "world/cache/chunk_cache.h"
#include "world/cache/eviction.h"

#include <string.h>

bool lighting_find_input_within(chunk_cache *cache, int3 position, karst_box chunks,
                                light_input *input) {
    static const chunk_cells opaque_chunk = {.channels[CHANNEL_OPAQUE].fill = -1};
    input->base_y = get_chunk_origin(position).y;
    for (int dz = -1; dz <= 1; dz++)
        for (int dx = -1; dx <= 1; dx++) {
            bool is_inside =
                box_contains(chunks, (int3){position.x + dx, position.y, position.z + dz});
            column *column = chunk_cache_find_column(cache, position.x + dx * is_inside,
                                                     position.z + dz * is_inside);
            if (!column || !column->sky)
                return false;
            input->skies[(dz + 1) * 3 + dx + 1] = column->sky;
            for (int y = position.y - 1; y <= position.y + 1; y++) {
                chunk_cells *cells =
                    &input->around.chunks[get_neighbour_index(dx, y - position.y, dz)];
                if (!is_inside || y < chunks.low.y || y > chunks.high.y)
                    *cells = opaque_chunk;
                else if (!is_valid_chunk_y(y))
                    *cells = cells_make_air();
                else if (*column_get_slot(column, y))
                    *cells = (*column_get_slot(column, y))->cells;
                else
                    return false;
            }
        }
    return true;
}

bool lighting_find_input(chunk_cache *cache, int3 position, light_input *input) {
    return lighting_find_input_within(cache, position,
                                      box_expand((karst_box){position, position}, 1), input);
}

bool lighting_load(chunk_cache *cache, karst_box chunks, karst_error *error) {
    FOR_BOX (position, chunks)
        if (!chunk_cache_load_or_air(cache, position, error) ||
            (position.y == chunks.high.y &&
             !chunk_cache_load_sky(cache, position.x, position.z, error)))
            return false;
    return true;
}

bool lighting_load_input(chunk_cache *cache, int3 position, light_input *input,
                         karst_error *error) {
    return lighting_find_input(cache, position, input) ||
           (lighting_load(cache, box_expand((karst_box){position, position}, 1), error) &&
            lighting_find_input(cache, position, input));
}

void lighting_invalidate(chunk_cache *cache, karst_box chunks) {
    for (int z = chunks.low.z; z <= chunks.high.z; z++)
        for (int x = chunks.low.x; x <= chunks.high.x; x++) {
            column *column = chunk_cache_find_column(cache, x, z);
            for (int y = chunks.high.y; column && column->lit_count && y >= chunks.low.y; y--) {
                chunk *chunk = *column_get_slot(column, y);
                if (!chunk || !chunk->is_lit)
                    continue;
                pool_release(chunk->light.buffer);
                chunk->light = (cached_light){0};
                chunk->is_lit = false;
                column->lit_count--;
            }
        }
}

static bool cache_light(chunk_cache *cache, chunk *chunk, karst_error *error) {
    int3 position = chunk->position;
    light_input input;
    if (!lighting_load_input(cache, position, &input, error))
        return false;
    light_volume *light = &cache->workers->contexts->light;
    SIMD_CALL(cache->definition->simd, light_flood_sparse)
    (&cache->workers->contexts->flood, &input, cache->definition->blocks, light);

    cached_light cached = {.varied = (uint32_t)~(light->uniform_slices >> 1)};
    size_t cells = (size_t)__builtin_popcount(cached.varied) * CHUNK_ROWS;
    packed_light *row = cells ? pool_allocate(cache->memory->pool, cells * sizeof *row) : nullptr;
    if (cells && !row)
        return fail_memory(error);
    cached.buffer = row;
    FOR_BITS (y, cached.varied)
        for (int z = 0; z < CHUNK_SIZE; z++, row += CHUNK_SIZE)
            memcpy(row, &light->cells[y + 1][z + 1][1], CHUNK_SIZE * sizeof *row);
    FOR_BITS (y, ~cached.varied)
        cached.sunlit |= (uint32_t)(light->cells[y + 1][0][0] != 0) << y;
    chunk->light = cached;
    chunk->is_lit = true;
    chunk_cache_find_column(cache, position.x, position.z)->lit_count++;
    return true;
}

static packed_light get_cached_light(const cached_light *cached, int3 cell) {
    uint32_t slice_bit = 1U << (cell.y & CHUNK_MASK);
    if (!(cached->varied & slice_bit))
        return cached->sunlit & slice_bit ? KARST_MAX_LIGHT : 0;
    cell.y = __builtin_popcount(cached->varied & (slice_bit - 1));
    return cached->buffer[get_cell_index(cell)];
}

bool lighting_get_cell(chunk_cache *cache, karst_cell cell, karst_light *light,
                       karst_error *error) {
    chunk_cache_trim(cache);
    chunk *chunk = validate_cell(cell, error) &&
                           chunk_cache_check_read(
                               cache, box_expand((karst_box){cell, cell}, CHUNK_SIZE), error)
                       ? chunk_cache_load_chunk(cache, cell_to_chunk(cell), error)
                       : nullptr;
    if (!chunk || (!chunk->is_lit && !cache_light(cache, chunk, error)))
        return false;
    *light = light_unpack(get_cached_light(&chunk->light, cell));
    return true;
}
