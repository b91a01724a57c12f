// Ponds, basins and the water's surface. The flow itself is in karst.h.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_WATER_H
#define KARST_WATER_H

#ifdef __cplusplus
extern "C" {
#endif

// A stream that ends in a hollow of the ground fills it as a pond, which stops rising at its rim,
// at the level of a lake that it touches, or before it would exceed either of these limits.
enum {
    KARST_MAX_POND_AREA = 4096, // cells that rest on its bed
    KARST_MAX_POND_CELLS = 32768,
};

// Sets `is_submerged` to whether `point` is below the surface of the water, as it is drawn.
bool karst_is_submerged(karst_world *world, karst_point point, bool *is_submerged,
                        karst_error *error);

// ---- Basins ---------------------------------------------------------------------------------
// A basin is the set of cells below a level that water can reach from a point. It leaks if it
// leaves the world or exceeds either of these limits.
enum {
    KARST_MAX_BASIN_RADIUS = 256, // along x and z, from the point
    KARST_MAX_BASIN_CELLS = 1 << 20,
};

typedef struct karst_basin_desc {
    // A point in the basin, on its bed, or in the open air above it.
    karst_point at;
    int32_t level; // the y of the lowest layer that stays dry
} karst_basin_desc;

// Fills the basin with sources, as one edit. If it leaks, the call fails with KARST_ERROR_LIMIT,
// and the message names the cell through which the water would leave.
bool karst_fill_basin(karst_world *world, const karst_basin_desc *desc, karst_error *error);

typedef struct karst_basin_query {
    karst_basin_desc basin;
    int32_t max_cell_count; // bounds the work; KARST_MAX_BASIN_CELLS
    bool loaded_only;       // never blocks: the search ends at a chunk that is not resident
    // Optional. If the basin is closed, it is called for each of its cells at `level` - 1.
    void (*visit_surface)(void *context, karst_cell cell);
    void *context;
} karst_basin_query;

typedef enum karst_basin_status {
    KARST_BASIN_CLOSED,
    KARST_BASIN_LEAKS,
    KARST_BASIN_UNKNOWN, // `max_cell_count` or `loaded_only` ended the search
} karst_basin_status;

typedef struct karst_basin {
    karst_basin_status status;
    int32_t cell_count; // of a closed basin
    karst_cell leak;    // otherwise; an estimate for KARST_BASIN_UNKNOWN
} karst_basin;

// Finds what karst_fill_basin would do, and changes nothing. A leak is not a failure.
bool karst_query_basin(karst_world *world, const karst_basin_query *query, karst_basin *basin,
                       karst_error *error);

// Replaces the barriers with a copy of the `count` `boxes`, whose corners must be ordered.
// Streams and ponds neither enter nor leave a box. The barriers are not saved, and do not
// affect edits such as karst_fill_basin.
bool karst_flow_set_barriers(karst_world *world, const karst_box *boxes, size_t count,
                             karst_error *error);

// Sets `liquid` to the water or liquid block whose surface is above `point`, or to KARST_AIR. A
// point on the bed of a stream, such as a body's feet, is in that stream.
bool karst_get_liquid(karst_world *world, karst_point point, karst_block *liquid,
                      karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
