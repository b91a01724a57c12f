// Reports the program's errors as a karst_error, as the library does.
#pragma once

#include "karst.h"

void describe_failure(karst_error *error, karst_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Sets `error`, which may be nullptr, and evaluates to false.
#define failure(...) (describe_failure(__VA_ARGS__), false)
