// An axis-aligned box that collides with cells. All motion is composed of single-axis sweeps, which
// are exact against blocks and ground, so it cannot tunnel.
#pragma once

#include "physics/collision_cache.h"

// Penetration up to this depth is ignored. It covers rounding at the largest coordinates.
constexpr double COLLIDER_TOLERANCE = 1e-6;

// The maximum length of one substep of a diagonal motion.
constexpr double COLLIDER_MAX_STEP = 0.25;

// The minimum y of a walkable normal: 53°, so that a 50° slope passes despite quantised densities.
constexpr double WALKABLE_NORMAL_Y = 0.6;

typedef struct collider {
    collision_cache *cache;
    vector feet;
    double half_width, height;
} collider;

typedef struct contact {
    bool touched;
    vector normal;
} contact;

static inline bool contact_is_walkable(contact hit) {
    return hit.touched && hit.normal.on[AXIS_Y] >= WALKABLE_NORMAL_Y;
}

static inline bounds collider_get_bounds(const collider *box) {
    const double x = box->feet.on[AXIS_X], y = box->feet.on[AXIS_Y], z = box->feet.on[AXIS_Z];
    return (bounds){{{x - box->half_width, y, z - box->half_width}},
                    {{x + box->half_width, y + box->height, z + box->half_width}}};
}

bool bounds_overlap(const bounds *a, const bounds *b);

// Returns whether `box` overlaps no block and no ground. It is at most as large as a swept body.
bool bounds_are_free(collision_cache *cache, bounds box);

// A conservative test: false guarantees that `box` has no ground, and the top of no block.
bool bounds_may_have_ledge(collision_cache *cache, bounds box);

static inline bool collider_fits(const collider *box) {
    return bounds_are_free(box->cache, collider_get_bounds(box));
}

// Moves `box` along `axis` by up to `distance`, whose magnitude is at most MAX_SWEEP_DISTANCE. The
// world's sides and bottom are solid.
contact collider_sweep(collider *box, int axis, double distance);

static inline contact collider_probe_floor(collider box) {
    return collider_sweep(&box, AXIS_Y, -1e-4);
}

typedef struct slide_result {
    bool stopped[AXIS_COUNT]; // blocked along this axis
    bool landed;              // ended on a supporting surface
} slide_result;

// Moves `box` by `displacement`, sliding along obstacles but not down a walkable slope. If
// `is_whole_call`, it also updates the reader's progress.
slide_result collider_slide(collider *box, vector displacement, bool is_whole_call);

// As collider_slide for a single substep, with y fixed.
slide_result collider_slide_horizontally(collider *box, vector displacement);

// If `box` overlaps anything, moves it to the nearest free position, preferably upwards.
void collider_depenetrate(collider *box);
