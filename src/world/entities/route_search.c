#include "world/entities/route_search.h"

#include "entity/route.h"

// What starting a search costs, in nodes.
enum { START_COST = 8 };

void entity_end_route(entity_store *store, entity *entity) {
    if (entity->phase == ROUTE_NONE)
        return;
    route_reset(entity, ROUTE_NONE);
    entity->state.velocity = (karst_point){
        0, entity->type && entity->type->gravity > 0 ? entity->state.velocity.y : 0, 0};
    entity_store_mark_changed(store, entity->chunk, false);
}

static void finish_search(step_state *step, entity *entity, const karst_route *found) {
    if (found->point_count && found->status != KARST_ROUTE_NOT_FOUND &&
        (route_assign(entity, found, step->store->heap) || fail_memory(&step->failure)))
        return;
    entity_end_route(step->store, entity);
    step_add_event(step, KARST_ENTITY_EVENT_FAILURE, entity, -1);
}

// An entity that has left the range of its destination fails, as if there were no route.
static bool start_search(route_search *search, step_state *step, entity *entity) {
    const karst_entity_type *type = entity->type;
    const karst_destination *destination = &entity->destination;
    const karst_route_desc desc = {.from = entity->state.feet,
                                   .to = destination->to,
                                   .width = type->width,
                                   .height = type->height,
                                   .jump_height = fmax(type->jump_height, 1e-3),
                                   .tolerance = destination->tolerance,
                                   .max_nodes = destination->max_nodes,
                                   .avoids_doors = !type->opens_doors,
                                   .avoids_ladders = !type->opens_doors,
                                   .avoids_water = !type->swims && !entity->swimming,
                                   .accepts_partial = destination->accepts_partial};
    entity->phase = ROUTE_SEARCHING;
    search->searching_id = entity->id;
    return (search->pathfinder ||
            karst_pathfinder_open(&search->pathfinder, step->store->world, &step->failure)) &&
           karst_pathfinder_start(search->pathfinder, &desc, nullptr);
}

// Returns the number of nodes that it expanded.
static size_t continue_search(route_search *search, step_state *step, entity *entity,
                              size_t budget) {
    karst_route found;
    if (!karst_pathfinder_run(search->pathfinder, step->desc->nearby_only ? budget : 0, &found,
                              &step->failure))
        found = (karst_route){.status = KARST_ROUTE_NOT_FOUND};
    if (found.status != KARST_ROUTE_SEARCHING)
        finish_search(step, entity, &found);
    return found.status == KARST_ROUTE_SEARCHING ? budget : found.expanded_count + START_COST;
}

void route_search_run(route_search *search, step_state *step) {
    const entity_set *set = &step->store->set;
    const size_t budget = step->desc->nearby_only ? step->desc->node_budget : SIZE_MAX;
    const size_t awake_count = BUFFER_COUNT(entity *, set->awake);
    entity *current = entity_set_find(set, search->searching_id);
    size_t spent = current && current->phase == ROUTE_SEARCHING
                       ? continue_search(search, step, current, budget)
                       : 0;
    for (size_t turn = 0; turn < awake_count && spent < budget; turn++) {
        search->cursor = search->cursor + 1 < awake_count ? search->cursor + 1 : 0;
        current = BUFFER_ITEMS(entity *, set->awake)[search->cursor];
        if (current->phase != ROUTE_QUEUED || current->destination.is_direct ||
            !current->chunk->is_active)
            continue;
        if (start_search(search, step, current))
            spent += continue_search(search, step, current, budget - spent);
        else
            finish_search(step, current, &(karst_route){});
    }
}
