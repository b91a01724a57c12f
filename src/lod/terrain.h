// LOD terrain: the contents of a vertical stack of tiles at one level of detail. A tile is 16³ LOD
// cells.
//
// Terrain is sampled only along vertical columns one LOD cell apart, but at full vertical
// resolution, so heights and shorelines do not shift between levels. Each level's columns pass
// through cell centres and are a subset of the finer level's, so the ground of any two levels ends
// on the same planes. Features too thin to intersect the columns, such as trees and buildings, are
// a list of boxes.
#pragma once

#include "base/buffer.h"
#include "base/coords.h"
#include "base/pool.h"

enum {
    MAX_LOD_LEVEL = 7, // cells of level L are 2^L wide
    TILE_SHIFT = 4,
    TILE_CELLS = 1 << TILE_SHIFT,
    COLUMNS_ACROSS = TILE_CELLS + 3, // -1 to 17, because normals sample outside the tile
    COLUMN_COUNT = COLUMNS_ACROSS * COLUMNS_ACROSS,
    MAX_SPANS = 32,   // per column; further gaps are filled
    HEIGHT_MARGIN = 5 // LOD cells sampled above and below the stack
};

// Tiles `low` to `high` at `x`, `z`. All coordinates are in tiles of `level`.
typedef struct lod_stack {
    int level, x, z, low, high;
} lod_stack;

static inline int lod_get_tile_size(int level) { return TILE_CELLS << level; }

static inline int3 lod_get_tile_origin(lod_stack stack, int row) {
    int size = lod_get_tile_size(stack.level);
    return (int3){stack.x * size, row * size, stack.z * size};
}

static inline karst_box lod_stack_get_bounds(lod_stack stack) {
    int last = lod_get_tile_size(stack.level) - 1;
    return (karst_box){lod_get_tile_origin(stack, stack.low),
                       int3_add(lod_get_tile_origin(stack, stack.high), (int3){last, last, last})};
}

// Returns the cells that the terrain of `stack` depends on.
karst_box lod_stack_get_input_bounds(lod_stack stack);

typedef enum rle_channel_id { RLE_GROUND, RLE_CUBES, RLE_WATER, RLE_CHANNEL_COUNT } rle_channel_id;

typedef struct lod_span {
    float low, high;
    uint16_t top, inner; // the material or block at the top, and a few cells below it
} lod_span;

// Each column's spans, highest first. Most columns have one, so the array is indexed by rank first.
typedef struct rle_channel {
    uint8_t counts[COLUMN_COUNT];
    lod_span spans[MAX_SPANS][COLUMN_COUNT];
} rle_channel;

#define FOR_SPANS(span, rle_channel, column)                                                       \
    for (const lod_span *span = &(rle_channel)->spans[0][column];                                  \
         (span) < &(rle_channel)->spans[0][column] + (rle_channel)->counts[column] * COLUMN_COUNT; \
         (span) += COLUMN_COUNT)

// As in karst_far_vertex.
typedef uint16_t lod_light;
enum { LOD_SKY = KARST_MAX_LIGHT, LOD_EMISSIVE = UINT16_MAX & ~LOD_SKY };

typedef struct lod_appearance {
    karst_colour top, side;
    uint16_t top_tile, side_tile;
    bool emissive;
} lod_appearance;

typedef enum box_source { BOX_SCATTERED, BOX_BUILT, BOX_SCULPTED } box_source;

typedef struct lod_box {
    karst_box cells; // empty if an edit removed it
    int3 anchor;     // the tile that holds this cell draws it
    lod_appearance appearance;
    box_source source;
    float margin; // added to each horizontal side when drawn; may be negative
    bool is_cone; // drawn as a pyramid
} lod_box;

typedef struct lod_light_source {
    int3 cell;
    karst_colour emission;
} lod_light_source;

// The scattered templates above a column, where they are too small or numerous to be boxes.
typedef struct proxy_cover {
    float coverage; // fraction of the terrain hidden from above
    float tint;     // weight of `colour` in the terrain's colour
    karst_colour colour;
} proxy_cover;

typedef struct lod_terrain {
    lod_stack stack;
    int cell_size;
    bool is_surface_only; // sampling may stop where every column is solid
    karst_box input_bounds;
    pool *pool;
    buffer boxes, light_sources;
    float sky[COLUMN_COUNT], lowest_sky; // skylight heightmap, and its minimum
    proxy_cover covers[COLUMN_COUNT];
    struct {
        float low, high;
    } sculpted[COLUMN_COUNT]; // the y range in which edits added ground
    rle_channel channels[RLE_CHANNEL_COUNT];
} lod_terrain;

static inline int get_column_index(int x, int z) { return (z + 1) * COLUMNS_ACROSS + x + 1; }

static inline int3 get_column_cell(const lod_terrain *terrain, int column) {
    return (int3){terrain->input_bounds.low.x + column % COLUMNS_ACROSS * terrain->cell_size, 0,
                  terrain->input_bounds.low.z + column / COLUMNS_ACROSS * terrain->cell_size};
}

// Returns empty terrain, or nullptr if out of memory.
[[nodiscard]] lod_terrain *lod_terrain_create(pool *pool, lod_stack stack);
void lod_terrain_destroy(lod_terrain *terrain); // accepts nullptr

// Build a column from the top down: begin a span at `high`, or end the last span at `low`.
void rle_begin_span(rle_channel *rle_channel, int column, float high);
void rle_end_span(rle_channel *rle_channel, int column, float low);

// Overwrites the y range of `span` in `column`: with `span` if `filled`, or else with nothing. A
// lower span that this truncates takes `span.top` as its top.
void rle_overwrite(rle_channel *rle_channel, int column, lod_span span, bool filled);

// Returns the span of `column` that contains `y`, or nullptr.
const lod_span *rle_find_span(const rle_channel *rle_channel, int column, float y);

// Returns the current height at which `column` blocks sunlight.
float lod_terrain_get_top(const lod_terrain *terrain, int column);

// Call after sampling and overlaying edits, and before meshing.
void lod_terrain_finalize(lod_terrain *terrain);

// Returns the light at height `y` of the column at `x`, `z`, which must be open there.
lod_light lod_compute_light(const lod_terrain *terrain, int x, int z, float y);
