// The shape tools on generated terrain: each edit, with carving and a pattern, and its preview.
#include "bench.h"
#include "client/shape_preview.h"
#include "common/cells.h"
#include "sim/sim.h"

#include <stdlib.h>

enum { SMALL_SIDE = 12, LARGE_SIDE = 256, ROUNDS = 3, PREVIEW_REPEATS = 10 };

typedef struct shape_run {
    sim *sim;
    const player *player;
    preview *preview;
    command command;
} shape_run;

static bool send_command(const shape_run *run, command command) {
    karst_error error;
    command.author = run->player->id;
    return sim_execute(run->sim, &command, &error) || bench_fail("%s", error.message);
}

static double time_edit(void *context) {
    const shape_run *run = context;
    if (!karst_world_save(run->player->world, nullptr)) // so that no write is pending
        return NAN;
    const double start = bench_get_cpu_seconds();
    const bool built = send_command(run, run->command);
    const double seconds = bench_get_cpu_seconds() - start;
    return built && send_command(run, (command){.type = COMMAND_UNDO}) ? seconds : NAN;
}

static double time_preview(void *context) {
    const shape_run *run = context;
    if (!karst_world_save(run->player->world, nullptr))
        return NAN;
    const double start = bench_get_cpu_seconds();
    for (int repeat = 0; repeat < PREVIEW_REPEATS; repeat++) {
        preview_begin(run->preview, nullptr, 0);
        shape_preview_build(run->preview, run->player, &run->command);
    }
    return run->preview->block_count ? (bench_get_cpu_seconds() - start) / PREVIEW_REPEATS : NAN;
}

static void measure_shapes(shape_run run, int side) {
    static const char *const titles[KARST_BUILD_SHAPE_COUNT] = {
        "Hollow box",  "Line",        "Wall",     "Floor", "Four walls",
        "Gabled roof", "Hipped roof", "Cylinder", "Dome",  "Arch"};
    const karst_cell ground = cell_from_point(run.player->body.feet);
    const karst_cell from = {ground.x - side / 2, ground.y - 2, ground.z - side / 2};
    const karst_cell to = {from.x + side - 1, from.y + side / 2 - 1, from.z + side - 1};
    for (karst_build_shape shape = 0; shape < KARST_BUILD_SHAPE_COUNT; shape++) {
        // Stone and brick, which are among the starter items.
        const build_request request = {shape,
                                       from,
                                       to,
                                       .overhang = 1,
                                       .hollow = true,
                                       .has_floor = true,
                                       .has_foundation = true,
                                       .carve = true,
                                       .blend = {{2, {0, 2}}, .weights = {3, 1}}};
        run.command = (command){
            COMMAND_BUILD, .build = {request, {from, KARST_FACE_TOP, .heading = KARST_FACE_NORTH}}};
        bench_measure((bench_row){bench_format("%s, %d cells wide", titles[shape], side).text,
                                  {"Karst", time_edit, &run},
                                  .rounds = ROUNDS});
        bench_measure(
            (bench_row){bench_format("%s, %d cells wide: preview", titles[shape], side).text,
                        {"Karst", time_preview, &run},
                        .rounds = ROUNDS});
    }
}

bool shapes_bench(void) {
    const bench_text path = bench_get_path("shapes.karst");
    const karst_world_desc desc = {.path = path.text,
                                   .mode = KARST_OPEN_NEW,
                                   .seed = bench_get_seed(),
                                   .workers = KARST_NO_WORKERS};
    karst_world *world = nullptr;
    shape_run run = {.preview = bench_allocate(sizeof(preview))};
    karst_error error;
    const bool opened = karst_world_open(&world, &desc, &error) &&
                        sim_open(&run.sim, &(sim_desc){.world = world}, &error) &&
                        sim_execute(run.sim, &(command){.type = COMMAND_JOIN}, &error);
    if (opened) {
        run.player = sim_find_player(run.sim, LOCAL_PLAYER_NAME);
        send_command(&run, (command){COMMAND_SET_CREATIVE, .enabled = true});
        measure_shapes(run, SMALL_SIDE);
        measure_shapes(run, LARGE_SIDE);
    }
    sim_close(run.sim);
    free(run.preview);
    return (karst_world_close(world, opened ? &error : nullptr) && opened) ||
           bench_fail("%s", error.message);
}
