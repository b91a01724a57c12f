// Advisory locks, which end with the process. Each belongs to a handle, so two handles conflict
// even within one process. Locking never waits: a conflict sets errno to SYSTEM_ERROR_LOCKED.
#pragma once

#include "platform/file_handle.h"

// Creates the file if it is missing, and locks it exclusively. Returns NO_FILE on failure.
[[nodiscard]] file_handle lock_file_acquire(const char *path);

// Removes the file and closes `handle`.
void lock_file_release(file_handle handle, const char *path);

typedef enum range_lock_mode { RANGE_SHARED, RANGE_EXCLUSIVE } range_lock_mode;

// Locks on byte ranges, which may lie beyond the end of the file. A `length` of 0 is unbounded.
[[nodiscard]] bool handle_lock_range(file_handle handle, range_lock_mode mode, uint64_t offset,
                                     uint64_t length);
void handle_unlock_range(file_handle handle, uint64_t offset, uint64_t length);

// Whether handle_lock_range would conflict with another handle. True if that cannot be determined.
bool handle_would_lock_conflict(file_handle handle, range_lock_mode mode, uint64_t offset,
                                uint64_t length);
