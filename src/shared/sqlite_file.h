// Detects an SQLite database by its signature.
#pragma once

#include "platform/stream.h"

#include <string.h>

// Reading from a pipe would consume its bytes, so only a regular file is opened.
static inline bool is_sqlite_file(const char *path) {
    static const char signature[] = "SQLite format 3";
    char start[sizeof signature] = {};
    file_status status;
    FILE *file = file_get_status(path, &status) && status.type == FILE_REGULAR
                     ? stream_open_read_only(path)
                     : nullptr;
    if (!file)
        return false;
    const bool is_read = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return is_read && memcmp(start, signature, sizeof start) == 0;
}
