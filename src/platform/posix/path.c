#include "platform/path.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static_assert(PATH_MAX <= PATH_SIZE && NAME_MAX <= MAX_FILE_NAME_LENGTH);

bool path_is_absolute(const char *path) { return path[0] == '/'; }

const char *get_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool canonicalize_path(const char *path, char canonical[PATH_SIZE]) {
    return realpath(path, canonical);
}

bool resolve_path(const char *path, char resolved[RESOLVED_PATH_SIZE]) {
    if (realpath(path, resolved))
        return true;
    if (errno != ENOENT)
        return false;
    char directory[PATH_SIZE];
    const char *name = get_base_name(path);
    snprintf(directory, sizeof directory, "%.*s.", (int)(name - path), path);
    if (!*name || !realpath(directory, resolved))
        return false;
    const size_t length = strlen(resolved);
    snprintf(resolved + length, RESOLVED_PATH_SIZE - length, "%s%s", length > 1 ? "/" : "", name);
    return true;
}
