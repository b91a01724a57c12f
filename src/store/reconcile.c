#include "store/reconcile.h"

#include "base/hash_table.h"
#include "entity/codec.h"
#include "store/chunk_index.h"
#include "store/step.h"
#include "store/version_1.h"

#include <stdlib.h>

typedef struct reconciler {
    store *store;
    loss_reporter losses;
    step_list *list;
    hash_table live_steps; // the store_key of each one's prefix, padded with zeros
} reconciler;

static bool migrate_store(reconciler *reconciler, pool *pool, karst_error *error) {
    store *store = reconciler->store;
    transaction transaction;
    transaction_init(&transaction, store, nullptr, pool);
    bool ok = transaction_begin(&transaction, error) &&
              version_1_read_steps(reconciler->list, store, error) &&
              version_1_convert_steps(reconciler->list, store, pool, (karst_progress){}, error) &&
              step_list_write(reconciler->list, store, 0, error);
    ok = transaction_end(&transaction, ok, error);
    transaction_free(&transaction);
    return ok;
}

static void report_lost_key(void *context, const char *key) {
    const loss_reporter *losses = &((reconciler *)context)->losses;
    losses->report(losses->context, key, 1);
}

static bool restore_defaults(reconciler *reconciler, store *defaults, karst_error *error) {
    static const char *const required_keys[] = {SEED_KEY, PACK_KEY, RECIPE_KEY};
    buffer value = {.heap = store_get_heap(defaults)};
    bool ok = true;
    for (size_t index = 0; ok && index < COUNT_OF(required_keys); index++) {
        const char *key = required_keys[index];
        bool found;
        ok = store_read(reconciler->store, key, &value, &found, error);
        if (ok && !found) {
            report_lost_key(reconciler, key);
            ok = store_read(defaults, key, &value, nullptr, error) &&
                 store_write(reconciler->store, key, value.bytes, value.size, error);
        }
    }
    buffer_free(&value);
    return ok;
}

static bool rebuild_chunk_index(reconciler *reconciler, karst_error *error) {
    store *store = reconciler->store;
    buffer keys = {.heap = store_get_heap(store)}, indexed = keys, present = keys;
    chunk_set present_set = chunk_set_make(keys.heap);
    bool ok = store_list(store, CHUNK_PREFIX, &keys, error) &&
              chunk_index_read_regions(store, &indexed, error);
    FOR_KEYS (key, keys) {
        int3 chunk;
        if (ok && key_parse_position(key, CHUNK_PREFIX, &chunk) &&
            (ok = chunk_set_reserve(&present_set, 1) || fail_memory(error))) {
            chunk_set_add(&present_set, chunk);
            buffer_append(&present, &chunk, sizeof chunk);
        }
    }
    for (size_t index = 0; ok && index < BUFFER_COUNT(int3, indexed); index++)
        if (!chunk_set_contains(&present_set, BUFFER_ITEMS(int3, indexed)[index]))
            report_lost_key(
                reconciler,
                key_with_position(CHUNK_PREFIX, BUFFER_ITEMS(int3, indexed)[index]).text);
    ok = ok && (!present.failed || fail_memory(error)) &&
         chunk_index_write(store, &present, true, error);
    buffer_free(&keys);
    buffer_free(&indexed);
    buffer_free(&present);
    chunk_set_free(&present_set);
    return ok;
}

static bool remove_malformed_entities(reconciler *reconciler, karst_error *error) {
    store *store = reconciler->store;
    buffer keys = {.heap = store_get_heap(store)}, list = keys;
    bool ok = store_list(store, ENTITY_PREFIX, &keys, error);
    FOR_KEYS (key, keys) {
        ok = ok && store_read(store, key, &list, nullptr, error);
        if (ok && !entity_list_is_valid(list.bytes, list.size)) {
            report_lost_key(reconciler, key);
            ok = store_remove(store, key, error);
        }
    }
    buffer_free(&keys);
    buffer_free(&list);
    return ok;
}

// Returns the part of `key` up to its last slash, padded with zeros.
static store_key get_padded_prefix(const char *key) {
    store_key prefix = {};
    memcpy(prefix.text, key, (size_t)(strrchr(key, '/') - key));
    return prefix;
}

// Ends the history before the nearest incomplete step on each side of the cursor.
static bool truncate_history(reconciler *reconciler, uint32_t author, karst_error *error) {
    store *store = reconciler->store;
    step_list *list = reconciler->list;
    if (!step_list_read(list, store, author, error))
        return false;
    step_list_close_group(list, list->group.flags & STEP_OPEN);
    buffer chunks = {.heap = store_get_heap(store)};
    bool ok = true;
    for (uint64_t number = list->oldest, end = list->end; ok && number < end; number++) {
        const step_info *step = step_list_get(list, number);
        const step_reference reference = {author, step->id};
        buffer_clear(&chunks);
        ok = step_list_chunks(store, reference, &chunks, error);
        const size_t count = BUFFER_COUNT(int3, chunks);
        if (!ok || count >= step->chunk_count)
            continue;
        reconciler->losses.report(reconciler->losses.context, step_get_prefix(reference).text,
                                  step->chunk_count - count);
        if (number < list->cursor)
            list->oldest = number + 1;
        else if (number < list->end)
            list->end = number;
    }
    buffer_free(&chunks);
    FOR_STEPS (step, list)
        hash_table_insert(
            &reconciler->live_steps,
            get_padded_prefix(step_get_prefix((step_reference){author, step->id}).text).text);
    return ok && (!reconciler->live_steps.keys.failed || fail_memory(error)) &&
           step_list_write(list, store, author, error);
}

static bool reconcile_histories(reconciler *reconciler, karst_error *error) {
    store *store = reconciler->store;
    buffer histories = {.heap = store_get_heap(store)}, deltas = histories;
    bool ok = store_list(store, HISTORY_PREFIX, &histories, error) &&
              store_list(store, UNDO_PREFIX, &deltas, error);
    FOR_KEYS (key, histories)
        ok = ok &&
             truncate_history(reconciler,
                              (uint32_t)strtoul(key + strlen(HISTORY_PREFIX), nullptr, 10), error);
    FOR_KEYS (key, deltas)
        ok = ok && (hash_table_find(&reconciler->live_steps, get_padded_prefix(key).text) <
                        reconciler->live_steps.count ||
                    store_remove(store, key, error));
    buffer_free(&histories);
    buffer_free(&deltas);
    return ok;
}

bool reconcile_store(store *store, struct store *defaults, pool *pool, loss_reporter losses,
                     karst_error *error) {
    heap *heap = store_get_heap(store);
    reconciler reconciler = {store, losses, heap_allocate_zeroed(heap, 1, sizeof(step_list)),
                             hash_table_make(heap, sizeof(store_key))};
    bool ok = (reconciler.list || fail_memory(error)) &&
              (store_get_version(store) > 1 || migrate_store(&reconciler, pool, error)) &&
              store_begin(store, error) && restore_defaults(&reconciler, defaults, error) &&
              palette_repair(store, report_lost_key, &reconciler, error) &&
              rebuild_chunk_index(&reconciler, error) &&
              remove_malformed_entities(&reconciler, error) &&
              reconcile_histories(&reconciler, error);
    ok = store_end(store, ok, error);
    heap_free(reconciler.list);
    hash_table_free(&reconciler.live_steps);
    return ok;
}
