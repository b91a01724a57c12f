#define _GNU_SOURCE // pipe2, wait4, environ
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A child inherits the parent's peak RSS, so minimize and reset that first.
static bool reset_peak_rss(void) {
    malloc_trim(0);
    return bench_write_file("/proc/self/clear_refs", "5", 1);
}

bool process_start(process *process, const char *const arguments[]) {
    *process = (struct process){0};
    if (!reset_peak_rss())
        return false;
    int input[2], output[2];
    FILE *errors = tmpfile();
    if (!errors)
        return bench_fail("cannot create a temporary file: %s", strerror(errno));
    if (pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC)) {
        bench_fail("cannot create a pipe: %s", strerror(errno));
        fclose(errors);
        return false;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    pid_t id;
    int spawn_error =
        posix_spawnp(&id, arguments[0], &actions, nullptr, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    if (spawn_error) {
        close(input[1]);
        close(output[0]);
        fclose(errors);
        return bench_fail("%s: %s", arguments[0], strerror(spawn_error));
    }
    *process = (struct process){id, fdopen(input[1], "w"), fdopen(output[0], "r"), errors};
    return true;
}

bool process_start_peer(process *peer, const char *name, const char *argument) {
    const char *directory = bench_get_options()->peers;
    *peer = (process){0};
    return directory &&
           process_start(peer, (const char *[]){bench_format("%s/%s", directory, name).text,
                                                argument, nullptr});
}

process_usage process_finish(process *process) {
    if (!process->id)
        return (process_usage){NAN, NAN};
    fclose(process->input);
    while (getc(process->output) != EOF)
        continue;
    fclose(process->output);
    int status;
    struct rusage usage = {0};
    bool succeeded = wait4(process->id, &status, 0, &usage) == process->id && status == 0;
    process->id = 0;
    const bool show_errors = !succeeded && fseek(process->errors, 0, SEEK_SET) == 0;
    for (int character; show_errors && (character = getc(process->errors)) != EOF;)
        putc(character, stderr);
    fclose(process->errors);
    double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
    return (process_usage){succeeded ? seconds : NAN, (double)usage.ru_maxrss * 1024};
}

process_usage process_stop(process *process) {
    if (process->id)
        kill(process->id, SIGTERM);
    return process_finish(process);
}

process_usage process_run(const char *const arguments[], bench_text *output) {
    process process;
    if (process_start(&process, arguments) && output)
        output->text[fread(output->text, 1, sizeof output->text - 1, process.output)] = '\0';
    // NOLINTNEXTLINE(clang-analyzer-unix.Stream): a started process has a non-zero id
    return process_finish(&process);
}

bool process_create_world(const char *path, const char *terrain) {
    bench_text seed = bench_format("%" PRId64, bench_get_seed());
    const char *arguments[] = {KARST_PROGRAM, "new",     path,     "--terrain", terrain,
                               "--seed",      seed.text, "--game", "none",      nullptr};
    bench_remove_tree(path);
    return !isnan(process_run(arguments, nullptr).cpu_seconds);
}

double process_request(process *peer, const char *request, long *count) {
    char reply[128], *rest;
    if (!peer->id || fprintf(peer->input, "%s\n", request) < 0 || fflush(peer->input) ||
        !fgets(reply, sizeof reply, peer->output))
        return NAN;
    double seconds = strtod(reply, &rest);
    *count = strtol(rest, nullptr, 10);
    return rest == reply ? NAN : seconds;
}
