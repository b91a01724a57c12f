// Replaces a file atomically: writes a temporary file in the same directory, then renames it.
#pragma once

#include "karst.h"
#include "platform/path.h"

#include <stdio.h>

typedef struct atomic_file {
    FILE *file;       // callers need not check stdio's results: the functions below do
    const char *path; // as the user gave it, for messages
    char final_path[RESOLVED_PATH_SIZE];
    char temporary_path[RESOLVED_PATH_SIZE];
    int64_t synced_offset; // the file position at the last periodic sync
} atomic_file;

// An existing `path` must be a writable regular file. It keeps its mode, and a symbolic link to it
// stays a link. `path` must outlive `output`.
[[nodiscard]] bool atomic_file_open(atomic_file *output, const char *path, karst_error *error);

// Fails if any write so far has failed.
[[nodiscard]] bool atomic_file_check(const atomic_file *output, karst_error *error);

// As atomic_file_check. It also syncs after every 128 MiB, which bounds the wait in
// atomic_file_close, since that cannot be cancelled.
[[nodiscard]] bool atomic_file_sync_periodically(atomic_file *output, karst_error *error);

// If `commit`, syncs the file and renames it. Otherwise, or on failure, removes it. Returns true if
// it was committed.
[[nodiscard]] bool atomic_file_close(atomic_file *output, bool commit, karst_error *error);
