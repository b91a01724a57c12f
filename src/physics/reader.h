// Cached cell access for rays and bodies. Positions are relative to a nearby origin, so that
// precision is the same throughout the world.
#pragma once

#include "grid/source.h"

enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_COUNT };

typedef struct vector {
    double on[AXIS_COUNT];
} vector;

typedef struct bounds {
    vector low, high;
} bounds;

static inline vector vector_from_point(karst_point point) {
    return (vector){{point.x, point.y, point.z}};
}
static inline karst_point vector_to_point(vector v) {
    return (karst_point){v.on[AXIS_X], v.on[AXIS_Y], v.on[AXIS_Z]};
}
static inline double vector_dot(vector a, vector b) {
    return a.on[AXIS_X] * b.on[AXIS_X] + a.on[AXIS_Y] * b.on[AXIS_Y] + a.on[AXIS_Z] * b.on[AXIS_Z];
}
static inline double vector_length(vector v) { return sqrt(vector_dot(v, v)); }
// from + along × times
static inline vector vector_add_scaled(vector from, vector along, double times) {
    return (vector){{from.on[AXIS_X] + along.on[AXIS_X] * times,
                     from.on[AXIS_Y] + along.on[AXIS_Y] * times,
                     from.on[AXIS_Z] + along.on[AXIS_Z] * times}};
}
static inline vector vector_scale(vector v, double factor) {
    return vector_add_scaled((vector){0}, v, factor);
}

// In the baseline instruction set, floor, fmin and fmax are library calls. No argument may be NaN.
static inline int floor_to_int(double value) {
    const int truncated = (int)value;
    return truncated - (truncated > value);
}
static inline double select_min(double a, double b) { return a < b ? a : b; }
static inline double select_max(double a, double b) { return a > b ? a : b; }

static inline int3 vector_to_cell(vector v) {
    return (int3){floor_to_int(v.on[AXIS_X]), floor_to_int(v.on[AXIS_Y]),
                  floor_to_int(v.on[AXIS_Z])};
}

static inline bounds bounds_union(bounds a, bounds b) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        a.low.on[axis] = select_min(a.low.on[axis], b.low.on[axis]);
        a.high.on[axis] = select_max(a.high.on[axis], b.high.on[axis]);
    }
    return a;
}

// The eight chunks that meet at a corner differ in the lowest bits of their coordinates.
enum { READER_SLOTS = 8 };

// A short ray, or one frame of walking, takes fewer steps than this.
enum { RELEASES_BEFORE_REPORTING = 4 };

typedef struct cell_reader {
    const cell_source *source;
    int3 origin;
    bool missing;      // a chunk was unavailable and read as air, or the call was cancelled
    int fetch_count;   // since reader_release_chunks
    int release_count; // of calls to reader_release_chunks, up to RELEASES_BEFORE_REPORTING
    double fraction;   // of the call that is done
    struct {
        int3 chunk;
        const chunk_cells *cells;
    } cache[READER_SLOTS];
    chunk_cells air;
} cell_reader;

cell_reader reader_create(const cell_source *source, karst_point position);

// Lets the source evict the chunks read so far. After RELEASES_BEFORE_REPORTING calls, it also
// reports `fraction`.
void reader_release_chunks(cell_reader *reader);

vector reader_to_local(const cell_reader *reader, karst_point point);
karst_point reader_to_global(const cell_reader *reader, vector local);

const chunk_cells *reader_fetch_chunk(cell_reader *reader, int3 chunk, int slot);

static inline const chunk_cells *reader_get_chunk(cell_reader *reader, int3 cell) {
    int3 chunk = cell_to_chunk(int3_add(reader->origin, cell));
    int slot = (chunk.x & 1) | (chunk.y & 1) << 1 | (chunk.z & 1) << 2;
    bool is_cached = reader->cache[slot].cells && int3_equal(reader->cache[slot].chunk, chunk);
    return is_cached ? reader->cache[slot].cells : reader_fetch_chunk(reader, chunk, slot);
}
static inline bool reader_is_in_one_chunk(const cell_reader *reader, karst_box cells) {
    const int3 low = int3_add(reader->origin, cells.low),
               high = int3_add(reader->origin, cells.high);
    return ((low.x ^ high.x) | (low.y ^ high.y) | (low.z ^ high.z)) >> CHUNK_SHIFT == 0;
}
static inline int reader_get_index(const cell_reader *reader, int3 cell) {
    return get_cell_index(int3_add(reader->origin, cell));
}
static inline karst_block reader_get_block(cell_reader *reader, int3 cell) {
    return cells_get_block(reader_get_chunk(reader, cell), reader_get_index(reader, cell));
}
static inline const block_variant *reader_get_kind(cell_reader *reader, int3 cell) {
    return block_table_get_variant(reader->source->blocks, reader_get_block(reader, cell));
}
static inline int reader_get_density(cell_reader *reader, int3 cell) {
    return cells_get_density(reader_get_chunk(reader, cell), reader_get_index(reader, cell));
}
static inline karst_material reader_get_material(cell_reader *reader, int3 cell) {
    return cells_get_material(reader_get_chunk(reader, cell), reader_get_index(reader, cell));
}
static inline int reader_get_water(cell_reader *reader, int3 cell) {
    return cells_get_water(reader_get_chunk(reader, cell), reader_get_index(reader, cell));
}

// As water_measure_surface.
double reader_measure_water(cell_reader *reader, int3 cell);

// The geometry in a cell: its own block, or the skirt of the block above.
typedef struct cell_shape {
    int3 owner; // the cell that holds the block
    karst_block block;
    const model_form *form;
    vector corner; // the origin of the form's boxes
} cell_shape;

// Returns false if `cell` has no geometry.
bool reader_get_shape(cell_reader *reader, int3 cell, cell_shape *shape);

static inline bounds model_box_to_bounds(model_box box, vector corner) {
    bounds placed = {corner, corner};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        placed.low.on[axis] += (double)box.low[axis] / MODEL_UNIT;
        placed.high.on[axis] += (double)box.high[axis] / MODEL_UNIT;
    }
    return placed;
}
