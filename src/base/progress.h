// One stage of a long call, as its karst_progress sees it.
#pragma once

#include "base/result.h"

// The zero value reports nothing, and is never cancelled.
typedef struct progress_range {
    karst_progress callback;
    double start, length; // as fractions of the whole call
} progress_range;

static inline progress_range progress_make_range(karst_progress callback) {
    return (progress_range){callback, 0, 1};
}

// The part of `range` between the fractions `start` and `end` of it.
static inline progress_range progress_slice(progress_range range, double start, double end) {
    return (progress_range){range.callback, range.start + range.length * start,
                            range.length * (end - start)};
}

// Reports `done` of `total` units of the range. Fails if the callback cancels the call.
[[nodiscard]] static inline bool progress_update(progress_range range, size_t done, size_t total,
                                                 karst_error *error) {
    return !range.callback.report ||
           range.callback.report(range.callback.context,
                                 range.start + range.length * (double)done / (double)total) ||
           fail(error, KARST_ERROR_CANCELLED, "cancelled");
}
