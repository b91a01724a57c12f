// LOD proxies for the templates that a recipe scatters on its surface. Each is a few boxes at its
// true position. Coarser levels have fewer and wider boxes, and the coarsest only tint the terrain.
#pragma once

#include "lod/palette.h"
#include "lod/sample.h"
#include "terrain/placement.h"

// The proxy of one template variant at one level.
typedef struct proxy {
    bool known;
    uint32_t first_box, box_count; // in the cache's `boxes`, relative to the anchor
    float area;                    // seen from above
    karst_colour colour;
} proxy;

// Caches proxies across stacks. It must be zeroed, with a pool set for each list.
typedef struct proxy_cache {
    buffer boxes, cells;
    proxy proxies[MAX_LOD_LEVEL + 1][MAX_VARIANTS];
    placement placements[COLUMN_COUNT];
} proxy_cache;

// Call after lod_sample_recipe. Running out of memory sets `failed` on the terrain's `boxes`.
void proxies_add(proxy_cache *proxy_cache, sampler *sampler, lod_palette *palette);
