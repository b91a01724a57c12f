// The benchmark harness: times Karst and a peer in CPU time, in one run, on the same input.
#pragma once

#include "karst.h"

typedef struct bench_options {
    int64_t seed;       // of every world and scene
    const char *scenes; // the output directory for the peers' input scenes, or nullptr
    const char *peers;  // the directory of drivers for unpackaged peers, or nullptr
    bool json;
} bench_options;

const bench_options *bench_get_options(void);
static inline int64_t bench_get_seed(void) { return bench_get_options()->seed; }

// The CPU time that this process has used, on all its threads.
double bench_get_cpu_seconds(void);

// `run` executes the workload once, and returns the cost per unit, or NAN on failure.
typedef struct bench_side {
    const char *name;
    double (*run)(void *context);
    void *context;
} bench_side;

typedef enum bench_unit {
    BENCH_CPU_SECONDS,
    BENCH_WALL_SECONDS,
    BENCH_BYTES,
    BENCH_FRACTION
} bench_unit;

typedef struct bench_row {
    const char *title;
    bench_side karst, peer; // `peer` is optional
    double target;          // the target ratio of peer cost to Karst's, or 0
    bench_unit unit;
    int rounds; // if non-zero, overrides the round count and skips the warm-up
} bench_row;

// Alternates the two sides of `row`, and adds it to the table. A failing side fails the run.
void bench_measure(bench_row row);

static inline void bench_compare(const char *title, double target, bench_side karst,
                                 bench_side peer) {
    bench_measure((bench_row){.title = title, .karst = karst, .peer = peer, .target = target});
}

static inline void bench_measure_unpaired(const char *title, bench_side karst) {
    bench_measure((bench_row){.title = title, .karst = karst});
}

// Prints the error and returns false. The process will exit with status 1.
bool bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Returns `bytes` of zeroed memory. Exits if the allocation fails.
void *bench_allocate(size_t bytes);

// A fixed-size string, for a path or a row title.
typedef struct bench_text {
    char text[512];
} bench_text;

bench_text bench_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Returns the path of `name` in the scratch directory, which is removed after each benchmark.
bench_text bench_get_path(const char *name);

bool bench_write_file(const char *path, const void *bytes, size_t size);
void bench_remove_tree(const char *path); // recursive; ignores a missing `path`
