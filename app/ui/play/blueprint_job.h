// Adds one blueprint to the library in the background: a clip, or a file in any importable format.
#pragma once

#include "client/clip_writer.h"
#include "common/directories.h"

// A zeroed struct is idle. An import runs on the task of `writer`.
typedef struct blueprint_job {
    char name[MAX_FILE_NAME_LENGTH + 1];
    clip_writer writer;
    file_path source;       // of an import
    karst_bytes definition; // of the world, during an import
    size_t foreign_count;   // of the blocks that an import gave stand-ins
} blueprint_job;

// Both fail if `job` is running, and replace a blueprint called `name`.
bool blueprint_job_start_save(blueprint_job *job, const karst_world *world, const karst_clip *clip,
                              const char *name, karst_error *error);
bool blueprint_job_start_import(blueprint_job *job, karst_world *world, const char *source,
                                const char *name, karst_error *error);

static inline bool blueprint_job_is_running(const blueprint_job *job) {
    return job->writer.task.is_running;
}

// Returns true once for each job, when it has finished. `error` then has its status.
bool blueprint_job_poll(blueprint_job *job, karst_error *error);

// Completes a save, and cancels an import, whose source still exists. Fails if the save does.
bool blueprint_job_close(blueprint_job *job, karst_error *error);
