#include "entity/entity_set.h"

void entity_set_free(entity_set *set) {
    heap_free(set->tables);
    buffer_free(&set->awake);
}

bool entity_set_reserve(entity_set *set) {
    if (!set->tables)
        set->tables = heap_allocate_zeroed(set->awake.heap, 1, sizeof *set->tables);
    return set->tables &&
           buffer_reserve(&set->awake, (set->count + 1) * sizeof(entity *) - set->awake.size);
}

static uint32_t locate_in_grid(const entity *entity) {
    return get_grid_index(get_grid_coordinate(entity->state.feet.x),
                          get_grid_coordinate(entity->state.feet.z));
}

void entity_set_add(entity_set *set, entity *entity) {
    entity->grid_index = locate_in_grid(entity);
    entity_link_insert(&set->tables->grid[entity->grid_index], entity, LINK_GRID);
    entity_link_insert(&set->tables->by_id[entity->id % ENTITY_ID_BUCKETS], entity, LINK_ID);
    set->count++;
    set->max_half_width = fmax(set->max_half_width, entity->half_width);
    entity->awake_index = ENTITY_ASLEEP;
    entity_set_wake(set, entity);
}

void entity_set_remove(entity_set *set, entity *entity) {
    entity_set_sleep(set, entity);
    entity_link_remove(entity, LINK_GRID);
    entity_link_remove(entity, LINK_ID);
    set->count--;
}

entity *entity_set_find(const entity_set *set, karst_entity id) {
    FOR_LINKED (entity, set->tables ? set->tables->by_id[id % ENTITY_ID_BUCKETS] : nullptr, LINK_ID)
        if (entity->id == id)
            return entity;
    return nullptr;
}

void entity_set_update_position(entity_set *set, entity *entity) {
    const uint32_t index = locate_in_grid(entity);
    if (index == entity->grid_index)
        return;
    entity_link_remove(entity, LINK_GRID);
    entity->grid_index = index;
    entity_link_insert(&set->tables->grid[index], entity, LINK_GRID);
}

void entity_set_wake(entity_set *set, entity *entity) {
    entity->resting_steps = 0;
    if (entity->awake_index != ENTITY_ASLEEP || entity->kind == ENTITY_UNKNOWN)
        return;
    entity->awake_index = (uint32_t)BUFFER_COUNT(struct entity *, set->awake);
    BUFFER_APPEND(struct entity *, &set->awake, entity);
}

void entity_set_sleep(entity_set *set, entity *entity) {
    if (entity->awake_index == ENTITY_ASLEEP)
        return;
    struct entity **awake = BUFFER_ITEMS(struct entity *, set->awake);
    const size_t last = BUFFER_COUNT(struct entity *, set->awake) - 1;
    awake[entity->awake_index] = awake[last];
    awake[last]->awake_index = entity->awake_index;
    entity->awake_index = ENTITY_ASLEEP;
    buffer_truncate(&set->awake, last * sizeof(struct entity *));
}
