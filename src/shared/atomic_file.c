#include "shared/atomic_file.h"

#include "platform/directory.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/stream.h"
#include "platform/system_error.h"
#include "shared/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool fail_to_write(const char *path, const char *cause, karst_error *error) {
    error_set(error, KARST_ERROR_FILE, "cannot write '%s': %s", path, cause);
    return false;
}

static bool check_replaceable(const char *path, karst_error *error) {
    file_status existing;
    if (!file_get_status(path, &existing))
        return true;
    if (existing.type != FILE_REGULAR)
        return fail_to_write(path, "it is not an ordinary file", error);
    return file_is_writable(path) || fail_to_write(path, strerror(errno), error);
}

// It gets the mode of the file that it replaces, or else the default mode.
static bool create_temporary_file(atomic_file *output, karst_error *error) {
    int directory_length = (int)(strrchr(output->final_path, '/') - output->final_path);
    const int exists = get_error_number(SYSTEM_ERROR_EXISTS);
    for (int attempt = 1; !output->file && (attempt == 1 || errno == exists); attempt++) {
        snprintf(output->temporary_path, RESOLVED_PATH_SIZE, "%.*s/karst-%d.part", directory_length,
                 output->final_path, attempt);
        output->file = stream_create_exclusive(output->temporary_path);
    }
    if (!output->file)
        return fail_to_write(output->path, strerror(errno), error);
    file_status replaced;
    if (file_get_status(output->final_path, &replaced))
        stream_set_mode(output->file, replaced.permissions);
    return true;
}

bool atomic_file_open(atomic_file *output, const char *path, karst_error *error) {
    *output = (atomic_file){.path = path};
    if (!resolve_path(path, output->final_path))
        return fail_to_write(path, strerror(errno), error);
    return check_replaceable(path, error) && create_temporary_file(output, error);
}

bool atomic_file_check(const atomic_file *output, karst_error *error) {
    if (!ferror(output->file))
        return true;
    // Other calls may have changed errno since, so a further write reproduces the failure.
    fputc(0, output->file);
    fflush(output->file);
    return fail_to_write(output->path, strerror(errno), error);
}

bool atomic_file_sync_periodically(atomic_file *output, karst_error *error) {
    constexpr int64_t bytes_per_sync = 128 << 20;
    if (!atomic_file_check(output, error))
        return false;
    const int64_t offset = stream_get_offset(output->file);
    if (llabs(offset - output->synced_offset) < bytes_per_sync)
        return true;
    output->synced_offset = offset;
    return stream_sync(output->file) || fail_to_write(output->path, strerror(errno), error);
}

bool atomic_file_close(atomic_file *output, bool commit, karst_error *error) {
    commit = commit && atomic_file_check(output, error);
    if (commit &&
        (!stream_sync(output->file) || !file_rename(output->temporary_path, output->final_path)))
        commit = fail_to_write(output->path, strerror(errno), error);
    fclose(output->file);
    if (commit)
        sync_parent_directory(output->final_path);
    else
        remove(output->temporary_path);
    return commit;
}
