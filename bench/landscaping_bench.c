// Each landscaping tool at a small and a large size, on resident smooth terrain with no workers.
#include "base/coords.h"
#include "bench.h"

typedef struct workload {
    karst_world *world;
    karst_point at; // on the surface
    bool (*apply)(const struct workload *workload, karst_error *error);
    int variant; // a brush mode or a kind of path
    double size; // a radius, a length or a side
} workload;

static bool apply_brush(const workload *work, karst_error *error) {
    const karst_brush brush = {(karst_brush_mode)work->variant, .at = work->at,
                               .radius = work->size, .strength = 0.1};
    return karst_sculpt(work->world, &brush, error);
}

static bool apply_path(const workload *work, karst_error *error) {
    const karst_point at = work->at;
    const karst_point points[] = {at,
                                  {at.x + 0.4 * work->size, at.y + 2, at.z + 0.3 * work->size},
                                  {at.x + 0.7 * work->size, at.y - 1, at.z + 0.7 * work->size}};
    karst_path_desc path = {(karst_path_kind)work->variant, points,
                            .point_count = COUNT_OF(points)};
    return karst_block_find(work->world, "stone_brick", &path.block, error) &&
           karst_lay_path(work->world, &path, error);
}

static bool apply_stamp(const workload *work, karst_error *error) {
    const karst_stamp_desc stamp = {KARST_STAMP_MOUNTAIN, .at = work->at, .size = work->size};
    return karst_stamp(work->world, &stamp, error);
}

static bool apply_planting(const workload *work, karst_error *error) {
    const karst_planting_desc planting = {work->at, work->size, .density = 1, .any_surface = true};
    return karst_plant(work->world, &planting, nullptr, error);
}

static bool apply_removal(const workload *work, karst_error *error) {
    return karst_remove_vegetation(work->world, work->at, work->size, nullptr, error);
}

static double time_workload(void *context) {
    const workload *work = context;
    karst_error error;
    const double start = bench_get_cpu_seconds();
    const bool ok = work->apply(work, &error);
    const double seconds = bench_get_cpu_seconds() - start;
    if (ok && karst_undo(work->world, nullptr, &error) && karst_world_save(work->world, &error))
        return seconds;
    bench_fail("%s", error.message);
    return NAN;
}

bool landscaping_bench(void) {
    static const struct {
        const char *title;
        bool (*apply)(const workload *workload, karst_error *error);
        int variant;
        double sizes[2];
    } tools[] = {
        {"Raise, radius", apply_brush, KARST_BRUSH_RAISE, {6, 64}},
        {"Roughen, radius", apply_brush, KARST_BRUSH_ROUGHEN, {6, 64}},
        {"Erode, radius", apply_brush, KARST_BRUSH_ERODE, {6, 64}},
        {"Road, length", apply_path, KARST_PATH_ROAD, {32, 512}},
        {"Bridge, length", apply_path, KARST_PATH_BRIDGE, {32, 512}},
        {"Tunnel, length", apply_path, KARST_PATH_TUNNEL, {32, 512}},
        {"River bed, length", apply_path, KARST_PATH_RIVER, {32, 512}},
        {"Mountain stamp, size", apply_stamp, 0, {32, 256}},
        {"Plant a forest, radius", apply_planting, 0, {8, 64}},
        {"Remove vegetation, radius", apply_removal, 0, {8, 64}},
    };
    const karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY,
                                   .seed = bench_get_seed(),
                                   .terrain = "smooth",
                                   .workers = KARST_NO_WORKERS};
    workload work = {};
    karst_error error;
    const bool ok = karst_world_open(&work.world, &desc, &error) &&
                    karst_world_spawn(work.world, &work.at, &error);
    for (size_t index = 0; ok && index < 2 * COUNT_OF(tools); index++) {
        work.apply = tools[index / 2].apply;
        work.variant = tools[index / 2].variant;
        work.size = tools[index / 2].sizes[index % 2];
        bench_measure_unpaired(bench_format("%s %g", tools[index / 2].title, work.size).text,
                               (bench_side){"Karst", time_workload, &work});
    }
    karst_world_close(work.world, nullptr);
    return ok || bench_fail("%s", error.message);
}
