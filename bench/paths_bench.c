// Benchmarks path finding from Lua against Minetest. paths.lua is both sides.
#include "minetest.h"

#include <math.h>

enum { SEARCH_COUNT = 40 }; // as in paths.lua

typedef struct search_side {
    process *process;
    const char *request;
    long expected_count;
} search_side;

static double run_searches(void *context) {
    const search_side *side = context;
    long found_count = -1;
    const double seconds = process_request(side->process, side->request, &found_count);
    return found_count == side->expected_count ? seconds : NAN;
}

bool paths_bench(void) {
    static const struct {
        const char *title, *request;
        long expected_count;
    } rows[] = {{"A path of 60 cells over rough terrain", "floor", SEARCH_COUNT},
                {"A failed search, for a small platform", "platform", 0},
                {"A failed search, for a large roof", "roof", 0}};
    const bench_text world = bench_get_path("paths.karst");
    const char *const script = KARST_BENCH_DIRECTORY "/paths.lua";
    const char *const arguments[] = {KARST_PROGRAM, "run", world.text, script, nullptr};
    process karst = {}, minetest = {};
    const bool has_started = process_create_world(world.text, "void") &&
                             process_start(&karst, arguments) &&
                             minetest_start(&minetest, &(minetest_desc){.mod = "paths.lua"});
    for (size_t index = 0; has_started && index < sizeof rows / sizeof *rows; index++) {
        search_side ours = {&karst, rows[index].request, rows[index].expected_count};
        search_side theirs = {&minetest, ours.request, ours.expected_count};
        bench_compare(rows[index].title, 5, (bench_side){"Karst", run_searches, &ours},
                      (bench_side){"Minetest", run_searches, &theirs});
    }
    process_finish(&karst);
    process_finish(&minetest);
    return has_started;
}
