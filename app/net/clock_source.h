// A replaceable monotonic clock, so that a simulation can run in virtual time.
#pragma once

#include "platform/clock.h"

// The zero value is the system's clock.
typedef struct clock_source {
    double (*get_seconds)(void *context);
    void *context;
} clock_source;

static inline double clock_get_seconds(clock_source clock) {
    return clock.get_seconds ? clock.get_seconds(clock.context) : get_monotonic_seconds();
}
