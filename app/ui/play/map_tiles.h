// A cache of map tiles as textures, which requests the missing ones from the world's workers.
#pragma once

#include "ui/toolkit/painter.h"

enum { MAP_CACHE_SIZE = 512 };

typedef struct map_key {
    int level;
    int32_t x, z;
} map_key;

typedef struct cached_tile {
    map_key key;
    uint64_t last_frame; // in which it was needed; 0 if this entry is free
    bool is_current;     // it has been requested since map_tiles_invalidate
    karst_map_tile *pending;
    GLuint texture;
} cached_tile;

// A zeroed struct is empty.
typedef struct map_tiles {
    cached_tile entries[MAP_CACHE_SIZE];
    uint64_t frame;
    double request_seconds; // spent opening tiles in this frame
    int pending_count;

    // The heights of the level 0 tile at the view's centre.
    map_key probe_key;
    karst_map_tile *probe;
} map_tiles;

// What is visible: `centre` is at the centre of `area`, and only its x and z are used.
typedef struct map_view {
    karst_point centre;
    double cells_per_unit;
    rect area;
} map_view;

// Has each tile computed again when it is next drawn. The old one is shown until then.
void map_tiles_invalidate(map_tiles *tiles);

// Draws `view`, and does a bounded amount of work for the tiles that it lacks.
void map_tiles_draw(map_tiles *tiles, karst_world *world, painter *painter, const map_view *view);

// Sets `height` to the surface's y at the centre of `view`, which is NAN over the void. Returns
// false if it has not been computed yet.
bool map_tiles_get_height(const map_tiles *tiles, const map_view *view, float *height);

// Call it before the world closes.
void map_tiles_free(map_tiles *tiles);
