// Benchmarks level-of-detail streaming of a view, with no renderer and no workers.
#include "bench.h"

#include <math.h>

enum { FLIGHT_CELLS = 2000, FLIGHT_SPEED = 100, FLIGHT_STEP = 10, TOWN_SIDE = 64 };

static const karst_point START = {1000, 62, 1000}, NORTH = {0, 0, -1};

typedef struct workload {
    int view;
    bool only_cover, flies, has_town;
} workload;

// Returns false on an error, or if the draw list is empty.
static bool load_view(karst_world *world, karst_viewer *viewer, bool only_cover) {
    for (karst_viewer_info info = {.waiting = 1}; only_cover ? !info.covered : info.waiting > 0;
         info = karst_viewer_describe(viewer)) {
        if (!karst_world_wait(world, nullptr))
            return false;
        for (karst_mesh_event event; karst_viewer_next_mesh(viewer, &event);) {
        }
    }
    size_t shown;
    karst_viewer_shown(viewer, &shown);
    return shown > 0;
}

// Edits 4,096 chunks, with a tower in each.
static bool build_town(karst_world *world) {
    karst_block brick;
    bool built = karst_block_find(world, "brick", &brick, nullptr);
    for (int index = 0; built && index < TOWN_SIDE * TOWN_SIDE; index++) {
        int x = index % TOWN_SIDE * KARST_CHUNK_SIZE, z = index / TOWN_SIDE * KARST_CHUNK_SIZE;
        built =
            karst_fill(world, (karst_box){{x + 8, 0, z + 8}, {x + 20, 31, z + 20}}, brick, nullptr);
    }
    return built && karst_world_save(world, nullptr);
}

static double run_workload(void *context) {
    const workload *workload = context;
    karst_world *world = nullptr;
    karst_viewer *viewer;
    karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .seed = bench_get_seed(), .workers = KARST_NO_WORKERS};
    bool ok =
        karst_world_open(&world, &desc, nullptr) && (!workload->has_town || build_town(world));
    double start = bench_get_cpu_seconds();
    ok = ok &&
         karst_viewer_open(&viewer, world,
                           &(karst_viewer_desc){.at = START, .view = workload->view}, nullptr) &&
         load_view(world, viewer, workload->only_cover);
    if (workload->flies)
        start = bench_get_cpu_seconds();
    for (int distance = 0; ok && workload->flies && distance < FLIGHT_CELLS;
         distance += FLIGHT_STEP) {
        karst_viewer_move(viewer, (karst_point){START.x, START.y, START.z - distance}, NORTH);
        ok = load_view(world, viewer, false);
    }
    double seconds = (bench_get_cpu_seconds() - start) *
                     (workload->flies ? (double)FLIGHT_SPEED / FLIGHT_CELLS : 1);
    karst_world_close(world, nullptr);
    return ok ? seconds : NAN;
}

static void measure_workload(const char *title, workload workload) {
    bench_measure(
        (bench_row){.title = title, .karst = {"Karst", run_workload, &workload}, .rounds = 3});
}

bool far_bench(void) {
    measure_workload("Cover a view of 4,096", (workload){.view = 4096, .only_cover = true});
    for (int view = 128; view <= KARST_MAX_VIEW; view *= 2)
        measure_workload(bench_format("Fill a view of %d", view).text, (workload){.view = view});
    measure_workload("Cover 4,096 over 4,096 edited chunks",
                     (workload){.view = 4096, .only_cover = true, .has_town = true});
    measure_workload("Fill 4,096 over 4,096 edited chunks",
                     (workload){.view = 4096, .has_town = true});
    measure_workload("Keep 4,096 filled for a second at 100 cells a second",
                     (workload){.view = 4096, .flies = true});
    return true;
}
