// The public calls on entities.
#include "entity/collision.h"
#include "entity/route.h"
#include "grid/metadata_value.h"
#include "world/world.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    DEFAULT_PROJECTILE_SECONDS = 60,
    DEFAULT_DISTANCE = 64,
    MAX_DISTANCE = 256,
    DEFAULT_NODE_BUDGET = 1000,
    DEFAULT_REACH = 100,
};

// Returns nullptr unless `id` is loaded and may be changed. Otherwise it takes the writer's lock.
static entity *begin_change(karst_world *world, karst_entity id, karst_error *error) {
    entity *entity = entity_set_find(&world->entities.store.set, id);
    if (!(entity || fail(error, KARST_ERROR_ARGUMENT,
                         "entity %" PRIu64 " has been removed or is not loaded", id)) ||
        !editor_check_editable(&world->editor, error))
        return nullptr;
    writer_lock(world->storage.writer);
    return entity;
}

static bool end_change(karst_world *world, bool succeeded) {
    writer_unlock(world->storage.writer);
    return succeeded;
}

// Validates `state` for the type `name`, and replaces its null strings.
static bool normalize_state(const char *name, karst_entity_state *state, karst_error *error) {
    state->animation = state->animation ? state->animation : "";
    state->item = state->item ? state->item : "";
    const bool needs_item =
        strcmp(name, KARST_ITEM_ENTITY) == 0 || strcmp(name, KARST_FALLING_BLOCK_ENTITY) == 0;
    return entity_validate_state(state, error) &&
           (!needs_item || (*state->item && state->count > 0) ||
            fail(error, KARST_ERROR_ARGUMENT, "an entity '%s' needs an item and a positive count",
                 name));
}

bool karst_entity_spawn(karst_world *world, const char *name, const karst_entity_state *state,
                        karst_entity *entity, karst_error *error) {
    const karst_entity_type *type = karst_entity_type_find(world, name);
    if (!type)
        return fail(error, KARST_ERROR_ARGUMENT, "unknown entity type '%.64s'", name);
    karst_entity_state initial = *state;
    if (initial.health == 0)
        initial.health = type->health;
    if (initial.lifetime == 0 && type->projectile)
        initial.lifetime = DEFAULT_PROJECTILE_SECONDS;
    if (!(initial.tint.red | initial.tint.green | initial.tint.blue))
        initial.tint = (karst_colour){255, 255, 255};
    if (!normalize_state(name, &initial, error) || !editor_check_editable(&world->editor, error))
        return false;
    karst_entity id = 0;
    writer_lock(world->storage.writer);
    const bool ok = entity_store_spawn(&world->entities.store, name, &initial, &id, error);
    if (entity)
        *entity = id;
    return end_change(world, ok);
}

bool karst_entity_replicate(karst_world *world, const karst_entity_info *info, karst_error *error) {
    entity_store *store = &world->entities.store;
    karst_entity_state state = info->state;
    karst_entity id = info->id;
    entity *entity = entity_set_find(&store->set, id);
    if (id == 0 || id > MAX_ENTITY_ID || !karst_entity_type_find(world, info->name) ||
        (entity && strcmp(entity->name, info->name) != 0))
        return fail(error, KARST_ERROR_ARGUMENT, "entity %" PRIu64 " cannot be a '%.64s'", id,
                    info->name);
    if (!normalize_state(info->name, &state, error) ||
        !editor_check_editable(&world->editor, error))
        return false;
    writer_lock(world->storage.writer);
    if (!(entity ? entity_store_set_state(store, entity, &state, error)
                 : entity_store_spawn(store, info->name, &state, &id, error)))
        return end_change(world, false);
    entity = entity_set_find(&store->set, id);
    entity->grounded = info->grounded;
    entity->swimming = info->swimming;
    return end_change(world, true);
}

bool karst_entity_remove(karst_world *world, karst_entity entity, karst_error *error) {
    struct entity *loaded = begin_change(world, entity, error);
    if (!loaded)
        return false;
    entity_store_remove(&world->entities.store, loaded);
    return end_change(world, true);
}

bool karst_entity_describe(const karst_world *world, karst_entity entity, karst_entity_info *info) {
    const struct entity *loaded = entity_set_find(&world->entities.store.set, entity);
    if (!loaded || !info)
        return loaded;
    *info = (karst_entity_info){.id = entity,
                                .name = loaded->name,
                                .type = loaded->type,
                                .state = entity_get_state(loaded),
                                .revision = loaded->revision,
                                .grounded = loaded->grounded,
                                .swimming = loaded->swimming,
                                .is_moving = loaded->phase != ROUTE_NONE,
                                .is_sleeping = loaded->awake_index == ENTITY_ASLEEP};
    memcpy(info->slots, loaded->slots, sizeof info->slots);
    return true;
}

bool karst_entity_set_state(karst_world *world, karst_entity entity,
                            const karst_entity_state *state, karst_error *error) {
    karst_entity_state changed = *state;
    struct entity *loaded = begin_change(world, entity, error);
    return loaded && end_change(world, normalize_state(loaded->name, &changed, error) &&
                                           entity_store_set_state(&world->entities.store, loaded,
                                                                  &changed, error));
}

bool karst_entity_set_slot(karst_world *world, karst_entity entity, karst_entity_slot slot,
                           karst_bytes value, karst_error *error) {
    if ((unsigned)slot >= KARST_ENTITY_SLOT_COUNT)
        return fail(error, KARST_ERROR_ARGUMENT, "an entity has no slot %d", (int)slot);
    struct entity *loaded =
        metadata_validate(value, error) ? begin_change(world, entity, error) : nullptr;
    return loaded && end_change(world, entity_store_set_slot(&world->entities.store, loaded, slot,
                                                             value, error));
}

// ---- Walking ----

static bool set_destination(entity_store *store, entity *entity,
                            const karst_destination *destination, karst_error *error) {
    const karst_point offset = point_subtract(destination->to, entity->state.feet);
    if (entity->kind != ENTITY_WALKER)
        return fail(error, KARST_ERROR_ARGUMENT, "an entity '%s' cannot walk", entity->name);
    if (fmax(fmax(fabs(offset.x), fabs(offset.y)), fabs(offset.z)) > KARST_MAX_ROUTE_DISTANCE)
        return fail(error, KARST_ERROR_LIMIT,
                    "the destination %g,%g,%g is more than %d cells from the entity",
                    destination->to.x, destination->to.y, destination->to.z,
                    KARST_MAX_ROUTE_DISTANCE);
    entity->destination = *destination;
    entity->destination.is_direct |= entity->type->gravity == 0;
    entity->route.retry_count = 0;
    route_reset(entity, ROUTE_QUEUED);
    entity_set_wake(&store->set, entity);
    entity->chunk->is_stale = true;
    return true;
}

bool karst_entity_move_to(karst_world *world, karst_entity entity,
                          const karst_destination *destination, karst_error *error) {
    struct entity *loaded = entity_validate_destination(destination, error)
                                ? begin_change(world, entity, error)
                                : nullptr;
    return loaded &&
           end_change(world, set_destination(&world->entities.store, loaded, destination, error));
}

bool karst_entity_stop(karst_world *world, karst_entity entity, karst_error *error) {
    struct entity *loaded = begin_change(world, entity, error);
    if (!loaded)
        return false;
    entity_end_route(&world->entities.store, loaded);
    return end_change(world, true);
}

// ---- Queries ----

typedef struct query_match {
    double distance;
    karst_entity id;
} query_match;

typedef struct query_state {
    const karst_entity_query *query;
    buffer *matches;
} query_state;

static bool match_entity(void *context, entity *entity) {
    const query_state *state = context;
    const karst_entity_query *query = state->query;
    const double distance =
        query->is_box ? 0 : point_length(point_subtract(entity->state.feet, query->at));
    if ((query->is_box || distance <= query->radius) &&
        (!query->name || strcmp(query->name, entity->name) == 0))
        BUFFER_APPEND(query_match, state->matches, (query_match){distance, entity->id});
    return true;
}

static int compare_matches(const void *first, const void *second) {
    const query_match *a = first, *b = second;
    return a->distance != b->distance ? (a->distance > b->distance) - (a->distance < b->distance)
                                      : (a->id > b->id) - (a->id < b->id);
}

static bool get_query_bounds(const karst_entity_query *query, entity_bounds *box,
                             karst_error *error) {
    if (query->is_box) {
        *box = entity_bounds_enclose(query->low, query->high);
        return validate_point(query->low, "the corner", error) &&
               validate_point(query->high, "the corner", error);
    }
    *box = entity_bounds_expand((entity_bounds){query->at, query->at},
                                fmin(query->radius, 4.0 * KARST_MAX_XZ));
    return validate_point(query->at, "the centre", error) &&
           (query->radius >= 0 || fail(error, KARST_ERROR_ARGUMENT,
                                       "the radius must be at least 0, not %g", query->radius));
}

bool karst_entities_find(karst_world *world, const karst_entity_query *query,
                         karst_entity_list *found, karst_error *error) {
    entity_system *system = &world->entities;
    buffer *matches = &system->query_matches, *ids = &system->query_ids;
    entity_bounds box;
    *found = (karst_entity_list){};
    if (!get_query_bounds(query, &box, error) ||
        (!query->loaded_only && !entity_store_load_box(&system->store, box, error)))
        return false;
    buffer_truncate(matches, 0);
    buffer_truncate(ids, 0);
    entity_set_visit(&system->store.set, box, match_entity, &(query_state){query, matches});
    if (!query->is_unsorted && matches->size)
        qsort(matches->bytes, BUFFER_COUNT(query_match, *matches), sizeof(query_match),
              compare_matches);
    FOR_BUFFER (const query_match, match, *matches)
        BUFFER_APPEND(karst_entity, ids, match->id);
    if (matches->failed || ids->failed)
        return fail_memory(error);
    *found =
        (karst_entity_list){BUFFER_ITEMS(karst_entity, *ids), BUFFER_COUNT(karst_entity, *ids)};
    return true;
}

bool karst_entities_raycast(karst_world *world, const karst_ray *ray, karst_entity_hit *hit,
                            karst_error *error) {
    const double length = point_length(ray->direction);
    if (!validate_point(ray->from, "the ray from", error))
        return false;
    if (!(length > 0 && isfinite(length) && ray->reach >= 0 && ray->reach <= KARST_MAX_REACH))
        return fail(error, KARST_ERROR_ARGUMENT,
                    "a ray needs a nonzero direction and a reach of up to %d", KARST_MAX_REACH);
    body_ray cast = {ray->from, point_scale(ray->direction, 1 / length),
                     .hit.distance = ray->reach > 0 ? ray->reach : DEFAULT_REACH};
    if (!ray->loaded_only &&
        !entity_store_load_box(&world->entities.store, body_ray_get_bounds(&cast), error))
        return false;
    entities_intersect_ray(&world->entities.store.set, &cast);
    *hit = cast.hit;
    return true;
}

// ---- Stepping ----

static bool validate_step(const karst_step_desc *desc, karst_error *error) {
    if (desc->distance < 0 || desc->distance > MAX_DISTANCE)
        return fail(error, KARST_ERROR_ARGUMENT, "a step's distance is from 0 to %d, not %d",
                    MAX_DISTANCE, desc->distance);
    for (size_t index = 0; index < desc->body_count; index++) {
        const karst_host_body *body = &desc->bodies[index];
        if (!validate_point(body->feet, "the body at", error))
            return false;
        if (!(body->width >= 0 && body->width <= CHUNK_SIZE && body->height >= 0 &&
              body->height <= CHUNK_SIZE))
            return fail(error, KARST_ERROR_ARGUMENT, "body %zu is %g by %g cells: the limit is %d",
                        index, body->width, body->height, CHUNK_SIZE);
    }
    return true;
}

bool karst_entities_step(karst_world *world, const karst_step_desc *desc,
                         karst_entity_events *events, karst_error *error) {
    entity_system *system = &world->entities;
    *events = (karst_entity_events){};
    if (!validate_step(desc, error) || !editor_check_idle(&world->editor, error))
        return false;
    karst_step_desc complete = *desc;
    complete.distance = desc->distance ? desc->distance : DEFAULT_DISTANCE;
    complete.node_budget = desc->node_budget ? desc->node_budget : DEFAULT_NODE_BUDGET;
    buffer_truncate(&system->events, 0);
    const bool ok = entity_system_step(system, &complete, error);
    *events = (karst_entity_events){BUFFER_ITEMS(karst_entity_event, system->events),
                                    BUFFER_COUNT(karst_entity_event, system->events),
                                    !system->store.set.count &&
                                        !falling_blocks_have_work(&system->falling)};
    return ok;
}

karst_entity_counts karst_entities_count(const karst_world *world) {
    const entity_set *set = &world->entities.store.set;
    karst_entity_counts counts = {set->count, .awake = BUFFER_COUNT(entity *, set->awake)};
    for (size_t index = 0; index < counts.awake; index++) {
        const route_phase phase = BUFFER_ITEMS(entity *, set->awake)[index]->phase;
        counts.searching += phase == ROUTE_QUEUED || phase == ROUTE_SEARCHING;
    }
    return counts;
}
