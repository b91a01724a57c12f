// Files by path. A function that returns false sets errno.
#pragma once

#include <stdint.h>
#include <time.h>

typedef enum file_type { FILE_REGULAR, FILE_DIRECTORY, FILE_SPECIAL } file_type;

// Only the platform layer interprets these fields.
typedef struct file_permissions {
    uint32_t mode, owner, group;
} file_permissions;

typedef struct file_status {
    file_type type;
    uint64_t size, link_count;
    uint64_t device, id; // together they identify the file
    struct timespec modified;
    file_permissions permissions;
} file_status;

// These follow symbolic links.
[[nodiscard]] bool file_get_status(const char *path, file_status *status);
bool file_exists(const char *path);
bool file_is_writable(const char *path);
bool file_is_same(const char *first_path, const char *second_path); // false if either is missing

// As file_exists, but also true for a dangling symbolic link.
bool file_name_is_used(const char *path);

// Atomically replaces `new_path` if it exists.
[[nodiscard]] bool file_rename(const char *path, const char *new_path);

// Fails for a directory.
bool file_remove(const char *path);

// Sets the mode, if the file system has modes.
void file_set_mode(const char *path, file_permissions permissions);
