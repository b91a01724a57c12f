// A landform is the edit of a path, a stamp or a planting: new surfaces for some columns, and a
// list of blocks. It lists its chunks, so its cost does not depend on its bounding box.
#pragma once

#include "base/hash_table.h"
#include "edit/patch_builder.h"

typedef enum column_structure : uint8_t {
    STRUCTURE_NONE,
    STRUCTURE_TUNNEL,
    STRUCTURE_DECK, // of ground
} column_structure;

// Heights are y coordinates. A zeroed column changes nothing.
typedef struct graded_column {
    int16_t low, end; // the range of cells that may change, without `end`
    float old_height, height;
    float stretch; // vertical distance per unit of distance from the new surface
    float weight;  // of the new surface's densities against the old ones
    karst_material cover, soil;
    bool is_paved; // it is kept clear of plants, leaves and terrain cubes

    column_structure structure;
    float floor;         // of the tunnel, or the top of the deck
    float edge_distance; // horizontal, from the structure's edge; negative inside
    float underside;     // of the deck
    float pier_distance; // horizontal, from the nearest pier; negative inside
} graded_column;

typedef struct landform_tile {
    graded_column columns[CHUNK_SIZE][CHUNK_SIZE]; // by z, then x
} landform_tile;

typedef struct landform_chunk {
    const landform_tile *tile; // may be nullptr
    uint32_t first_block, block_count;
} landform_chunk;

typedef struct landform {
    hash_table chunks; // position to landform_chunk
    buffer blocks;     // karst_cell_block, by chunk and then by cell index
    karst_material rock, paving;
    float tunnel_radius, tunnel_height;
} landform;

enum { TUNNEL_FLOOR_THICKNESS = 2, PAVED_HEADROOM = 4 };

// Writes the result of `landform` for the open chunk of `builder`, which must be in its list.
void landform_write(const landform *landform, patch_builder *builder);
