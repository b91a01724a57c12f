// Simulates a world's entities: steps, route searches, and the edits of doors and falling blocks.
#pragma once

#include "world/editor/editor.h"
#include "world/entities/falling_blocks.h"
#include "world/entities/route_search.h"

typedef struct entity_system {
    entity_store store;
    editor *editor;
    karst_context *context; // for simulation; nullptr until its first edit

    route_search search;
    falling_blocks falling;
    bool follows_regions; // the previous step had `nearby_only`

    buffer events;        // karst_entity_event
    buffer stepping_ids;  // karst_entity
    buffer doors;         // int3: to open at the end of the step
    buffer query_matches; // see api/entities.c
    buffer query_ids;     // karst_entity
} entity_system;

[[nodiscard]] bool entity_system_open(entity_system *system, karst_world *world, editor *editor,
                                      karst_error *error);

// The writer thread must have stopped.
void entity_system_close(entity_system *system);

// Implements karst_entities_step, for a valid `desc` whose defaults have been applied.
[[nodiscard]] bool entity_system_step(entity_system *system, const karst_step_desc *desc,
                                      karst_error *error);
