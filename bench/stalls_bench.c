// The longest frame that each tool causes in the game, from its command until its meshes are drawn.
// The cost is the main thread's CPU time, without the OpenGL driver's.
#include "bench.h"
#include "common/point_math.h"
#include "platform/clock.h"
#include "render/gl/driver_clock.h"
#include "ui/application.h"

enum { ROUNDS = 1, SMALL_SIDE = 8, LARGE_SIDE = 256 };

static double last_present_seconds, longest_frame_seconds;

static double get_main_thread_seconds(void) {
    return get_thread_cpu_seconds() - driver_clock_get_seconds();
}

// The linker routes every presented frame here, including those drawn during a command.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
void __real_gl_window_present(const gl_window *window);
void __wrap_gl_window_present(const gl_window *window);
void __wrap_gl_window_present(const gl_window *window) {
    __real_gl_window_present(window);
    const double now = get_main_thread_seconds();
    longest_frame_seconds = fmax(longest_frame_seconds, now - last_present_seconds);
    last_present_seconds = now;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

typedef struct tool_run {
    application *app;
    command command;
    bool measures_undo;
} tool_run;

static void run_until_drawn(application *app) {
    do
        application_run_frame(app);
    while (session_get_load_progress(app->ui.session) < 1);
}

static double time_longest_frame(application *app, command command) {
    karst_error error;
    longest_frame_seconds = 0;
    last_present_seconds = get_main_thread_seconds();
    if (!client_try_send(app->ui.session->client, &command, &error)) {
        bench_fail("%s", error.message);
        return NAN;
    }
    run_until_drawn(app);
    return longest_frame_seconds;
}

static double run_tool(void *context) {
    const tool_run *run = context;
    const double seconds = time_longest_frame(run->app, run->command);
    if (isnan(seconds) || run->command.type == COMMAND_COPY)
        return seconds;
    const double undo_seconds = time_longest_frame(run->app, (command){.type = COMMAND_UNDO});
    return run->measures_undo || isnan(undo_seconds) ? undo_seconds : seconds;
}

static void measure_tool(const char *title, int side, tool_run run) {
    bench_measure((bench_row){bench_format("Longest frame: %s, %d cells wide", title, side).text,
                              {"Karst", run_tool, &run},
                              .rounds = ROUNDS});
}

static command make_build_command(karst_build_shape shape, karst_box box) {
    return (command){COMMAND_BUILD,
                     .build.request = {shape, box.low, box.high, .thickness = 1, .carve = true}};
}

static void measure_tools(application *app, karst_cell ground, int side) {
    const int half = side / 2;
    const karst_box box = {{ground.x - half, ground.y - half, ground.z - half},
                           {ground.x + half - 1, ground.y + half - 1, ground.z + half - 1}};
    const karst_box upper = {{box.low.x, ground.y, box.low.z}, box.high};
    const karst_point west = {box.low.x, ground.y, ground.z},
                      east = {box.high.x, ground.y, ground.z};
    const karst_cell shifted = {box.low.x + 3, box.low.y + 1, box.low.z + 5};
    const struct {
        const char *title;
        command command;
    } tools[] = {
        {"fill", {COMMAND_FILL, .box = box}},
        {"hollow", {COMMAND_HOLLOW, .box = box}},
        {"clear", {COMMAND_CLEAR, .box = box}},
        {"four walls", make_build_command(KARST_BUILD_WALLS, box)},
        {"hipped roof", make_build_command(KARST_BUILD_HIPPED_ROOF, upper)},
        {"dome", make_build_command(KARST_BUILD_DOME, upper)},
        {"move", {COMMAND_MOVE_REGION, .box = box, .region.offset = {3, 1, 5}}},
        {"stack",
         {COMMAND_STACK_REGION, .box = upper, .region = {.offset = {side, 0, 0}, .copy_count = 1}}},
        {"road", {COMMAND_LAY_PATH, .route = {KARST_PATH_ROAD, 2, {west, east}, .width = 5}}},
        {"stamp",
         {COMMAND_STAMP,
          .stamp = {KARST_STAMP_MOUNTAIN, .at = cell_get_centre(ground), .size = side}}},
        {"copy", {COMMAND_COPY, .box = box}},
        {"paste", {COMMAND_PASTE, .paste.origin = shifted}},
    };
    for (size_t index = 0; index < SDL_arraysize(tools); index++)
        measure_tool(tools[index].title, side, (tool_run){app, .command = tools[index].command});
    measure_tool("undo of a fill", side, (tool_run){app, tools[0].command, .measures_undo = true});
}

bool stalls_bench(void) {
    const bench_text path = bench_get_path("stalls.karst");
    const application_desc desc = {
        .world = {.path = path.text, .mode = KARST_OPEN_NEW, .seed = bench_get_seed()},
        .window = {"Karst", 320, 180, .offscreen = true, .needs_no_display = true},
        .unattended = true};
    application *app;
    karst_error error;
    if (!application_open(&app, &desc, &error))
        return bench_fail("%s", error.message);
    driver_clock_start();
    client *client = app->ui.session->client;
    const karst_cell ground = cell_from_point(client->player->body.feet);
    client_send(client, &(command){COMMAND_SET_CREATIVE, .enabled = true});
    client_send(client, &(command){COMMAND_SET_FLYING, .enabled = true});
    client_send(client, &(command){COMMAND_SELECT_BLOCK, .block_name = "brick"});
    run_until_drawn(app);
    measure_tools(app, ground, SMALL_SIDE);
    measure_tools(app, ground, LARGE_SIDE);
    return application_close(app, &error) || bench_fail("%s", error.message);
}
