// A job queue and its worker threads. One owner thread submits and collects jobs. It may also run
// them, and runs all of them if there are no workers.
#pragma once

#include "shared/heap.h"

typedef enum job_priority {
    JOB_URGENT,
    JOB_NORMAL,
    JOB_BACKGROUND,
    JOB_PRIORITY_COUNT
} job_priority;

// Embed it as the first member of a larger struct. `thread` is 0 for the owner, and from 1 for the
// workers.
typedef struct job {
    struct job *next;
    void (*run)(struct job *job, int thread);
    void (*finish)(struct job *job); // called on the owner thread after `run`
} job;

typedef struct job_queue job_queue;

// If `scheduler` has a function, the workers are tasks on the host's threads. Returns nullptr if
// memory or threads run out.
[[nodiscard]] job_queue *jobs_create(heap *heap, karst_scheduler scheduler, int worker_count);

// Waits for running jobs and stops the workers. `finish` is not called for uncollected jobs.
void jobs_destroy(job_queue *jobs);

void jobs_submit(job_queue *jobs, job *job, job_priority priority);

// Runs one queued job of priority `lowest` or higher on the owner thread. Returns false if there is
// none.
bool jobs_run_one(job_queue *jobs, job_priority lowest);

// Runs a queued job, or else blocks until some job has run. Returns at once if no job is running.
void jobs_wait(job_queue *jobs);

// Waits until every job has run, then collects them. If `owner_runs_jobs`, the caller runs queued
// jobs meanwhile.
void jobs_drain(job_queue *jobs, bool owner_runs_jobs);

// One iteration of jobs_drain, without collecting. Returns false if every job has run.
bool jobs_step(job_queue *jobs, bool owner_runs_jobs);

// Calls `finish` on each job that has run. Does not block.
void jobs_collect(job_queue *jobs);
