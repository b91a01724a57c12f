// Benchmarks calls from a mod against Minetest. mod_cells.lua is both sides.
#include "minetest.h"
#include "mods/mods.h"
#include "platform/directory.h"
#include "sim/mod_event.h"

#include <math.h>
#include <unistd.h>

enum { CALL_COUNT = 40 * 40 * 40 }; // as in mod_cells.lua

typedef struct workload {
    const char *title, *request;
    sim *sim;
    process *minetest;
} workload;

// A mod has no clock, so the request is an event, which the mod vetoes if its calls had no effect.
static double run_in_karst(void *context) {
    const workload *workload = context;
    const mod_event event = {MOD_EVENT_CHAT,
                             .fields = {{"text", MOD_FIELD_STRING, .string = workload->request}}};
    const double start = bench_get_cpu_seconds();
    const bool ok = sim_dispatch_mod_event(workload->sim, &event);
    return ok ? (bench_get_cpu_seconds() - start) / CALL_COUNT : NAN;
}

static double run_in_minetest(void *context) {
    const workload *workload = context;
    long ok = 0;
    const double seconds = process_request(workload->minetest, workload->request, &ok);
    return ok ? seconds : NAN;
}

static void fail_on_report(void *, mod_report_type, const char *, const char *text) {
    bench_fail("%s", text);
}

static bool compare_calls(sim *sim) {
    process minetest = {};
    const bool has_started = minetest_start(&minetest, &(minetest_desc){.mod = "mod_cells.lua"});
    workload workloads[] = {{"Set a cell from a mod: place or remove", "toggle", sim, &minetest},
                            {"Set a cell from a mod: replace", "replace", sim, &minetest},
                            {"Get a cell from a mod", "get", sim, &minetest}};
    for (size_t index = 0; has_started && index < sizeof workloads / sizeof *workloads; index++)
        bench_compare(workloads[index].title, 2,
                      (bench_side){"Karst", run_in_karst, &workloads[index]},
                      (bench_side){"Minetest", run_in_minetest, &workloads[index]});
    process_finish(&minetest);
    return has_started;
}

bool mods_bench(void) {
    const bench_text directory = bench_get_path("cells"), path = bench_get_path("mods.karst");
    if (!directory_create(directory.text, DIRECTORY_ACCESS_DEFAULT) ||
        symlink(KARST_BENCH_DIRECTORY "/mod_cells.lua", bench_get_path("cells/mod.lua").text) != 0)
        return bench_fail("cannot create a mod in %s", directory.text);
    const char *const mod_paths[] = {directory.text};
    karst_world *world = nullptr;
    mod_list list;
    sim *sim = nullptr;
    mods *mods = nullptr;
    karst_error error;
    const bool ok =
        open_world_with_mods(&world, &list, &(karst_world_desc){path.text, .terrain = "flat"},
                             &(mod_options){mod_paths, .path_count = 1}, &error) &&
                sim_open(&sim, &(sim_desc){.world = world}, &error) &&
                mods_open(&mods, &(mods_desc){sim, &list, .report = fail_on_report}, &error)
            ? compare_calls(sim)
            : bench_fail("%s", error.message);
    mods_close(mods);
    sim_close(sim);
    mod_list_free(&list);
    karst_world_close(world, nullptr);
    return ok;
}
