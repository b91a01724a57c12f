#include "base/jobs.h"
#include "platform/clock.h"
#include "platform/thread.h"

// A task yields the host's thread after this long, and resubmits itself.
constexpr double TASK_SECONDS = 0.002;

typedef struct job_list {
    job *first, *last;
} job_list;

typedef struct worker {
    job_queue *jobs;
    thread_handle thread;
    bool submitted; // to the scheduler, and not yet returned
} worker;

struct job_queue {
    mutex lock;
    condition_variable submitted, ran;
    job_list waiting[JOB_PRIORITY_COUNT], done;
    int running, submitting;
    bool stopping;
    bool draining; // the owner is blocked in jobs_drain
    karst_scheduler scheduler;
    int reference_count; // one for the owner and one for each submitted task
    int worker_count;
    worker workers[];
};

static void append_job(job_list *list, job *job) {
    job->next = nullptr;
    *(list->first ? &list->last->next : &list->first) = job;
    list->last = job;
}

static bool is_idle(const job_queue *jobs) {
    for (job_priority priority = 0; priority < JOB_PRIORITY_COUNT; priority++)
        if (jobs->waiting[priority].first)
            return false;
    return jobs->running == 0;
}

// The lock is held on entry and on return, but not while the job runs.
static bool run_next_job(job_queue *jobs, job_priority lowest, int thread) {
    for (job_priority priority = 0; priority <= lowest; priority++) {
        job *job = jobs->waiting[priority].first;
        if (!job)
            continue;
        jobs->waiting[priority].first = job->next;
        jobs->running++;
        mutex_unlock(&jobs->lock);
        job->run(job, thread);
        mutex_lock(&jobs->lock);
        jobs->running--;
        append_job(&jobs->done, job);
        if (!jobs->draining || is_idle(jobs))
            condition_signal(&jobs->ran);
        return true;
    }
    return false;
}

static int get_thread_index(const worker *worker) {
    return 1 + (int)(worker - worker->jobs->workers);
}

static void run_worker(void *argument) {
    worker *self = argument;
    job_queue *jobs = self->jobs;
    mutex_lock(&jobs->lock);
    while (!jobs->stopping)
        if (!run_next_job(jobs, JOB_BACKGROUND, get_thread_index(self)))
            condition_wait(&jobs->submitted, &jobs->lock);
    mutex_unlock(&jobs->lock);
}

// The lock is held on entry only.
static void release_and_unlock(job_queue *jobs) {
    bool last = --jobs->reference_count == 0;
    mutex_unlock(&jobs->lock);
    if (!last)
        return;
    condition_destroy(&jobs->ran);
    condition_destroy(&jobs->submitted);
    mutex_destroy(&jobs->lock);
    heap_free(jobs);
}

static void run_task(void *argument) {
    worker *self = argument;
    job_queue *jobs = self->jobs;
    const double deadline = get_monotonic_seconds() + TASK_SECONDS;
    mutex_lock(&jobs->lock);
    while (!jobs->stopping && run_next_job(jobs, JOB_BACKGROUND, get_thread_index(self)))
        if (get_monotonic_seconds() > deadline && !jobs->stopping) {
            // jobs_destroy waits for `submitting`, so the scheduler is never called after it. The
            // next task may end before `submit` returns, so this one keeps its own reference.
            jobs->submitting++;
            jobs->reference_count++;
            mutex_unlock(&jobs->lock);
            jobs->scheduler.submit(jobs->scheduler.context, run_task, self);
            mutex_lock(&jobs->lock);
            jobs->submitting--;
            condition_signal(&jobs->ran);
            release_and_unlock(jobs);
            return;
        }
    self->submitted = false;
    release_and_unlock(jobs);
}

// Requires the lock. Returns nullptr if every worker is already submitted.
static worker *claim_worker(job_queue *jobs) {
    for (worker *idle = jobs->workers; idle < jobs->workers + jobs->worker_count; idle++)
        if (!idle->submitted) {
            idle->submitted = true;
            jobs->reference_count++;
            return idle;
        }
    return nullptr;
}

job_queue *jobs_create(heap *heap, karst_scheduler scheduler, int worker_count) {
    job_queue *jobs =
        heap_allocate_zeroed(heap, 1, sizeof *jobs + (size_t)worker_count * sizeof(worker));
    if (!jobs)
        return nullptr;
    jobs->scheduler = scheduler;
    jobs->reference_count = 1;
    mutex_init(&jobs->lock);
    condition_init(&jobs->submitted);
    condition_init(&jobs->ran);
    for (; jobs->worker_count < worker_count; jobs->worker_count++) {
        worker *added = &jobs->workers[jobs->worker_count];
        added->jobs = jobs;
        if (!scheduler.submit && !thread_start(&added->thread, run_worker, added)) {
            jobs_destroy(jobs);
            return nullptr;
        }
    }
    return jobs;
}

void jobs_destroy(job_queue *jobs) {
    if (!jobs)
        return;
    mutex_lock(&jobs->lock);
    jobs->stopping = true;
    condition_broadcast(&jobs->submitted);
    while (jobs->running > 0 || jobs->submitting > 0)
        condition_wait(&jobs->ran, &jobs->lock);
    mutex_unlock(&jobs->lock);
    for (int index = 0; !jobs->scheduler.submit && index < jobs->worker_count; index++)
        thread_join(&jobs->workers[index].thread);
    mutex_lock(&jobs->lock);
    release_and_unlock(jobs);
}

void jobs_submit(job_queue *jobs, job *job, job_priority priority) {
    mutex_lock(&jobs->lock);
    append_job(&jobs->waiting[priority], job);
    worker *idle = jobs->scheduler.submit ? claim_worker(jobs) : nullptr;
    mutex_unlock(&jobs->lock);
    if (idle)
        jobs->scheduler.submit(jobs->scheduler.context, run_task, idle);
    condition_signal(&jobs->submitted);
}

bool jobs_run_one(job_queue *jobs, job_priority lowest) {
    mutex_lock(&jobs->lock);
    bool has_run = run_next_job(jobs, lowest, 0);
    mutex_unlock(&jobs->lock);
    return has_run;
}

void jobs_wait(job_queue *jobs) {
    mutex_lock(&jobs->lock);
    if (!run_next_job(jobs, JOB_BACKGROUND, 0))
        while (!jobs->done.first && jobs->running > 0)
            condition_wait(&jobs->ran, &jobs->lock);
    mutex_unlock(&jobs->lock);
}

void jobs_drain(job_queue *jobs, bool owner_runs_jobs) {
    owner_runs_jobs |=
        jobs->scheduler.submit != nullptr; // a host may defer its tasks until this returns
    mutex_lock(&jobs->lock);
    jobs->draining = true;
    while (!is_idle(jobs))
        if (!owner_runs_jobs || !run_next_job(jobs, JOB_BACKGROUND, 0))
            condition_wait(&jobs->ran, &jobs->lock);
    jobs->draining = false;
    mutex_unlock(&jobs->lock);
    jobs_collect(jobs);
}

bool jobs_step(job_queue *jobs, bool owner_runs_jobs) {
    owner_runs_jobs |= jobs->scheduler.submit != nullptr;
    mutex_lock(&jobs->lock);
    const bool is_busy = !is_idle(jobs);
    if (is_busy && (!owner_runs_jobs || !run_next_job(jobs, JOB_BACKGROUND, 0)))
        condition_wait(&jobs->ran, &jobs->lock);
    mutex_unlock(&jobs->lock);
    return is_busy;
}

void jobs_collect(job_queue *jobs) {
    mutex_lock(&jobs->lock);
    job *done = jobs->done.first;
    jobs->done.first = nullptr;
    mutex_unlock(&jobs->lock);
    for (job *next; done; done = next) {
        next = done->next;
        done->finish(done);
    }
}
