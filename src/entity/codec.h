// The stored form of entities, as docs/world-format.md specifies it, and the ranges of their
// fields.
#pragma once

#include "base/buffer.h"
#include "entity/entity.h"
#include "shared/byte_reader.h"

// Its pointers are not null. Decoding points them into the decoded bytes.
typedef struct stored_entity {
    karst_entity id;
    const char *name;
    karst_entity_state state;
    karst_bytes slots[KARST_ENTITY_SLOT_COUNT];
    bool is_spent, has_destination;
    karst_destination destination;
} stored_entity;

// Appends `entity` to the list of a chunk.
void entity_encode(buffer *list, const stored_entity *entity);

// Reads the next entity of a list. Returns false if it is malformed or out of range.
[[nodiscard]] bool entity_decode(byte_reader *list, stored_entity *entity);

bool entity_list_is_valid(const void *bytes, size_t size);

[[nodiscard]] bool entity_validate_state(const karst_entity_state *state, karst_error *error);
[[nodiscard]] bool entity_validate_destination(const karst_destination *destination,
                                               karst_error *error);
