// Streams, ponds and basins on smooth ground, in resident chunks.
#include "bench.h"
#include "platform/clock.h"

#include <math.h>
#include <string.h>

// A 30° slope that descends along x, from y = 120 to a plain at y = 40.
static const char recipe[] =
    "terrain.world { ground = terrain.surface((40 - terrain.x * 0.577):clamp(40, 120)) }";

enum { PLAIN_Y = 40, TICKS = 600 };
static constexpr double TICK_SECONDS = 0.2;

typedef struct water_scene {
    karst_world *world;
    karst_cell source;
    bool measures_longest_tick;
    karst_basin_desc basin;
    bool leaks;
} water_scene;

static double report_failure(const karst_error *error) {
    bench_fail("%s", error->message);
    return NAN;
}

static double time_flow(void *context) {
    const water_scene *scene = context;
    karst_error error;
    karst_block water;
    if (!karst_block_find(scene->world, "water", &water, &error) ||
        !karst_set(scene->world, scene->source, water, &error))
        return report_failure(&error);
    double total = 0, longest = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        const double start = get_thread_cpu_seconds();
        if (!karst_flow(scene->world, TICK_SECONDS, &error))
            return report_failure(&error);
        const double seconds = get_thread_cpu_seconds() - start;
        total += seconds;
        longest = fmax(longest, seconds);
    }
    if (!karst_undo(scene->world, &(bool){}, &error) ||
        !karst_flow(scene->world, TICKS * TICK_SECONDS, &error))
        return report_failure(&error);
    return scene->measures_longest_tick ? longest : total;
}

static double time_fill(void *context) {
    const water_scene *scene = context;
    karst_error error = {.message = "a basin that should leak was filled"};
    const double start = get_thread_cpu_seconds();
    const bool is_filled = karst_fill_basin(scene->world, &scene->basin, &error);
    const double seconds = get_thread_cpu_seconds() - start;
    if (is_filled == scene->leaks || (is_filled && !karst_undo(scene->world, &(bool){}, &error)))
        return report_failure(&error);
    return seconds;
}

static void measure_scene(const char *title, double (*run)(void *), water_scene scene) {
    bench_measure_unpaired(title, (bench_side){"karst", run, &scene});
}

// Digs a hemisphere into the plain, and measures a pond and a basin in it.
static bool measure_hollow(karst_world *world, int x, int radius) {
    karst_error error;
    const karst_brush brush = {.mode = KARST_BRUSH_REMOVE, .at = {x, PLAIN_Y, 0}, .radius = radius};
    if (!karst_sculpt(world, &brush, &error))
        return bench_fail("%s", error.message);
    water_scene scene = {world, {x - radius - 2, PLAIN_Y, 0}, .basin = {brush.at, PLAIN_Y}};
    measure_scene(bench_format("Fill a basin of radius %d", radius).text, time_fill, scene);
    measure_scene(bench_format("Feed a hollow of radius %d until it rests", radius).text, time_flow,
                  scene);
    scene.measures_longest_tick = true;
    measure_scene(bench_format("Feed a hollow of radius %d: longest tick", radius).text, time_flow,
                  scene);
    return true;
}

bool water_bench(void) {
    const bench_text recipe_path = bench_get_path("slope.lua"),
                     path = bench_get_path("water.karst");
    const karst_world_desc desc = {
        .path = path.text, .terrain = recipe_path.text, .workers = KARST_NO_WORKERS};
    karst_world *world;
    karst_error error;
    if (!bench_write_file(recipe_path.text, recipe, strlen(recipe)))
        return false;
    if (!karst_world_open(&world, &desc, &error))
        return bench_fail("%s", error.message);
    measure_scene("Run a stream 100 cells down a slope", time_flow,
                  (water_scene){world, .source = {-100, 98, 0}});
    const bool ok = measure_hollow(world, 200, 6) && measure_hollow(world, 400, 24) &&
                    measure_hollow(world, 700, 64);
    measure_scene("Refuse a basin on an open plain", time_fill,
                  (water_scene){world, .basin = {{1500, PLAIN_Y, 0}, PLAIN_Y + 1}, .leaks = true});
    return (karst_world_close(world, &error) || bench_fail("%s", error.message)) && ok;
}
