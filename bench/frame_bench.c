// Benchmarks the game against Minetest: over forest, at 1280x720, on the same software renderer.
#include "display.h"
#include "minetest.h"
#include "platform/clock.h"

#include <cJSON.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>

enum { ROUNDS = 3, POLL_MILLISECONDS = 5, TIMEOUT_SECONDS = 600 };

// Fractions of green pixels: where terrain counts as visible, and the minimum for a forest.
static const double min_terrain_fraction = 0.05, min_forest_fraction = 0.2;

static const char minetest_settings[] = "enable_client_modding = true\n"
                                        "csm_restriction_flags = 0\n"
                                        "screen_w = 1280\n"
                                        "screen_h = 720\n"
                                        "viewing_range = 190\n"
                                        "fps_max = 1000\n"
                                        "fps_max_unfocused = 1000\n"
                                        "vsync = false\n"
                                        "time_speed = 0\n"
                                        "world_start_time = 12000\n"
                                        "free_move = true\n"
                                        "default_privs = interact,shout,fly\n"
                                        "static_spawnpoint = (-3000,50,1400)\n";

typedef enum metric {
    METRIC_FRAME,
    METRIC_MEMORY,
    METRIC_LAUNCH,
    METRIC_FLYING_FRAME, // this and the following have no peer
    METRIC_COVERED,
    METRIC_REFINED,
    METRIC_FLYING_MAIN,
    METRIC_SCULPTING_MAIN,
    METRIC_COUNT,
} metric;

// One metric's recorded values, replayed to bench_measure in order.
typedef struct series {
    double values[ROUNDS];
    int next;
} series;

static double get_next_value(void *context) {
    series *series = context;
    return series->values[series->next++ % ROUNDS];
}

// Polls `display` until `game` prints a line. Returns the seconds from `launch` to visible terrain.
static double wait_for_report(const display *display, process *game, const char *name,
                              double launch, char *line, int size) {
    double terrain = NAN, max_green_fraction = 0;
    struct pollfd output = {.fd = fileno(game->output), .events = POLLIN};
    while (poll(&output, 1, isnan(terrain) ? POLL_MILLISECONDS : 100 * POLL_MILLISECONDS) == 0 &&
           get_monotonic_seconds() - launch < TIMEOUT_SECONDS) {
        max_green_fraction = fmax(max_green_fraction, display_get_green_fraction(display));
        if (isnan(terrain) && max_green_fraction > min_terrain_fraction)
            terrain = get_monotonic_seconds() - launch;
    }
    if (!output.revents || !fgets(line, size, game->output))
        bench_fail("%s reported nothing", name);
    else if (max_green_fraction < min_forest_fraction)
        bench_fail("%s never showed a forest", name);
    else
        return terrain;
    return NAN;
}

static void run_minetest(const display *display, double metrics[METRIC_COUNT]) {
    minetest_desc desc = {.mod = "minetest_pose.lua",
                          .client_mod = "minetest_client.lua",
                          .settings = minetest_settings,
                          .display = display->name.text};
    process game;
    char line[64] = "";
    if (!minetest_prepare(&desc))
        return;
    double launch = get_monotonic_seconds();
    if (!minetest_launch(&game, &desc))
        return;
    metrics[METRIC_LAUNCH] = wait_for_report(display, &game, "Minetest", launch, line, sizeof line);
    metrics[METRIC_FRAME] = strtod(line, nullptr);
    metrics[METRIC_MEMORY] = process_stop(&game).peak_bytes;
}

static double get_json_number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static double get_report_seconds(const cJSON *report, const char *phase, const char *metric_key,
                                 const char *percentile) {
    return get_json_number(cJSON_GetObjectItem(cJSON_GetObjectItem(report, phase), metric_key),
                           percentile) /
           1000;
}

static void run_karst(const display *display, double metrics[METRIC_COUNT]) {
    bench_text variable = bench_format("DISPLAY=%s", display->name.text);
    process game;
    char line[4096] = "";
    double launch = get_monotonic_seconds();
    if (!process_start(&game, (const char *[]){"env", variable.text, "SDL_VIDEODRIVER=x11",
                                               KARST_PROGRAM, "bench", "--json", nullptr}))
        return;
    metrics[METRIC_LAUNCH] = wait_for_report(display, &game, "Karst", launch, line, sizeof line);
    metrics[METRIC_MEMORY] = process_stop(&game).peak_bytes;
    cJSON *report = cJSON_Parse(line);
    metrics[METRIC_FRAME] = get_report_seconds(report, "hovering", "cpu_ms", "p50");
    metrics[METRIC_FLYING_FRAME] = get_report_seconds(report, "flying", "cpu_ms", "p50");
    metrics[METRIC_COVERED] = get_json_number(report, "seconds_to_covered_view");
    metrics[METRIC_REFINED] = get_json_number(report, "seconds_to_full_view");
    metrics[METRIC_FLYING_MAIN] = get_report_seconds(report, "flying", "main_thread_ms", "p99");
    metrics[METRIC_SCULPTING_MAIN] =
        get_report_seconds(report, "sculpting", "main_thread_ms", "p99");
    cJSON_Delete(report);
}

typedef void game_runner(const display *display, double metrics[METRIC_COUNT]);

// Each game gets a new, blank display.
static bool run_round(game_runner *run_game, series results[METRIC_COUNT], int round) {
    display display;
    if (!display_open(&display))
        return false;
    double metrics[METRIC_COUNT] = {[METRIC_LAUNCH] = NAN};
    run_game(&display, metrics);
    display_close(&display);
    for (metric metric = 0; metric < METRIC_COUNT; metric++)
        results[metric].values[round] = metrics[metric];
    return !isnan(metrics[METRIC_LAUNCH]);
}

bool frame_bench(void) {
    static const bench_row rows[METRIC_COUNT] = {
        [METRIC_FRAME] = {"A frame over forest, view 4,096", .target = 2},
        [METRIC_MEMORY] = {"Peak memory of the game", .target = 2, .unit = BENCH_BYTES},
        [METRIC_LAUNCH] = {"Launch to terrain on screen", .target = 3, .unit = BENCH_WALL_SECONDS},
        [METRIC_FLYING_FRAME] = {"A frame in flight, with loading"},
        [METRIC_COVERED] = {"Launch to a covered view", .unit = BENCH_WALL_SECONDS},
        [METRIC_REFINED] = {"Launch to a fully refined view", .unit = BENCH_WALL_SECONDS},
        [METRIC_FLYING_MAIN] = {"Main thread, 99th percentile, flying"},
        [METRIC_SCULPTING_MAIN] = {"Main thread, 99th percentile, sculpting"},
    };
    // Both compile their shaders in the first round, and find them in this cache afterwards.
    setenv("MESA_SHADER_CACHE_DIR", bench_get_path("shaders").text, true);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    series karst_series[METRIC_COUNT] = {0}, peer_series[METRIC_COUNT] = {0};
    bool ok = true;
    for (int round = 0; ok && round < ROUNDS; round++)
        ok = run_round(run_karst, karst_series, round) &&
             run_round(run_minetest, peer_series, round);
    unsetenv("MESA_SHADER_CACHE_DIR");
    unsetenv("LIBGL_ALWAYS_SOFTWARE");

    for (metric metric = 0; ok && metric < METRIC_COUNT; metric++) {
        bench_row row = rows[metric];
        row.rounds = ROUNDS;
        row.karst = (bench_side){"Karst", get_next_value, &karst_series[metric]};
        if (metric < METRIC_FLYING_FRAME)
            row.peer = (bench_side){"Minetest at range 190", get_next_value, &peer_series[metric]};
        bench_measure(row);
    }
    return ok;
}
