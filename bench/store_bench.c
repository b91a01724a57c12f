// A world's file with 100,000 edited chunks in it, and how soon an edit reaches the disk.
#include "base/coords.h"
#include "bench.h"
#include "platform/clock.h"

#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

enum { CHUNKS_EAST = 250, CHUNKS_SOUTH = 100, CHUNKS_UP = 4, LOWEST_CHUNK_Y = -2 };
enum {
    CHUNK_COUNT = CHUNKS_EAST * CHUNKS_SOUTH * CHUNKS_UP,
    BRUSH_OP_COUNT = 200,
    RECORD_COUNT = 160000
};

typedef struct trial {
    bench_text path, copy;
    karst_error error;
} trial;

static karst_world *open_world(trial *trial, karst_open_mode mode) {
    karst_world_desc desc = {.path = trial->path.text,
                             .mode = mode,
                             .seed = bench_get_seed(),
                             .workers = KARST_NO_WORKERS};
    karst_world *world = nullptr;
    karst_world_open(&world, &desc, &trial->error);
    return world;
}

static double check_measurement(const trial *trial, bool is_valid, double measurement) {
    return is_valid || bench_fail("%s", trial->error.status ? trial->error.message : "wrong result")
               ? measurement
               : NAN;
}

// With no workers, the only other thread is the writer.
static double get_writer_seconds(void) {
    struct timespec own;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    return bench_get_cpu_seconds() - (double)own.tv_sec - (double)own.tv_nsec * 1e-9;
}

// Each edit fills one line of cells through a row of chunks.
static double time_saving(void *context) {
    trial *trial = context;
    bench_remove_tree(trial->path.text);
    double start = get_writer_seconds();
    karst_world *world = open_world(trial, KARST_OPEN_NEW);
    karst_block pipe;
    bool made = world && karst_block_find(world, "#c04030", &pipe, &trial->error);
    for (int row = 0; made && row < CHUNKS_SOUTH * CHUNKS_UP; row++) {
        int3 from = get_chunk_origin((int3){0, LOWEST_CHUNK_Y + row % CHUNKS_UP, row / CHUNKS_UP});
        int3 to = {CHUNKS_EAST * CHUNK_SIZE - 1, from.y, from.z};
        made = karst_fill(world, (karst_box){from, to}, pipe, &trial->error);
    }
    made = karst_world_close(world, &trial->error) && made;
    return check_measurement(trial, made, get_writer_seconds() - start);
}

static double measure_file(void *context) {
    trial *trial = context;
    struct stat file = {0};
    bool found = stat(trial->path.text, &file) == 0;
    return check_measurement(trial, found, (double)file.st_size);
}

static double time_opening(void *context) {
    double start = bench_get_cpu_seconds();
    karst_world *world = open_world(context, KARST_OPEN_EXISTING);
    bool is_complete = world && karst_world_describe(world).chunks_saved == CHUNK_COUNT;
    karst_world_close(world, nullptr);
    return check_measurement(context, is_complete, bench_get_cpu_seconds() - start);
}

static double time_opening_records(void *context) {
    trial *trial = context;
    karst_world *world = open_world(trial, KARST_OPEN_OR_CREATE);
    bool ok = world;
    const bool is_filled = ok && karst_record_get(world, "0", nullptr);
    for (int index = 0; ok && !is_filled && index < RECORD_COUNT; index++) {
        char key[16];
        snprintf(key, sizeof key, "%d", index);
        ok = karst_record_put(world, key, &index, sizeof index, &trial->error);
    }
    return karst_world_close(world, &trial->error) && ok ? time_opening(trial)
                                                         : check_measurement(trial, false, 0);
}

static double time_checking(void *context) {
    trial *trial = context;
    double start = bench_get_cpu_seconds();
    karst_check_report report;
    bool is_intact =
        karst_check(&(karst_check_desc){.path = trial->path.text}, &report, &trial->error) &&
        !report.faults;
    return check_measurement(trial, is_intact, bench_get_cpu_seconds() - start);
}

static double time_backup(void *context) {
    trial *trial = context;
    double start = bench_get_cpu_seconds();
    karst_world *world = open_world(trial, KARST_OPEN_READ_ONLY);
    bool copied =
        world && karst_world_backup(world, trial->copy.text, (karst_progress){0}, &trial->error);
    karst_world_close(world, nullptr);
    double seconds = bench_get_cpu_seconds() - start;
    bench_remove_tree(trial->copy.text);
    return check_measurement(trial, copied, seconds);
}

// Returns the number of brush operations that another program finds in the file.
static int count_saved_ops(trial *trial) {
    karst_world *reader = open_world(trial, KARST_OPEN_READ_ONLY);
    const int *op_count = reader ? karst_record_get(reader, "op_count", nullptr) : nullptr;
    int count = op_count ? *op_count : 0;
    karst_world_close(reader, nullptr);
    return count;
}

// Returns the maximum latency to disk of a brush operation, including the polling interval.
static double time_to_disk(void *context) {
    trial *trial = context;
    bench_remove_tree(trial->path.text);
    karst_world *world = open_world(trial, KARST_OPEN_NEW);
    bool ok = world;
    if (ok)
        karst_stroke_begin(world);
    double made_at[BRUSH_OP_COUNT], longest = 0;
    for (int made = 0, seen = 0; ok && seen < BRUSH_OP_COUNT;) {
        if (made < BRUSH_OP_COUNT) {
            karst_brush brush = {.at = {4 * made, 20, 100}, .radius = 16};
            ok = karst_sculpt(world, &brush, &trial->error);
            made_at[made++] = get_monotonic_seconds();
            ok = ok && karst_record_put(world, "op_count", &made, sizeof made, &trial->error);
        }
        int found = count_saved_ops(trial);
        longest = fmax(longest, get_monotonic_seconds() - made_at[seen]);
        seen = min_int(found, made);
        ok = ok && !trial->error.status && karst_world_update(world, &trial->error);
    }
    return check_measurement(trial, karst_world_close(world, &trial->error) && ok, longest);
}

bool store_bench(void) {
    static const struct {
        const char *title;
        double (*run)(void *context);
        bench_unit unit;
        int rounds;
    } rows[] = {
        {"Save 100,000 edited chunks", time_saving, BENCH_CPU_SECONDS, 1},
        {"Their file", measure_file, BENCH_BYTES, 1},
        {"Open and close that world", time_opening, BENCH_CPU_SECONDS, 0},
        {"Check it", time_checking, BENCH_CPU_SECONDS, 1},
        {"Back it up", time_backup, BENCH_CPU_SECONDS, 3},
        {"Open and close it with 160,000 records", time_opening_records, BENCH_CPU_SECONDS, 0},
        {"Longest wait for the disk in a stroke", time_to_disk, BENCH_WALL_SECONDS, 3},
    };
    trial trial = {.path = bench_get_path("large.karst"), .copy = bench_get_path("copy.karst")};
    for (size_t row = 0; row < COUNT_OF(rows) && !trial.error.status; row++)
        bench_measure((bench_row){.title = rows[row].title,
                                  .karst = {"Karst", rows[row].run, &trial},
                                  .unit = rows[row].unit,
                                  .rounds = rows[row].rounds});
    return !trial.error.status;
}
