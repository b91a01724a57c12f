#include "platform/file_handle.h"

#include "platform/posix/stat.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

file_handle handle_open_read_only(const char *path) {
    return open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
}

file_handle handle_open_writable(const char *path, file_permissions permissions) {
    const mode_t mode = get_access_mode(permissions);
    const int descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode);
    if (descriptor >= 0) {
        fchmod(descriptor, mode);
        // Only root may set the owner, but any member may set the group.
        [[maybe_unused]] int ignored =
            fchown(descriptor, geteuid() ? (uid_t)-1 : permissions.owner, permissions.group);
    }
    return descriptor;
}

void handle_close(file_handle handle) { close((int)handle); }

bool handle_get_status(file_handle handle, file_status *status) {
    struct stat native;
    if (fstat((int)handle, &native) != 0)
        return false;
    *status = convert_stat(&native);
    return true;
}

// A short transfer sets no errno of its own, so it gets `short_error`.
static bool check_transfer(ssize_t transferred, size_t size, int short_error) {
    if (transferred == (ssize_t)size)
        return true;
    if (transferred >= 0)
        errno = short_error;
    return false;
}

bool handle_read(file_handle handle, void *bytes, size_t size, uint64_t offset) {
    return check_transfer(pread((int)handle, bytes, size, (off_t)offset), size, EIO);
}

bool handle_write(file_handle handle, const void *bytes, size_t size, uint64_t offset) {
    return check_transfer(pwrite((int)handle, bytes, size, (off_t)offset), size, ENOSPC);
}

bool handle_truncate(file_handle handle, uint64_t size) {
    return ftruncate((int)handle, (off_t)size) == 0;
}
