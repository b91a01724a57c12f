#include "support/disk_faults.h"

#include "base/buffer.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

enum { SECTOR_BYTES = 512, DATABASE = 0, WAL = 1, FILE_COUNT = 2 };

static const char *const suffixes[FILE_COUNT] = {"", "-wal"};

typedef struct image {
    buffer synced, written;
    bool deleted; // the deletion is unsynced, so a power loss may revert it
    const sqlite3_io_methods *real;
    sqlite3_io_methods intercepted;
} image;

static struct {
    pthread_mutex_t lock;
    sqlite3_vfs vfs, *real;
    image images[FILE_COUNT];
    int success_count;
    bool failing, persistent, failed;
    size_t capacity;      // of both files together; 0 is unlimited
    int page_write_limit; // of the database, plus one; 0 is unlimited
    pthread_mutex_t stall_lock;
} disk = {.lock = PTHREAD_MUTEX_INITIALIZER, .stall_lock = PTHREAD_MUTEX_INITIALIZER};

static image *find_image(const char *path) {
    const char *name = path ? strrchr(path, '/') : nullptr;
    if (name && strcmp(name, "/test.karst") == 0)
        return &disk.images[DATABASE];
    return name && strcmp(name, "/test.karst-wal") == 0 ? &disk.images[WAL] : nullptr;
}

static void resize_buffer(buffer *bytes, size_t size) {
    size_t growth = size > bytes->size ? size - bytes->size : 0;
    memset(buffer_extend(bytes, growth), 0, growth);
    bytes->size = size;
}

static void copy_buffer(buffer *to, const buffer *from) {
    resize_buffer(to, from->size);
    if (from->size)
        memcpy(to->bytes, from->bytes, from->size);
}

// Acquires the lock, which end_operation releases.
static image *begin_operation(sqlite3_file *file, bool *succeeds) {
    pthread_mutex_lock(&disk.lock);
    *succeeds = !disk.failing || disk.success_count-- > 0;
    disk.failed |= !*succeeds;
    disk.failing &= *succeeds || disk.persistent;
    return &disk.images[file->pMethods == &disk.images[WAL].intercepted ? WAL : DATABASE];
}

static int end_operation(int status) {
    pthread_mutex_unlock(&disk.lock);
    return status;
}

static bool is_past_capacity(const image *image, size_t size) {
    const size_t used = disk.images[DATABASE].written.size + disk.images[WAL].written.size;
    const bool is_past = disk.capacity && size > image->written.size &&
                         used - image->written.size + size > disk.capacity;
    disk.failed |= is_past;
    return is_past;
}

static bool is_past_page_write_limit(const image *image) {
    if (image != &disk.images[DATABASE] || disk.page_write_limit == 0)
        return false;
    if (disk.page_write_limit == 1)
        return true;
    disk.page_write_limit--;
    return false;
}

// A size hint allocates the file's blocks.
static int control_file(sqlite3_file *file, int operation, void *argument) {
    if (operation != SQLITE_FCNTL_SIZE_HINT)
        return disk.images[DATABASE].real->xFileControl(file, operation, argument);
    pthread_mutex_lock(&disk.lock);
    image *image = &disk.images[DATABASE];
    const size_t size = (size_t)*(sqlite3_int64 *)argument;
    if (is_past_capacity(image, size))
        return end_operation(SQLITE_IOERR_WRITE);
    if (size > image->written.size)
        resize_buffer(&image->written, size);
    return end_operation(image->real->xFileControl(file, operation, argument));
}

static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    bool succeeds;
    image *image = begin_operation(file, &succeeds);
    if (is_past_capacity(image, (size_t)(offset + size)))
        return end_operation(SQLITE_FULL);
    if (is_past_page_write_limit(image))
        return end_operation(SQLITE_IOERR_WRITE);
    size_t written_bytes = (size_t)(succeeds ? size : size / 2),
           end = (size_t)offset + written_bytes;
    resize_buffer(&image->written, end > image->written.size ? end : image->written.size);
    memcpy(image->written.bytes + offset, bytes, written_bytes);
    int status = image->real->xWrite(file, bytes, (int)written_bytes, offset);
    return end_operation(succeeds ? status : disk.persistent ? SQLITE_FULL : SQLITE_IOERR_WRITE);
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size) {
    bool succeeds;
    image *image = begin_operation(file, &succeeds);
    if (succeeds)
        resize_buffer(&image->written, (size_t)size);
    return end_operation(succeeds ? image->real->xTruncate(file, size) : SQLITE_IOERR_TRUNCATE);
}

static int sync_file(sqlite3_file *file, int flags) {
    (void)flags;
    pthread_mutex_lock(&disk.stall_lock);
    pthread_mutex_unlock(&disk.stall_lock);
    bool succeeds;
    image *image = begin_operation(file, &succeeds);
    if (succeeds)
        copy_buffer(&image->synced, &image->written);
    return end_operation(succeeds ? SQLITE_OK : SQLITE_IOERR_FSYNC);
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags,
                     int *out_flags) {
    (void)vfs;
    int status = disk.real->xOpen(disk.real, path, file, flags, out_flags);
    image *image = find_image(path);
    if (status != SQLITE_OK || !image)
        return status;
    pthread_mutex_lock(&disk.lock);
    if (!image->real) {
        image->intercepted = *(image->real = file->pMethods);
        image->intercepted.xWrite = write_file;
        image->intercepted.xTruncate = truncate_file;
        image->intercepted.xSync = sync_file;
        if (image == &disk.images[DATABASE])
            image->intercepted.xFileControl = control_file;
    }
    // Karst removes an unused WAL without SQLite.
    sqlite3_int64 size;
    if (image->real->xFileSize(file, &size) == SQLITE_OK && size == 0)
        image->written.size = 0;
    image->deleted = false;
    file->pMethods = &image->intercepted;
    return end_operation(status);
}

static int delete_file(sqlite3_vfs *vfs, const char *path, int sync_directory) {
    (void)vfs;
    pthread_mutex_lock(&disk.lock);
    if (find_image(path))
        find_image(path)->deleted = true;
    return end_operation(disk.real->xDelete(disk.real, path, sync_directory));
}

void disk_attach(temp_dir *directory) {
    blob world = temp_dir_read(directory, "test.karst");
    buffer_append(&disk.images[DATABASE].written, world.bytes, world.size);
    buffer_append(&disk.images[DATABASE].synced, world.bytes, world.size);
    free(world.bytes);
    disk.vfs = *(disk.real = sqlite3_vfs_find(nullptr));
    disk.vfs.zName = "test disk";
    disk.vfs.xOpen = open_file;
    disk.vfs.xDelete = delete_file;
    assert_int_equal(sqlite3_vfs_register(&disk.vfs, true), SQLITE_OK);
}

void disk_detach(void) {
    sqlite3_vfs_unregister(&disk.vfs);
    sqlite3_vfs_register(disk.real, true);
    for (image *image = disk.images; image < disk.images + FILE_COUNT; image++) {
        buffer_free(&image->synced);
        buffer_free(&image->written);
        image->deleted = false;
    }
}

void disk_fail_after(int success_count, bool persistent) {
    pthread_mutex_lock(&disk.lock);
    disk.success_count = success_count;
    disk.persistent = persistent;
    disk.failing = true;
    disk.failed = false;
    pthread_mutex_unlock(&disk.lock);
}

void disk_limit_capacity(size_t bytes) {
    pthread_mutex_lock(&disk.lock);
    disk.capacity = bytes;
    disk.failed = false;
    pthread_mutex_unlock(&disk.lock);
}

void disk_limit_page_writes(int count) {
    pthread_mutex_lock(&disk.lock);
    disk.page_write_limit = count + 1;
    pthread_mutex_unlock(&disk.lock);
}

void disk_set_stalled(bool is_stalled) {
    (is_stalled ? pthread_mutex_lock : pthread_mutex_unlock)(&disk.stall_lock);
}

bool disk_clear_faults(void) {
    pthread_mutex_lock(&disk.lock);
    disk.capacity = 0;
    disk.page_write_limit = 0;
    disk.failing = false;
    bool failed = disk.failed;
    pthread_mutex_unlock(&disk.lock);
    return failed;
}

static void apply_unsynced_sectors(buffer *persisted, const buffer *written,
                                   random_stream *random) {
    if (random_next_int(random, 0, 3))
        resize_buffer(persisted, written->size);
    size_t size = persisted->size < written->size ? persisted->size : written->size;
    int loss_level =
        random_next_int(random, 0, 3); // its square is the loss probability, in sixteenths
    for (size_t at = 0; at < size; at += SECTOR_BYTES) {
        size_t length = size - at < SECTOR_BYTES ? size - at : SECTOR_BYTES;
        if (memcmp(persisted->bytes + at, written->bytes + at, length) == 0)
            continue;
        int roll = random_next_int(random, 0, 15);
        if (roll >= loss_level * loss_level)
            memcpy(persisted->bytes + at, written->bytes + at, length);
        else if (roll % 2 && at > 0) // SQLite cannot recover from a corrupt header
            memset(persisted->bytes + at, roll, length);
    }
}

void disk_simulate_power_loss(temp_dir *directory, const char *name, random_stream *random) {
    pthread_mutex_lock(&disk.lock);
    for (int index = 0; index < FILE_COUNT; index++) {
        const image *image = &disk.images[index];
        buffer persisted = {0};
        copy_buffer(&persisted, &image->synced);
        if (random)
            apply_unsynced_sectors(&persisted, &image->written, random);
        char file[TEMP_DIR_PATH_SIZE];
        snprintf(file, sizeof file, "%s%s", name, suffixes[index]);
        temp_dir_write(directory, file, persisted.bytes, persisted.size);
        if (image->deleted && !(random && random_next_int(random, 0, 1)))
            remove(temp_dir_get_path(directory, file));
        buffer_free(&persisted);
    }
    pthread_mutex_unlock(&disk.lock);
}
