#include "store/sqlite/checksum_vfs.h"

#include <stdio.h>
#include <string.h>

// The system's sqlite3_file follows it in memory.
typedef struct wrapped_file {
    sqlite3_file base;
    checksum_vfs *vfs;
} wrapped_file;

sqlite3_file *checksum_vfs_unwrap(sqlite3_file *file) { return &((wrapped_file *)file)[1].base; }

static checksum_vfs *get_vfs(sqlite3_file *file) { return ((wrapped_file *)file)->vfs; }

#define FORWARD(method, file, ...)                                                                 \
    checksum_vfs_unwrap(file)->pMethods->method(checksum_vfs_unwrap(file) __VA_OPT__(, )           \
                                                    __VA_ARGS__)

static void record_error(checksum_vfs *vfs, page_error error) {
    vfs->has_read_corrupt_page |= error.state == PAGE_CORRUPT;
    for (int index = 0; index < vfs->error_count; index++)
        if (vfs->errors[index].number == error.number)
            return;
    if (vfs->error_count < MAX_REPORTED_PAGE_ERRORS)
        vfs->errors[vfs->error_count++] = error;
}

static int read_page(sqlite3_file *file, uint32_t number, uint8_t page[PAGE_BYTES]) {
    int status = FORWARD(xRead, file, page, PAGE_BYTES, ((sqlite3_int64)number - 1) * PAGE_BYTES);
    snapshot *snapshot = get_vfs(file)->snapshot;
    int from_snapshot = snapshot ? snapshot_read_page(snapshot, number, page) : SQLITE_NOTFOUND;
    return from_snapshot == SQLITE_NOTFOUND ? status : from_snapshot;
}

static int read_verified(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    const int offset_in_page = (int)(offset % PAGE_BYTES);
    if (offset_in_page + size > PAGE_BYTES)
        return FORWARD(xRead, file, bytes, size, offset);
    uint8_t page[PAGE_BYTES];
    page_error error = {.number = (uint32_t)(offset / PAGE_BYTES + 1)};
    int status = read_page(file, error.number, page);
    if (status != SQLITE_OK && status != SQLITE_IOERR_SHORT_READ)
        return status;
    error.state = page_verify_and_correct(page, error.number);
    // SQLite reads the header before it has a lock, when the page may be half written.
    if (error.state != PAGE_INTACT && size == PAGE_BYTES)
        record_error(get_vfs(file), error);
    // Pages reach the WAL as SQLite has them. If another program checkpointed one with its old
    // checksum, the change would look like a correctable error.
    memset(page + PAGE_USABLE_BYTES, 0, PAGE_CHECKSUM_BYTES);
    memcpy(bytes, page + offset_in_page, (size_t)size);
    return status;
}

static int write_with_checksum(sqlite3_file *file, const void *bytes, int size,
                               sqlite3_int64 offset) {
    if (size != PAGE_BYTES)
        return FORWARD(xWrite, file, bytes, size, offset);
    uint8_t page[PAGE_BYTES];
    memcpy(page, bytes, sizeof page);
    page_write_checksum(page, (uint32_t)(offset / PAGE_BYTES + 1));
    return FORWARD(xWrite, file, page, size, offset);
}

// Truncation removes the checkpoint marker, so the checkpoint's pages must be durable first.
static int truncate_file(sqlite3_file *file, sqlite3_int64 size) {
    int status = FORWARD(xSync, file, SQLITE_SYNC_FULL);
    return status == SQLITE_OK ? FORWARD(xTruncate, file, size) : status;
}

static int get_file_size(sqlite3_file *file, sqlite3_int64 *size) {
    const snapshot *snapshot = get_vfs(file)->snapshot;
    if (!snapshot)
        return FORWARD(xFileSize, file, size);
    *size = (sqlite3_int64)snapshot_get_page_count(snapshot) * PAGE_BYTES;
    return SQLITE_OK;
}

// By default SQLite assumes that a power cut spares the rest of a sector that is being written.
static int get_device_characteristics(sqlite3_file *file) {
    return (FORWARD(xDeviceCharacteristics, file) & ~SQLITE_IOCAP_POWERSAFE_OVERWRITE) |
           (get_vfs(file)->snapshot ? SQLITE_IOCAP_IMMUTABLE : 0);
}

static int close_file(sqlite3_file *file) { return FORWARD(xClose, file); }
static int sync_file(sqlite3_file *file, int flags) { return FORWARD(xSync, file, flags); }
static int lock_file(sqlite3_file *file, int level) { return FORWARD(xLock, file, level); }
static int unlock_file(sqlite3_file *file, int level) { return FORWARD(xUnlock, file, level); }
static int check_reserved_lock(sqlite3_file *file, int *held) {
    return FORWARD(xCheckReservedLock, file, held);
}
static int control_file(sqlite3_file *file, int operation, void *argument) {
    return FORWARD(xFileControl, file, operation, argument);
}
static int get_sector_size(sqlite3_file *file) { return FORWARD(xSectorSize, file); }
static int map_shm(sqlite3_file *file, int region, int size, int extend, void volatile **address) {
    return FORWARD(xShmMap, file, region, size, extend, address);
}
static int lock_shm(sqlite3_file *file, int first, int count, int flags) {
    return FORWARD(xShmLock, file, first, count, flags);
}
static void fence_shm(sqlite3_file *file) { FORWARD(xShmBarrier, file); }
static int unmap_shm(sqlite3_file *file, int remove) { return FORWARD(xShmUnmap, file, remove); }

// Version 2 has no memory mapping, which would bypass the checksums.
static const sqlite3_io_methods wrapped_methods = {
    .iVersion = 2,
    .xClose = close_file,
    .xRead = read_verified,
    .xWrite = write_with_checksum,
    .xTruncate = truncate_file,
    .xSync = sync_file,
    .xFileSize = get_file_size,
    .xLock = lock_file,
    .xUnlock = unlock_file,
    .xCheckReservedLock = check_reserved_lock,
    .xFileControl = control_file,
    .xSectorSize = get_sector_size,
    .xDeviceCharacteristics = get_device_characteristics,
    .xShmMap = map_shm,
    .xShmLock = lock_shm,
    .xShmBarrier = fence_shm,
    .xShmUnmap = unmap_shm,
};

// The WAL has checksums of its own, so only the database is wrapped.
static int open_file(sqlite3_vfs *base, const char *name, sqlite3_file *file, int flags,
                     int *granted_flags) {
    checksum_vfs *vfs = (checksum_vfs *)base;
    if (!(flags & SQLITE_OPEN_MAIN_DB))
        return vfs->system->xOpen(vfs->system, name, file, flags, granted_flags);
    sqlite3_file *inner = checksum_vfs_unwrap(file);
    int status = vfs->system->xOpen(vfs->system, name, inner, flags, granted_flags);
    *(wrapped_file *)file = (wrapped_file){{inner->pMethods ? &wrapped_methods : nullptr}, vfs};
    return status;
}

bool checksum_vfs_register(checksum_vfs *vfs) {
    vfs->system = sqlite3_vfs_find(nullptr);
    if (!vfs->system)
        return false;
    snprintf(vfs->name, sizeof vfs->name, "karst-%p", (void *)vfs);
    // Copying the whole struct would read pNext while another thread registers a VFS.
    const sqlite3_vfs *system = vfs->system;
    vfs->vfs = (sqlite3_vfs){.iVersion = 1,
                             .szOsFile = (int)sizeof(wrapped_file) + system->szOsFile,
                             .mxPathname = system->mxPathname,
                             .zName = vfs->name,
                             .pAppData = system->pAppData,
                             .xOpen = open_file,
                             .xDelete = system->xDelete,
                             .xAccess = system->xAccess,
                             .xFullPathname = system->xFullPathname,
                             .xRandomness = system->xRandomness,
                             .xSleep = system->xSleep,
                             .xCurrentTime = system->xCurrentTime,
                             .xGetLastError = system->xGetLastError};
    return sqlite3_vfs_register(&vfs->vfs, false) == SQLITE_OK;
}

void checksum_vfs_unregister(checksum_vfs *vfs) { sqlite3_vfs_unregister(&vfs->vfs); }
