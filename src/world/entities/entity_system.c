#include "world/entities/entity_system.h"

#include "entity/collision.h"
#include "entity/motion.h"
#include "world/cache/eviction.h"
#include "world/editor/context.h"
#include "world/editor/observers.h"

enum {
    RESTING_STEPS_BEFORE_SLEEP = 3,
    SCAN_INTERVAL_STEPS = KARST_ENTITY_STEPS_PER_SECOND / 2,
    SAVE_INTERVAL_STEPS = 5 * KARST_ENTITY_STEPS_PER_SECOND,
};

// In cells.
constexpr double MIN_MOTION = 1e-3;         // in a step
constexpr double MAX_BOBBING_MOTION = 0.25; // in a step
constexpr double WAKE_MARGIN = 1;           // ground is interpolated between cells
constexpr double MERGE_DISTANCE = 0.75;
constexpr double PICKUP_DISTANCE = 1;

// ---- Edits ----

static bool wake_entity(void *set, entity *entity) {
    entity_set_wake(set, entity);
    return true;
}

static void handle_change(void *context, const karst_change *change) {
    entity_system *system = context;
    entity_set *set = &system->store.set;
    const entity_bounds box = {cell_to_point(change->box.low),
                               cell_to_point(int3_add(change->box.high, (int3){1, 1, 1}))};
    entity_set_visit(set, entity_bounds_expand(box, WAKE_MARGIN), wake_entity, set);
    if (!change->blocks && !change->ground)
        return;
    falling_blocks_record_change(&system->falling, change->box);
    writer_lock(system->store.writer);
    for (size_t index = 0; index < BUFFER_COUNT(entity *, set->awake); index++) {
        entity *entity = BUFFER_ITEMS(struct entity *, set->awake)[index];
        if (entity->phase == ROUTE_FOLLOWING && route_is_near(entity, change->box))
            route_reset(entity, ROUTE_QUEUED);
    }
    writer_unlock(system->store.writer);
}

bool entity_system_open(entity_system *system, karst_world *world, editor *editor,
                        karst_error *error) {
    entity_store_open(&system->store, world, editor->cache);
    falling_blocks_open(&system->falling, &system->store);
    system->editor = editor;
    system->events.heap = system->stepping_ids.heap = system->doors.heap =
        system->query_matches.heap = system->query_ids.heap = system->store.heap;
    return editor_add_listener(editor, (karst_listener){handle_change, system}, error);
}

void entity_system_close(entity_system *system) {
    karst_pathfinder_close(system->search.pathfinder);
    falling_blocks_close(&system->falling);
    entity_store_close(&system->store);
    buffer_free(&system->events);
    buffer_free(&system->stepping_ids);
    buffer_free(&system->doors);
    buffer_free(&system->query_matches);
    buffer_free(&system->query_ids);
}

static void open_door(step_state *step, int3 cell) {
    karst_world *world = step->store->world;
    karst_contents contents;
    karst_block_plan plan;
    if (!karst_get(world, cell, &contents, &step->failure))
        return;
    const char *open = karst_block_get_state(world, contents.block, "open");
    if (open && strcmp(open, "false") == 0 && karst_plan_use(world, cell, &plan, nullptr))
        karst_apply_plan(world, &plan, &step->failure);
}

static void apply_edits(entity_system *system, step_state *step) {
    if ((!system->doors.size && !falling_blocks_have_work(&system->falling)) ||
        (!system->context &&
         !editor_open_context(system->editor, &system->context, nullptr, &step->failure)))
        return;
    karst_context *previous = editor_select_context(system->editor, system->context);
    FOR_BUFFER (const int3, cell, system->doors)
        open_door(step, *cell);
    falling_blocks_apply(&system->falling, step);
    editor_select_context(system->editor, previous);
}

// ---- Motion ----

// With `nearby_only`, a missing chunk is requested from the workers.
static const chunk_cells *get_chunk(void *context, int3 position) {
    step_state *step = context;
    chunk_cache *cache = step->store->cache;
    const chunk_cells *cells = step->desc->nearby_only
                                   ? chunk_cache_find_cells(cache, position)
                                   : chunk_cache_load_cells(cache, position, &step->failure);
    if (!cells && step->desc->nearby_only && chunk_cache_can_request(cache))
        chunk_cache_request(cache, position.x, position.z, (chunk_y_range){position.y, position.y},
                            false);
    step->lacks_chunk |= !cells;
    return cells;
}

// One entity reads few chunks, so the cache is trimmed only between entities.
static void keep_chunks(void *) {}

static steering steer_entity(entity_system *system, step_state *step, entity *entity) {
    steering steering = {};
    if (entity->phase == ROUTE_QUEUED && entity->destination.is_direct) {
        const karst_route straight = {KARST_ROUTE_FOUND,
                                      &(karst_route_point){.feet = entity->destination.to},
                                      .point_count = 1};
        if (!route_assign(entity, &straight, step->store->heap))
            (void)fail_memory(&step->failure);
    }
    const route_outcome outcome =
        entity->phase == ROUTE_FOLLOWING ? route_steer(entity, &steering) : ROUTE_CONTINUES;
    if (outcome != ROUTE_CONTINUES) {
        entity_end_route(step->store, entity);
        step_add_event(step,
                       outcome == ROUTE_ARRIVED ? KARST_ENTITY_EVENT_ARRIVAL
                                                : KARST_ENTITY_EVENT_FAILURE,
                       entity, -1);
    }
    if (steering.opens_door)
        BUFFER_APPEND(int3, &system->doors, steering.door);
    return steering;
}

static void compute_motion(entity_system *system, step_state *step, entity *entity,
                           entity_motion *motion) {
    if (entity->kind == ENTITY_FALLING_BLOCK) {
        motion_compute_fall(entity, &step->cells, motion);
    } else if (entity->kind == ENTITY_PROJECTILE && !entity->is_spent) {
        motion_compute_flight(entity, &step->store->set, step->desc, &step->cells, motion);
    } else {
        if (entity->kind == ENTITY_WALKER)
            entity_collect_pushes(&step->store->set, entity);
        const steering steering = steer_entity(system, step, entity);
        motion_compute_walk(entity, &steering, &step->cells, motion);
    }
    entity->push = (karst_point){};
}

static bool is_plain_item(const entity *entity) {
    return entity->kind == ENTITY_ITEM && entity->state.item && !entity->state.wear &&
           !entity->slots[KARST_ENTITY_DATA].size && !entity->slots[KARST_ENTITY_INVENTORY].size;
}

typedef struct merge_query {
    const entity *item;
    entity *match;
} merge_query;

static bool match_item(void *context, entity *other) {
    merge_query *query = context;
    const karst_entity_state *state = &query->item->state;
    if (other != query->item && other->grounded && is_plain_item(other) &&
        other->state.count + state->count <= KARST_MAX_ENTITY_STACK &&
        strcmp(other->state.item, state->item) == 0)
        query->match = other;
    return !query->match;
}

// Adds `item` to an equal one nearby, which then has the longer lifetime. Returns whether it did.
static bool merge_item(step_state *step, entity *item) {
    merge_query query = {.item = item};
    entity_set_visit(&step->store->set,
                     entity_bounds_expand(entity_get_bounds(item), MERGE_DISTANCE), match_item,
                     &query);
    if (!query.match)
        return false;
    const karst_entity_state added = entity_get_state(item);
    karst_entity_state sum = entity_get_state(query.match);
    sum.count += added.count;
    sum.lifetime = sum.lifetime > 0 && added.lifetime > 0 ? fmax(sum.lifetime, added.lifetime) : 0;
    sum.pickup_delay = fmax(sum.pickup_delay, added.pickup_delay);
    if (!entity_store_set_state(step->store, query.match, &sum, &step->failure))
        return false;
    entity_store_remove(step->store, item);
    return true;
}

// A walker that floats on water never rests, and that motion is no reason to save it. `next` is its
// body after this step.
static bool is_bobbing(const entity *entity, const karst_body *next) {
    const karst_point motion = point_subtract(next->feet, entity->state.feet);
    return entity->kind == ENTITY_WALKER && entity->phase == ROUTE_NONE && !next->grounded &&
           hypot(motion.x, motion.z) < MIN_MOTION && fabs(motion.y) < MAX_BOBBING_MOTION;
}

static void step_entity(entity_system *system, step_state *step, entity *entity) {
    entity_motion motion;
    step->lacks_chunk = false;
    compute_motion(system, step, entity, &motion);
    if (step->lacks_chunk) {
        entity->route.stalled_steps = 0;
        return;
    }
    karst_body *body = &motion.body;
    if (!validate_point(body->feet, "", nullptr)) {
        body->feet = entity->state.feet;
        body->velocity = (karst_point){};
    }
    const double distance = point_length(point_subtract(body->feet, entity->state.feet));
    const entity_chunk *previous_chunk = entity->chunk;
    const bool stays_saved = !previous_chunk->is_stale && is_bobbing(entity, body);
    if (distance > 0 && !entity_store_move(step->store, entity, body->feet, &step->failure)) {
        entity_set_sleep(&step->store->set, entity);
        return;
    }
    if (stays_saved && entity->chunk == previous_chunk)
        entity->chunk->is_stale = false;
    entity->state.velocity = body->velocity;
    entity->state.yaw = motion.yaw;
    entity->grounded = body->grounded;
    entity->climbing = body->climbing;
    entity->swimming = body->swimming;
    if (motion.has_collided) {
        entity->is_spent = true;
        entity_store_mark_changed(step->store, entity->chunk, false);
        BUFFER_APPEND(karst_entity_event, step->events, motion.collision);
    }
    if (entity->grounded && entity->kind == ENTITY_FALLING_BLOCK)
        BUFFER_APPEND(karst_entity, &system->falling.landed_ids, entity->id);
    if (entity->grounded && is_plain_item(entity) && merge_item(step, entity))
        return;
    const bool is_drifting = !entity->grounded && distance > 0;
    if (distance > MIN_MOTION || is_drifting || entity->phase != ROUTE_NONE) {
        entity->resting_steps = 0;
    } else if (++entity->resting_steps >= RESTING_STEPS_BEFORE_SLEEP) {
        entity->state.velocity = (karst_point){};
        entity_set_sleep(&step->store->set, entity);
    }
}

// A step changes the list of awake entities, so it iterates over a copy of their ids.
static void step_awake_entities(entity_system *system, step_state *step) {
    const entity_set *set = &system->store.set;
    buffer_truncate(&system->stepping_ids, 0);
    for (size_t index = 0; index < BUFFER_COUNT(entity *, set->awake); index++) {
        const entity *entity = BUFFER_ITEMS(struct entity *, set->awake)[index];
        if (entity->chunk->is_active)
            BUFFER_APPEND(karst_entity, &system->stepping_ids, entity->id);
    }
    FOR_BUFFER (const karst_entity, id, system->stepping_ids) {
        if (!step->desc->nearby_only)
            chunk_cache_trim(system->store.cache);
        step_entity(system, step, entity_set_find(set, *id));
    }
}

// ---- Timers and the host's bodies ----

static void advance_clock(step_state *step, entity_chunk *chunk) {
    chunk->is_stale |= chunk->next_deadline != INT64_MAX;
    if (++chunk->clock < chunk->next_deadline)
        return;
    chunk->next_deadline = INT64_MAX;
    FOR_LINKED (entity, chunk->first, LINK_CHUNK) {
        int64_t *deadlines = entity->deadlines;
        for (int index = 0; index < DEADLINE_COUNT; index++) {
            if (deadlines[index] == chunk->clock && entity->kind == ENTITY_UNKNOWN)
                deadlines[index] += KARST_ENTITY_STEPS_PER_SECOND; // until its type returns
            if (deadlines[index] > chunk->clock && deadlines[index] < chunk->next_deadline)
                chunk->next_deadline = deadlines[index];
        }
        if (deadlines[DEADLINE_EXPIRY] == chunk->clock) {
            entity_store_remove(step->store, entity);
        } else if (deadlines[DEADLINE_TIMER] == chunk->clock) {
            step_add_event(step, KARST_ENTITY_EVENT_TIMER, entity, -1);
            entity_store_mark_changed(step->store, chunk, false);
        }
    }
}

typedef struct pickup_query {
    const step_state *step;
    int body_index;
} pickup_query;

static bool report_pickup(void *context, entity *entity) {
    const pickup_query *query = context;
    if (entity->kind == ENTITY_ITEM && entity->deadlines[DEADLINE_PICKUP] <= entity->chunk->clock)
        step_add_event(query->step, KARST_ENTITY_EVENT_PICKUP, entity, query->body_index);
    return true;
}

static void apply_host_bodies(step_state *step) {
    entity_set *set = &step->store->set;
    for (size_t index = 0; set->count && index < step->desc->body_count; index++) {
        const entity_bounds body = get_host_body_bounds(&step->desc->bodies[index]);
        entities_push_from_body(set, body);
        entity_set_visit(set, entity_bounds_expand(body, PICKUP_DISTANCE), report_pickup,
                         &(pickup_query){step, (int)index});
    }
}

// ---- Steps ----

static void select_active_chunks(entity_system *system, step_state *step) {
    entity_store *store = &system->store;
    if (!step->desc->nearby_only)
        FOR_ENTITY_CHUNKS (chunk, store)
            chunk->is_active = true;
    else if (!system->follows_regions || store->step_count % SCAN_INTERVAL_STEPS == 0)
        (void)entity_store_follow_regions(store, step->desc, &step->failure);
    system->follows_regions = step->desc->nearby_only;
}

bool entity_system_step(entity_system *system, const karst_step_desc *desc, karst_error *error) {
    entity_store *store = &system->store;
    step_state step = {
        store, desc, &system->events,
        .cells = {get_chunk, keep_chunks, &step, .blocks = store->cache->definition->blocks}};
    const bool is_writable = storage_check_writable(store->cache->storage, nullptr);
    buffer_truncate(&system->doors, 0);
    buffer_truncate(&system->falling.landed_ids, 0);
    writer_lock(store->writer);
    store->step_count++;
    select_active_chunks(system, &step);
    if (is_writable) {
        FOR_ENTITY_CHUNKS (chunk, store)
            if (chunk->is_active)
                advance_clock(&step, chunk);
        apply_host_bodies(&step);
        route_search_run(&system->search, &step);
        step_awake_entities(system, &step);
    }
    writer_unlock(store->writer);
    apply_edits(system, &step);
    if (store->step_count % SAVE_INTERVAL_STEPS == 0)
        entity_store_flush(store);
    if (system->events.failed || system->stepping_ids.failed)
        return fail_memory(error);
    return !step.failure.status || fail_with(error, &step.failure);
}
