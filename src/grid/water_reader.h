// Reads what determines where water goes and how it looks: values, closed faces and beds.
#pragma once

#include "grid/source.h"
#include "grid/water_value.h"

// The eight chunks that meet at a corner differ in the lowest bits of their coordinates.
enum { WATER_READER_SLOTS = 8 };

// Initialize `source`, and zero the rest. The reader never calls `release_chunks`.
typedef struct water_reader {
    cell_source source;
    bool missing; // a chunk was unavailable, and read as solid ground
    struct {
        int3 chunk;
        const chunk_cells *cells;
    } cache[WATER_READER_SLOTS];
} water_reader;

typedef struct water_cell {
    int value;             // 0 inside ground, where water is only for meshing the shoreline
    int density;           // negative inside ground
    unsigned closed_faces; // of its block: water cannot leave through these
    unsigned block_faces;  // its block stops water from entering through these
} water_cell;

typedef enum bed_kind { BED_NONE, BED_GROUND, BED_BLOCK } bed_kind;

// What the water in a cell rests on.
typedef struct water_bed {
    bed_kind kind;
    int height; // above y = 0, in WATER_UNITs; for BED_NONE, the centre of the cell below
} water_bed;

// The depth at which a stream is drawn, in WATER_UNITs.
enum { STREAM_DEPTH = 10 };

const chunk_cells *water_reader_fetch_chunk(water_reader *reader, int3 chunk, int slot);

static inline const chunk_cells *water_reader_get_chunk(water_reader *reader, int3 cell) {
    const int3 chunk = cell_to_chunk(cell);
    const int slot = (chunk.x & 1) | (chunk.y & 1) << 1 | (chunk.z & 1) << 2;
    return reader->cache[slot].cells && int3_equal(reader->cache[slot].chunk, chunk)
               ? reader->cache[slot].cells
               : water_reader_fetch_chunk(reader, chunk, slot);
}

// Returns the stored value, even inside ground.
static inline int water_read_value(water_reader *reader, int3 cell) {
    return cells_get_water(water_reader_get_chunk(reader, cell), get_cell_index(cell));
}

static inline int water_read_density(water_reader *reader, int3 cell) {
    return cells_get_density(water_reader_get_chunk(reader, cell), get_cell_index(cell));
}

[[gnu::always_inline]] static inline water_cell water_read_cell(water_reader *reader, int3 cell) {
    const chunk_cells *cells = water_reader_get_chunk(reader, cell);
    const int index = get_cell_index(cell), density = cells_get_density(cells, index);
    water_cell contents = {density < 0 ? 0 : cells_get_water(cells, index), .density = density};
    const karst_block block = cells_get_block(cells, index);
    if (block != KARST_AIR) {
        const block_model *model = block_table_get_variant(reader->source.blocks, block)->model;
        contents.closed_faces = model->closed_faces;
        contents.block_faces =
            model->flags & MODEL_EXCLUDES_WATER ? MODEL_ALL_FACES : model->closed_faces;
    }
    return contents;
}

static inline bool water_can_occupy(water_cell contents) {
    return contents.density > 0 && contents.block_faces != MODEL_ALL_FACES;
}

// Returns whether water can leave `from` through `face` and enter its neighbour `to`.
static inline bool water_can_pass(water_cell from, karst_face face, water_cell to) {
    return to.density > 0 && !((from.closed_faces >> face | to.block_faces >> (face ^ 1)) & 1);
}

static inline int3 get_adjacent_cell(int3 cell, karst_face face) {
    return int3_add(cell, get_face_normal(face));
}

// Returns the height of the ground above the bottom of a cell of positive `density`, whose lower
// neighbour has the negative density `below`. It is strictly between the two cell centres.
static inline int water_get_ground_offset(int density, int below) {
    const int span = density - below;
    return clamp_int((span / 2 - below * WATER_UNIT) / span, 1, WATER_UNIT - 1) - WATER_UNIT / 2;
}

// `contents` are those of `cell`, which must be outside the ground.
static inline water_bed water_read_bed(water_reader *reader, int3 cell, water_cell contents) {
    const int bottom = cell.y * WATER_UNIT;
    if (contents.closed_faces >> KARST_FACE_BOTTOM & 1)
        return (water_bed){BED_BLOCK, bottom};
    const water_cell below = water_read_cell(reader, get_adjacent_cell(cell, KARST_FACE_BOTTOM));
    if (below.block_faces >> KARST_FACE_TOP & 1) // even if it is set into the ground
        return (water_bed){BED_BLOCK, bottom};
    if (below.density > 0)
        return (water_bed){BED_NONE, bottom - WATER_UNIT / 2};
    return (water_bed){BED_GROUND,
                       bottom + water_get_ground_offset(contents.density, below.density)};
}

constexpr int NO_SURFACE = INT32_MIN;

// Returns the surface of the pond in `cell`, or NO_SURFACE. A surface in the upper half of a cell
// also counts for the cell above, since that is the layer of the beds that it covers.
int water_read_pond_surface(water_reader *reader, int3 cell, water_cell contents);

// Returns whether the water in `cell` is a stream: a thin sheet on the ground, as opposed to a
// volume that fills the cell to its level. It reads a one-cell border.
bool water_is_stream(water_reader *reader, int3 cell);

// Returns the height of the drawn surface above the bottom of `cell`, from 0 for none to 1.
double water_measure_surface(water_reader *reader, int3 cell);
