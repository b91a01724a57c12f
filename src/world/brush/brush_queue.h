// The queue of brush operations that are computed asynchronously, and applied in order. Pending
// operations all belong to one executor. The queue is the editor's barrier, so every other edit
// waits for it.
#pragma once

#include "world/brush/executor.h"

typedef struct brush_queue {
    editor *editor;
    brush_executor *cpu;
    brush_executor *gpu;    // nullptr without a back end
    brush_executor *active; // the one that may have pending operations or cached data
    uint64_t started_count, finished_count;
    brush_op ops[MAX_PENDING_BRUSH_OPS]; // a ring buffer
} brush_queue;

// Returns the barrier for editor_open. `queue` need not be open yet.
edit_barrier brush_queue_get_barrier(brush_queue *queue);

// `queue` must be zeroed.
[[nodiscard]] bool brush_queue_open(brush_queue *queue, editor *editor, karst_error *error);

// The workers must have stopped.
void brush_queue_close(brush_queue *queue);

// Applies `brush` in the selected context. Within an undo group, `is_background` allows it to stay
// pending; otherwise it is applied before the call returns, and reports to `progress`.
[[nodiscard]] bool brush_queue_submit(brush_queue *queue, const brush *brush, bool is_background,
                                      karst_progress progress, karst_error *error);

// Applies the operations that have finished. It never waits, except after a failure.
[[nodiscard]] bool brush_queue_collect(brush_queue *queue, karst_error *error);

static inline size_t brush_queue_count_pending(const brush_queue *queue) {
    return (size_t)(queue->started_count - queue->finished_count);
}

// Implements karst_stroke_end. If the newest pending operation belongs to the selected context,
// that operation closes the undo group when it is applied, and this call does not wait.
[[nodiscard]] bool brush_queue_end_group(brush_queue *queue, karst_error *error);

// Implements karst_world_set_backend.
[[nodiscard]] bool brush_queue_set_backend(brush_queue *queue, const karst_backend *backend,
                                           karst_error *error);

// Returns nullptr unless the host has set a back end.
const karst_backend *brush_queue_get_backend(const brush_queue *queue);
