#include "store/transaction.h"

#include "store/chunk_index.h"
#include "store/version_1.h"

void transaction_init(transaction *transaction, store *store, palette *palette, pool *pool) {
    heap *heap = store_get_heap(store);
    *transaction = (struct transaction){store, palette, pool, .written_chunks.heap = heap,
                                        .encoded.heap = heap};
}

void transaction_free(transaction *transaction) {
    buffer_free(&transaction->written_chunks);
    buffer_free(&transaction->encoded);
}

bool transaction_begin(transaction *transaction, karst_error *error) {
    store *store = transaction->store;
    buffer_clear(&transaction->written_chunks);
    transaction->is_migrating = store_get_version(store) == 1;
    return store_begin(store, error) &&
           (!transaction->is_migrating ||
            chunk_index_read_version_1(store, true, &transaction->written_chunks, error));
}

bool transaction_end(transaction *transaction, bool commit, karst_error *error) {
    store *store = transaction->store;
    commit =
        commit && (!transaction->is_migrating || version_1_remove_values(store, error)) &&
        (!transaction->palette || palette_write(transaction->palette, store, error)) &&
        chunk_index_write(store, &transaction->written_chunks, transaction->is_migrating, error);
    transaction->progress = (karst_progress){};
    if (!store_end(store, commit, error))
        return false;
    if (transaction->palette)
        palette_mark_saved(transaction->palette);
    return true;
}

bool transaction_write_chunk(transaction *transaction, int3 position, const chunk_cells *cells,
                             karst_error *error) {
    buffer_append(&transaction->written_chunks, &position, sizeof position);
    buffer_clear(&transaction->encoded);
    uint8_t *output = buffer_extend(&transaction->encoded, codec_get_max_chunk_size(cells));
    if (!output || transaction->written_chunks.failed)
        return fail_memory(error);
    const blob encoded = codec_encode_chunk(cells, transaction->palette, output);
    return store_write(transaction->store, key_with_position(CHUNK_PREFIX, position).text,
                       encoded.bytes, encoded.size, error);
}

bool transaction_write_patch(transaction *transaction, const char *key, patch_reader patch,
                             karst_error *error) {
    buffer *encoded = &transaction->encoded;
    buffer_clear(encoded);
    codec_encode_patch(patch, transaction->palette, encoded);
    return encoded->failed
               ? fail_memory(error)
               : store_write(transaction->store, key, encoded->bytes, encoded->size, error);
}
