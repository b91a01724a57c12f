#include "world/brush/brush_queue.h"

#include "world/brush/cpu_executor.h"
#include "world/brush/gpu_executor.h"
#include "world/editor/context.h"

static brush_op *get_op(brush_queue *queue, uint64_t sequence) {
    return &queue->ops[sequence % MAX_PENDING_BRUSH_OPS];
}

static change make_change(brush_op *op, const edit *edit, karst_progress progress) {
    return (change){.edits = edit,
                    .count = 1,
                    .cause = KARST_CAUSE_EDIT,
                    .counted = op->counted,
                    .write = op->executor->write_chunk,
                    .write_context = op,
                    .progress = progress_make_range(progress),
                    .is_from_queue = true};
}

// `op` was accepted earlier, so it has no progress callback and cannot be cancelled.
static bool retire_op(brush_queue *queue, brush_op *op, bool has_result, karst_error *error) {
    const edit edit = make_brush_edit(&op->brush);
    const change change = make_change(op, &edit, (karst_progress){});
    queue->finished_count++;
    step_label *label = &op->context->history.next_label, current_label = *label;
    *label = op->label;
    const bool ok = editor_apply_in_group(queue->editor, op->context,
                                          has_result ? &change : nullptr, op->ends_group, error);
    *label = current_label;
    if (op->executor->finish_op)
        op->executor->finish_op(op->executor);
    return ok;
}

static void deactivate_executor(brush_queue *queue) {
    if (queue->active && queue->active->release_cache)
        queue->active->release_cache(queue->active);
    queue->active = nullptr;
}

// Applies finished operations, and waits until at most `max_pending` remain. Operations after a
// failed one were computed from its result, so they are discarded.
static bool drain_queue(brush_queue *queue, size_t max_pending, karst_error *error) {
    bool ok = true;
    while (brush_queue_count_pending(queue) > 0) {
        brush_op *op = get_op(queue, queue->finished_count + 1);
        const bool wait = !ok || brush_queue_count_pending(queue) > max_pending;
        karst_error ignored, *cause = ok && error ? error : &ignored;
        const poll_status status = op->executor->poll(op, wait, cause);
        if (status == POLL_RUNNING)
            return ok;
        ok = retire_op(queue, op, ok && status == POLL_DONE, cause);
    }
    if (!ok || !queue->editor->context->is_grouping)
        deactivate_executor(queue);
    return ok;
}

static bool flush_queue(void *context, karst_error *error) {
    brush_queue *queue = context;
    if (!queue->active)
        return true;
    const bool ok = drain_queue(queue, 0, error);
    deactivate_executor(queue);
    return ok;
}

edit_barrier brush_queue_get_barrier(brush_queue *queue) {
    return (edit_barrier){flush_queue, queue};
}

bool brush_queue_collect(brush_queue *queue, karst_error *error) {
    return drain_queue(queue, MAX_PENDING_BRUSH_OPS, error);
}

static brush_executor *select_executor(const brush_queue *queue, const brush *brush,
                                       bool is_background) {
    if (queue->gpu && queue->gpu->accepts(queue->gpu, brush, is_background))
        return queue->gpu;
    return queue->cpu->accepts(queue->cpu, brush, is_background) ? queue->cpu : nullptr;
}

static start_status start_op(brush_queue *queue, const brush_op *op, karst_error *error) {
    for (;;) {
        queue->active = op->executor;
        const start_status status =
            op->executor->start(op, brush_queue_count_pending(queue), error);
        if (status != START_BUSY)
            return status;
        if (!drain_queue(queue, 0, error))
            return START_FAILED;
    }
}

bool brush_queue_submit(brush_queue *queue, const brush *brush, bool is_background,
                        karst_progress progress, karst_error *error) {
    editor *editor = queue->editor;
    if (!editor_check_editable(editor, error))
        return false;
    is_background &= editor->context->is_grouping;
    const edit edit = make_brush_edit(brush);
    brush_executor *executor = select_executor(queue, brush, is_background);
    if (!executor)
        return editor_apply_edits(editor, &edit, 1, progress, error);
    if (!(executor == queue->active ? drain_queue(queue, executor->capacity - 1, error)
                                    : flush_queue(queue, error)))
        return false;

    brush_op *op = get_op(queue, queue->started_count + 1);
    *op = (brush_op){.brush = *brush,
                     .executor = executor,
                     .sequence = queue->started_count + 1,
                     .context = editor->context,
                     .is_background = is_background,
                     .counted = editor->context->accountant.counts_new_edits,
                     .label = editor->context->history.next_label};
    const start_status status = start_op(queue, op, error);
    queue->started_count += status == START_RUNNING;
    if (status != START_INLINE)
        return status == START_RUNNING;
    const change change = make_change(op, &edit, progress);
    return flush_queue(queue, error) && editor_apply_change(editor, &change, error);
}

bool brush_queue_end_group(brush_queue *queue, karst_error *error) {
    if (!editor_check_idle(queue->editor, error))
        return false;
    karst_context *context = queue->editor->context;
    context_set_grouping(context, false);
    brush_op *newest =
        brush_queue_count_pending(queue) ? get_op(queue, queue->started_count) : nullptr;
    if (newest && newest->context == context) {
        newest->ends_group = true;
        return true;
    }
    const bool ok = !newest || flush_queue(queue, error);
    context_end_group(context);
    return ok;
}

static void destroy_executor(brush_executor *executor) {
    if (executor)
        executor->destroy(executor);
}

bool brush_queue_set_backend(brush_queue *queue, const karst_backend *backend, karst_error *error) {
    viewer_set *viewers = queue->editor->viewers;
    brush_executor *gpu = nullptr;
    if (!editor_check_idle(queue->editor, error) ||
        (backend && !gpu_executor_create(&gpu, viewers, backend, error)))
        return false;
    const bool ok = flush_queue(queue, error);
    destroy_executor(queue->gpu);
    queue->gpu = gpu;
    viewers_set_field_output(viewers, gpu != nullptr);
    return ok;
}

const karst_backend *brush_queue_get_backend(const brush_queue *queue) {
    return queue->gpu ? gpu_executor_get_backend(queue->gpu) : nullptr;
}

bool brush_queue_open(brush_queue *queue, editor *editor, karst_error *error) {
    queue->editor = editor;
    return cpu_executor_create(&queue->cpu, editor->cache, error);
}

void brush_queue_close(brush_queue *queue) {
    destroy_executor(queue->gpu);
    destroy_executor(queue->cpu);
}
