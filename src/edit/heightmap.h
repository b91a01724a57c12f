// An imported heightmap: terrain defined by one height sample per column.
#pragma once

#include "base/progress.h"
#include "edit/transform.h"
#include "grid/patch.h"
#include "shared/heap.h"

typedef enum heightmap_layer {
    HEIGHTMAP_COVER,
    HEIGHTMAP_SOIL,
    HEIGHTMAP_ROCK,
    HEIGHTMAP_LAYER_COUNT
} heightmap_layer;

typedef struct heightmap {
    uint16_t *samples; // in rows along x
    int width, length;
    double full_height; // in cells, of a sample of 65,535
    bool as_blocks;
    uint16_t layers[HEIGHTMAP_LAYER_COUNT]; // blocks or materials
} heightmap;

static inline double heightmap_scale_sample(const heightmap *heightmap, uint16_t sample) {
    return heightmap->full_height * sample / UINT16_MAX;
}

// Returns the number of cells in a column whose centres are below `height`.
static inline int count_cells_below(double height) { return (int)ceil(height - 0.5); }

karst_contents heightmap_get_contents(const heightmap *heightmap,
                                      int3 cell); // `cell` is within the map

[[nodiscard]] bool heightmap_transform(const heightmap *from, grid_transform transform, heap *heap,
                                       heightmap *to, progress_range progress, karst_error *error);

// The precomputed columns of one chunk.
typedef struct heightmap_view {
    const heightmap *heightmap;
    int solid_below, air_from; // only rock below the first; only air from the second up
    // Indexed by z, then x.
    int filled[CHUNK_SIZE][CHUNK_SIZE];
    float height[CHUNK_SIZE][CHUNK_SIZE], density_per_cell[CHUNK_SIZE][CHUNK_SIZE];
    int is_steep[CHUNK_SIZE][CHUNK_SIZE]; // 1 where the slope exceeds the limit for soil
} heightmap_view;

// Computes the 32×32 columns that start at sample `x`, `z`.
void heightmap_view_open(heightmap_view *view, const heightmap *heightmap, int x, int z);

// Writes to `rows` the blocks, or the density and material, of row `z` at height `y`.
void heightmap_view_read_row(const heightmap_view *view, int y, int z,
                             row_values rows[SAVED_CHANNEL_COUNT]);
