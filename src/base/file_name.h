// Operations on file names.
#pragma once

#include "platform/locale.h"

#include <string.h>

// Ignores the case of letters. `extension` includes its dot.
static inline bool name_has_extension(const char *name, const char *extension) {
    size_t length = strlen(name), ending_length = strlen(extension);
    return length > ending_length &&
           compare_ignoring_case(name + length - ending_length, extension) == 0;
}
