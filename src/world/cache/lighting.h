// Gathers the input of a chunk's light flood, and caches light for queries.
#pragma once

#include "world/cache/chunk_cache.h"

// Fill `input` with unretained pointers to the chunks and heightmaps around `position`. The first
// loads missing data; the second returns false if any is missing.
[[nodiscard]] bool lighting_load_input(chunk_cache *cache, int3 position, light_input *input,
                                       karst_error *error);
bool lighting_find_input(chunk_cache *cache, int3 position, light_input *input);

// As lighting_find_input, but substitutes opaque chunks outside `chunks`, so the light is valid
// only for cells that those cannot affect. It does not modify `cache`.
bool lighting_find_input_within(chunk_cache *cache, int3 position, karst_box chunks,
                                light_input *input);

// Loads `chunks` and the sky heightmaps of their columns.
[[nodiscard]] bool lighting_load(chunk_cache *cache, karst_box chunks, karst_error *error);

// Discards the cached light of `chunks`.
void lighting_invalidate(chunk_cache *cache, karst_box chunks);

// Implements karst_get_light, and caches the light of the chunk of `cell`.
[[nodiscard]] bool lighting_get_cell(chunk_cache *cache, karst_cell cell, karst_light *light,
                                     karst_error *error);
