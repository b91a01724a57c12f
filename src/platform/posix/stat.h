// Conversions of struct stat.
#pragma once

#include "platform/file.h"

#include <sys/stat.h>

static inline file_status convert_stat(const struct stat *status) {
    return (file_status){.type = S_ISREG(status->st_mode)   ? FILE_REGULAR
                                 : S_ISDIR(status->st_mode) ? FILE_DIRECTORY
                                                            : FILE_SPECIAL,
                         .size = (uint64_t)status->st_size,
                         .link_count = status->st_nlink,
                         .device = status->st_dev,
                         .id = status->st_ino,
                         .modified = status->st_mtim,
                         .permissions = {status->st_mode, status->st_uid, status->st_gid}};
}

// Omits the set-user-ID, set-group-ID and sticky bits.
static inline mode_t get_access_mode(file_permissions permissions) {
    return permissions.mode & (S_IRWXU | S_IRWXG | S_IRWXO);
}
