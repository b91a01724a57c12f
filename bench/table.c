#include "table.h"

#include "base/dispatch.h"
#include "bench.h"
#include "platform/thread.h"

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 9 };

#define ROW_FORMAT "%-52s %10s %10s %7s %7s %7s  %s\n"

static cJSON *report, *rows;
static const char *section;

typedef struct row_stats {
    double karst, peer, ratio; // medians
    double spread;             // of the ratio, or of Karst's cost if there is no peer
} row_stats;

static bench_text get_processor_name(void) {
    bench_text name = {"unknown"};
    FILE *file = fopen("/proc/cpuinfo", "r");
    for (char line[256]; file && fgets(line, sizeof line, file);)
        sscanf(line, "model name : %200[^\n]", name.text);
    if (file)
        fclose(file);
    return name;
}

void table_begin(void) {
    const char *instruction_set = simd_detect() == SIMD_AVX2 ? "avx2" : "baseline";
    bench_text seed = bench_format("%" PRId64, bench_get_seed()), processor = get_processor_name();
    report = cJSON_CreateObject();
    cJSON_AddStringToObject(report, "processor", processor.text);
    cJSON_AddNumberToObject(report, "cores", get_core_count());
    cJSON_AddStringToObject(report, "instruction_set", instruction_set);
    cJSON_AddStringToObject(report, "compiler", KARST_COMPILER);
    cJSON_AddRawToObject(report, "seed", seed.text); // cJSON would round it
    rows = cJSON_AddArrayToObject(report, "rows");
    if (bench_get_options()->json)
        return;
    printf("Medians, in CPU time unless a row says otherwise. %s, %s; seed %s.\n\n", processor.text,
           instruction_set, seed.text);
    printf(ROW_FORMAT, "Work", "Karst", "Peer", "Ratio", "Spread", "Target", "Beside");
}

void table_begin_section(const char *benchmark) { section = benchmark; }

void table_end(void) {
    char *json = bench_get_options()->json ? cJSON_Print(report) : nullptr;
    if (json)
        puts(json);
    cJSON_free(json);
    cJSON_Delete(report);
}

static bench_text format_cost(double value, bench_unit unit) {
    if (unit == BENCH_FRACTION)
        return bench_format("%.1f%%", 100 * value);
    if (unit == BENCH_BYTES)
        return value < (1 << 20) ? bench_format("%.2f kB", value / 1000)
                                 : bench_format("%.1f MiB", value / (1 << 20));
    static const char *const names[] = {"s", "ms", "us", "ns"};
    int scale = 0;
    for (; value < 1 && scale < 3; scale++)
        value *= 1000;
    return bench_format("%.*f %s", (value < 100) + (value < 10), value, names[scale]);
}

static void print_row(const bench_row *row, row_stats stats) {
    const bench_text none = {"-"};
    bool paired = row->peer.run;
    printf(ROW_FORMAT, row->title, format_cost(stats.karst, row->unit).text,
           (paired ? format_cost(stats.peer, row->unit) : none).text,
           (paired ? bench_format("%.*fx", 1 + (stats.ratio < 1), stats.ratio) : none).text,
           bench_format("%.0f%%", 100 * stats.spread).text,
           (row->target ? bench_format("%gx", row->target) : none).text,
           paired ? row->peer.name : none.text);
}

static void record_row(const bench_row *row, row_stats stats) {
    static const char *const units[] = {"cpu_seconds", "wall_seconds", "bytes", "fraction"};
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(rows, object);
    cJSON_AddStringToObject(object, "benchmark", section);
    cJSON_AddStringToObject(object, "work", row->title);
    cJSON_AddStringToObject(object, "unit", units[row->unit]);
    cJSON_AddNumberToObject(object, "karst", stats.karst);
    cJSON_AddNumberToObject(object, "spread", stats.spread);
    if (row->peer.run) {
        cJSON_AddStringToObject(object, "beside", row->peer.name);
        cJSON_AddNumberToObject(object, "peer", stats.peer);
        cJSON_AddNumberToObject(object, "ratio", stats.ratio);
    }
    if (row->target)
        cJSON_AddNumberToObject(object, "target", row->target);
}

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double compute_median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[count / 2];
}

// Returns the interquartile range of `values`, as a fraction of their median.
static double compute_spread(double *values, int count) {
    double middle = compute_median(values, count);
    return (values[count * 3 / 4] - values[count / 4]) / middle;
}

static bool run_side(const bench_row *row, bench_side side, double *cost) {
    *cost = side.run ? side.run(side.context) : NAN;
    return !side.run || !isnan(*cost) || bench_fail("%s: %s failed", row->title, side.name);
}

void bench_measure(bench_row row) {
    double karst_costs[ROUNDS], peer_costs[ROUNDS], ratios[ROUNDS];
    int count = row.rounds && row.rounds < ROUNDS ? row.rounds : ROUNDS;
    if (!row.rounds &&
        !(run_side(&row, row.karst, karst_costs) && run_side(&row, row.peer, peer_costs)))
        return;
    for (int round = 0; round < count; round++) {
        if (!run_side(&row, row.karst, &karst_costs[round]) ||
            !run_side(&row, row.peer, &peer_costs[round]))
            return;
        ratios[round] = peer_costs[round] / karst_costs[round];
    }
    row_stats stats = {compute_median(karst_costs, count), compute_median(peer_costs, count),
                       compute_median(ratios, count),
                       compute_spread(row.peer.run ? ratios : karst_costs, count)};
    record_row(&row, stats);
    if (!bench_get_options()->json)
        print_row(&row, stats);
}
