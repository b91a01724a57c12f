// What the parts of one step share.
#pragma once

#include "grid/source.h"
#include "world/entities/entity_store.h"

typedef struct step_state {
    entity_store *store;
    const karst_step_desc *desc;
    buffer *events;
    cell_source cells;
    bool lacks_chunk;    // `cells` could not provide one since this was last cleared
    karst_error failure; // the latest; the step continues with the other entities
} step_state;

static inline void step_add_event(const step_state *step, karst_entity_event_type type,
                                  const entity *entity, int body_index) {
    BUFFER_APPEND(karst_entity_event, step->events,
                  (karst_entity_event){type, entity->id, .body_index = body_index});
}
