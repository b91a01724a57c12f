#include "platform/program/base_directories.h"

#include <stdio.h>
#include <stdlib.h>

// Follows the XDG Base Directory Specification.
bool get_base_directory(base_directory directory, char path[PATH_SIZE]) {
    const bool is_data = directory == BASE_DIRECTORY_DATA;
    const char *base = getenv(is_data ? "XDG_DATA_HOME" : "XDG_CONFIG_HOME"), *suffix = "";
    if (directory == BASE_DIRECTORY_HOME) {
        base = getenv("HOME");
    } else if (!base || !path_is_absolute(base)) {
        base = getenv("HOME");
        suffix = is_data ? "/.local/share" : "/.config";
    }
    if (base)
        snprintf(path, PATH_SIZE, "%s%s", base, suffix);
    return base;
}

const char *get_temporary_directory(void) {
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

bool create_temporary_directory(const char *prefix, char path[PATH_SIZE]) {
    snprintf(path, PATH_SIZE, "%s/%sXXXXXX", get_temporary_directory(), prefix);
    return mkdtemp(path);
}
