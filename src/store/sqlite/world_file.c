#include "store/sqlite/world_file.h"

#include "platform/file.h"
#include "platform/file_handle.h"
#include "platform/file_lock.h"
#include "platform/path.h"
#include "platform/system_error.h"
#include "shared/byte_reader.h"
#include "store/errors.h"
#include "store/keys.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEADER_PAGE_SIZE_OFFSET = 16, HEADER_RESERVED_OFFSET = 20, HEADER_APPLICATION_OFFSET = 68 };

file_name world_file_resolve(const char *path, const char *suffix) {
    char resolved[PATH_SIZE];
    file_name name;
    snprintf(name.text, sizeof name.text, "%s%s",
             canonicalize_path(path, resolved) ? resolved : path, suffix);
    return name;
}

bool world_file_has_side_file(const char *path, const char *suffix) {
    return file_exists(world_file_resolve(path, suffix).text);
}

int world_file_connect(const char *path, sqlite3 **connection, int flags, const char *vfs) {
    // SQLite would interpret a bare ":memory:", or "file:" and a URI.
    file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", path_is_absolute(path) ? "" : "./", path);
    return sqlite3_open_v2(name.text, connection, flags | SQLITE_OPEN_PRIVATECACHE, vfs);
}

sqlite3_file *world_file_get_handle(sqlite3 *connection) {
    sqlite3_file *file;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return file;
}

static bool lock_file(sqlite3_file *file, int level) {
    return file->pMethods->xLock(file, SQLITE_LOCK_SHARED) == SQLITE_OK &&
           file->pMethods->xLock(file, level) == SQLITE_OK;
}

void world_file_remove_wal(const char *path) {
    remove(world_file_resolve(path, "-wal").text);
    remove(world_file_resolve(path, "-shm").text);
}

// Every connection that uses the WAL holds a shared lock on the database.
bool world_file_remove_unused_wal(const char *path) {
    sqlite3 *raw;
    bool unused = false;
    if (world_file_connect(path, &raw, SQLITE_OPEN_READWRITE, nullptr) == SQLITE_OK) {
        sqlite3_file *file = world_file_get_handle(raw);
        unused = lock_file(file, SQLITE_LOCK_EXCLUSIVE);
        if (unused)
            world_file_remove_wal(path);
        file->pMethods->xUnlock(file, SQLITE_LOCK_NONE);
    }
    sqlite3_close(raw);
    return unused;
}

// ---- Raw pages and the header ----

bool world_file_open_raw(const char *path, sqlite3 **raw, uint32_t *page_count,
                         karst_error *error) {
    file_status file;
    if (!file_get_status(path, &file))
        return fail_system(path, errno, error);
    if (file.type != FILE_REGULAR)
        return fail(error, KARST_ERROR_FILE, "%s: %s, not a Karst world", path,
                    file.type == FILE_DIRECTORY ? "a directory" : "a special file");
    *page_count = (uint32_t)((file.size + PAGE_BYTES - 1) / PAGE_BYTES);
    int status = world_file_connect(path, raw, SQLITE_OPEN_READONLY, nullptr);
    if (status == SQLITE_OK)
        return true;
    int error_number = sqlite3_system_errno(*raw);
    sqlite3_close(*raw);
    return status == SQLITE_NOMEM
               ? fail_memory(error)
               : fail_system(path,
                             error_number ? error_number
                                          : get_error_number(SYSTEM_ERROR_NAME_TOO_LONG),
                             error);
}

void world_file_read_raw(sqlite3 *raw, uint32_t number, uint8_t page[PAGE_BYTES]) {
    sqlite3_file *file = world_file_get_handle(raw);
    int status =
        file->pMethods->xRead(file, page, PAGE_BYTES, ((sqlite3_int64)number - 1) * PAGE_BYTES);
    if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ)
        memset(page, 0, PAGE_BYTES);
}

static bool has_application_id(const uint8_t *header) {
    return load_big_endian(header + HEADER_APPLICATION_OFFSET, 4) == WORLD_APPLICATION_ID;
}

static uint32_t read_version(const uint8_t *header) {
    return (uint32_t)load_big_endian(header + HEADER_VERSION_OFFSET, 4);
}

static bool is_supported(const uint8_t *header) {
    return has_application_id(header) && read_version(header) >= 1 &&
           read_version(header) <= WORLD_FORMAT_VERSION &&
           load_big_endian(header + HEADER_PAGE_SIZE_OFFSET, 2) == PAGE_BYTES &&
           header[HEADER_RESERVED_OFFSET] == PAGE_CHECKSUM_BYTES;
}

// Samples the pages, to recognise a world whose header has been overwritten.
static bool has_checksummed_page(sqlite3 *raw, uint32_t page_count) {
    uint8_t page[PAGE_BYTES];
    for (uint64_t number = 1; number <= page_count; number += 1 + number / 8) {
        world_file_read_raw(raw, (uint32_t)number, page);
        if (page_verify_and_correct(page, (uint32_t)number) != PAGE_CORRUPT)
            return true;
    }
    return false;
}

static bool fail_unsupported(const char *path, sqlite3 *raw, uint32_t page_count, uint8_t *header,
                             karst_error *error) {
    uint32_t version = read_version(header);
    bool newer = has_application_id(header) && version > WORLD_FORMAT_VERSION;
    if (newer && page_verify_and_correct(header, 1) == PAGE_CORRECTED && is_supported(header))
        return fail_damaged(path, "its header claims the format of a newer Karst", error);
    if (newer)
        return fail_newer(path, version, error);
    if (has_application_id(header) || has_checksummed_page(raw, page_count))
        return fail_damaged(path, "cannot read its header", error);
    return fail(error, KARST_ERROR_FILE, "%s: not a Karst world", path);
}

bool world_file_identify(const char *path, uint32_t *version, karst_error *error) {
    sqlite3 *raw = nullptr;
    uint32_t page_count = 0;
    if (!world_file_open_raw(path, &raw, &page_count, error))
        return false;
    uint8_t header[PAGE_BYTES];
    world_file_read_raw(raw, 1, header);
    *version = read_version(header);
    bool ok = is_supported(header) || fail_unsupported(path, raw, page_count, header, error);
    sqlite3_close(raw);
    return ok;
}

// ---- Locks ----

bool editor_lock_acquire(editor_lock *lock, const char *path, karst_error *error) {
    if (lock->held)
        return true;
    lock->file = world_file_resolve(path, "-lock");
    lock->handle = lock_file_acquire(lock->file.text);
    lock->held = lock->handle != NO_FILE;
    lock->contested = !lock->held && errno == get_error_number(SYSTEM_ERROR_LOCKED);
    if (lock->contested)
        return fail_contested(path, error);
    if (!lock->held && errno == get_error_number(SYSTEM_ERROR_ACCESS_DENIED))
        return fail(error, KARST_ERROR_FILE, "%s: its directory is read-only", path);
    return lock->held || fail_system(path, errno, error);
}

void editor_lock_release(editor_lock *lock) {
    if (lock->held)
        lock_file_release(lock->handle, lock->file.text);
    lock->held = false;
}

bool world_file_reserve(sqlite3 *connection) {
    enum { ATTEMPTS = 10, RETRY_MILLISECONDS = 10 }; // a closing connection locks it briefly
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (lock_file(world_file_get_handle(connection), SQLITE_LOCK_RESERVED))
            return true;
        sqlite3_sleep(RETRY_MILLISECONDS);
    }
    return false;
}

bool world_file_is_reserved(const char *path) {
    sqlite3 *raw;
    int reserved = false;
    if (world_file_connect(path, &raw, SQLITE_OPEN_READONLY, nullptr) == SQLITE_OK) {
        sqlite3_file *file = world_file_get_handle(raw);
        file->pMethods->xCheckReservedLock(file, &reserved);
    }
    sqlite3_close(raw);
    return reserved;
}

bool world_file_has_writer(const char *path) {
    editor_lock probe = {};
    if (world_file_has_side_file(path, "-lock"))
        (void)editor_lock_acquire(&probe, path, nullptr);
    editor_lock_release(&probe);
    return probe.contested || world_file_is_reserved(path);
}

static bool has_writer_side_files(const char *path) {
    return world_file_has_side_file(path, "-lock") || world_file_has_side_file(path, "-shm");
}

// Checks the side files twice, since a writer may open or close in between.
bool world_file_has_writer_elsewhere(const char *path) {
    return !has_writer_side_files(path) && world_file_is_reserved(path) &&
           !has_writer_side_files(path);
}
