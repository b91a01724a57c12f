// Dates and durations as text.
#pragma once

#include <time.h>

typedef struct timestamp {
    char text[32];
} timestamp;

// Returns `time` in ISO 8601, in UTC, or "" if it is out of range.
timestamp timestamp_format(time_t time);

// Parses a positive number and a unit: s, m, h, d or w.
[[nodiscard]] bool parse_duration(const char *text, double *seconds);
