// Open addressing with linear probing, at a load factor of at most one half.
#include "net/chunk_map.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MIN_SLOT_COUNT = 16 };

static int32_t get_last_coordinate(int32_t first) {
    return first > KARST_MAX_XZ - KARST_CHUNK_SIZE + 1 ? KARST_MAX_XZ
                                                       : first + KARST_CHUNK_SIZE - 1;
}

karst_box chunk_get_bounds(chunk_position chunk) {
    const karst_cell low = {chunk.x * KARST_CHUNK_SIZE, chunk.y * KARST_CHUNK_SIZE,
                            chunk.z * KARST_CHUNK_SIZE};
    return (karst_box){
        low, {get_last_coordinate(low.x), get_last_coordinate(low.y), get_last_coordinate(low.z)}};
}

karst_box sector_get_bounds(chunk_position sector) {
    enum { SIDE = 1 << SECTOR_SHIFT };
    const karst_cell low = {sector.x * SIDE, KARST_MIN_Y, sector.z * SIDE};
    return (karst_box){low, {low.x + SIDE - 1, KARST_MAX_Y, low.z + SIDE - 1}};
}

// Returns the slot of `key`, or the free slot where it belongs.
static chunk_map_slot *find_slot(const chunk_map *map, chunk_position key) {
    for (uint64_t index = XXH3_64bits(&key, sizeof key);; index++) {
        chunk_map_slot *slot = &map->slots[index & (map->slot_count - 1)];
        if (!slot->value || memcmp(&slot->key, &key, sizeof key) == 0)
            return slot;
    }
}

static bool grow_slots(chunk_map *map) {
    chunk_map grown = {.count = map->count,
                       .slot_count = map->slot_count ? 2 * map->slot_count : MIN_SLOT_COUNT};
    if (!(grown.slots = calloc(grown.slot_count, sizeof *grown.slots)))
        return false;
    FOR_CHUNK_MAP (slot, map)
        *find_slot(&grown, slot->key) = *slot;
    free(map->slots);
    *map = grown;
    return true;
}

void *chunk_map_find(const chunk_map *map, chunk_position key) {
    return map->slots ? find_slot(map, key)->value : nullptr;
}

void *chunk_map_obtain(chunk_map *map, chunk_position key, size_t size) {
    void *value = chunk_map_find(map, key);
    if (value || (2 * map->count >= map->slot_count && !grow_slots(map)) ||
        !(value = calloc(1, size)))
        return value;
    *find_slot(map, key) = (chunk_map_slot){key, value};
    map->count++;
    return value;
}

// Looks up each position in `box`, unless `map` has fewer slots than that.
void chunk_map_visit_sectors(const chunk_map *map, karst_box box,
                             void (*visit)(void *context, void *value), void *context) {
    const chunk_position low = sector_from_cell(box.low), high = sector_from_cell(box.high);
    if (low.x > high.x || low.z > high.z)
        return;
    if ((uint64_t)(high.x - low.x + 1) * (uint64_t)(high.z - low.z + 1) > map->slot_count) {
        FOR_CHUNK_MAP (slot, map)
            if (slot->key.x >= low.x && slot->key.x <= high.x && slot->key.z >= low.z &&
                slot->key.z <= high.z)
                visit(context, slot->value);
        return;
    }
    for (int32_t z = low.z; z <= high.z; z++)
        for (int32_t x = low.x; x <= high.x; x++) {
            void *value = chunk_map_find(map, (chunk_position){x, 0, z});
            if (value)
                visit(context, value);
        }
}

void chunk_map_free(chunk_map *map) {
    FOR_CHUNK_MAP (slot, map)
        free(slot->value);
    free(map->slots);
    *map = (chunk_map){};
}
