// The skylight heightmap of one column of chunks. With it, a chunk's light depends only on its
// neighbours, whatever lies above them.
#pragma once

#include "grid/block_table.h"
#include "grid/cells.h"

enum { SKY_UNBLOCKED = INT16_MIN };

typedef struct sky_heightmap {
    int16_t tops[CHUNK_SIZE][CHUNK_SIZE]; // [z][x]: y of the highest cell without direct sunlight
    int16_t lowest, highest;              // bounds of `tops`
} sky_heightmap;

// Provides the chunks of one column. `get_chunk` returns nullptr on failure.
typedef struct column_reader {
    const chunk_cells *(*get_chunk)(void *context, int chunk_y);
    void *context;
    const block_table *blocks;
} column_reader;

// Computes `sky` from scratch. Returns false if `column` fails.
[[nodiscard]] bool sky_heightmap_compute(sky_heightmap *sky, column_reader column, simd_level simd);

// Updates `sky` after an edit of the box `changed`, which must lie within the column. Extends
// `changed` downwards over every cell that gained or lost direct sunlight. Returns false if
// `column` fails.
[[nodiscard]] bool sky_heightmap_update(sky_heightmap *sky, karst_box *changed,
                                        column_reader column, simd_level simd);
