// Operations on C strings.
#pragma once

#include <string.h>

// Copies `length` bytes of `source` and a terminator to `target`, which has `size` bytes, and
// truncates if necessary. Unlike snprintf, it is cheap enough for hot paths.
static inline void text_copy(char *target, size_t size, const char *source, size_t length) {
    length = length < size ? length : size - 1;
    memcpy(target, source, length);
    target[length] = '\0';
}
