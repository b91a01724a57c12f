#include "store/number_usage.h"

#include "store/delta_names.h"
#include "store/step.h"
#include "store/step_list.h"

#include <stdlib.h>

// May overwrite `value`, and may call the store. Steps' names are skipped.
typedef bool value_scanner(void *context, const char *key, buffer *value, karst_error *error);

static bool scan_values(store *store, const char *prefix, value_scanner *scan, void *context,
                        progress_range progress, karst_error *error) {
    buffer keys = {.heap = store_get_heap(store)}, value = keys;
    bool ok = store_list(store, prefix, &keys, error);
    FOR_KEYS (key, keys)
        ok =
            ok &&
            progress_update(progress, (size_t)(key - (const char *)keys.bytes), keys.size, error) &&
            (key_is_step_label(key) ||
             (store_read(store, key, &value, nullptr, error) && scan(context, key, &value, error)));
    buffer_free(&keys);
    buffer_free(&value);
    return ok;
}

typedef struct search {
    store *store;
    pool *pool;
    bool *used;
} search;

static bool scan_chunk(void *context, const char *key, buffer *value, karst_error *error) {
    const search *search = context;
    chunk_cells cells = cells_make_air();
    const karst_status status =
        codec_decode_chunk((blob){value->bytes, value->size}, nullptr, search->pool, &cells);
    const int count = cells.channels[CHANNEL_BLOCK].buffer ? CHUNK_CELLS : 1;
    for (int index = 0; index < count; index++)
        search->used[cells_get_block(&cells, index)] = true;
    cells_release(&cells);
    return status == KARST_OK ||
           (status == KARST_ERROR_MEMORY ? fail_memory(error)
                                         : store_fail_unreadable(search->store, key, error));
}

// NOLINTNEXTLINE(readability-non-const-parameter): `used` is written through the search
bool numbers_find_in_chunks(store *store, pool *pool, progress_range progress,
                            bool used[BLOCK_ID_END], karst_error *error) {
    return scan_values(store, CHUNK_PREFIX, scan_chunk, &(search){store, pool, used}, progress,
                       error);
}

static bool scan_delta(void *context, const char *, buffer *value, karst_error *error) {
    return delta_names_find_numbers(patch_make_reader(value->bytes, value->size), value->heap,
                                    ((search *)context)->used, nullptr, error);
}

// NOLINTNEXTLINE(readability-non-const-parameter): `used` is written through the search
bool numbers_find_in_groups(store *store, bool used[BLOCK_ID_END], karst_error *error) {
    buffer keys = {.heap = store_get_heap(store)};
    step_list *list = heap_allocate_zeroed(keys.heap, 1, sizeof *list);
    bool ok = (list || fail_memory(error)) && store_list(store, HISTORY_PREFIX, &keys, error);
    FOR_KEYS (key, keys) {
        const uint32_t author = (uint32_t)strtoul(key + strlen(HISTORY_PREFIX), nullptr, 10);
        ok = ok && step_list_read(list, store, author, error) &&
             (!(list->group.flags & STEP_OPEN) ||
              scan_values(store, step_get_prefix((step_reference){author, list->group.id}).text,
                          scan_delta, &(search){store, .used = used}, (progress_range){}, error));
    }
    heap_free(list);
    buffer_free(&keys);
    return ok;
}

typedef struct rewriter {
    transaction *transaction;
    buffer numbers;                // uint16_t: the freed ones that the current delta uses
    bool is_ignored[BLOCK_ID_END]; // by number: it is not freed, or is in `numbers`
} rewriter;

static bool rewrite_delta(void *context, const char *key, buffer *value, karst_error *error) {
    rewriter *rewriter = context;
    transaction *transaction = rewriter->transaction;
    const patch_reader stored = patch_make_reader(value->bytes, value->size);
    buffer_clear(&rewriter->numbers);
    if (!delta_names_find_numbers(stored, value->heap, rewriter->is_ignored, &rewriter->numbers,
                                  error))
        return false;
    if (rewriter->numbers.size == 0)
        return true;
    FOR_BUFFER (const uint16_t, number, rewriter->numbers)
        rewriter->is_ignored[*number] = false;
    buffer *output = &transaction->encoded;
    buffer_clear(output);
    delta_names_add(stored, transaction->palette, &rewriter->numbers, output);
    return output->failed
               ? fail_memory(error)
               : store_write(transaction->store, key, output->bytes, output->size, error);
}

bool numbers_free(transaction *transaction, const bool kept[BLOCK_ID_END], progress_range progress,
                  karst_error *error) {
    store *store = transaction->store;
    rewriter *rewriter = heap_allocate(store_get_heap(store), sizeof *rewriter);
    if (!rewriter)
        return fail_memory(error);
    rewriter->transaction = transaction;
    rewriter->numbers = (buffer){.heap = store_get_heap(store)};
    for (int number = 0; number < BLOCK_ID_END; number++)
        rewriter->is_ignored[number] = kept[transaction->palette->ids[number]];
    const bool ok = scan_values(store, UNDO_PREFIX, rewrite_delta, rewriter,
                                progress_slice(progress, 0, 0.3), error) &&
                    scan_values(store, AUDIT_DELTA_PREFIX, rewrite_delta, rewriter,
                                progress_slice(progress, 0.3, 0.5), error) &&
                    palette_write_freed(transaction->palette, store, kept,
                                        progress_slice(progress, 0.5, 1), error);
    buffer_free(&rewriter->numbers);
    heap_free(rewriter);
    return ok;
}
