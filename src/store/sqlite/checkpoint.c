#include "store/sqlite/checkpoint.h"

#include "platform/system_error.h"
#include "shared/byte_reader.h"
#include "store/errors.h"
#include "store/sqlite/wal_reader.h"

#include <errno.h>
#include <string.h>

#define MARKER_MAGIC "Karst checkpoint"

// The start of the marker page; the rest is zero.
typedef struct marker {
    char magic[sizeof MARKER_MAGIC];
    wal_header wal;
} marker;

static sqlite3_file *get_raw_file(const connection *connection) {
    return checksum_vfs_unwrap(world_file_get_handle(connection_get_handle(connection)));
}

static sqlite3_int64 get_end_offset(uint32_t page_count) {
    return (sqlite3_int64)page_count * PAGE_BYTES;
}

static bool check_io(const connection *connection, int status, karst_error *error) {
    return status == SQLITE_OK ||
           fail_system(connection_get_desc(connection)->name,
                       status == SQLITE_FULL ? get_error_number(SYSTEM_ERROR_NO_SPACE)
                                             : get_error_number(SYSTEM_ERROR_IO),
                       error);
}

// The header page is preserved before any modification, which tells readers who made it.
static bool preserve_header(const connection *connection, snapshot_log *snapshots,
                            karst_error *error) {
    bool has_readers;
    return snapshot_log_poll_readers(snapshots, &has_readers, error) &&
           (!has_readers || snapshot_log_preserve(snapshots, get_raw_file(connection), 1, error));
}

// Preserves the pages that the checkpoint will overwrite or truncate.
static bool preserve_changed_pages(const connection *connection, snapshot_log *snapshots,
                                   uint32_t old_page_count, uint32_t new_page_count,
                                   karst_error *error) {
    bool has_readers;
    if (!snapshot_log_poll_readers(snapshots, &has_readers, error))
        return false;
    if (!has_readers)
        return true;
    sqlite3_file *file = get_raw_file(connection);
    buffer numbers = {.heap = snapshots->heap};
    bool ok = wal_scan(connection_get_desc(connection)->path, &(wal_summary){}, &numbers, error);
    for (size_t index = 0; ok && index < BUFFER_COUNT(uint32_t, numbers); index++) {
        uint32_t number = BUFFER_ITEMS(uint32_t, numbers)[index];
        ok = number > old_page_count || snapshot_log_preserve(snapshots, file, number, error);
    }
    for (uint32_t number = new_page_count + 1; ok && number <= old_page_count; number++)
        ok = snapshot_log_preserve(snapshots, file, number, error);
    buffer_free(&numbers);
    return ok;
}

// With a chunk size set, SQLite answers a size hint by allocating the blocks.
static bool allocate_pages(const connection *connection, uint32_t page_count, karst_error *error) {
    sqlite3_file *file = get_raw_file(connection);
    file->pMethods->xFileControl(file, SQLITE_FCNTL_CHUNK_SIZE, &(int){PAGE_BYTES});
    return file->pMethods->xFileControl(file, SQLITE_FCNTL_SIZE_HINT,
                                        &(sqlite3_int64){get_end_offset(page_count)}) ==
               SQLITE_OK ||
           fail(error, KARST_ERROR_FILE, "%s: the disk is full",
                connection_get_desc(connection)->name);
}

bool checkpoint_reserve(connection *connection, snapshot_log *snapshots, karst_error *error) {
    uint32_t page_count;
    return connection_count_pages(connection, &page_count, error) &&
           preserve_header(connection, snapshots, error) &&
           allocate_pages(connection, page_count + 1, error);
}

static marker make_marker(const char *path) {
    return (marker){MARKER_MAGIC, wal_read_header(path)};
}

// Makes the file's last page a marker, unless it is one already: rewriting could tear it.
static bool write_marker(const connection *connection, karst_error *error) {
    sqlite3_file *file = get_raw_file(connection);
    const marker expected = make_marker(connection_get_desc(connection)->path);
    if (!load_big_endian(expected.wal.bytes, 4))
        return fail(error, KARST_ERROR_FILE, "%s: cannot read its -wal file",
                    connection_get_desc(connection)->name);
    uint8_t page[PAGE_BYTES] = {};
    sqlite3_int64 size;
    if (!check_io(connection, file->pMethods->xFileSize(file, &size), error))
        return false;
    const sqlite3_int64 offset = (size - 1) / PAGE_BYTES * PAGE_BYTES;
    file->pMethods->xRead(file, page, sizeof expected, offset);
    const bool is_written = memcmp(page, &expected, sizeof expected) == 0;
    memcpy(page, &expected, sizeof expected);
    return (is_written ||
            check_io(connection, file->pMethods->xWrite(file, page, PAGE_BYTES, offset), error)) &&
           check_io(connection, file->pMethods->xSync(file, SQLITE_SYNC_FULL), error);
}

bool checkpoint_run(connection *connection, snapshot_log *snapshots, uint32_t old_page_count,
                    bool *is_torn, karst_error *error) {
    uint32_t page_count;
    if (!connection_count_pages(connection, &page_count, error) ||
        !preserve_changed_pages(connection, snapshots, old_page_count, page_count, error))
        return false;
    const uint32_t last_page = page_count > old_page_count ? page_count : old_page_count;
    if (!*is_torn &&
        !(allocate_pages(connection, last_page + 1, error) && write_marker(connection, error)))
        return false;
    *is_torn = true;
    if (!connection_checkpoint(connection, error))
        return false;
    *is_torn = false;
    return true;
}

bool checkpoint_trim(connection *connection, snapshot_log *snapshots, uint32_t page_count,
                     karst_error *error) {
    sqlite3_file *file = get_raw_file(connection);
    sqlite3_int64 size;
    return check_io(connection, file->pMethods->xFileSize(file, &size), error) &&
           (size <= get_end_offset(page_count) ||
            (preserve_header(connection, snapshots, error) &&
             check_io(connection, file->pMethods->xTruncate(file, get_end_offset(page_count)),
                      error)));
}

bool checkpoint_find_marker(const char *path, marker_state *state, uint32_t *file_page_count,
                            karst_error *error) {
    sqlite3 *raw;
    if (!world_file_open_raw(path, &raw, file_page_count, error))
        return false;
    uint8_t page[PAGE_BYTES] = {};
    if (*file_page_count > 0)
        world_file_read_raw(raw, *file_page_count, page);
    sqlite3_close(raw);
    const marker expected = make_marker(path);
    *state = memcmp(page, MARKER_MAGIC, sizeof MARKER_MAGIC) != 0 ? MARKER_ABSENT
             : memcmp(page, &expected, sizeof expected) == 0      ? MARKER_MATCHES_WAL
                                                                  : MARKER_WITHOUT_WAL;
    return true;
}
