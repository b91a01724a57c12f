// Benchmarks terrain generation and lighting: `karst run` of one checksum against Minetest's
// server.
#include "minetest.h"
#include "platform/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MINETEST_BLOCKS = 30 * 15 * 30, MINETEST_ROUNDS = 3 };

static const karst_box box = {{-272, -112, -272}, {207, 127, 207}};

typedef struct workload {
    int workers;
    uint64_t *checksum; // from the first run
} workload;

static bool check_checksum(const workload *workload, uint64_t sum) {
    if (!*workload->checksum)
        *workload->checksum = sum;
    return sum == *workload->checksum || bench_fail("the same seed gave different terrain");
}

static double run_program(void *context) {
    const workload *workload = context;
    bench_text world = bench_get_path("new.karst"), lua = bench_get_path("sum.lua"), sum = {""};
    bench_text threads = bench_format("%d", workload->workers);
    const char *arguments[] = {KARST_PROGRAM, "run",    "--threads", threads.text,
                               world.text,    lua.text, nullptr};
    double seconds = process_run(arguments, &sum).cpu_seconds;
    return check_checksum(workload, strtoull(sum.text, nullptr, 16)) ? seconds : NAN;
}

static double time_checksum(void *context) {
    const workload *workload = context;
    bench_text path = bench_get_path("new.karst");
    karst_world *world = nullptr;
    karst_error error;
    uint64_t sum = 0;
    bool ok = karst_world_open(
        &world, &(karst_world_desc){.path = path.text, .workers = workload->workers}, &error);
    double start = get_monotonic_seconds();
    ok = ok && karst_checksum(world, box, &sum, &error);
    double seconds = get_monotonic_seconds() - start;
    karst_world_close(world, nullptr);
    return (ok || bench_fail("%s", error.message)) && check_checksum(workload, sum) ? seconds : NAN;
}

// Excludes the server's start-up time.
static double run_minetest(void *unused) {
    (void)unused;
    process server;
    long blocks = 0;
    minetest_start(&server, &(minetest_desc){.mod = "minetest_server.lua"});
    double seconds = process_request(&server, "generate", &blocks);
    process_finish(&server);
    return blocks == MINETEST_BLOCKS ? seconds : NAN;
}

static bool compare_terrain(const char *terrain) {
    uint64_t checksum = 0;
    workload one = {1, &checksum}, two = {2, &checksum};
    if (!process_create_world(bench_get_path("new.karst").text, terrain))
        return false;
    bench_measure(
        (bench_row){.title = bench_format("Generate and light 480x240x480 of %s", terrain).text,
                    .karst = {"Karst", run_program, &one},
                    .peer = {"Minetest", run_minetest, nullptr},
                    .target = 25,
                    .rounds = MINETEST_ROUNDS});
    bench_measure((bench_row){.title = bench_format("Two workers on %s, wall time", terrain).text,
                              .karst = {"Karst", time_checksum, &two},
                              .peer = {"one worker", time_checksum, &one},
                              .target = 1.8,
                              .unit = BENCH_WALL_SECONDS});
    return true;
}

bool generate_bench(void) {
    bench_text script = bench_format("print(world.checksum(%d, %d, %d, %d, %d, %d))", box.low.x,
                                     box.low.y, box.low.z, box.high.x, box.high.y, box.high.z);
    return bench_write_file(bench_get_path("sum.lua").text, script.text, strlen(script.text)) &&
           compare_terrain("blocks") && compare_terrain("mixed");
}
