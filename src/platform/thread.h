// Threads, mutexes and condition variables. None may be moved or copied while in use.
#pragma once

#include <stdint.h>

typedef struct thread_handle {
    void (*run)(void *argument);
    void *argument;
    uint64_t storage[2];
} thread_handle;

typedef struct mutex {
    uint64_t storage[8];
} mutex;

typedef struct condition_variable {
    uint64_t storage[8];
} condition_variable;

// Returns the number of online logical processors.
int get_core_count(void);

// Returns false if the system has no resources for another thread.
[[nodiscard]] bool thread_start(thread_handle *thread, void (*run)(void *argument), void *argument);
void thread_join(thread_handle *thread);

void mutex_init(mutex *mutex);
void mutex_init_recursive(mutex *mutex);
void mutex_destroy(mutex *mutex);
void mutex_lock(mutex *mutex);
void mutex_unlock(mutex *mutex);

void condition_init(condition_variable *condition);
void condition_destroy(condition_variable *condition);
void condition_signal(condition_variable *condition);
void condition_broadcast(condition_variable *condition);

// The caller must hold `mutex` exactly once. Both may wake spuriously. The second returns false
// once get_monotonic_seconds has reached `deadline`.
void condition_wait(condition_variable *condition, mutex *mutex);
[[nodiscard]] bool condition_wait_until(condition_variable *condition, mutex *mutex,
                                        double deadline);
