// What ISO C's stdio lacks. A function that fails sets errno.
#pragma once

#include "platform/file.h"

#include <stdio.h>

// Both open a binary stream that child processes do not inherit, and return nullptr on failure.
// The second opens for reading and writing, and fails with SYSTEM_ERROR_EXISTS if `path` exists.
[[nodiscard]] FILE *stream_open_read_only(const char *path);
[[nodiscard]] FILE *stream_create_exclusive(const char *path);

[[nodiscard]] bool stream_get_status(FILE *stream, file_status *status);

// Sets the access mode, if the file system has modes.
void stream_set_mode(FILE *stream, file_permissions permissions);

// As ftell, and as fseek from the start, with 64-bit offsets.
int64_t stream_get_offset(FILE *stream);
void stream_seek(FILE *stream, int64_t offset);

// Flushes `stream` and waits until its contents are durable.
[[nodiscard]] bool stream_sync(FILE *stream);

bool stream_is_terminal(FILE *stream);
