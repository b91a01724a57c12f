// Turns unsupported blocks that have `falls` into entities, and back into blocks where they land.
// The edit and the entity's change are one batch, so the block is always in exactly one of them.
#pragma once

#include "world/entities/step_state.h"

typedef struct falling_blocks {
    bool is_enabled;        // some block of the world falls
    buffer unchecked_boxes; // karst_box, each within one chunk
    buffer landed_ids;      // karst_entity
} falling_blocks;

void falling_blocks_open(falling_blocks *falling, const entity_store *store);
void falling_blocks_close(falling_blocks *falling);

// Schedules a check of the blocks in and above `cells`, which are within one chunk.
void falling_blocks_record_change(falling_blocks *falling, karst_box cells);

static inline bool falling_blocks_have_work(const falling_blocks *falling) {
    return falling->unchecked_boxes.size || falling->landed_ids.size;
}

// Makes a bounded number of edits in the selected context. The writer's lock must not be held.
void falling_blocks_apply(falling_blocks *falling, step_state *step);
