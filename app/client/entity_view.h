// Shows the world's entities: interpolates their steps, animates them, and gives them voices.
#pragma once

#include "client/animator.h"
#include "client/event_queue.h"

// The zero value is empty.
typedef struct entity_view {
    ARRAY(struct shown_entity) shown, spare; // in ascending order of id
    ARRAY(uint64_t) ids;
    double call_delay; // seconds until any entity may call again
} entity_view;

// Adds the entities around the camera to `list`, and their sounds to `events`, which may be null.
// If out of memory, it adds nothing.
void entity_view_update(entity_view *view, const view_context *context, draw_list *list,
                        event_queue *events);

void entity_view_free(entity_view *view);
