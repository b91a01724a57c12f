#include "platform/thread.h"

#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static_assert(sizeof(pthread_t) <= sizeof((thread_handle){}.storage));
static_assert(sizeof(pthread_mutex_t) <= sizeof(mutex) &&
              alignof(pthread_mutex_t) <= alignof(mutex));
static_assert(sizeof(pthread_cond_t) <= sizeof(condition_variable) &&
              alignof(pthread_cond_t) <= alignof(condition_variable));

static pthread_mutex_t *get_native_mutex(mutex *mutex) { return (void *)mutex->storage; }

static pthread_cond_t *get_native_condition(condition_variable *condition) {
    return (void *)condition->storage;
}

int get_core_count(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN); }

static void *run_thread(void *handle) {
    const thread_handle *thread = handle;
    thread->run(thread->argument);
    return nullptr;
}

bool thread_start(thread_handle *thread, void (*run)(void *argument), void *argument) {
    *thread = (thread_handle){.run = run, .argument = argument};
    pthread_t native;
    if (pthread_create(&native, nullptr, run_thread, thread) != 0)
        return false;
    memcpy(thread->storage, &native, sizeof native);
    return true;
}

void thread_join(thread_handle *thread) {
    pthread_t native;
    memcpy(&native, thread->storage, sizeof native);
    pthread_join(native, nullptr);
}

void mutex_init(mutex *mutex) { pthread_mutex_init(get_native_mutex(mutex), nullptr); }

void mutex_init_recursive(mutex *mutex) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(get_native_mutex(mutex), &attributes);
    pthread_mutexattr_destroy(&attributes);
}

void mutex_destroy(mutex *mutex) { pthread_mutex_destroy(get_native_mutex(mutex)); }
void mutex_lock(mutex *mutex) { pthread_mutex_lock(get_native_mutex(mutex)); }
void mutex_unlock(mutex *mutex) { pthread_mutex_unlock(get_native_mutex(mutex)); }

void condition_init(condition_variable *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(get_native_condition(condition), &attributes);
    pthread_condattr_destroy(&attributes);
}

void condition_destroy(condition_variable *condition) {
    pthread_cond_destroy(get_native_condition(condition));
}

void condition_signal(condition_variable *condition) {
    pthread_cond_signal(get_native_condition(condition));
}

void condition_broadcast(condition_variable *condition) {
    pthread_cond_broadcast(get_native_condition(condition));
}

void condition_wait(condition_variable *condition, mutex *mutex) {
    pthread_cond_wait(get_native_condition(condition), get_native_mutex(mutex));
}

bool condition_wait_until(condition_variable *condition, mutex *mutex, double deadline) {
    const time_t seconds = (time_t)deadline;
    const struct timespec limit = {.tv_sec = seconds,
                                   .tv_nsec = (long)((deadline - (double)seconds) * 1e9)};
    return pthread_cond_timedwait(get_native_condition(condition), get_native_mutex(mutex),
                                  &limit) == 0;
}
