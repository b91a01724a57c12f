#include "store/sqlite/snapshot_log.h"

#include "platform/clock.h"
#include "platform/file.h"
#include "platform/file_handle.h"
#include "platform/file_lock.h"
#include "platform/system_error.h"
#include "store/errors.h"

#include <errno.h>
#include <string.h>

// Lock offsets. Each user holds USER_LOCK shared, and a reader also READER_LOCKS + first_entry.
enum { MUTEX_LOCK, USER_LOCK, READER_LOCKS };

static constexpr double LOCK_TIMEOUT_SECONDS = 20;

// An entry of this page invalidates the snapshots that started before it.
enum { INVALIDATING_PAGE = 0 };

// The log is the file_stamp that the last writer left, and then these.
typedef struct entry_header {
    uint64_t file_id; // since another file may have been moved to the world's path
    uint64_t page_number;
} entry_header;

typedef struct log_entry {
    entry_header header;
    uint8_t page[PAGE_BYTES];
} log_entry;

static uint64_t get_entry_offset(uint64_t index) {
    return sizeof(file_stamp) + index * sizeof(log_entry);
}

// An incomplete last entry does not count.
static bool count_entries(const snapshot_log *log, uint64_t *count) {
    file_status file;
    const bool ok = handle_get_status(log->handle, &file);
    *count = ok && file.size > get_entry_offset(0)
                 ? (file.size - get_entry_offset(0)) / sizeof(log_entry)
                 : 0;
    return ok;
}

file_stamp snapshot_log_read_stamp(const snapshot_log *log) {
    file_status file;
    return file_get_status(log->world_path, &file)
               ? (file_stamp){file.id, file.modified.tv_sec * 1000000000 + file.modified.tv_nsec}
               : (file_stamp){};
}

static bool are_stamps_equal(file_stamp a, file_stamp b) { return memcmp(&a, &b, sizeof a) == 0; }

static bool is_stamp_recorded(const snapshot_log *log, file_stamp stamp) {
    file_stamp recorded;
    return handle_read(log->handle, &recorded, sizeof recorded, 0) &&
           are_stamps_equal(recorded, stamp);
}

static bool is_linked(file_handle handle) {
    file_status file;
    return !handle_get_status(handle, &file) || file.link_count > 0;
}

void snapshot_log_init(snapshot_log *log, heap *heap, const char *world_path, const char *name) {
    *log = (snapshot_log){.heap = heap,
                          .world_path = world_path,
                          .name = name,
                          .path = world_file_resolve(world_path, "-snap"),
                          .handle = NO_FILE,
                          .preserved.heap = heap};
}

void snapshot_log_close(snapshot_log *log) {
    if (log->handle != NO_FILE) {
        snapshot_log_unlock(log);
        // Unlocking first lets one of two users that close together get the exclusive lock.
        handle_unlock_range(log->handle, 0, 0);
        if (handle_lock_range(log->handle, RANGE_EXCLUSIVE, 0, 0) && is_linked(log->handle))
            file_remove(log->path.text);
        handle_close(log->handle);
    }
    heap_free(log->entry_by_page);
    buffer_free(&log->preserved);
    snapshot_log_init(log, log->heap, log->world_path, log->name);
}

// Sleeps before the next attempt, or fails once `deadline` has passed.
static bool wait_to_retry(const snapshot_log *log, double deadline, karst_error *error) {
    sqlite3_sleep(1);
    return get_monotonic_seconds() < deadline ||
           fail(error, KARST_ERROR_FILE,
                "%s: another program has been saving or recovering it for %g seconds", log->name,
                LOCK_TIMEOUT_SECONDS);
}

static bool wait_for_lock(const snapshot_log *log, range_lock_mode mode, uint64_t offset,
                          karst_error *error) {
    const double deadline = get_monotonic_seconds() + LOCK_TIMEOUT_SECONDS;
    while (!handle_lock_range(log->handle, mode, offset, 1))
        if (!(errno == get_error_number(SYSTEM_ERROR_LOCKED)
                  ? wait_to_retry(log, deadline, error)
                  : fail_system(log->name, errno, error)))
            return false;
    return true;
}

// The file holds the world's pages and is shared by its users, so it gets the same permissions.
static file_handle create_file(const snapshot_log *log) {
    file_status world;
    return file_get_status(log->world_path, &world)
               ? handle_open_writable(log->path.text, world.permissions)
               : NO_FILE;
}

static bool open_file(snapshot_log *log, karst_error *error) {
    for (;;) {
        log->handle = file_is_writable(log->world_path) ? create_file(log) : NO_FILE;
        log->is_writable = log->handle != NO_FILE;
        if (!log->is_writable)
            log->handle = handle_open_read_only(log->path.text);
        if (log->handle == NO_FILE)
            return true;
        if (!wait_for_lock(log, RANGE_SHARED, USER_LOCK, error))
            return false;
        if (is_linked(log->handle))
            return true;
        handle_close(log->handle); // the last user removed it between the open and the lock
    }
}

bool snapshot_log_lock(snapshot_log *log, karst_error *error) {
    return (log->handle != NO_FILE || open_file(log, error)) &&
           (log->handle == NO_FILE ||
            wait_for_lock(log, log->is_writable ? RANGE_EXCLUSIVE : RANGE_SHARED, MUTEX_LOCK,
                          error));
}

// If recording fails, the readers report the modification as another program's.
void snapshot_log_unlock(snapshot_log *log) {
    if (log->must_record_stamp) {
        const file_stamp stamp = snapshot_log_read_stamp(log);
        [[maybe_unused]] bool ignored = handle_write(log->handle, &stamp, sizeof stamp, 0);
    }
    log->must_record_stamp = false;
    if (log->handle != NO_FILE)
        handle_unlock_range(log->handle, MUTEX_LOCK, 1);
}

// ---- For a reader ----

static bool is_writer_active(const snapshot_log *log) {
    return handle_would_lock_conflict(log->handle, RANGE_SHARED, MUTEX_LOCK, 1);
}

bool snapshot_log_is_unchanged(const snapshot_log *log) {
    uint64_t count;
    return log->handle == NO_FILE || !count_entries(log, &count) || count == log->first_entry;
}

// A writer that takes the lock after the last check finds the reader, and preserves page 1 before
// it modifies anything.
bool snapshot_log_register(snapshot_log *log, karst_error *error) {
    if (log->handle == NO_FILE && !open_file(log, error))
        return false;
    const double deadline = get_monotonic_seconds() + LOCK_TIMEOUT_SECONDS;
    while (log->handle != NO_FILE) {
        handle_unlock_range(log->handle, READER_LOCKS, 0);
        if (!count_entries(log, &log->first_entry))
            return fail_system(log->name, errno, error);
        if (!wait_for_lock(log, RANGE_SHARED, READER_LOCKS + log->first_entry, error))
            return false;
        if (!is_writer_active(log) && snapshot_log_is_unchanged(log))
            break;
        if (!wait_to_retry(log, deadline, error))
            return false;
    }
    log->scanned_entries = log->first_entry;
    log->stamp = snapshot_log_read_stamp(log);
    return true;
}

static int scan_new_entries(snapshot_log *log) {
    uint64_t count;
    if (!count_entries(log, &count))
        return SQLITE_IOERR_FSTAT;
    if (count > log->scanned_entries && !log->entry_by_page &&
        !(log->entry_by_page =
              heap_allocate_zeroed(log->heap, log->page_count + 1, sizeof(uint32_t))))
        return SQLITE_NOMEM;
    for (; log->scanned_entries < count; log->scanned_entries++) {
        entry_header header;
        if (!handle_read(log->handle, &header, sizeof header,
                         get_entry_offset(log->scanned_entries)))
            return SQLITE_IOERR_READ;
        if (header.file_id == log->stamp.file_id && header.page_number <= log->page_count &&
            !log->entry_by_page[header.page_number])
            log->entry_by_page[header.page_number] =
                (uint32_t)(log->scanned_entries - log->first_entry + 1);
    }
    return SQLITE_OK;
}

// A second stamp that differs from the first means that a writer has been active in between.
snapshot_state snapshot_log_check(snapshot_log *log) {
    const file_stamp stamp = snapshot_log_read_stamp(log);
    if (are_stamps_equal(stamp, log->stamp))
        return SNAPSHOT_VALID;
    if (stamp.file_id != log->stamp.file_id)
        return SNAPSHOT_VALID_IF_SAME_HEADER;
    if (log->handle == NO_FILE)
        return SNAPSHOT_LOST;
    const bool is_active = is_writer_active(log);
    const bool is_recorded = !is_active && is_stamp_recorded(log, stamp);
    const bool is_scanned = scan_new_entries(log) == SQLITE_OK;
    if ((log->entry_by_page && log->entry_by_page[INVALIDATING_PAGE]) ||
        (!is_active && !is_recorded && are_stamps_equal(snapshot_log_read_stamp(log), stamp)))
        return SNAPSHOT_LOST;
    if (is_recorded && is_scanned)
        log->stamp = stamp;
    return SNAPSHOT_VALID_IF_SAME_HEADER;
}

int snapshot_log_read_page(snapshot_log *log, uint32_t number, uint8_t page[PAGE_BYTES]) {
    int status = log->handle != NO_FILE ? scan_new_entries(log) : SQLITE_OK;
    if (status != SQLITE_OK)
        return status;
    if (!log->entry_by_page || number > log->page_count || !log->entry_by_page[number])
        return SQLITE_NOTFOUND;
    const uint64_t offset = get_entry_offset(log->first_entry + log->entry_by_page[number] - 1) +
                            offsetof(log_entry, page);
    return handle_read(log->handle, page, PAGE_BYTES, offset) ? SQLITE_OK : SQLITE_IOERR_READ;
}

// ---- For the writer ----

static bool append_entry(snapshot_log *log, const log_entry *entry, karst_error *error) {
    const bool is_written =
        handle_write(log->handle, entry, sizeof *entry, get_entry_offset(log->entry_count));
    log->entry_count += is_written;
    return is_written || (errno != get_error_number(SYSTEM_ERROR_NO_SPACE)
                              ? fail_system(log->name, errno, error)
                              : fail(error, KARST_ERROR_FILE, "%s: the disk is full", log->name));
}

// Readers cannot tell that another program has modified the file once a writer has recorded a later
// stamp, so the writer tells them.
bool snapshot_log_poll_readers(snapshot_log *log, bool *has_readers, karst_error *error) {
    *has_readers = handle_would_lock_conflict(log->handle, RANGE_EXCLUSIVE, READER_LOCKS, 0);
    count_entries(log, &log->entry_count);
    if (!*has_readers && log->entry_count > 0 && handle_truncate(log->handle, 0))
        log->entry_count = 0;
    bool is_foreign_change = false;
    if (*has_readers && !log->must_record_stamp) {
        log->stamp = snapshot_log_read_stamp(log);
        is_foreign_change = log->entry_count > 0 && !is_stamp_recorded(log, log->stamp);
    }
    if (is_foreign_change &&
        !append_entry(log, &(log_entry){.header = {log->stamp.file_id, INVALIDATING_PAGE}}, error))
        return false;
    log->must_record_stamp |= *has_readers;
    if (!*has_readers || is_foreign_change ||
        handle_would_lock_conflict(log->handle, RANGE_EXCLUSIVE,
                                   READER_LOCKS + log->epoch_start + 1, 0)) {
        log->epoch_start = log->entry_count;
        buffer_clear(&log->preserved);
    }
    return true;
}

bool snapshot_log_preserve(snapshot_log *log, sqlite3_file *file, uint32_t number,
                           karst_error *error) {
    buffer *bits = &log->preserved;
    if (number / 8 >= bits->size) {
        const size_t old_size = bits->size, added = number / 8 + 1 - old_size;
        if (!buffer_extend(bits, added)) {
            buffer_truncate(bits, old_size);
            return fail_memory(error);
        }
        memset(bits->bytes + old_size, 0, added);
    }
    if (bits->bytes[number / 8] >> number % 8 & 1)
        return true;

    log_entry entry = {.header = {log->stamp.file_id, number}};
    int status = file->pMethods->xRead(file, entry.page, PAGE_BYTES,
                                       ((sqlite3_int64)number - 1) * PAGE_BYTES);
    if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ)
        return fail_system(log->name, get_error_number(SYSTEM_ERROR_IO), error);
    if (!append_entry(log, &entry, error))
        return false;
    bits->bytes[number / 8] |= (uint8_t)(1U << number % 8);
    return true;
}
