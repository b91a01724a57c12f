// Maps a viewer's slot to an index in a packed mesh list.
#pragma once

#include "render/memory.h"

// For each slot, the mesh's index plus one, or 0.
typedef ARRAY(uint32_t) slot_table;

// Extends `table` to include `slot`. Returns false if out of memory.
static inline bool slot_table_extend(slot_table *table, uint32_t slot) {
    if (!array_reserve(table, (size_t)slot + 1))
        return false;
    while (table->count <= slot)
        table->items[table->count++] = 0;
    return true;
}

static inline uint32_t slot_table_get(const slot_table *table, uint32_t slot) {
    return slot < table->count ? table->items[slot] : 0;
}
