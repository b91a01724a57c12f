// The user's directories for worlds, screenshots, exports, blueprints, mods and settings.
#pragma once

#include "karst.h"
#include "platform/path.h"

#include <stdio.h>

typedef struct file_path {
    char text[PATH_SIZE];
} file_path;

typedef enum user_directory {
    DIRECTORY_DATA,
    DIRECTORY_SERVERS,
    DIRECTORY_WORLDS,
    DIRECTORY_SCREENSHOTS,
    DIRECTORY_EXPORTS,
    DIRECTORY_BLUEPRINTS,
    DIRECTORY_MODS,
    DIRECTORY_SETTINGS
} user_directory;

// Sets `path` to `name` in `directory`, and creates the directory if it is missing. `name` may be
// "".
bool user_directory_get_path(user_directory directory, const char *name, file_path *path,
                             karst_error *error);

// Sets `path` to `stem`, a number and `extension`, using the lowest number from 1 that names no
// existing file. The number is zero-padded to `digits`.
bool user_directory_find_unused_path(user_directory directory, const char *stem, int digits,
                                     const char *extension, file_path *path, karst_error *error);
