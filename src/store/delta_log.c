#include "store/delta_log.h"

#include <stdlib.h>

// The size of a block channel, so that the pool reuses the buffers of one for the other.
enum { SEGMENT_BYTES = 64 << 10 };

// Appending never moves bytes, and modifies only the last segment.
struct log_segment {
    log_segment *next;
    uint64_t begin_offset;
    size_t capacity;
    uint8_t bytes[];
};

static bool add_segment(delta_log *log, size_t min_capacity) {
    const size_t size = sizeof(log_segment) + min_capacity;
    log_segment *segment = pool_allocate(log->pool, size > SEGMENT_BYTES ? size : SEGMENT_BYTES);
    if (!segment)
        return false;
    segment->next = nullptr;
    segment->begin_offset = log->end_offset;
    segment->capacity = (size > SEGMENT_BYTES ? size : SEGMENT_BYTES) - sizeof *segment;
    if (log->last)
        log->last->next = segment;
    else
        log->first = segment;
    log->last = segment;
    return true;
}

bool delta_log_append(delta_log *log, const delta *delta) {
    const size_t size = delta_get_encoded_size(delta);
    if ((!log->last || log->end_offset - log->last->begin_offset + size > log->last->capacity) &&
        !add_segment(log, size))
        return false;
    delta_encode(delta, log->last->bytes + (log->end_offset - log->last->begin_offset));
    log->end_offset += size;
    return true;
}

static void free_segments(log_segment *segment) {
    for (log_segment *next; segment; segment = next) {
        next = segment->next;
        pool_release(segment);
    }
}

void delta_log_truncate(delta_log *log, uint64_t offset) {
    if (offset == log->end_offset)
        return;
    log_segment *last = nullptr, *removed = log->first;
    while (removed && removed->begin_offset < offset) {
        last = removed;
        removed = removed->next;
    }
    log->end_offset = offset;
    log->last = last;
    if (last)
        last->next = nullptr;
    else
        log->first = nullptr;
    free_segments(removed);
}

log_view delta_log_pin(delta_log *log) {
    log->pin_count++;
    return (log_view){log->first, log->last, log->saved_offset, log->end_offset};
}

void delta_log_unpin(delta_log *log, uint64_t saved_offset) {
    log->saved_offset = saved_offset > log->saved_offset ? saved_offset : log->saved_offset;
    if (--log->pin_count > 0)
        return;
    while (log->first && (log->first->next ? log->first->next->begin_offset : log->end_offset) <=
                             log->saved_offset) {
        log_segment *saved = log->first;
        log->first = saved->next;
        pool_release(saved);
    }
    log->last = log->first ? log->last : nullptr;
}

static int compare_deltas(const void *first, const void *second) {
    const logged_delta *a = first, *b = second;
    const int order = chunk_compare(a->delta.chunk, b->delta.chunk);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

void log_view_collect(log_view view, uint64_t begin_offset, uint64_t end_offset, buffer *deltas) {
    buffer_clear(deltas);
    uint64_t offset = begin_offset > view.begin_offset ? begin_offset : view.begin_offset;
    for (const log_segment *segment = view.first; offset < end_offset;) {
        const uint64_t segment_end =
            segment == view.last ? view.end_offset : segment->next->begin_offset;
        if (offset >= segment_end) {
            segment = segment->next;
            continue;
        }
        patch_reader encoded = patch_make_reader(segment->bytes + (offset - segment->begin_offset),
                                                 segment_end - offset);
        logged_delta logged = {.offset = offset};
        (void)delta_decode(&encoded, &logged.delta); // this process encoded it
        buffer_append(deltas, &logged, sizeof logged);
        offset += delta_get_encoded_size(&logged.delta);
    }
    if (deltas->size > sizeof(logged_delta))
        qsort(deltas->bytes, BUFFER_COUNT(logged_delta, *deltas), sizeof(logged_delta),
              compare_deltas);
}

void delta_log_free(delta_log *log) {
    free_segments(log->first);
    log->first = log->last = nullptr;
}
