#include "platform/file.h"

#include "platform/posix/stat.h"

#include <stdio.h>
#include <unistd.h>

bool file_get_status(const char *path, file_status *status) {
    struct stat native;
    if (stat(path, &native) != 0)
        return false;
    *status = convert_stat(&native);
    return true;
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }
bool file_is_writable(const char *path) { return access(path, W_OK) == 0; }

bool file_is_same(const char *first_path, const char *second_path) {
    file_status first, second;
    return file_get_status(first_path, &first) && file_get_status(second_path, &second) &&
           first.device == second.device && first.id == second.id;
}

bool file_name_is_used(const char *path) { return lstat(path, &(struct stat){}) == 0; }
bool file_rename(const char *path, const char *new_path) { return rename(path, new_path) == 0; }
bool file_remove(const char *path) { return unlink(path) == 0; }

void file_set_mode(const char *path, file_permissions permissions) {
    chmod(path, permissions.mode);
}
