// Unbuffered files, read and written by offset. Child processes do not inherit them. A function
// that fails sets errno.
#pragma once

#include "platform/file.h"

typedef intptr_t file_handle;

constexpr file_handle NO_FILE = -1;

// Both return NO_FILE on failure, and fail if `path` is a symbolic link. The second creates the
// file if it is missing, and gives it `permissions` as far as this process may.
[[nodiscard]] file_handle handle_open_read_only(const char *path);
[[nodiscard]] file_handle handle_open_writable(const char *path, file_permissions permissions);
void handle_close(file_handle handle);

[[nodiscard]] bool handle_get_status(file_handle handle, file_status *status);

// Both fail unless all `size` bytes are transferred. A short write is SYSTEM_ERROR_NO_SPACE.
[[nodiscard]] bool handle_read(file_handle handle, void *bytes, size_t size, uint64_t offset);
[[nodiscard]] bool handle_write(file_handle handle, const void *bytes, size_t size,
                                uint64_t offset);

[[nodiscard]] bool handle_truncate(file_handle handle, uint64_t size);
