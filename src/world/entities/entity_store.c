#include "world/entities/entity_store.h"

#include "entity/route.h"
#include "world/cache/eviction.h"

enum {
    RETENTION_STEPS = 30 * KARST_ENTITY_STEPS_PER_SECOND, // after a spawn or a query
    UNLOAD_MARGIN = CHUNK_SIZE,                           // beyond the active distance
    MAX_LOADS_PER_SCAN = 256,
    UNSAVED_BYTES_PER_ENTITY = 256,
};

// ---- Entities ----

static double get_countdown(const entity *entity, int deadline) {
    const int64_t steps = entity->deadlines[deadline] - entity->chunk->clock;
    return steps > 0 ? (double)steps / KARST_ENTITY_STEPS_PER_SECOND : 0;
}

static void set_countdowns(entity *entity, const karst_entity_state *state) {
    const double seconds[DEADLINE_COUNT] = {state->timer, state->lifetime, state->pickup_delay};
    entity_chunk *chunk = entity->chunk;
    for (int index = 0; index < DEADLINE_COUNT; index++) {
        const double steps = fmax(ceil(seconds[index] * KARST_ENTITY_STEPS_PER_SECOND - 1e-4), 1);
        const int64_t deadline = seconds[index] > 0 ? chunk->clock + (int64_t)steps : 0;
        entity->deadlines[index] = deadline;
        if (deadline && deadline < chunk->next_deadline)
            chunk->next_deadline = deadline;
    }
}

karst_entity_state entity_get_state(const entity *entity) {
    karst_entity_state state = entity->state;
    state.timer = get_countdown(entity, DEADLINE_TIMER);
    state.lifetime = get_countdown(entity, DEADLINE_EXPIRY);
    state.pickup_delay = get_countdown(entity, DEADLINE_PICKUP);
    state.animation = state.animation ? state.animation : "";
    state.item = state.item ? state.item : "";
    return state;
}

static void free_strings(const karst_entity_state *state) {
    heap_free((char *)state->animation);
    heap_free((char *)state->item);
}

// Sets `copy` to `state` with strings of its own. Returns false if out of memory.
static bool copy_state(heap *heap, const karst_entity_state *state, karst_entity_state *copy) {
    *copy = *state;
    copy->animation = *state->animation ? heap_copy_string(heap, state->animation) : nullptr;
    copy->item = *state->item ? heap_copy_string(heap, state->item) : nullptr;
    if ((copy->animation || !*state->animation) && (copy->item || !*state->item))
        return true;
    free_strings(copy);
    copy->animation = copy->item = nullptr;
    return false;
}

// Returns false if out of memory.
static bool assign_bytes(heap *heap, karst_bytes *slot, karst_bytes value) {
    void *copy = value.size ? heap_allocate(heap, value.size) : nullptr;
    if (value.size && !copy)
        return false;
    if (copy)
        memcpy(copy, value.data, value.size);
    heap_free((void *)slot->data);
    *slot = (karst_bytes){copy, value.size};
    return true;
}

static void free_entity(entity *entity) {
    free_strings(&entity->state);
    for (int slot = 0; slot < KARST_ENTITY_SLOT_COUNT; slot++)
        heap_free((void *)entity->slots[slot].data);
    route_reset(entity, ROUTE_NONE);
    heap_free(entity);
}

static entity_kind classify_type(const karst_entity_type *type) {
    return !type                                                 ? ENTITY_UNKNOWN
           : strcmp(type->name, KARST_ITEM_ENTITY) == 0          ? ENTITY_ITEM
           : strcmp(type->name, KARST_FALLING_BLOCK_ENTITY) == 0 ? ENTITY_FALLING_BLOCK
           : type->projectile                                    ? ENTITY_PROJECTILE
                                                                 : ENTITY_WALKER;
}

static void link_to_chunk(entity *entity, entity_chunk *chunk, const karst_entity_state *state) {
    entity->chunk = chunk;
    entity_link_insert(&chunk->first, entity, LINK_CHUNK);
    chunk->count++;
    set_countdowns(entity, state);
}

static void unlink_from_chunk(const entity *entity) {
    entity_link_remove(entity, LINK_CHUNK);
    entity->chunk->count--;
}

static bool add_entity(entity_store *store, entity_chunk *chunk, const stored_entity *stored,
                       karst_error *error) {
    const size_t name_size = strlen(stored->name) + 1;
    entity *entity = heap_allocate_zeroed(store->heap, 1, sizeof *entity + name_size);
    if (!entity)
        return fail_memory(error);
    bool ok =
        entity_set_reserve(&store->set) && copy_state(store->heap, &stored->state, &entity->state);
    for (int slot = 0; slot < KARST_ENTITY_SLOT_COUNT; slot++)
        ok = ok && assign_bytes(store->heap, &entity->slots[slot], stored->slots[slot]);
    if (!ok) {
        free_entity(entity);
        return fail_memory(error);
    }
    memcpy(entity->name, stored->name, name_size);
    entity->id = stored->id;
    entity->type = karst_entity_type_find(store->world, stored->name);
    entity->kind = classify_type(entity->type);
    entity->half_width = entity->type ? entity->type->width / 2 : 0;
    entity->height = entity->type ? entity->type->height : 0;
    entity->is_spent = stored->is_spent;
    entity->destination = stored->destination;
    entity->phase = stored->has_destination ? ROUTE_QUEUED : ROUTE_NONE;
    link_to_chunk(entity, chunk, &stored->state);
    entity_set_add(&store->set, entity);
    return true;
}

// ---- Saving ----

static entity_chunk *get_chunk(const entry_snapshot *snapshot) {
    return CONTAINER_OF(snapshot->entry, entity_chunk, dirty);
}

static bool capture_chunk(entry_snapshot *snapshot) {
    buffer list = {.heap = get_chunk(snapshot)->heap};
    FOR_LINKED (entity, get_chunk(snapshot)->first, LINK_CHUNK) {
        stored_entity stored = {entity->id,
                                entity->name,
                                entity_get_state(entity),
                                .is_spent = entity->is_spent,
                                .has_destination = entity->phase != ROUTE_NONE,
                                .destination = entity->destination};
        memcpy(stored.slots, entity->slots, sizeof stored.slots);
        entity_encode(&list, &stored);
    }
    if (list.failed) {
        buffer_free(&list);
        return false;
    }
    snapshot->value = (blob){list.bytes, list.size};
    return true;
}

static bool write_chunk(entry_snapshot *snapshot, transaction *transaction, karst_error *error) {
    const store_key key = key_with_position(ENTITY_PREFIX, get_chunk(snapshot)->position);
    const blob list = snapshot->value;
    return list.size ? store_write(transaction->store, key.text, list.bytes, list.size, error)
                     : store_remove(transaction->store, key.text, error);
}

static void release_chunk(entry_snapshot *snapshot, bool) { heap_free(snapshot->value.bytes); }

static const entry_type entity_chunk_type = {capture_chunk, write_chunk, release_chunk};

void entity_store_mark_changed(entity_store *store, entity_chunk *chunk, bool is_urgent) {
    chunk->is_stale = !is_urgent;
    if (is_urgent)
        writer_mark_dirty(store->writer, &chunk->dirty,
                          chunk->dirty.is_changed ? 0 : chunk->count * UNSAVED_BYTES_PER_ENTITY);
    else
        writer_defer(store->writer, &chunk->dirty);
}

void entity_store_flush(entity_store *store) {
    writer_lock(store->writer);
    FOR_ENTITY_CHUNKS (chunk, store)
        if (chunk->is_stale)
            entity_store_mark_changed(store, chunk, true);
    writer_unlock(store->writer);
}

// ---- Loading ----

void entity_store_open(entity_store *store, karst_world *world, chunk_cache *cache) {
    heap *heap = cache->memory->heap;
    *store = (entity_store){.world = world,
                            .cache = cache,
                            .writer = cache->storage->writer,
                            .heap = heap,
                            .set.awake.heap = heap,
                            .known_chunks = chunk_set_make(heap),
                            .chunks = hash_table_make_map(heap, sizeof(int3), sizeof(void *))};
}

static void clear_chunk(entity_store *store, entity_chunk *chunk) {
    FOR_LINKED (entity, chunk->first, LINK_CHUNK) {
        entity_set_remove(&store->set, entity);
        free_entity(entity);
    }
    chunk->first = nullptr;
    chunk->count = 0;
}

static void free_chunk(entity_store *store, entity_chunk *chunk) {
    clear_chunk(store, chunk);
    heap_free(chunk);
}

void entity_store_close(entity_store *store) {
    FOR_ENTITY_CHUNKS (chunk, store)
        free_chunk(store, chunk);
    hash_table_free(&store->chunks);
    chunk_set_free(&store->known_chunks);
    entity_set_free(&store->set);
}

static bool load_index(entity_store *store, karst_error *error) {
    if (store->is_indexed)
        return true;
    struct store *values = store->cache->storage->store;
    buffer keys = {.heap = store->heap};
    store->next_id = 1;
    bool ok = store_read_fixed(values, ENTITY_ID_KEY, &store->next_id, sizeof store->next_id,
                               &(bool){}, error) &&
              ((store->next_id > 0 && store->next_id <= MAX_ENTITY_ID) ||
               store_fail_unreadable(values, ENTITY_ID_KEY, error)) &&
              store_list(values, ENTITY_PREFIX, &keys, error);
    FOR_KEYS (key, keys) {
        int3 position;
        if (ok && key_parse_position(key, ENTITY_PREFIX, &position) &&
            (ok = chunk_set_reserve(&store->known_chunks, 1) || fail_memory(error)))
            chunk_set_add(&store->known_chunks, position);
    }
    buffer_free(&keys);
    return store->is_indexed = ok;
}

static bool fail_corrupt(const entity_store *store, int3 position, karst_error *error) {
    return store_fail_unreadable(store->cache->storage->store,
                                 key_with_position(ENTITY_PREFIX, position).text, error);
}

// A repair can leave an entity in two chunks. The copy that loads second is dropped.
static bool read_chunk(entity_store *store, entity_chunk *chunk, karst_error *error) {
    buffer value = {.heap = store->heap};
    bool found = false;
    bool ok =
        store_read(store->cache->storage->store,
                   key_with_position(ENTITY_PREFIX, chunk->position).text, &value, &found, error);
    byte_reader list = bytes_make_reader(value.bytes, found ? value.size : 0);
    while (ok && bytes_get_remaining(&list)) {
        stored_entity stored;
        ok = (entity_decode(&list, &stored) || fail_corrupt(store, chunk->position, error)) &&
             (entity_set_find(&store->set, stored.id) || add_entity(store, chunk, &stored, error));
        if (ok && stored.id >= store->next_id)
            store->next_id = stored.id + 1;
    }
    buffer_free(&value);
    return ok;
}

static entity_chunk *find_chunk(const entity_store *store, int3 position) {
    entity_chunk *const *loaded = hash_table_find_value(&store->chunks, &position);
    return loaded ? *loaded : nullptr;
}

static bool load_chunk(entity_store *store, int3 position, karst_error *error) {
    entity_chunk *chunk = heap_allocate(store->heap, sizeof *chunk);
    if (!chunk || !hash_table_reserve(&store->chunks, 1) ||
        !chunk_set_reserve(&store->known_chunks, 1)) {
        heap_free(chunk);
        return fail_memory(error);
    }
    *chunk = (entity_chunk){position,
                            store->heap,
                            .dirty.type = &entity_chunk_type,
                            .clock = 1,
                            .next_deadline = INT64_MAX,
                            .is_active = true};
    karst_error cause = {};
    const bool ok =
        !chunk_set_contains(&store->known_chunks, position) || read_chunk(store, chunk, &cause);
    if (!ok && cause.status != KARST_ERROR_DATA) {
        free_chunk(store, chunk);
        return fail_with(error, &cause);
    }
    if ((chunk->is_corrupt = !ok))
        clear_chunk(store, chunk);
    chunk_set_add(&store->known_chunks, position);
    (void)hash_table_put(&store->chunks, &position, (const void *)&chunk);
    return ok || fail_with(error, &cause);
}

// Returns nullptr on failure.
static entity_chunk *obtain_chunk(entity_store *store, int3 position, karst_error *error) {
    if (!load_index(store, error) ||
        (!find_chunk(store, position) && !load_chunk(store, position, error)))
        return nullptr;
    entity_chunk *chunk = find_chunk(store, position);
    return !chunk->is_corrupt || fail_corrupt(store, position, error) ? chunk : nullptr;
}

// A point outside the world belongs to the nearest chunk.
static int3 locate_chunk(karst_point point) {
    constexpr double LIMIT = KARST_MAX_XZ;
    return cell_to_chunk(point_to_cell((karst_point){fmax(fmin(point.x, LIMIT), -LIMIT),
                                                     fmax(fmin(point.y, KARST_MAX_Y), KARST_MIN_Y),
                                                     fmax(fmin(point.z, LIMIT), -LIMIT)}));
}

static void append_position(void *positions, int3 position) {
    buffer_append(positions, &position, sizeof position);
}

// Replaces `positions` with those of the known chunks that `box` touches.
static bool list_known_chunks(const entity_store *store, entity_bounds box, buffer *positions,
                              karst_error *error) {
    buffer_truncate(positions, 0);
    chunk_set_visit(&store->known_chunks,
                    (karst_box){locate_chunk(box.low), locate_chunk(box.high)}, append_position,
                    positions);
    return !positions->failed || fail_memory(error);
}

bool entity_store_load_box(entity_store *store, entity_bounds box, karst_error *error) {
    buffer positions = {.heap = store->heap};
    bool ok = load_index(store, error) &&
              list_known_chunks(store, entity_bounds_expand(box, KARST_MAX_ENTITY_SIZE), &positions,
                                error);
    FOR_BUFFER (const int3, position, positions) {
        entity_chunk *chunk = ok ? obtain_chunk(store, *position, error) : nullptr;
        if ((ok = chunk))
            chunk->retained_until = store->step_count + RETENTION_STEPS;
    }
    buffer_free(&positions);
    return ok;
}

// The table has no removal, so it is refilled with the chunks that stay.
static bool unload_distant_chunks(entity_store *store, karst_error *error) {
    buffer kept = {.heap = store->heap};
    if (store->chunks.count && !buffer_reserve(&kept, store->chunks.values.size))
        return fail_memory(error);
    FOR_ENTITY_CHUNKS (chunk, store) {
        const bool is_distant = chunk->retained_until <= store->step_count;
        if (is_distant && chunk->is_stale)
            entity_store_mark_changed(store, chunk, true);
        if (is_distant && !chunk->dirty.is_dirty)
            free_chunk(store, chunk);
        else
            BUFFER_APPEND(entity_chunk *, &kept, chunk);
    }
    if (BUFFER_COUNT(entity_chunk *, kept) < store->chunks.count) {
        hash_table_clear(&store->chunks);
        for (size_t index = 0; index < BUFFER_COUNT(entity_chunk *, kept); index++) {
            entity_chunk **chunk = &BUFFER_ITEMS(entity_chunk *, kept)[index];
            (void)hash_table_put(&store->chunks, &(*chunk)->position, (const void *)chunk);
        }
    }
    buffer_free(&kept);
    return true;
}

typedef struct chunk_scan {
    entity_store *store;
    int distance, load_count;
    buffer positions; // int3
    karst_error *error;
    bool ok;
} chunk_scan;

static void activate_chunks_near(chunk_scan *scan, karst_point centre) {
    entity_store *store = scan->store;
    const entity_bounds box =
        entity_bounds_expand((entity_bounds){centre, centre}, scan->distance + UNLOAD_MARGIN);
    scan->ok &= list_known_chunks(store, box, &scan->positions, scan->error);
    FOR_BUFFER (const int3, position, scan->positions) {
        const chunk_y_range range =
            get_y_range_in_sphere(centre, position->x, position->z, scan->distance, 0);
        const bool is_near = position->y >= range.low && position->y <= range.high;
        if (is_near && !find_chunk(store, *position) && scan->load_count++ < MAX_LOADS_PER_SCAN)
            scan->ok &= load_chunk(store, *position, scan->error);
        entity_chunk *chunk = find_chunk(store, *position);
        if (!chunk)
            continue;
        chunk->is_active |= is_near;
        if (chunk->retained_until <= store->step_count)
            chunk->retained_until = store->step_count + 1;
    }
}

bool entity_store_follow_regions(entity_store *store, const karst_step_desc *desc,
                                 karst_error *error) {
    if (!load_index(store, error))
        return false;
    FOR_ENTITY_CHUNKS (chunk, store)
        chunk->is_active = false;
    chunk_scan scan = {store, desc->distance, .positions.heap = store->heap, .error = error,
                       .ok = true};
    for (const resident_region *region = store->cache->regions; region; region = region->next)
        activate_chunks_near(&scan, region->centre);
    for (size_t index = 0; index < desc->body_count; index++)
        activate_chunks_near(&scan, desc->bodies[index].feet);
    buffer_free(&scan.positions);
    return unload_distant_chunks(store, error) && scan.ok;
}

// ---- Changes ----

// Returns the chunk of `feet`, if it can take `entity`, which is nullptr for a new one.
static entity_chunk *obtain_chunk_with_capacity(entity_store *store, karst_point feet,
                                                const entity *entity, karst_error *error) {
    entity_chunk *chunk = obtain_chunk(store, locate_chunk(feet), error);
    if (!chunk)
        return nullptr;
    if (chunk->count >= KARST_MAX_CHUNK_ENTITIES && !(entity && entity->chunk == chunk)) {
        error_set(error, KARST_ERROR_LIMIT, "the chunk at %g,%g,%g already has %d entities", feet.x,
                  feet.y, feet.z, KARST_MAX_CHUNK_ENTITIES);
        return nullptr;
    }
    chunk->retained_until = store->step_count + RETENTION_STEPS;
    return chunk;
}

bool entity_store_spawn(entity_store *store, const char *name, const karst_entity_state *state,
                        karst_entity *id, karst_error *error) {
    if (store->set.count >= KARST_MAX_LOADED_ENTITIES)
        return fail(error, KARST_ERROR_LIMIT, "cannot spawn '%s': %d entities are loaded", name,
                    KARST_MAX_LOADED_ENTITIES);
    entity_chunk *chunk = obtain_chunk_with_capacity(store, state->feet, nullptr, error);
    world_storage *storage = store->cache->storage;
    const karst_entity new_id = *id ? *id : store->next_id;
    karst_entity next_id = new_id < store->next_id ? store->next_id : new_id + 1;
    if (!chunk || !storage_require_feature(storage, FEATURE_ENTITIES, error) ||
        !records_defer(&storage->records, ENTITY_ID_KEY,
                       (blob){(uint8_t *)&next_id, sizeof next_id}, error) ||
        !add_entity(store, chunk, &(stored_entity){new_id, name, .state = *state}, error))
        return false;
    *id = new_id;
    store->next_id = next_id;
    entity_store_mark_changed(store, chunk, true);
    return true;
}

void entity_store_remove(entity_store *store, entity *entity) {
    unlink_from_chunk(entity);
    entity_store_mark_changed(store, entity->chunk, true);
    entity_set_remove(&store->set, entity);
    free_entity(entity);
}

bool entity_store_move(entity_store *store, entity *entity, karst_point feet, karst_error *error) {
    const karst_point offset =
        point_subtract(feet, cell_to_point(get_chunk_origin(entity->chunk->position)));
    if (!(offset.x >= 0 && offset.x < CHUNK_SIZE && offset.y >= 0 && offset.y < CHUNK_SIZE &&
          offset.z >= 0 && offset.z < CHUNK_SIZE)) {
        entity_chunk *chunk = obtain_chunk(store, locate_chunk(feet), error);
        if (!chunk)
            return false;
        const karst_entity_state state = entity_get_state(entity);
        entity_store_mark_changed(store, entity->chunk, false);
        entity_store_mark_changed(store, chunk, false);
        unlink_from_chunk(entity);
        link_to_chunk(entity, chunk, &state);
    }
    entity->state.feet = feet;
    entity->chunk->is_stale = true;
    entity_set_update_position(&store->set, entity);
    return true;
}

static bool points_differ(karst_point a, karst_point b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

bool entity_store_set_state(entity_store *store, entity *entity, const karst_entity_state *state,
                            karst_error *error) {
    const karst_entity_state old = entity_get_state(entity);
    const bool is_teleported = points_differ(state->feet, old.feet);
    const bool is_launched = points_differ(state->velocity, old.velocity);
    const bool is_urgent = strcmp(state->item, old.item) != 0 || state->count != old.count ||
                           state->wear != old.wear || state->health != old.health ||
                           memcmp(&state->tint, &old.tint, sizeof old.tint) != 0;
    const bool is_revised = is_urgent || strcmp(state->animation, old.animation) != 0;
    karst_entity_state copy;
    if (!copy_state(store->heap, state, &copy))
        return fail_memory(error);
    if (is_teleported && !(obtain_chunk_with_capacity(store, state->feet, entity, error) &&
                           entity_store_move(store, entity, state->feet, error))) {
        free_strings(&copy);
        return false;
    }
    free_strings(&entity->state);
    entity->state = copy;
    set_countdowns(entity, state);
    entity->revision += is_revised;
    entity->is_spent &= !is_launched;
    if (is_teleported && entity->phase != ROUTE_NONE)
        route_reset(entity, ROUTE_QUEUED);
    if (is_teleported || is_launched)
        entity_set_wake(&store->set, entity);
    entity_store_mark_changed(store, entity->chunk, is_urgent);
    return true;
}

bool entity_store_set_slot(entity_store *store, entity *entity, karst_entity_slot slot,
                           karst_bytes value, karst_error *error) {
    if (!assign_bytes(store->heap, &entity->slots[slot], value))
        return fail_memory(error);
    entity_store_mark_changed(store, entity->chunk, true);
    return true;
}
