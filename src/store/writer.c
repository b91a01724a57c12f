#include "store/writer.h"
#include "platform/clock.h"
#include "platform/thread.h"

// Changes accumulate for BATCH_MILLISECONDS, so that a burst of them costs one commit.
enum { BATCH_MILLISECONDS = 150, RETRY_MILLISECONDS = 1000 };

struct writer {
    transaction transaction;
    size_t max_unsaved_bytes;
    thread_handle thread;

    mutex lock; // over all that follows
    condition_variable work_available, attempt_ended;
    dirty_entry *dirty_entries;
    size_t dirty_count;
    size_t queued_bytes, in_flight_bytes;
    bool has_work; // not counting deferred entries
    bool is_urgent, is_suspended, is_stopping;
    int hold_count;
    bool is_delayed;  // a save is due, and waits for `hold_count` to reach 0
    bool is_flushing; // overrides `hold_count`
    uint64_t attempts_started, attempts_ended;
    karst_error failure; // of the last attempt
};

void writer_lock(writer *writer) { mutex_lock(&writer->lock); }
void writer_unlock(writer *writer) { mutex_unlock(&writer->lock); }

// ---- Saving ----

static void remove_clean_entries(writer *writer) {
    for (dirty_entry **link = &writer->dirty_entries; *link;) {
        if ((*link)->is_changed) {
            link = &(*link)->next;
            continue;
        }
        (*link)->is_dirty = false;
        *link = (*link)->next;
        writer->dirty_count--;
    }
}

// Writes the dirty entries and commits. The lock is held on entry and on return, but not while
// writing. If `begins` is false, the transaction is open already.
static bool commit_dirty_entries(writer *writer, bool begins, karst_error *error) {
    transaction *transaction = &writer->transaction;
    // Not from the pool, which unsaved edits may have filled.
    entry_snapshot *snapshots =
        heap_allocate(pool_get_heap(transaction->pool), writer->dirty_count * sizeof *snapshots);
    size_t count = 0;
    for (dirty_entry *entry = writer->dirty_entries; snapshots && entry; entry = entry->next) {
        snapshots[count].entry = entry;
        if (!entry->type->capture(&snapshots[count]))
            break;
        entry->is_changed = false;
        count++;
    }
    bool ok = (snapshots && count == writer->dirty_count) || fail_memory(error);
    writer->in_flight_bytes = writer->queued_bytes;
    writer->queued_bytes = 0;

    writer_unlock(writer);
    ok = ok && (!begins || transaction_begin(transaction, error));
    for (size_t index = 0; ok && index < count; index++)
        ok = snapshots[index].entry->type->write(&snapshots[index], transaction, error);
    ok = transaction_end(transaction, ok, error);
    writer_lock(writer);

    for (size_t index = 0; index < count; index++) {
        snapshots[index].entry->is_changed |= !ok;
        snapshots[index].entry->type->release(&snapshots[index], ok);
    }
    remove_clean_entries(writer);
    writer->queued_bytes += ok ? 0 : writer->in_flight_bytes;
    writer->in_flight_bytes = 0;
    heap_free(snapshots);
    return ok;
}

static void attempt_save(writer *writer) {
    writer->is_urgent = writer->has_work = false;
    writer->attempts_started++;
    karst_error failure = {};
    bool ok = !writer->dirty_entries || commit_dirty_entries(writer, true, &failure);
    writer_unlock(writer);
    ok = ok && store_sync(writer->transaction.store, &failure);
    writer_lock(writer);
    writer->has_work |= !ok;
    writer->failure = ok ? (karst_error){} : failure;
    writer->attempts_ended++;
    condition_signal(&writer->attempt_ended);
}

static void wait_for_batch(writer *writer, long milliseconds) {
    const double deadline = get_monotonic_seconds() + (double)milliseconds / 1000;
    while (!writer->is_urgent && !writer->is_stopping &&
           condition_wait_until(&writer->work_available, &writer->lock, deadline)) {
    }
}

static bool can_save(const writer *writer) { return writer->has_work && !writer->is_suspended; }

static void wait_for_release(writer *writer) {
    writer->is_delayed = true;
    while (writer->hold_count && !writer->is_flushing && !writer->is_stopping)
        condition_wait(&writer->work_available, &writer->lock);
    writer->is_delayed = false;
}

static void run_thread(void *argument) {
    writer *writer = argument;
    writer_lock(writer);
    while (!writer->is_stopping) {
        if (!can_save(writer)) {
            condition_wait(&writer->work_available, &writer->lock);
            continue;
        }
        wait_for_batch(writer, writer->failure.status ? RETRY_MILLISECONDS : BATCH_MILLISECONDS);
        wait_for_release(writer);
        if (can_save(writer) && !writer->is_stopping)
            attempt_save(writer);
    }
    writer_unlock(writer);
}

// ---- Lifetime ----

static void free_writer(writer *writer) {
    condition_destroy(&writer->attempt_ended);
    condition_destroy(&writer->work_available);
    mutex_destroy(&writer->lock);
    transaction_free(&writer->transaction);
    heap_free(writer);
}

writer *writer_create(store *store, palette *palette, pool *pool, size_t max_unsaved_bytes) {
    writer *writer = heap_allocate_zeroed(pool_get_heap(pool), 1, sizeof *writer);
    if (!writer)
        return nullptr;
    transaction_init(&writer->transaction, store, palette, pool);
    writer->max_unsaved_bytes = max_unsaved_bytes;

    mutex_init_recursive(&writer->lock);
    condition_init(&writer->work_available);
    condition_init(&writer->attempt_ended);

    if (thread_start(&writer->thread, run_thread, writer))
        return writer;
    free_writer(writer);
    return nullptr;
}

void writer_destroy(writer *writer) {
    if (!writer)
        return;
    writer_lock(writer);
    writer->is_stopping = true;
    condition_signal(&writer->work_available);
    writer_unlock(writer);
    thread_join(&writer->thread);
    free_writer(writer);
}

// ---- Requests ----

static void request_save(writer *writer, bool is_urgent) {
    if (!writer->has_work || is_urgent > writer->is_urgent)
        condition_signal(&writer->work_available);
    writer->has_work = true;
    writer->is_urgent |= is_urgent;
}

void writer_defer(writer *writer, dirty_entry *entry) {
    entry->is_changed = true;
    if (entry->is_dirty)
        return;
    entry->is_dirty = true;
    entry->next = writer->dirty_entries;
    writer->dirty_entries = entry;
    writer->dirty_count++;
}

// Saving starts at half of the limit, so that it overlaps with the edits that fill the other half.
void writer_mark_dirty(writer *writer, dirty_entry *entry, size_t added_bytes) {
    writer_defer(writer, entry);
    writer->queued_bytes += added_bytes;
    request_save(writer,
                 writer->queued_bytes > writer->max_unsaved_bytes / 2 && !writer->failure.status);
}

static void wait_for_attempt(writer *writer, uint64_t attempt) {
    while (writer->attempts_ended < attempt)
        condition_wait(&writer->attempt_ended, &writer->lock);
}

// An attempt that is under way may have missed the latest changes, so those need a new one.
uint64_t writer_begin_flush(writer *writer) {
    writer_lock(writer);
    if (writer->has_work) {
        request_save(writer, true);
        condition_signal(&writer->work_available); // a hold may have delayed an urgent save
    }
    const uint64_t attempt = writer->attempts_started + writer->has_work;
    writer_unlock(writer);
    return attempt;
}

bool writer_has_ended(writer *writer, uint64_t attempt) {
    writer_lock(writer);
    const bool has_ended = writer->attempts_ended >= attempt;
    writer_unlock(writer);
    return has_ended;
}

bool writer_flush(writer *writer, karst_error *error) {
    writer_lock(writer);
    writer->is_flushing = true;
    wait_for_attempt(writer, writer_begin_flush(writer));
    writer->is_flushing = false;
    writer_unlock(writer);
    return writer_check(writer, error);
}

bool writer_flush_deferred(writer *writer, karst_error *error) {
    writer_lock(writer);
    request_save(writer, true);
    writer_unlock(writer);
    return writer_flush(writer, error);
}

void writer_throttle(writer *writer) {
    writer_lock(writer);
    while (writer->queued_bytes + writer->in_flight_bytes > writer->max_unsaved_bytes &&
           !writer->failure.status && !writer->hold_count) {
        if (writer->queued_bytes)
            request_save(writer, true);
        wait_for_attempt(writer, writer->attempts_ended + 1);
    }
    writer_unlock(writer);
}

void writer_hold(writer *writer) {
    writer_throttle(writer);
    writer_lock(writer);
    writer->hold_count++;
    writer_unlock(writer);
}

void writer_release(writer *writer) {
    writer_lock(writer);
    if (--writer->hold_count == 0 && writer->is_delayed)
        condition_signal(&writer->work_available);
    writer_unlock(writer);
}

bool writer_check(writer *writer, karst_error *error) {
    writer_lock(writer);
    bool ok = !writer->failure.status ||
              fail(error, writer->failure.status, "cannot save %s", writer->failure.message);
    writer_unlock(writer);
    return ok;
}

// ---- Direct transactions ----

// Only the caller marks entries dirty, so the thread is idle after a successful flush.
transaction *writer_begin_direct(writer *writer, karst_error *error) {
    if (!writer_flush(writer, error))
        return nullptr;
    writer_lock(writer);
    writer->is_suspended = true;
    writer_unlock(writer);
    if (transaction_begin(&writer->transaction, error))
        return &writer->transaction;
    (void)writer_end_direct(writer, false, nullptr);
    writer_resume(writer);
    return nullptr;
}

bool writer_end_direct(writer *writer, bool commit, karst_error *error) {
    if (!commit)
        return transaction_end(&writer->transaction, false, nullptr);
    writer_lock(writer);
    const bool ok = commit_dirty_entries(writer, false, error);
    if (ok)
        request_save(writer, true);
    writer_unlock(writer);
    return ok;
}

void writer_resume(writer *writer) {
    writer_lock(writer);
    writer->is_suspended = false;
    condition_signal(&writer->work_available);
    writer_unlock(writer);
}
