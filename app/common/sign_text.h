// The text of a sign: its limits, and the conversion of arbitrary bytes to text within them.
#pragma once

#include "karst.h"

#define SIGN_TEXT_KEY "text" // in the cell's metadata

enum {
    SIGN_MAX_LINES = 6,
    SIGN_MAX_COLUMNS = 32, // code points in a line
    SIGN_TEXT_SIZE = SIGN_MAX_LINES * (4 * SIGN_MAX_COLUMNS + 1),
    SIGN_MAX_SOURCE_BYTES = 1024, // sign_text_normalize ignores the content of later bytes
};

// Converts `source` to valid UTF-8 without control characters other than "\n". Long lines wrap, and
// "…" replaces what does not fit. Returns true if `text` equals `source`.
bool sign_text_normalize(karst_bytes source, char text[SIGN_TEXT_SIZE]);

// Whether sign_text_normalize leaves `text` unchanged.
bool sign_text_is_valid(const char *text);

// Returns the number of code points in the first `size` bytes of `text`.
int count_code_points(const char *text, size_t size);
