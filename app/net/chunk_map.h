// Chunk coordinates, and a map from them to objects. The zero value of a map is empty.
#pragma once

#include "karst.h"

enum { CHUNK_SIZE_BITS = 5 };
static_assert(1 << CHUNK_SIZE_BITS == KARST_CHUNK_SIZE);

constexpr karst_box WORLD_BOUNDS = {{-KARST_MAX_XZ, KARST_MIN_Y, -KARST_MAX_XZ},
                                    {KARST_MAX_XZ, KARST_MAX_Y, KARST_MAX_XZ}};

typedef struct chunk_position {
    int32_t x, y, z;
} chunk_position;

static inline chunk_position chunk_from_cell(karst_cell cell) {
    return (chunk_position){cell.x >> CHUNK_SIZE_BITS, cell.y >> CHUNK_SIZE_BITS,
                            cell.z >> CHUNK_SIZE_BITS};
}

// Returns the cells of `chunk` that are inside the world.
karst_box chunk_get_bounds(chunk_position chunk);

// A sector is a column of 128 by 128 cells. Its position is in sectors, and has a y of 0.
enum { SECTOR_SHIFT = 7 };

static inline chunk_position sector_from_cell(karst_cell cell) {
    return (chunk_position){cell.x >> SECTOR_SHIFT, 0, cell.z >> SECTOR_SHIFT};
}

karst_box sector_get_bounds(chunk_position sector);

typedef struct chunk_map_slot {
    chunk_position key;
    void *value; // nullptr if the slot is free
} chunk_map_slot;

typedef struct chunk_map {
    chunk_map_slot *slots;
    size_t count, slot_count;
} chunk_map;

// Returns nullptr if `key` is absent.
void *chunk_map_find(const chunk_map *map, chunk_position key);

// Returns the object of `key`, which is added as `size` zero bytes if it is absent, or nullptr if
// memory runs out. An object keeps its address until the map is freed.
[[nodiscard]] void *chunk_map_obtain(chunk_map *map, chunk_position key, size_t size);

// Passes `visit` the objects of `map`, whose keys are sectors, that overlap the cells of `box`.
void chunk_map_visit_sectors(const chunk_map *map, karst_box box,
                             void (*visit)(void *context, void *value), void *context);

// Frees the objects too, and leaves `map` empty.
void chunk_map_free(chunk_map *map);

// Iterates over the used slots.
#define FOR_CHUNK_MAP(slot, map)                                                                   \
    for (size_t slot##_index = 0; slot##_index < (map)->slot_count; slot##_index++)                \
        for (const chunk_map_slot *slot = &(map)->slots[slot##_index]; slot && slot->value;        \
             slot = nullptr)
