// A player's named positions.
#pragma once

#include "karst.h"

enum { MAX_WAYPOINTS = 100, WAYPOINT_NAME_SIZE = 128 };

typedef struct waypoint {
    char name[WAYPOINT_NAME_SIZE];
    karst_point position; // of the feet
    bool is_hidden;       // it has no marker in the world
} waypoint;

// In order of creation.
typedef struct waypoint_list {
    waypoint items[MAX_WAYPOINTS];
    int count;
} waypoint_list;

// Returns the index of the waypoint called `name`, or `list->count`.
int waypoints_find(const waypoint_list *list, const char *name);

// Fails if `name` does not fit.
bool waypoint_set_name(waypoint *waypoint, const char *name, karst_error *error);

// Replaces the waypoint at `index`, or appends one if that is `list->count`. Fails if its name is
// blank, in use or not one line of UTF-8, or its position is outside the world.
bool waypoints_set(waypoint_list *list, int index, const waypoint *waypoint, karst_error *error);

bool waypoints_remove(waypoint_list *list, int index, karst_error *error);
