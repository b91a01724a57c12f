// New files: empty worlds and backups.
#include "store/sqlite/sqlite_backend.h"

#include "base/output.h"
#include "platform/file.h"
#include "platform/thread.h"
#include "store/errors.h"
#include "store/sqlite/sqlite_state.h"

static bool fill_file(heap *heap, const char *temporary_path, const char *name,
                      backend_filler *fill, void *context, karst_error *error) {
    sqlite_backend *backend = sqlite_backend_allocate(heap, name, error);
    if (!backend)
        return false;
    bool ok = connection_open(&backend->writer,
                              (connection_desc){heap, temporary_path, name, .mode = CONNECTION_NEW},
                              error);
    backend->reader = backend->writer;
    ok =
        ok && fill(&backend->base, context, error) && connection_enable_wal(backend->writer, error);
    backend_close(&backend->base);
    return ok;
}

// Leaves `lock` held.
static bool create_file(heap *heap, const char *path, editor_lock *lock, output_guard guard,
                        backend_filler *fill, void *context, karst_error *error) {
    const bool is_locked = editor_lock_acquire(lock, path, error);
    if (file_name_is_used(path))
        return fail(error, KARST_ERROR_FILE, "%s: already exists", path);
    atomic_file output;
    if (!is_locked || !output_open_guarded(&output, path, guard, error))
        return false;
    world_file_remove_wal(path);
    world_file_remove_wal(output.temporary_path);
    const bool is_filled = fill_file(heap, output.temporary_path, path, fill, context, error);
    world_file_remove_wal(output.temporary_path);
    return atomic_file_close(&output, is_filled, error);
}

bool sqlite_backend_create(store_backend **opened, heap *heap, const char *path,
                           backend_filler *fill, void *context, karst_error *error) {
    editor_lock lock = {};
    bool ok = create_file(heap, path, &lock, (output_guard){}, fill, context, error);
    if (!ok || !opened) {
        editor_lock_release(&lock);
        return ok;
    }
    sqlite_backend *backend = sqlite_backend_allocate(heap, path, error);
    if (!backend) {
        editor_lock_release(&lock);
        return false;
    }
    backend->lock = lock;
    if (!sqlite_backend_connect(backend, error)) {
        backend_close(&backend->base);
        return false;
    }
    *opened = &backend->base;
    return true;
}

static bool copy_pages(store_backend *destination, void *context, karst_error *error) {
    const backend_copy *job = context;
    sqlite_backend *source = sqlite_backend_cast(job->source);
    mutex_lock(&source->read_lock);
    bool ok = connection_copy(((sqlite_backend *)destination)->writer, source->reader,
                              job->progress, error);
    mutex_unlock(&source->read_lock);
    return ok;
}

bool sqlite_backend_copy(store_backend *source, heap *heap, const char *path,
                         karst_progress progress, karst_error *error) {
    editor_lock lock = {};
    bool ok = create_file(heap, path, &lock, (output_guard){.world = source->name},
                          sqlite_backend_cast(source) ? copy_pages : backend_copy_values,
                          &(backend_copy){source, heap, progress}, error);
    editor_lock_release(&lock);
    return ok;
}
