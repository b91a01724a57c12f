// Where a column lies relative to a route.
#pragma once

#include "landscape/route.h"

// Beyond this distance from a path's edge, its banks have merged with the terrain.
enum { BANK_WIDTH = 20 };

typedef struct cross_section {
    const route_station *station; // the nearest; nullptr if the column is out of range
    double distance;              // horizontal, from the nearest point of the route
    double height;                // of the route at that point
    double support_distance;      // as in route_station, at that point
    // Beyond an end of the route: the two components of `distance`. Otherwise 0 and `distance`.
    double overshoot, lateral;
    // The banks confine the surface to this range of heights.
    double lowest, highest;
} cross_section;

// Returns the height that a bank gains at `distance` from the edge of its path. It steepens, so
// that it meets any terrain.
static inline double get_bank_rise(double distance) {
    return distance * (0.55 + 0.04 * distance) * fmin(0.4 + 0.4 * distance, 1);
}

// Measures the column of `cell` against the `count` segments of `route` that start at the stations
// in `segments`.
cross_section measure_cross_section(const route *route, const uint32_t *segments, size_t count,
                                    double half_width, int3 cell);
