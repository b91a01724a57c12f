// The loaded entities, indexed by id and by position, and the list of those that are awake.
#pragma once

#include "base/buffer.h"
#include "entity/entity.h"

// The grid is a torus of columns, each ENTITY_GRID_PITCH cells wide.
enum { ENTITY_GRID_SIDE = 128, ENTITY_GRID_PITCH = 2, ENTITY_ID_BUCKETS = 1 << 14 };

typedef struct entity_tables {
    entity *grid[ENTITY_GRID_SIDE * ENTITY_GRID_SIDE];
    entity *by_id[ENTITY_ID_BUCKETS];
} entity_tables;

// Initialize `awake.heap`, and zero the rest.
typedef struct entity_set {
    entity_tables *tables; // nullptr until the first entity
    buffer awake;          // entity *; it has capacity for every entity
    size_t count;
    double max_half_width; // of any entity so far
} entity_set;

// The entities must have been removed.
void entity_set_free(entity_set *set);

// Ensures that entity_set_add cannot fail. Returns false if out of memory.
[[nodiscard]] bool entity_set_reserve(entity_set *set);
void entity_set_add(entity_set *set, entity *entity);
void entity_set_remove(entity_set *set, entity *entity);

// Returns nullptr unless `id` is in the set.
entity *entity_set_find(const entity_set *set, karst_entity id);

// Call it after changing the feet of `entity`.
void entity_set_update_position(entity_set *set, entity *entity);

void entity_set_wake(entity_set *set, entity *entity);
void entity_set_sleep(entity_set *set, entity *entity);

// Returns false to stop. It must not add, remove or move an entity.
typedef bool entity_visitor(void *context, entity *entity);

static inline int64_t get_grid_coordinate(double position) {
    constexpr double BIAS = 1 << 30; // a multiple of ENTITY_GRID_SIDE; makes truncation round down
    return (int64_t)(position / ENTITY_GRID_PITCH + BIAS);
}

static inline uint32_t get_grid_index(int64_t x, int64_t z) {
    return (uint32_t)((z & (ENTITY_GRID_SIDE - 1)) * ENTITY_GRID_SIDE +
                      (x & (ENTITY_GRID_SIDE - 1)));
}

// Visits each entity whose body touches `box`, whose coordinates are at most 10^10 in magnitude.
[[gnu::always_inline]] static inline void entity_set_visit(const entity_set *set, entity_bounds box,
                                                           entity_visitor *visit, void *context) {
    if (!set->count)
        return;
    const int64_t low_x = get_grid_coordinate(box.low.x - set->max_half_width),
                  low_z = get_grid_coordinate(box.low.z - set->max_half_width),
                  high_x = get_grid_coordinate(box.high.x + set->max_half_width),
                  high_z = get_grid_coordinate(box.high.z + set->max_half_width);
    for (int64_t z = low_z; z <= high_z && z < low_z + ENTITY_GRID_SIDE; z++)
        for (int64_t x = low_x; x <= high_x && x < low_x + ENTITY_GRID_SIDE; x++)
            FOR_LINKED (entity, set->tables->grid[get_grid_index(x, z)], LINK_GRID)
                if (entity_bounds_touch(box, entity_get_bounds(entity)) && !visit(context, entity))
                    return;
}
