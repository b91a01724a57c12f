// A viewer's LOD clipmap. Each level is a toroidal grid of tile columns, with twice the cell size
// and about twice the radius of the previous one. clipmap.c meshes them; draw_list.c selects them.
#pragma once

#include "world/view/lod_job.h"

typedef struct clipmap_column {
    int x, z;
    chunk_y_range meshed;    // rows whose meshes the host has
    chunk_y_range stale;     // rows that edits have changed since the last job began
    chunk_y_range split;     // rows that the next finer level replaces
    chunk_y_range was_split; // `split` in the previous draw list
    uint32_t generation;
    bool has_job, is_remeshing, has_edits;
} clipmap_column;

typedef enum tile_content { TILE_EMPTY, TILE_SEAMS_ONLY, TILE_SURFACE } tile_content;

typedef struct clipmap_level {
    int level;
    int radius;            // in cells; the next coarser level is split within it
    int side, rows;        // a tile is stored at its coordinates modulo these
    int3 low, low_wrapped; // the lowest column in range, and its storage position
    uint32_t first_slot;
    clipmap_column *columns;
    uint64_t *hashes;  // of each tile's mesh that the host has, or 0 for none
    uint8_t *contents; // tile_content; separate from `hashes` for cache locality
} clipmap_level;

typedef struct clipmap {
    int top; // the coarsest level, or 0 for a view that is all in full detail
    clipmap_level levels[MAX_LOD_LEVEL + 1];
    uint32_t slot_end;
    bool needs_scan, is_closing;
    size_t in_range_count, unstarted_count; // columns, as of the last scan
    size_t running_count;                   // including finished jobs that are not yet delivered
    lod_job *first_done, *last_done;
} clipmap;

static const chunk_y_range NO_ROWS = {1, 0};

static inline bool span_is_empty(chunk_y_range span) { return span.low > span.high; }
static inline bool span_contains(chunk_y_range span, int row) {
    return row >= span.low && row <= span.high;
}
static inline bool span_covers(chunk_y_range span, chunk_y_range rows) {
    return span_contains(span, rows.low) && span_contains(span, rows.high);
}
static inline chunk_y_range span_intersect(chunk_y_range a, chunk_y_range b) {
    return (chunk_y_range){max_int(a.low, b.low), min_int(a.high, b.high)};
}
static inline chunk_y_range span_union(chunk_y_range a, chunk_y_range b) {
    if (span_is_empty(a) || span_is_empty(b))
        return span_is_empty(a) ? b : a;
    return (chunk_y_range){min_int(a.low, b.low), max_int(a.high, b.high)};
}
static inline chunk_y_range span_get_children(chunk_y_range rows) {
    return (chunk_y_range){2 * rows.low, 2 * rows.high + 1};
}

static inline int wrap_index(int value, int period) {
    int remainder = value % period;
    return remainder < 0 ? remainder + period : remainder;
}

static inline clipmap_column *clipmap_get_storage(const clipmap_level *lod, int x, int z) {
    return &lod->columns[wrap_index(z, lod->side) * lod->side + wrap_index(x, lod->side)];
}

// Returns nullptr unless `lod` holds column `x`, `z`. It is on the hot path, so it avoids division.
static inline clipmap_column *clipmap_find_column(const clipmap_level *lod, int x, int z) {
    int side = lod->side, local_x = x - lod->low.x, local_z = z - lod->low.z;
    if ((unsigned)local_x >= (unsigned)side || (unsigned)local_z >= (unsigned)side)
        return nullptr;
    local_x += lod->low_wrapped.x;
    local_z += lod->low_wrapped.z;
    clipmap_column *column = &lod->columns[(local_z < side ? local_z : local_z - side) * side +
                                           (local_x < side ? local_x : local_x - side)];
    return column->x == x && column->z == z ? column : nullptr;
}

static inline int clipmap_get_tile_index(const clipmap_level *lod, const clipmap_column *column,
                                         int row) {
    return (int)(column - lod->columns) * lod->rows + wrap_index(row, lod->rows);
}

static inline int3 get_tile_position(karst_point point, int level) {
    int shift = level + TILE_SHIFT;
    point.y = fmin(fmax(point.y, KARST_MIN_Y), KARST_MAX_Y);
    int3 cell = point_to_cell(point);
    return (int3){cell.x >> shift, cell.y >> shift, cell.z >> shift};
}

// Returns the rows of column `x`, `z` within a cylinder of `radius` and equal half-height.
chunk_y_range clipmap_get_rows_within(karst_point centre, int level, int x, int z, int radius);

// Assigns slots from `first_slot` on. Returns false if memory runs out.
[[nodiscard]] bool clipmap_open(karst_viewer *viewer, uint32_t first_slot);
void clipmap_free(clipmap *clipmap);

void clipmap_update_range(karst_viewer *viewer); // after the anchor has moved
void clipmap_invalidate(karst_viewer *viewer, karst_box cells);
void clipmap_start_work(karst_viewer *viewer);
void clipmap_deliver(karst_viewer *viewer, size_t *bytes); // until `bytes` reaches the budget
bool clipmap_covers_view(const karst_viewer *viewer);
