// Path finding for a walking body, across blocks and smooth ground.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_NAVIGATION_H
#define KARST_NAVIGATION_H

#ifdef __cplusplus
extern "C" {
#endif

enum { KARST_MAX_ROUTE_DISTANCE = 512, KARST_MAX_ROUTE_NODES = 1 << 20 };

// A field that is zero selects the default, which ends its comment.
typedef struct karst_route_desc {
    karst_point from, to; // each stands for the floor up to 2 cells above it or 8 below
    double width, height; // of the body, in cells, up to 8; 0.6 and 1.8
    double jump_height;   // the highest ledge that it climbs; 1.25
    double max_drop;      // the highest that it drops from; 3
    double tolerance;     // the route may end this far from `to`; 0
    int max_detour;       // the route stays this close to the box of `from` and `to`, up to 256; 64
    size_t max_nodes;     // floor cells that the search may expand; 50,000
    bool avoids_doors;    // closed doors and gates are walls
    bool avoids_ladders;  // it does not climb
    bool avoids_water;    // it enters no water that is deep enough to swim in
    bool accepts_partial; // if there is no route to `to`, find one to the closest point
    bool loaded_only;     // a non-resident chunk is a wall instead of being loaded
} karst_route_desc;

// How a body gets to a point from the previous one.
typedef enum karst_gait {
    KARST_GAIT_WALK, // in a straight line, over slopes and steps, or off a ledge
    KARST_GAIT_JUMP, // onto a ledge
    KARST_GAIT_CLIMB,
    KARST_GAIT_SWIM,
    KARST_GAIT_DOOR, // through the closed door or gate in the point's cell, which it must open
} karst_gait;

typedef struct karst_route_point {
    karst_point feet;
    karst_gait gait;
} karst_route_point;

typedef enum karst_route_status {
    KARST_ROUTE_SEARCHING,
    KARST_ROUTE_FOUND,
    KARST_ROUTE_PARTIAL, // only with `accepts_partial`
    KARST_ROUTE_NOT_FOUND,
} karst_route_status;

// The points are at the centres of adjacent columns, starting with that of `from`.
typedef struct karst_route {
    karst_route_status status;
    const karst_route_point *points; // valid until the pathfinder starts again or closes
    size_t point_count;
    size_t expanded_count; // of nodes, by the call that returned this
} karst_route;

// Runs one search at a time, and reuses its memory.
typedef struct karst_pathfinder karst_pathfinder;

// Close `pathfinder` before `world`.
bool karst_pathfinder_open(karst_pathfinder **pathfinder, karst_world *world, karst_error *error);
void karst_pathfinder_close(karst_pathfinder *pathfinder); // may be NULL

// Discards the previous search. `to` is at most KARST_MAX_ROUTE_DISTANCE from `from` on each axis.
bool karst_pathfinder_start(karst_pathfinder *pathfinder, const karst_route_desc *desc,
                            karst_error *error);

// Continues the search by at most `node_budget` nodes, or to its end if that is 0. The world may be
// edited between calls; cells that the search has already visited are not read again.
bool karst_pathfinder_run(karst_pathfinder *pathfinder, size_t node_budget, karst_route *route,
                          karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
