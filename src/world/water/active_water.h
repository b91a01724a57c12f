// The regions in which water is simulated. The list is saved with the world, so flow resumes when
// the world is reopened.
#pragma once

#include "edit/edit.h"
#include "world/cache/chunk_cache.h"

typedef struct active_water {
    world_storage *storage;
    chunk_cache *cache;

    record *regions;     // karst_box, each within one chunk
    size_t due_count;    // of the leading regions that the current tick has yet to process
    size_t merged_count; // of regions after the last merge
} active_water;

// Loads and validates the list. It needs no closing: the record is freed with the pool.
[[nodiscard]] bool water_open(active_water *water, chunk_cache *cache, karst_error *error);

static inline karst_box *water_get_regions(const active_water *water) {
    return (karst_box *)(void *)water->regions->value.bytes;
}

static inline size_t water_count_regions(const active_water *water) {
    return water->regions->value.size / sizeof(karst_box);
}

// Sets `found` to whether a chunk among the cells that depend on those in `changed` has water, or
// one of those cells another liquid.
[[nodiscard]] bool water_find_nearby(active_water *water, karst_box changed, karst_cause cause,
                                     bool *found, karst_error *error);

// Sets `found` to whether a cell of `box` has a liquid other than water.
[[nodiscard]] bool water_find_liquid(active_water *water, karst_box box, bool *found,
                                     karst_error *error);

// Activates the cells that depend on those in `changed`, if `changes_water` is set or a chunk among
// them has water. The caller holds the writer's lock.
[[nodiscard]] bool water_activate(active_water *water, karst_box changed, bool changes_water,
                                  karst_cause cause, karst_error *error);

// Reverts the activations since the list had `kept_count` regions. The caller holds the lock.
void water_discard_regions(active_water *water, size_t kept_count);

// Merges the regions if their number has doubled. The caller holds the lock.
[[nodiscard]] bool water_limit_regions(active_water *water, karst_error *error);

// Merges the regions to one per chunk, and makes them all due. Returns false if memory runs out.
[[nodiscard]] bool water_start_tick(active_water *water);

// Removes the first `count` regions, of which `edits` lists those that were simulated. The others
// move to the end of the list. Returns false if memory runs out.
[[nodiscard]] bool water_retire_regions(active_water *water, size_t count, const edit *edits,
                                        size_t edit_count);
