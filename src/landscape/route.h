// A route is a path's spline, sampled about once a cell and fitted to the terrain.
#pragma once

#include "karst.h"
#include "landscape/survey.h"

enum { MAX_SURFACE_DISTANCE = 96 }; // how far above and below a route the terrain is surveyed

typedef struct route_station {
    karst_point position; // on the road's surface, or level with the river's banks
    double distance;      // along the route, horizontally
    double gap;           // down to the terrain; negative in a cutting, and infinite over a void
    bool is_span;         // on a deck
    // In a span: the distance along the route to the nearest pier or abutment, and half the
    // distance between two of those.
    double support_distance, half_bay;
    bool is_near_pier; // the nearest support is a pier
} route_station;

typedef struct route {
    buffer storage;
    route_station *stations;
    size_t count;
} route;

[[nodiscard]] bool validate_path(const karst_path_desc *path, karst_error *error);

// `path` must be valid, and have no default left in `width`. `route->storage` must have its heap,
// and the caller frees it. Returns false if out of memory, or if the survey has failed.
[[nodiscard]] bool route_build(route *route, const karst_path_desc *path, survey *survey,
                               karst_error *error);
