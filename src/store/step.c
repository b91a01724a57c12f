#include "store/step.h"

#include <inttypes.h>

store_key step_get_prefix(step_reference reference) {
    return key_format(UNDO_PREFIX "%" PRIu32 "/%" PRIu64 "/", reference.author, reference.id);
}

store_key step_get_key(step_reference reference, int3 chunk) {
    return key_with_position(step_get_prefix(reference).text, chunk);
}

store_key step_get_label_key(step_reference reference) {
    return key_format("%s" STEP_LABEL_SUFFIX, step_get_prefix(reference).text);
}

bool step_list_chunks(store *store, step_reference reference, buffer *positions,
                      karst_error *error) {
    const store_key prefix = step_get_prefix(reference);
    buffer keys = {.heap = positions->heap};
    const bool ok = store_list(store, prefix.text, &keys, error);
    FOR_KEYS (key, keys) {
        int3 chunk;
        if (key_parse_position(key, prefix.text, &chunk))
            buffer_append(positions, &chunk, sizeof chunk);
    }
    buffer_free(&keys);
    return ok && (!positions->failed || fail_memory(error));
}

void delta_merger_init(delta_merger *merger, store *store, const palette *palette) {
    heap *heap = store_get_heap(store);
    *merger = (delta_merger){store, palette, .stored.heap = heap, .decoded.heap = heap};
}

void delta_merger_free(delta_merger *merger) {
    if (merger->dense) {
        dense_patch_free(&merger->dense->before);
        dense_patch_free(&merger->dense->after);
    }
    heap_free(merger->dense);
    merger->dense = nullptr;
    buffer_free(&merger->stored);
    buffer_free(&merger->decoded);
}

bool delta_merger_read(delta_merger *merger, const char *key, int3 chunk, bool is_required,
                       delta *stored, karst_error *error) {
    *stored = (delta){};

    bool found = true;
    if (!store_read(merger->store, key, &merger->stored, is_required ? nullptr : &found, error))
        return false;
    if (!found)
        return true;
    buffer_clear(&merger->decoded);
    // The writer thread reads only the deltas of open groups, which have no names section.
    karst_error cause;
    const bool ok = codec_decode_delta((blob){merger->stored.bytes, merger->stored.size},
                                       merger->palette, true, &merger->decoded, &cause);
    if (!ok && cause.status != KARST_ERROR_DATA)
        return fail_with(error, &cause);
    patch_reader encoded = patch_make_reader(merger->decoded.bytes, merger->decoded.size);
    return (ok && delta_decode(&encoded, stored) && int3_equal(stored->chunk, chunk)) ||
           store_fail_unreadable(merger->store, key, error);
}

bool delta_merger_run(delta_merger *merger, const char *key, int3 chunk, const logged_delta *later,
                      size_t count, karst_error *error) {
    if (!merger->dense) {
        heap *heap = merger->stored.heap;
        if (!(merger->dense = heap_allocate(heap, sizeof(dense_delta))))
            return fail_memory(error);
        dense_patch_init(&merger->dense->before, heap);
        dense_patch_init(&merger->dense->after, heap);
    }
    dense_delta_clear(merger->dense);
    delta stored = {};
    if (key && !delta_merger_read(merger, key, chunk, count == 0, &stored, error))
        return false;
    dense_delta_add(merger->dense, &stored);
    for (size_t index = 0; index < count; index++)
        dense_delta_add(merger->dense, &later[index].delta);
    return !(merger->dense->before.metadata.failed || merger->dense->after.metadata.failed) ||
           fail_memory(error);
}

bool delta_merger_write(delta_merger *merger, transaction *transaction, const char *key,
                        bool extends, const logged_delta *deltas, size_t count,
                        karst_error *error) {
    const int3 chunk = deltas->delta.chunk;
    buffer *encoded = &merger->decoded;
    karst_error cause;
    if (!extends && count == 1) {
        buffer_clear(encoded);
        delta_append(encoded, &deltas->delta);
    } else if (delta_merger_run(merger, extends ? key : nullptr, chunk, deltas, count, &cause)) {
        buffer_clear(encoded);
        dense_delta_encode(merger->dense, chunk, encoded);
    } else {
        // A damaged delta stays as it is, so that undo reports it and saving continues.
        return ignore_damage(&cause, error);
    }
    return encoded->failed
               ? fail_memory(error)
               : transaction_write_patch(transaction, key,
                                         patch_make_reader(encoded->bytes, encoded->size), error);
}

size_t count_deltas_of_chunk(const logged_delta *deltas, size_t count) {
    size_t matching = 0;
    while (matching < count && int3_equal(deltas[matching].delta.chunk, deltas->delta.chunk))
        matching++;
    return matching;
}
