// Opens an atomic_file, unless it would replace the world or the file being converted.
#pragma once

#include "shared/atomic_file.h"

// Files that an output must not replace through any name or link. Either may be null.
typedef struct output_guard {
    const char *world; // includes the side files of its database
    const char *input;
} output_guard;

[[nodiscard]] bool output_open_guarded(atomic_file *output, const char *path, output_guard guard,
                                       karst_error *error);
