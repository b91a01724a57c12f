// Benchmarks each import and each voxel export, on a small input and on one ten times as large.
// Times are per million cells or pixels, so linear scaling gives equal rows.
#include "bench.h"
#include "shared/png_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { SMALL_SIDE = 128, LARGE_SIDE = 405, HEIGHT = 64, MAP_SCALE = 3, BLOCK_TYPE_COUNT = 4 };

typedef struct job {
    const char *extension;
    int side;
    karst_layers layers;
    karst_world *source; // the world to export from
} job;

static double get_terrain_height(int x, int z) {
    double phase = (double)(bench_get_seed() % 1000);
    return HEIGHT *
           (0.5 + 0.3 * sin(x * 0.05 + phase) * cos(z * 0.043) + 0.15 * sin(x * 0.21 + z * 0.17));
}

// Returns 0 for air.
static int get_block_type(int x, int y, int z) {
    return y + 0.5 < get_terrain_height(x, z) ? 1 + (x / 3 + y / 2 + z / 5) % BLOCK_TYPE_COUNT : 0;
}

static uint64_t count_solid_cells(int side) {
    uint64_t cells = 0;
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++)
            cells += (uint64_t)ceil(get_terrain_height(x, z) - 0.5);
    return cells;
}

static bench_text get_model_path(const char *extension) {
    return bench_get_path(bench_format("model.%s", extension).text);
}

static bool write_mts(int side) {
    static const char names[] =
        "\0\5\0\3air\0\15default:stone\0\14default:wood\0\15default:brick\0\10mod:jade";
    const size_t volume = (size_t)side * HEIGHT * (size_t)side,
                 header_size = 12 + HEIGHT + sizeof names - 1;
    uint8_t *nodes = bench_allocate(4 * volume);
    for (size_t index = 0; index < volume; index++)
        nodes[2 * index + 1] = (uint8_t)get_block_type(
            (int)index % side, (int)index / side % HEIGHT, (int)index / side / HEIGHT);
    memset(nodes + 2 * volume, 127, volume);
    uLongf packed = compressBound(4 * volume);
    uint8_t *file = bench_allocate(header_size + packed), high = (uint8_t)(side >> 8),
            low = (uint8_t)side;
    memcpy(file, (uint8_t[]){'M', 'T', 'S', 'M', 0, 4, high, low, 0, HEIGHT, high, low}, 12);
    memset(file + 12, 127, HEIGHT);
    memcpy(file + 12 + HEIGHT, names, sizeof names - 1);
    bool written = compress2(file + header_size, &packed, nodes, 4 * volume, 3) == Z_OK &&
                   bench_write_file(get_model_path("mts").text, file, header_size + packed);
    free(nodes);
    free(file);
    return written;
}

static bool write_png(int side) {
    const bench_text path = get_model_path("png");
    atomic_file output;
    karst_error error;
    if (!atomic_file_open(&output, path.text, &error))
        return bench_fail("%s", error.message);
    png_writer png = png_begin(&output, side, side, PNG_FLAT_RGBA);
    uint8_t *row = bench_allocate(4 * (size_t)side);
    for (int z = 0; z < side; z++) {
        for (int x = 0; x < side; x++)
            memset(row + 4 * x, (int)lround(get_terrain_height(x, z) * UINT8_MAX / HEIGHT), 4);
        png_add_rows(&png, row, 1);
    }
    free(row);
    return atomic_file_close(&output, png_end(&png, &error), &error) ||
           bench_fail("%s", error.message);
}

static karst_world *create_empty_world(const char *name) {
    const bench_text path = bench_get_path(name);
    bench_remove_tree(path.text);
    karst_world_desc desc = {.path = path.text, .terrain = "void", .workers = KARST_NO_WORKERS};
    karst_world *world = nullptr;
    karst_error error;
    if (!karst_world_open(&world, &desc, &error))
        bench_fail("%s", error.message);
    return world;
}

static bool is_map(const job *job) { return strcmp(job->extension, "png") == 0; }

static double count_millions(const job *job) {
    return 1e-6 * job->side * job->side * (is_map(job) ? MAP_SCALE * MAP_SCALE : HEIGHT);
}

// Times the import through to a saved world. Height maps are quantized, so their cell count has a
// tolerance.
static double import_model(karst_world *world, const job *job) {
    const bench_text path = get_model_path(job->extension);
    karst_import_desc desc = {path.text, job->layers, HEIGHT};
    karst_clip *clip = nullptr;
    karst_error error;
    double start = bench_get_cpu_seconds();
    bool imported = karst_import(world, &desc, &clip, &error) &&
                    karst_paste(world, &(karst_paste_desc){clip, .merge = true}, &error) &&
                    karst_world_save(world, &error);
    double seconds = bench_get_cpu_seconds() - start;
    double cells = imported ? (double)karst_import_describe(clip)->cells : 0;
    double expected = (double)count_solid_cells(is_map(job) ? job->side * MAP_SCALE : job->side);
    karst_clip_free(clip);
    if (imported && fabs(cells - expected) <= (is_map(job) ? expected / 1000 : 0))
        return seconds / count_millions(job);
    bench_fail("%s: %s", path.text, imported ? "it has the wrong number of cells" : error.message);
    return NAN;
}

static double time_import(void *job) {
    karst_world *world = create_empty_world("into.karst");
    double seconds = world ? import_model(world, job) : NAN;
    karst_world_close(world, nullptr);
    return seconds;
}

// The following import verifies the exported file.
static double time_export(void *context) {
    const job *job = context;
    const bench_text path = get_model_path(job->extension);
    karst_export_desc desc = {path.text, .box.high = {job->side - 1, HEIGHT - 1, job->side - 1}};
    karst_error error;
    double start = bench_get_cpu_seconds();
    if (karst_export(job->source, &desc, &error))
        return (bench_get_cpu_seconds() - start) / count_millions(job);
    bench_fail("%s", error.message);
    return NAN;
}

static void measure_job(const char *verb, double (*run)(void *), job job) {
    const char *layer = job.layers == KARST_LAYERS_GROUND ? " as ground"
                        : is_map(&job)                    ? " as blocks"
                                                          : "";
    bench_text title = bench_format("%s .%s%s, %.2g M %s: per million", verb, job.extension, layer,
                                    count_millions(&job), is_map(&job) ? "pixels" : "cells");
    bench_measure((bench_row){.title = title.text, .karst = {"Karst", run, &job}, .rounds = 3});
}

bool models_bench(void);
bool models_bench(void) {
    for (int side = SMALL_SIDE; side <= LARGE_SIDE; side += LARGE_SIDE - SMALL_SIDE) {
        karst_world *source = create_empty_world("source.karst");
        bool ready = source && write_mts(side) && write_png(side * MAP_SCALE) &&
                     !isnan(import_model(source, &(job){"mts", .side = side}));
        for (int format = 0; ready && format < 3; format++) {
            static const char *const extensions[] = {"vox", "schem", "litematic"};
            job model = {extensions[format], side, .source = source};
            measure_job("Export", time_export, model);
            measure_job("Import", time_import, model);
        }
        karst_world_close(source, nullptr);
        if (!ready)
            return false;
        measure_job("Import", time_import, (job){"mts", .side = side});
        measure_job("Import", time_import, (job){"vox", side, .layers = KARST_LAYERS_GROUND});
        measure_job("Import", time_import, (job){"png", side, .layers = KARST_LAYERS_GROUND});
        measure_job("Import", time_import, (job){"png", side, .layers = KARST_LAYERS_BLOCKS});
    }
    return true;
}
