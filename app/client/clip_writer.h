// Writes a clip to a file in the background.
#pragma once

#include "common/background_task.h"
#include "platform/path.h"

// A zeroed struct is idle. Set `path` while it is idle, and join it before its world closes.
typedef struct clip_writer {
    char path[PATH_SIZE];
    background_task task;
    const karst_world *world;
    karst_clip *clip; // retained until the task is joined
} clip_writer;

[[nodiscard]] bool clip_writer_start(clip_writer *writer, const karst_world *world,
                                     const karst_clip *clip, karst_error *error);

// As background_task_join.
bool clip_writer_join(clip_writer *writer, bool may_block);
