// Error reporting. Bugs are assertions; invalid input and system failures are results.
#pragma once

#include "shared/error.h"

// For `return fail(error, ...)`. A macro, so that static analysis sees that it is false.
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_memory(error) fail(error, KARST_ERROR_MEMORY, "out of memory")
#define fail_with(error, cause) fail(error, (cause)->status, "%s", (cause)->message)

// Prefixes the message of `error`, which may be null, with `subject` and a colon.
void error_prefix(karst_error *error, const char *subject);
