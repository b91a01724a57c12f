// Benchmarks clip files and map tiles, on the default terrain.
#include "bench.h"

#include <math.h>

typedef struct workload {
    karst_world *world;
    karst_clip *clip;
    bench_text path;
    int level;
} workload;

static double finish_timing(bool ok, double start, const karst_error *error) {
    return ok || bench_fail("%s", error->message) ? bench_get_cpu_seconds() - start : NAN;
}

static double save_clip(void *context) {
    const workload *workload = context;
    karst_error error;
    const double start = bench_get_cpu_seconds();
    return finish_timing(karst_clip_save(workload->world, workload->clip, workload->path.text,
                                         (karst_progress){}, &error),
                         start, &error);
}

static double load_clip(void *context) {
    const workload *workload = context;
    karst_clip *clip = nullptr;
    karst_error error;
    const double start = bench_get_cpu_seconds();
    const bool ok = karst_import(workload->world, &(karst_import_desc){.path = workload->path.text},
                                 &clip, &error);
    const double seconds = finish_timing(ok, start, &error);
    karst_clip_free(clip);
    return seconds;
}

static double read_thumbnail(void *context) {
    const workload *workload = context;
    karst_clip_file_info info;
    karst_error error;
    const double start = bench_get_cpu_seconds();
    return finish_timing(karst_clip_file_describe(workload->path.text, nullptr, &info, &error),
                         start, &error);
}

// Returns the mean over a square of tiles around the origin.
static double compute_tiles(void *context) {
    enum { SIDE = 4 };
    const workload *workload = context;
    karst_error error;
    bool ok = true;
    const double start = bench_get_cpu_seconds();
    for (int index = 0; ok && index < SIDE * SIDE; index++) {
        karst_map_tile *tile = nullptr;
        ok = karst_map_tile_open(&tile, workload->world, workload->level, index % SIDE - SIDE / 2,
                                 index / SIDE - SIDE / 2, &error);
        while (ok && !karst_map_tile_get_image(tile))
            ok = karst_world_wait(workload->world, &error);
        karst_map_tile_close(tile);
    }
    return finish_timing(ok, start, &error) / (SIDE * SIDE);
}

static bool measure_clip(workload *workload, karst_cell size, karst_error *error) {
    const karst_cell low = {-size.x / 2, 16 - size.y / 2, -size.z / 2};
    const karst_box box = {low, {low.x + size.x - 1, low.y + size.y - 1, low.z + size.z - 1}};
    if (!karst_copy(workload->world, box, &workload->clip, error))
        return false;
    const bench_text name = bench_format("%dx%dx%d of terrain", size.x, size.y, size.z);
    bench_measure_unpaired(bench_format("Save a clip file, %s", name.text).text,
                           (bench_side){"Karst", save_clip, workload});
    bench_measure_unpaired(bench_format("Load a clip file, %s", name.text).text,
                           (bench_side){"Karst", load_clip, workload});
    karst_clip_free(workload->clip);
    return true;
}

bool library_bench(void) {
    workload workload = {.path = bench_get_path("clip" KARST_CLIP_EXTENSION)};
    const karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .seed = bench_get_seed(), .workers = KARST_NO_WORKERS};
    karst_error error;
    const bool ok = karst_world_open(&workload.world, &desc, &error) &&
                    measure_clip(&workload, (karst_cell){16, 16, 16}, &error) &&
                    measure_clip(&workload, (karst_cell){256, 128, 256}, &error);
    if (ok)
        bench_measure_unpaired("Read a blueprint's thumbnail",
                               (bench_side){"Karst", read_thumbnail, &workload});
    static const int levels[] = {0, 1, KARST_MAX_MAP_LEVEL};
    for (size_t index = 0; ok && index < sizeof levels / sizeof *levels; index++) {
        workload.level = levels[index];
        bench_measure_unpaired(
            bench_format("A map tile, %d cells wide", KARST_MAP_TILE_SIZE << workload.level).text,
            (bench_side){"Karst", compute_tiles, &workload});
    }
    karst_world_close(workload.world, nullptr);
    return ok || bench_fail("%s", error.message);
}
