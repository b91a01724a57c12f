// Finds the levels at which a body can stand in the centre of a column of cells. Coordinates are
// relative to the reader's origin.
#pragma once

#include "physics/collider.h"

// Unlike fminf and fmaxf, these are one instruction.
static inline float min_float(float a, float b) { return a < b ? a : b; }
static inline float max_float(float a, float b) { return a > b ? a : b; }

// The direction of a move. The opposite of a side is `side ^ 1`.
typedef enum side : uint8_t { SIDE_WEST, SIDE_EAST, SIDE_NORTH, SIDE_SOUTH, SIDE_COUNT } side;

enum floor_flags : uint8_t {
    FLOOR_GROUND = 1 << 0,    // smooth ground, rather than a block
    FLOOR_WATER = 1 << 1,     // the level at which the body floats
    FLOOR_LADDER = 1 << 2,    // the bottom of a climbable cell, or of the cell above one
    FLOOR_DOOR = 1 << 3,      // the body would overlap a closed door
    FLOOR_HAS_SILLS = 1 << 4, // some element of `sills` is not 0
    FLOOR_STEEP = 1 << 5,     // the body would slide off
    FLOOR_FENCE =
        1 << 6, // the top of a fence, wall or pane, which routes stay off so that pens hold
};

enum { SILL_UNIT = 16 };

// The free space above one floor.
typedef struct floor_span {
    float level;   // of the feet
    float ceiling; // at most `scan_height` above `level`
    // The top of the geometry between the body and each side of the column, in 1/SILL_UNIT above
    // `level`. It is negative at the lower step of stairs, and positive at an open door's panel.
    int8_t sills[SIDE_COUNT];
    uint8_t flags;
} floor_span;

typedef struct floor_finder {

    float half_width, height; // of the body
    float scan_height;        // more headroom than this makes no difference to a route
    bool avoids_doors, avoids_ladders, avoids_water;
    collision_cache cache;
} floor_finder;

// Sets `span` to the highest floor of the column at `x` and `z` from `top` down to `bottom` on
// which the body fits. Its ceiling is at least `min_ceiling`. Returns false if there is none.
bool floor_find(floor_finder *finder, int x, int z, float top, float bottom, float min_ceiling,
                floor_span *span);
