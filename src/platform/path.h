// Paths. Those that the platform layer returns separate their components with '/'.
#pragma once

#include <stddef.h>

constexpr size_t PATH_SIZE = 4096; // including the terminator
constexpr size_t MAX_FILE_NAME_LENGTH = 255;
constexpr size_t RESOLVED_PATH_SIZE = PATH_SIZE + MAX_FILE_NAME_LENGTH + 2;

bool path_is_absolute(const char *path);

// Returns the last component of `path`.
const char *get_base_name(const char *path);

// Each makes `path` absolute and follows every symbolic link in it. For the second, the last
// component need not exist. They set errno on failure.
[[nodiscard]] bool canonicalize_path(const char *path, char canonical[PATH_SIZE]);
[[nodiscard]] bool resolve_path(const char *path, char resolved[RESOLVED_PATH_SIZE]);
