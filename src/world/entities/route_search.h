// Runs the route searches of the awake entities, one at a time, within a step's budget.
#pragma once

#include "world/entities/step_state.h"

typedef struct route_search {
    karst_pathfinder *pathfinder; // nullptr until the first search
    karst_entity searching_id;
    size_t cursor; // an index of the awake entities, which take turns
} route_search;

void route_search_run(route_search *search, step_state *step);

// Clears the destination of `entity`, and stops it.
void entity_end_route(entity_store *store, entity *entity);
