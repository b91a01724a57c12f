// Benchmarks `karst export` as a process, on a box and on one ten times as large.
#include "process.h"

#include <math.h>

enum { TILE = 160, TILES_X = 5, TILES_Z = 2, BOTTOM = -32, TOP = 95, ROUNDS = 3 };

typedef struct workload {
    const char *extension;
    bool large, memory;
} workload;

static double export_tiles(const workload *workload, int x, int z, int tiles_x, int tiles_z) {
    bench_text world = bench_get_path("world.karst");
    bench_text out = bench_get_path(bench_format("out%s", workload->extension).text);
    bench_text box = bench_format("%d,%d,%d:%d,%d,%d", x * TILE, BOTTOM, z * TILE,
                                  (x + tiles_x) * TILE - 1, TOP, (z + tiles_z) * TILE - 1);
    process_usage usage = process_run(
        (const char *[]){KARST_PROGRAM, "export", world.text, out.text, "--box", box.text, nullptr},
        nullptr);
    bench_remove_tree(out.text);
    return workload->memory && !isnan(usage.cpu_seconds) ? usage.peak_bytes : usage.cpu_seconds;
}

// The small result is the mean over the ten tiles of the large box, so both cover the same terrain.
static double run_export(void *context) {
    const workload *workload = context;
    if (workload->large)
        return export_tiles(workload, 0, 0, TILES_X, TILES_Z);
    double sum = 0;
    for (int part = 0; part < TILES_X * TILES_Z; part++)
        sum += export_tiles(workload, part % TILES_X, part / TILES_X, 1, 1);
    return sum / (TILES_X * TILES_Z);
}

static void measure_export(const char *title, workload workload) {
    for (int large = 0; large < 2; large++) {
        workload.large = large;
        bench_text name =
            bench_format("%s %s, %dx%dx%d", title, workload.extension, TILE * (large ? TILES_X : 1),
                         TOP - BOTTOM + 1, TILE * (large ? TILES_Z : 1));
        bench_measure((bench_row){.title = name.text,
                                  .karst = {"Karst", run_export, &workload},
                                  .unit = workload.memory ? BENCH_BYTES : BENCH_CPU_SECONDS,
                                  .rounds = ROUNDS});
    }
}

bool export_bench(void) {
    bench_text path = bench_get_path("world.karst");
    karst_world *world;
    karst_error error;
    if (!karst_world_open(&world, &(karst_world_desc){.path = path.text, .seed = bench_get_seed()},
                          &error) ||
        !karst_world_close(world, &error))
        return bench_fail("%s", error.message);
    measure_export("Export", (workload){.extension = ".glb"});
    measure_export("Export", (workload){.extension = ".obj"});
    measure_export("Export", (workload){.extension = ".stl"});
    measure_export("Map", (workload){.extension = ".png"});
    measure_export("Peak memory of", (workload){.extension = ".glb", .memory = true});
    return true;
}
