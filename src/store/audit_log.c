#include "store/audit_log.h"

#include "shared/byte_reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// A save deletes at most this many entries more than it adds, which bounds its duration.
enum { MAX_EXTRA_DELETIONS = 256 };

static int64_t get_unix_milliseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

static store_key get_entry_key(uint64_t sequence) {
    return key_format(AUDIT_PREFIX "%016" PRIx64, sequence);
}

static store_key get_chunk_prefix(int3 chunk) {
    return key_format("%s/", key_with_position(AUDIT_DELTA_PREFIX, chunk).text);
}

store_key audit_get_delta_key(int3 chunk, uint64_t sequence) {
    return key_format("%s%016" PRIx64, get_chunk_prefix(chunk).text, sequence);
}

// ---- Reading ----

audit_range audit_get_range(audit_log *audit) {
    writer_lock(audit->writer);
    const audit_range range = audit->range;
    writer_unlock(audit->writer);
    return range;
}

bool audit_read_entry(store *store, uint64_t sequence, buffer *value, audit_entry *entry,
                      karst_error *error) {
    const store_key key = get_entry_key(sequence);
    bool found;
    *entry = (audit_entry){};
    if (!store_read(store, key.text, value, &found, error))
        return false;
    if (!found)
        return true;
    byte_reader reader = bytes_make_reader(value->bytes, value->size);
    const int64_t time = (int64_t)bytes_read_little_endian(&reader, sizeof time);
    const uint64_t cause = bytes_read_little_endian(&reader, 1);
    const char *author = (const char *)value->bytes + reader.offset; // a zero follows the value
    bytes_read(&reader, strlen(author) + 1);
    const size_t size = bytes_get_remaining(&reader);
    if (!bytes_expect(&reader, cause <= KARST_CAUSE_REDO && size % sizeof(int3) == 0))
        return store_fail_unreadable(store, key.text, error);
    *entry = (audit_entry){time, (karst_cause)cause, author, {value->bytes + reader.offset, size}};
    return true;
}

bool audit_list_sequences(store *store, int3 chunk, buffer *sequences, karst_error *error) {
    const store_key prefix = get_chunk_prefix(chunk);
    buffer keys = {.heap = sequences->heap};
    const bool ok = store_list(store, prefix.text, &keys, error);
    buffer_clear(sequences);
    FOR_KEYS (key, keys)
        BUFFER_APPEND(uint64_t, sequences, strtoull(key + strlen(prefix.text), nullptr, 16));
    buffer_free(&keys);
    return ok && (!sequences->failed || fail_memory(error));
}

// ---- Saving ----

typedef struct audit_snapshot {
    log_view log;
    audit_range range;
    int64_t oldest_time;
    size_t count;
    audit_change changes[];
} audit_snapshot;

static audit_log *get_audit(const entry_snapshot *snapshot) {
    return CONTAINER_OF(snapshot->entry, audit_log, dirty);
}

static bool capture_audit(entry_snapshot *snapshot) {
    audit_log *audit = get_audit(snapshot);
    audit_snapshot *state = snapshot->state =
        heap_allocate(audit->changes.heap, sizeof *state + audit->changes.size);
    if (!state)
        return false;
    audit->captured_count = BUFFER_COUNT(audit_change, audit->changes);
    *state = (audit_snapshot){delta_log_pin(&audit->log), audit->range, audit->oldest_time,
                              .count = audit->captured_count};
    if (state->count)
        memcpy(state->changes, audit->changes.bytes, audit->changes.size);
    return true;
}

// A damaged entry is deleted without its deltas, so that saving continues.
static bool delete_expired(store *store, audit_snapshot *state, karst_error *error) {
    const int64_t expiry = get_unix_milliseconds() - state->range.retention_milliseconds;
    audit_range *range = &state->range;
    const uint64_t end = range->oldest + state->count + MAX_EXTRA_DELETIONS;
    buffer value = {.heap = store_get_heap(store)};
    bool ok = true;
    while (ok && state->oldest_time <= expiry && range->oldest < range->end &&
           range->oldest < end) {
        audit_entry entry;
        karst_error cause;
        ok = audit_read_entry(store, range->oldest, &value, &entry, &cause) ||
             ignore_damage(&cause, error);
        if ((state->oldest_time = entry.time) > expiry)
            break;
        for (size_t offset = 0; ok && offset < entry.chunks.size; offset += sizeof(int3)) {
            int3 chunk;
            memcpy(&chunk, entry.chunks.bytes + offset, sizeof chunk);
            ok = store_remove(store, audit_get_delta_key(chunk, range->oldest).text, error);
        }
        ok = ok && store_remove(store, get_entry_key(range->oldest++).text, error);
    }
    buffer_free(&value);
    return ok;
}

static bool write_change(transaction *transaction, delta_merger *merger, log_view log,
                         const audit_change *change, uint64_t sequence, karst_error *error) {
    buffer value = {.heap = store_get_heap(transaction->store)}, deltas = value;
    BUFFER_APPEND(int64_t, &value, change->time);
    BUFFER_APPEND(uint8_t, &value, (uint8_t)change->cause);
    buffer_append(&value, change->author, strlen(change->author) + 1);
    if (change->streamed_chunks)
        buffer_append(&value, change->streamed_chunks->bytes, change->streamed_chunks->size);
    log_view_collect(log, change->log_begin, change->log_end, &deltas);
    const logged_delta *items = BUFFER_ITEMS(logged_delta, deltas);
    bool ok = true;
    for (size_t index = 0, count, total = BUFFER_COUNT(logged_delta, deltas); ok && index < total;
         index += count) {
        const int3 chunk = items[index].delta.chunk;
        count = count_deltas_of_chunk(items + index, total - index);
        buffer_append(&value, &chunk, sizeof chunk);
        ok = delta_merger_write(merger, transaction, audit_get_delta_key(chunk, sequence).text,
                                false, items + index, count, error);
    }
    ok = ok && (!(value.failed || deltas.failed) || fail_memory(error)) &&
         store_write(transaction->store, get_entry_key(sequence).text, value.bytes, value.size,
                     error);
    buffer_free(&value);
    buffer_free(&deltas);
    return ok;
}

static bool write_audit(entry_snapshot *snapshot, transaction *transaction, karst_error *error) {
    const audit_log *audit = get_audit(snapshot);
    audit_snapshot *state = snapshot->state;
    delta_merger merger;
    delta_merger_init(&merger, audit->store, audit->palette);
    bool ok = delete_expired(audit->store, state, error);
    for (size_t index = 0; ok && index < state->count; index++)
        ok = write_change(transaction, &merger, state->log, &state->changes[index],
                          state->range.end++, error);
    delta_merger_free(&merger);
    return ok &&
           store_write(audit->store, AUDIT_RANGE_KEY, &state->range, sizeof state->range, error);
}

static void release_audit(entry_snapshot *snapshot, bool committed) {
    audit_log *audit = get_audit(snapshot);
    audit_snapshot *state = snapshot->state;
    if (committed) {
        audit->range.oldest = state->range.oldest;
        audit->range.end = state->range.end;
        audit->oldest_time = state->oldest_time;
    }
    if (committed && state->count) {
        const size_t saved_size = state->count * sizeof(audit_change);
        audit->changes.size -= saved_size;
        memmove(audit->changes.bytes, audit->changes.bytes + saved_size, audit->changes.size);
    }
    audit->captured_count = 0;
    delta_log_unpin(&audit->log, committed ? state->log.end_offset : 0);
    heap_free(state);
}

static const entry_type audit_type = {capture_audit, write_audit, release_audit};

// ---- Recording ----

void audit_set_retention(audit_log *audit, int64_t milliseconds) {
    writer_lock(audit->writer);
    audit->range.retention_milliseconds = milliseconds;
    writer_mark_dirty(audit->writer, &audit->dirty, 0);
    writer_unlock(audit->writer);
}

bool audit_reserve(audit_log *audit) {
    return buffer_reserve(&audit->changes, sizeof(audit_change));
}

// Successive changes by one author are merged, since a brush stroke makes one in each frame.
void audit_add(audit_log *audit, const char *author, karst_cause cause, uint64_t log_begin,
               const buffer *streamed_chunks) {
    const size_t count = BUFFER_COUNT(audit_change, audit->changes);
    audit_change *last = count > audit->captured_count
                             ? &BUFFER_ITEMS(audit_change, audit->changes)[count - 1]
                             : nullptr;
    if (last && last->cause == cause && strcmp(last->author, author) == 0) {
        last->log_end = audit->log.end_offset;
    } else {
        audit_change change = {get_unix_milliseconds(), cause, .log_begin = log_begin,
                               .log_end = audit->log.end_offset,
                               .streamed_chunks = streamed_chunks};
        snprintf(change.author, sizeof change.author, "%s", author);
        buffer_append(&audit->changes, &change, sizeof change);
    }
    writer_mark_dirty(audit->writer, &audit->dirty, audit->log.end_offset - log_begin);
}

// The writer is flushed before a change is streamed, so that change is the only unsaved one.
void audit_discard_streamed(audit_log *audit) { buffer_clear(&audit->changes); }

bool audit_write_streamed(audit_log *audit, transaction *transaction, delta_merger *merger,
                          const logged_delta *delta, karst_error *error) {
    const store_key key = audit_get_delta_key(delta->delta.chunk, audit_get_range(audit).end);
    return delta_merger_write(merger, transaction, key.text, false, delta, 1, error);
}

bool audit_open(audit_log *audit, store *store, writer *writer, const palette *palette, pool *pool,
                karst_error *error) {
    *audit = (audit_log){{.type = &audit_type},
                         store,
                         writer,
                         palette,
                         .log.pool = pool,
                         .changes.heap = store_get_heap(store)};
    return store_read_fixed(store, AUDIT_RANGE_KEY, &audit->range, sizeof audit->range, &(bool){},
                            error) &&
           ((audit->range.oldest <= audit->range.end && audit->range.retention_milliseconds >= 0) ||
            store_fail_unreadable(store, AUDIT_RANGE_KEY, error));
}

void audit_close(audit_log *audit) {
    delta_log_free(&audit->log);
    buffer_free(&audit->changes);
}
