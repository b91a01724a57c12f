#include "net/secret_file.h"

#include "common/failure.h"
#include "platform/clock.h"
#include "platform/file_lock.h"
#include "platform/sleep.h"
#include "platform/stream.h"
#include "platform/system_error.h"
#include "shared/atomic_file.h"

#include <errno.h>
#include <string.h>

constexpr double LOCK_TIMEOUT_SECONDS = 10;
constexpr file_permissions OWNER_ONLY = {.mode = 0600};

static bool write_file(const char *path, bool (*write_contents)(FILE *file), karst_error *error) {
    atomic_file output;
    if (!atomic_file_open(&output, path, error))
        return false;
    stream_set_mode(output.file, OWNER_ONLY);
    const bool written = write_contents(output.file) ||
                         failure(error, KARST_ERROR_FILE, "cannot create the key %s", path);
    return atomic_file_close(&output, written, error);
}

bool secret_file_create(const char *path, bool (*write_contents)(FILE *file), karst_error *error) {
    char lock_path[PATH_SIZE + 8];
    snprintf(lock_path, sizeof lock_path, "%s.lock", path);
    const double deadline = get_monotonic_seconds() + LOCK_TIMEOUT_SECONDS;
    while (!file_exists(path)) {
        const file_handle lock = lock_file_acquire(lock_path);
        if (lock != NO_FILE) {
            const bool exists = file_exists(path) || write_file(path, write_contents, error);
            lock_file_release(lock, lock_path);
            return exists;
        }
        if (errno != get_error_number(SYSTEM_ERROR_LOCKED) || get_monotonic_seconds() > deadline)
            return failure(error, KARST_ERROR_FILE, "cannot create %s: %s", path, strerror(errno));
        sleep_seconds(0.01);
    }
    return true;
}
