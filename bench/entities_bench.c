// Benchmarks 1,000 walking entities that collide, against Minetest's server. Karst's also find
// routes to their random destinations, and are saved to a file.
#include "karst.h"
#include "minetest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// As in minetest_entities.lua.
enum { COUNT = 1000, MIN_MOVED_COUNT = 700, SIDE = 96, FLOOR = 1007 };
enum { SECONDS = 20, WALK_RADIUS = 10 };

typedef struct herd {
    karst_world *world;
    karst_point centre;
    karst_entity entities[COUNT];
    unsigned random_state;
    karst_error error;
} herd;

static double pick_offset(herd *herd, double radius) {
    return (2.0 * rand_r(&herd->random_state) / RAND_MAX - 1) * radius;
}

// Moves `point` by up to `radius` within the herd's area, and onto the surface there.
static karst_point pick_point(herd *herd, karst_point point, double radius) {
    constexpr double LIMIT = SIDE / 2.0 - 2;
    const karst_point centre = herd->centre;
    point.x = fmax(fmin(point.x + pick_offset(herd, radius), centre.x + LIMIT), centre.x - LIMIT);
    point.z = fmax(fmin(point.z + pick_offset(herd, radius), centre.z + LIMIT), centre.z - LIMIT);
    const karst_ray ray = {{point.x, point.y + (radius > WALK_RADIUS ? 40 : 5), point.z},
                           {0, -1, 0},
                           .filter = KARST_RAY_SOLID};
    karst_hit hit;
    return karst_raycast(herd->world, &ray, &hit, nullptr) && hit.kind ? hit.at : point;
}

static karst_point get_feet(const herd *herd, karst_entity entity) {
    karst_entity_info info = {};
    karst_entity_describe(herd->world, entity, &info);
    return info.state.feet;
}

static bool send_walking(herd *herd, karst_entity entity) {
    const karst_destination destination = {pick_point(herd, get_feet(herd, entity), WALK_RADIUS),
                                           .max_nodes = 200, .accepts_partial = true};
    return karst_entity_move_to(herd->world, entity, &destination, &herd->error);
}

static bool open_herd(herd *herd, const char *terrain) {
    const bench_text path = bench_get_path(terrain);
    const karst_world_desc desc = {path.text, KARST_OPEN_NEW, bench_get_seed(), terrain,
                                   .workers = KARST_NO_WORKERS};
    bool ok = karst_world_open(&herd->world, &desc, &herd->error) &&
              karst_world_spawn(herd->world, &herd->centre, &herd->error);
    karst_block stone;
    if (ok && strcmp(terrain, "flat") == 0) {
        herd->centre = (karst_point){SIDE / 2.0, FLOOR + 1, SIDE / 2.0};
        ok = karst_block_find(herd->world, "stone", &stone, &herd->error) &&
             karst_fill(herd->world, (karst_box){{0, FLOOR, 0}, {SIDE - 1, FLOOR, SIDE - 1}}, stone,
                        &herd->error);
    }
    for (int index = 0; ok && index < COUNT; index++) {
        const karst_entity_state state = {.feet = pick_point(herd, herd->centre, SIDE / 2.0)};
        ok = karst_entity_spawn(herd->world, "sheep", &state, &herd->entities[index],
                                &herd->error) &&
             send_walking(herd, herd->entities[index]);
    }
    return ok;
}

static double run_karst(void *context) {
    herd *herd = context;
    karst_point starts[COUNT];
    for (int index = 0; index < COUNT; index++)
        starts[index] = get_feet(herd, herd->entities[index]);
    const karst_step_desc desc = {&(karst_host_body){.feet = herd->centre}, 1, .nearby_only = true,
                                  .distance = SIDE};
    const double start = bench_get_cpu_seconds();
    bool ok = true;
    for (int step = 0; ok && step < SECONDS * KARST_ENTITY_STEPS_PER_SECOND; step++) {
        karst_entity_events events;
        ok = karst_entities_step(herd->world, &desc, &events, &herd->error) &&
             karst_world_update(herd->world, &herd->error);
        for (size_t index = 0; ok && index < events.count; index++)
            ok = send_walking(herd, events.events[index].entity);
    }
    ok = ok && karst_world_save(herd->world, &herd->error);
    const double cost = (bench_get_cpu_seconds() - start) / SECONDS;
    int moved_count = 0;
    for (int index = 0; index < COUNT; index++) {
        const karst_point feet = get_feet(herd, herd->entities[index]);
        moved_count += hypot(feet.x - starts[index].x, feet.z - starts[index].z) > 0.5;
    }
    return ok && moved_count >= MIN_MOVED_COUNT ? cost : NAN;
}

static double run_minetest(void *minetest) {
    long moved_count = 0;
    const double cost = process_request(minetest, "walk", &moved_count);
    return moved_count >= MIN_MOVED_COUNT ? cost : NAN;
}

static bool measure_herd(const char *terrain, bench_row row) {
    herd *herd = bench_allocate(sizeof *herd);
    row.karst = (bench_side){"Karst", run_karst, herd};
    row.rounds = 3;
    if (open_herd(herd, terrain))
        bench_measure(row);
    const bool ok = !herd->error.status || bench_fail("%s", herd->error.message);
    karst_world_close(herd->world, nullptr);
    free(herd);
    return ok;
}

bool entities_bench(void) {
    process minetest;
    if (!minetest_start(&minetest, &(minetest_desc){"minetest_entities.lua",
                                                    .settings = "max_forceloaded_blocks = 100"}))
        return false;
    const bool ok = measure_herd("flat", (bench_row){"1,000 walking entities, for a second",
                                                     .peer = {"Minetest", run_minetest, &minetest},
                                                     .target = 4});
    process_finish(&minetest);
    return ok &&
           measure_herd("mixed",
                        (bench_row){.title = "1,000 entities on rough terrain, for a second"});
}
