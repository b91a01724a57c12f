// Validation of UTF-8 text.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A format for the path of a file that has_utf16_prefix has rejected.
#define UTF16_ERROR_FORMAT "%s: the file is UTF-16, and must be saved as UTF-8"

// Whether `text` starts with a UTF-16 byte order mark, or with an ASCII character in UTF-16.
bool has_utf16_prefix(const char *text, size_t size);

bool is_valid_utf8(const char *text, size_t size);

// Overwrites with ? each byte that is not part of a valid UTF-8 sequence.
void replace_invalid_utf8(char *text);
