// The entries of a RECORD_ENTITIES, which tell a client about the entities near its player.
#pragma once

#include "karst.h"
#include "net/pose.h"

typedef enum entity_entry_kind : uint8_t {
    ENTITY_ENTRY_POSE,
    ENTITY_ENTRY_FULL, // adds an entity, or replaces its appearance and pose
    ENTITY_ENTRY_REMOVAL,
} entity_entry_kind;

enum { MAX_ENTITY_POSE_ENTRY_SIZE = 10 + MAX_ENCODED_POSE_SIZE };

// The encoding is the same for every recipient. ENTITY_ENTRY_REMOVAL reads only `info->id`.
void entity_entry_encode(byte_buffer *output, entity_entry_kind kind,
                         const karst_entity_info *info);

// Applies the untrusted `entries` to the replica `world`. `origin` is as in wire_code_pose.
[[nodiscard]] bool entity_entries_apply(karst_world *world, karst_bytes entries, karst_cell origin,
                                        karst_error *error);

// Lists the loaded entities of `world`, in order of id.
[[nodiscard]] bool list_loaded_entities(karst_world *world, karst_entity_list *list,
                                        karst_error *error);
