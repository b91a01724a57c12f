// The deltas of an author's steps that are not yet saved, in the order of their making. An offset
// counts the bytes ever appended. Call everything under the writer's lock.
#pragma once

#include "grid/delta.h"

typedef struct log_segment log_segment;

// Initialise it as {.pool = pool}.
typedef struct delta_log {
    pool *pool;
    log_segment *first, *last;
    uint64_t saved_offset, end_offset;
    int pin_count; // while positive, no segment is freed
} delta_log;

// Returns false if memory runs out.
[[nodiscard]] bool delta_log_append(delta_log *log, const delta *delta);

// Removes what was appended since the log ended at `offset`, with the lock held throughout.
void delta_log_truncate(delta_log *log, uint64_t offset);

// The unsaved part of a log at one moment, which may be read without the lock until it is unpinned.
typedef struct log_view {
    const log_segment *first, *last;
    uint64_t begin_offset, end_offset;
} log_view;

log_view delta_log_pin(delta_log *log);

// Also frees what precedes `saved_offset`, which may be 0.
void delta_log_unpin(delta_log *log, uint64_t saved_offset);

typedef struct logged_delta {
    delta delta;
    uint64_t offset;
} logged_delta;

// Replaces the contents of `deltas` with the logged_delta of each that is unsaved and between the
// two offsets, sorted by chunk and then by offset.
void log_view_collect(log_view view, uint64_t begin_offset, uint64_t end_offset, buffer *deltas);

void delta_log_free(delta_log *log);
