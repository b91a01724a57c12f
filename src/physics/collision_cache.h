// The densities and collision boxes around one body, gathered once for the many sweeps of a call.
#pragma once

#include "physics/reader.h"

// In cells: the maximum width and height of a body, and the maximum length of one sweep.
enum { MAX_BODY_SIZE = 32, MAX_SWEEP_DISTANCE = 2 };

// The margins and the interpolation add fewer than 5 cells on each axis.
enum { MAX_CACHED_SIDE = MAX_BODY_SIZE + MAX_SWEEP_DISTANCE + 5, MAX_CACHED_OBSTACLES = 96 };

// It holds copies, so it stays valid when the reader releases its chunks, but not after an edit.
typedef struct collision_cache {
    cell_reader reader;
    bounds covered; // the following members answer any query within it

    double ground_top;       // no point at or above it is in the ground; -INFINITY if none is
    int strides[AXIS_COUNT]; // of `densities`
    int origin_index;        // in `densities`, of the reader's origin; it may be out of range

    int obstacle_count;
    bool has_all_obstacles; // false if there are more than MAX_CACHED_OBSTACLES
    bounds obstacles[MAX_CACHED_OBSTACLES];

    int8_t densities[MAX_CACHED_SIDE * MAX_CACHED_SIDE * MAX_CACHED_SIDE];
} collision_cache;

// The reader's origin is the cell of `position`. Nothing is read yet, and nothing needs closing.
void collision_cache_open(collision_cache *cache, const cell_source *source, karst_point position);

// Covers `box` and a margin. The margin reaches into no further chunk, which might be unavailable.
void collision_cache_load(collision_cache *cache, const bounds *box);

static inline void collision_cache_cover(collision_cache *cache, const bounds *box) {
    bool is_covered = true;
#pragma GCC unroll 3
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        is_covered &= (box->low.on[axis] >= cache->covered.low.on[axis]) &
                      (box->high.on[axis] <= cache->covered.high.on[axis]);
    if (!is_covered)
        collision_cache_load(cache, box);
}

// Returns false to stop.
typedef bool obstacle_visitor(void *context, const bounds *obstacle);

// Visits at least the collision boxes that touch `box`. Returns false if `visit` did.
bool scan_obstacles(cell_reader *reader, const bounds *box, obstacle_visitor *visit, void *context);

// As scan_obstacles, for a `box` that is covered.
static inline bool collision_cache_visit_obstacles(collision_cache *cache, const bounds *box,
                                                   obstacle_visitor *visit, void *context) {
    if (!cache->has_all_obstacles)
        return scan_obstacles(&cache->reader, box, visit, context);
    for (int index = 0; index < cache->obstacle_count; index++)
        if (!visit(context, &cache->obstacles[index]))
            return false;
    return true;
}
