// Subprocesses: peers, and the karst program, whose path is KARST_PROGRAM.
#pragma once

#include "bench.h"

#include <stdio.h>
#include <sys/types.h>

#define PYTHON "/usr/bin/python3" // the interpreter that has Debian's modules

typedef struct process {
    pid_t id; // 0 when it is not running
    FILE *input, *output, *errors;
} process;

typedef struct process_usage {
    double cpu_seconds; // NAN if it failed
    double peak_bytes;
} process_usage;

// `arguments` is nullptr-terminated, and the first is looked up in PATH. The child's standard error
// is printed only if it fails.
bool process_start(process *process, const char *const arguments[]);

// Closes the input of `process`, drains its output, and waits for it to exit.
process_usage process_finish(process *process);

// Sends SIGTERM, then calls process_finish.
process_usage process_stop(process *process);

// Runs a program to completion. `output`, if not nullptr, receives the start of its standard
// output.
process_usage process_run(const char *const arguments[], bench_text *output);

// Starts `name` from the --peers directory. Returns false if that option is absent.
bool process_start_peer(process *peer, const char *name, const char *argument);

// Creates a world at `path` with `karst new --game none`, replacing any existing one.
bool process_create_world(const char *path, const char *terrain);

// Sends `request` as a line. `peer` runs its workload once, and replies with CPU seconds and a
// `count` for verification. Returns the seconds, or NAN.
double process_request(process *peer, const char *request, long *count);
