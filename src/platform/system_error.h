// Portable names for the values of errno that callers test for. A platform function that fails
// sets errno, which strerror describes.
#pragma once

typedef enum system_error {
    SYSTEM_ERROR_NOT_FOUND,
    SYSTEM_ERROR_EXISTS,
    SYSTEM_ERROR_ACCESS_DENIED,
    SYSTEM_ERROR_LOCKED,
    SYSTEM_ERROR_NAME_TOO_LONG,
    SYSTEM_ERROR_NO_SPACE,
    SYSTEM_ERROR_IO,
} system_error;

// Returns the errno value of `error`.
int get_error_number(system_error error);
