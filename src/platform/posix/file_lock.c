#define _GNU_SOURCE // flock, F_OFD_SETLK
#include "platform/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

file_handle lock_file_acquire(const char *path) {
    for (;;) {
        const int descriptor = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor < 0)
            return NO_FILE;
        struct stat locked;
        if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 || fstat(descriptor, &locked) != 0) {
            const int cause = errno;
            close(descriptor);
            errno = cause;
            return NO_FILE;
        }
        if (locked.st_nlink > 0)
            return descriptor;
        close(descriptor); // the previous holder removed it between the open and the lock
    }
}

void lock_file_release(file_handle handle, const char *path) {
    unlink(path);
    handle_close(handle);
}

static short get_lock_type(range_lock_mode mode) {
    return mode == RANGE_SHARED ? F_RDLCK : F_WRLCK;
}

static struct flock make_range(short type, uint64_t offset, uint64_t length) {
    return (struct flock){.l_type = type, .l_start = (off_t)offset, .l_len = (off_t)length};
}

bool handle_lock_range(file_handle handle, range_lock_mode mode, uint64_t offset, uint64_t length) {
    struct flock range = make_range(get_lock_type(mode), offset, length);
    return fcntl((int)handle, F_OFD_SETLK, &range) == 0;
}

void handle_unlock_range(file_handle handle, uint64_t offset, uint64_t length) {
    struct flock range = make_range(F_UNLCK, offset, length);
    fcntl((int)handle, F_OFD_SETLK, &range);
}

bool handle_would_lock_conflict(file_handle handle, range_lock_mode mode, uint64_t offset,
                                uint64_t length) {
    struct flock range = make_range(get_lock_type(mode), offset, length);
    return fcntl((int)handle, F_OFD_GETLK, &range) != 0 || range.l_type != F_UNLCK;
}
