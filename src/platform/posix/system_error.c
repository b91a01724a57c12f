#include "platform/system_error.h"

#include <errno.h>

static_assert(EAGAIN == EWOULDBLOCK, "fcntl and flock must report a conflict alike");

int get_error_number(system_error error) {
    static const int numbers[] = {
        [SYSTEM_ERROR_NOT_FOUND] = ENOENT,
        [SYSTEM_ERROR_EXISTS] = EEXIST,
        [SYSTEM_ERROR_ACCESS_DENIED] = EACCES,
        [SYSTEM_ERROR_LOCKED] = EAGAIN,
        [SYSTEM_ERROR_NAME_TOO_LONG] = ENAMETOOLONG,
        [SYSTEM_ERROR_NO_SPACE] = ENOSPC,
        [SYSTEM_ERROR_IO] = EIO,
    };
    return numbers[error];
}
