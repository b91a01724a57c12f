#include "common/background_task.h"

#include "common/failure.h"

static bool should_continue(void *task, double) { return !((background_task *)task)->is_cancelled; }

static void run_task(void *argument) {
    background_task *task = argument;
    karst_error error = {};
    const bool ok = task->function(task->context, (karst_progress){should_continue, task}, &error);
    task->error = ok ? (karst_error){} : error;
    task->is_finished = true;
}

bool background_task_start(background_task *task, task_function *function, void *context,
                           karst_error *error) {
    task->is_cancelled = task->is_finished = false;
    task->function = function;
    task->context = context;
    task->is_running = thread_start(&task->thread, run_task, task);
    return task->is_running || failure(error, KARST_ERROR_MEMORY, "cannot start a thread");
}

bool background_task_join(background_task *task, bool may_block) {
    if (!task->is_running || !(may_block || task->is_finished))
        return false;
    thread_join(&task->thread);
    task->is_running = false;
    return true;
}
