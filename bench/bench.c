#include "bench.h"

#include "benchmarks.h"
#include "table.h"

#include <errno.h>
#include <ftw.h>
#include <getopt.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { DEFAULT_SEED = 3, EXIT_USAGE = 2 };

static bench_options parsed_options = {.seed = DEFAULT_SEED};
static bench_text scratch_directory;
static bool failed;

const bench_options *bench_get_options(void) { return &parsed_options; }

double bench_get_cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("karst_bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    failed = true;
    return false;
}

void *bench_allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory) {
        bench_fail("out of memory");
        exit(EXIT_FAILURE);
    }
    return memory;
}

bench_text bench_format(const char *format, ...) {
    bench_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

bench_text bench_get_path(const char *name) {
    return bench_format("%s/%s", scratch_directory.text, name);
}

bool bench_write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    return (file && fclose(file) == 0 && written) || bench_fail("%s: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type,
                        struct FTW *position) {
    (void)status, (void)type, (void)position;
    return remove(path);
}

void bench_remove_tree(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

#define BENCHMARK(name) bool name##_bench(void);
BENCHMARKS
#undef BENCHMARK

typedef struct benchmark {
    const char *name;
    bool (*run)(void);
} benchmark;

#define BENCHMARK(name) {#name, name##_bench},
static const benchmark benchmarks[] = {BENCHMARKS{0}};
#undef BENCHMARK

#define BENCHMARK(name) " " #name
static const char usage[] =
    "usage: ./dev bench [NAME...] [--json] [--seed N] [--scenes DIR] [--peers DIR]\n"
    "  NAME          any of:" BENCHMARKS "\n"
    "  --json        print the table as JSON\n"
    "  --seed N      of every world and scene\n"
    "  --scenes DIR  keep the meshers' scenes there, as raw arrays\n"
    "  --peers DIR   also time the peer programs in DIR; see docs/performance.md\n";

static bool parse_options(int argc, char **argv) {
    static const struct option options[] = {
        {"json", no_argument, nullptr, 'j'},         {"seed", required_argument, nullptr, 's'},
        {"scenes", required_argument, nullptr, 'c'}, {"peers", required_argument, nullptr, 'p'},
        {"help", no_argument, nullptr, 'h'},         {0}};
    for (char *end;;)
        switch (getopt_long(argc, argv, "", options, nullptr)) {
        case -1:
            return true;
        case 'j':
            parsed_options.json = true;
            break;
        case 's':
            errno = 0;
            parsed_options.seed = strtoll(optarg, &end, 10);
            if (errno || end == optarg || *end)
                return bench_fail("--seed %s: not a 64-bit integer", optarg);
            break;
        case 'c':
            parsed_options.scenes = optarg;
            if (mkdir(optarg, 0777) != 0 && errno != EEXIST)
                return bench_fail("%s: %s", optarg, strerror(errno));
            break;
        case 'p':
            parsed_options.peers = optarg;
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        default:
            return false; // getopt has printed the error
        }
}

static const benchmark *find_benchmark(const char *name) {
    for (const benchmark *candidate = benchmarks; candidate->name; candidate++)
        if (strcmp(candidate->name, name) == 0)
            return candidate;
    bench_fail("%s: no such benchmark; there are:" BENCHMARKS, name);
    return nullptr;
}

static void run_benchmark(const benchmark *benchmark) {
    scratch_directory = bench_format("/tmp/karst-bench-XXXXXX");
    if (!mkdtemp(scratch_directory.text)) {
        bench_fail("cannot create a directory in /tmp: %s", strerror(errno));
        return;
    }
    table_begin_section(benchmark->name);
    failed |= !benchmark->run();
    bench_remove_tree(scratch_directory.text);
}

int main(int argc, char **argv) {
    if (!parse_options(argc, argv))
        return EXIT_USAGE;
    for (int name = optind; name < argc; name++)
        if (!find_benchmark(argv[name]))
            return EXIT_USAGE;

    signal(SIGPIPE, SIG_IGN); // a write to an exited peer then fails with EPIPE
    setvbuf(stdout, nullptr, _IOLBF, 0);
    table_begin();
    for (int name = optind; name < argc; name++)
        run_benchmark(find_benchmark(argv[name]));
    for (const benchmark *entry = benchmarks; optind == argc && entry->name; entry++)
        run_benchmark(entry);
    table_end();
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
