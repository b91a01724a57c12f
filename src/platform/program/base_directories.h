// Where the system keeps a user's files and temporary files.
#pragma once

#include "platform/path.h"

typedef enum base_directory {
    BASE_DIRECTORY_DATA,
    BASE_DIRECTORY_CONFIG,
    BASE_DIRECTORY_HOME
} base_directory;

// Sets `path`, truncated if it is too long. The directory need not exist. Returns false if the
// user has no home directory.
[[nodiscard]] bool get_base_directory(base_directory directory, char path[PATH_SIZE]);

const char *get_temporary_directory(void);

// Creates a directory that only this user can access, within get_temporary_directory. Its unique
// name starts with `prefix`. Sets errno on failure.
[[nodiscard]] bool create_temporary_directory(const char *prefix, char path[PATH_SIZE]);
