// Formats a karst_error.
#pragma once

#include "karst.h"

// `error` may be null. Control characters become spaces, so the message stays on one line.
[[gnu::format(printf, 3, 4)]] void error_set(karst_error *error, karst_status status,
                                             const char *format, ...);
