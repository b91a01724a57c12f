// The interface between the brush queue and whatever computes its operations.
#pragma once

#include "edit/brush.h"
#include "world/editor/change.h"

enum { MAX_PENDING_BRUSH_OPS = 32 };

typedef struct brush_executor brush_executor;

// One application of a brush. Its address is stable until it has been applied.
typedef struct brush_op {
    brush brush;
    brush_executor *executor;
    uint64_t sequence; // consecutive, from 1
    karst_context *context;
    bool is_background;
    bool counted; // as edits were when it was submitted
    bool ends_group;
    step_label label; // the context's, when it was submitted
} brush_op;

typedef enum start_status {
    START_FAILED,
    START_RUNNING, // poll it
    START_BUSY,    // apply the pending operations, and then start it again
    START_INLINE,  // flush the queue, and then apply it: `write_chunk` computes it on demand
} start_status;

typedef enum poll_status { POLL_FAILED, POLL_RUNNING, POLL_DONE } poll_status;

// The first member of an executor's state. Operations are polled in the order of starting.
struct brush_executor {
    size_t capacity; // of pending operations; at most MAX_PENDING_BRUSH_OPS
    bool (*accepts)(const brush_executor *executor, const brush *brush, bool is_background);

    // `pending_count` earlier operations have not been applied yet.
    start_status (*start)(const brush_op *op, size_t pending_count, karst_error *error);

    // Never returns POLL_RUNNING if `wait` is set.
    poll_status (*poll)(const brush_op *op, bool wait, karst_error *error);

    // Its context is the brush_op.
    change_writer write_chunk;

    // Optional. The first follows each polled operation; the second discards whatever is cached
    // between operations, before the cells change in another way.
    void (*finish_op)(brush_executor *executor);
    void (*release_cache)(brush_executor *executor);

    // The workers must have stopped, or nothing may be pending.
    void (*destroy)(brush_executor *executor);
};

static inline edit make_brush_edit(const brush *brush) {
    return (edit){.kind = EDIT_BRUSH, .box = brush->box, .brush = brush};
}
