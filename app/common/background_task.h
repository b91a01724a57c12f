// One cancellable operation on a thread of its own.
#pragma once

#include "karst.h"
#include "platform/thread.h"

#include <stdatomic.h>

typedef bool task_function(void *context, karst_progress progress, karst_error *error);

// A zeroed struct is idle. It must not move while it is running.
typedef struct background_task {
    bool is_running; // until it has been joined
    atomic_bool is_cancelled, is_finished;
    task_function *function;
    void *context;
    karst_error error; // once joined, its status is KARST_OK if `function` succeeded
    thread_handle thread;
} background_task;

// `task` must be idle.
[[nodiscard]] bool background_task_start(background_task *task, task_function *function,
                                         void *context, karst_error *error);

// Joins `task` if it has finished, or if `may_block`. Returns true only if this call joined it.
bool background_task_join(background_task *task, bool may_block);
