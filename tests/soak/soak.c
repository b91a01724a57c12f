// The soak test: a bot flies, sculpts, builds and undoes in the real application, offscreen. Run it
// with `./dev soak [MINUTES]`. It fails on an error toast, on a minute with no edits, or if peak
// memory keeps growing.
#include "common/point_math.h"
#include "platform/clock.h"
#include "render/gl/driver_clock.h"
#include "support/temp_dir.h"
#include "support/test.h"
#include "ui/application.h"

#include <unistd.h>

enum { FRAMES_PER_SECOND = 60, CRUISING_HEIGHT = 24, WORKING_HEIGHT = 4 };

static const double allowed_growth = 1.1; // the second half's peak over the first half's

typedef struct bot {
    client *client;
    random_stream random;
    double seconds; // elapsed in the current activity
    bool starting;  // the first frame of the activity
} bot;

static void set_action_state(client *client, action action, bool down) {
    if (down != client->held[action])
        (down ? client_press_action : client_release_action)(client, action);
}

static bool is_ray_clear(const client *client, karst_point direction, double max_distance) {
    karst_hit hit;
    karst_ray ray = {client->player->body.feet, direction, max_distance, .loaded_only = true};
    ray.from.y += 0.1;
    assert_ok(karst_raycast(client->world, &ray, &hit, &error));
    return hit.kind == KARST_HIT_NOTHING;
}

static void maintain_height(client *client, double height, bool must_climb) {
    const karst_point down = {.y = -1};
    must_climb |= !is_ray_clear(client, down, height - 2);
    set_action_state(client, ACTION_JUMP, must_climb);
    set_action_state(client, ACTION_CROUCH, !must_climb && is_ray_clear(client, down, height));
}

// The heading is always northward, so that new terrain is generated.
static void simulate_flying(bot *bot) {
    client *client = bot->client;
    if (bot->starting)
        client_send(client, &(command){COMMAND_LOOK,
                                       .look = {2 * random_next_unit(&bot->random) - 1, -0.2}});
    set_action_state(client, ACTION_FORWARD, true);
    set_action_state(client, ACTION_SPRINT, true);
    maintain_height(client, CRUISING_HEIGHT,
                    !is_ray_clear(client, direction_from_angles(client->player->yaw, 0), 40));
}

static void simulate_descending(bot *bot) { maintain_height(bot->client, WORKING_HEIGHT, false); }

static void sweep_camera(bot *bot, double pitch) {
    client_send(bot->client,
                &(command){COMMAND_LOOK,
                           .look = {3 * sin(bot->seconds), pitch + 0.2 * sin(3 * bot->seconds)}});
}

static void simulate_sculpting(bot *bot) {
    client *client = bot->client;
    sweep_camera(bot, -0.4);
    if (!bot->starting)
        return;
    client_set_mode(client, MODE_SCULPT);
    client->sculpt.tool = (brush_tool)max_int(random_next_int(&bot->random, -3, TOOL_PAINT), 0);
    client->sculpt.radius = random_next_int(&bot->random, 2, 16);
    client_press_action(client, random_next(&bot->random) % 2 ? ACTION_PLACE : ACTION_BREAK);
}

// Cycles through every inventory slot, which includes lamps and water.
static void simulate_building(bot *bot) {
    client *client = bot->client;
    sweep_camera(bot, -1.1);
    if (bot->starting)
        client_set_mode(client, MODE_BUILD);
    int roll = random_next_int(&bot->random, 0, 15);
    if (roll < 4)
        client_tap_action(client,
                          (action[]){ACTION_PLACE, ACTION_PLACE, ACTION_BREAK, ACTION_NEXT}[roll]);
}

static void simulate_undoing(bot *bot) {
    if (random_next(&bot->random) % 4 == 0)
        client_tap_action(bot->client, bot->seconds < 0.5 ? ACTION_UNDO : ACTION_REDO);
}

static const struct {
    void (*run)(bot *);
    double seconds;
} activities[] = {{simulate_flying, 14},   {simulate_descending, 3}, {simulate_building, 4},
                  {simulate_sculpting, 4}, {simulate_sculpting, 4},  {simulate_undoing, 1}};

static void run_activity(bot *bot, double seconds) {
    size_t index = 0;
    for (; seconds >= activities[index].seconds; index = (index + 1) % COUNT_OF(activities))
        seconds -= activities[index].seconds;
    bot->starting = seconds <= bot->seconds;
    bot->seconds = seconds;
    if (bot->starting)
        client_release_all_actions(bot->client);
    activities[index].run(bot);
}

static double read_second_number(const char *path) {
    char line[128];
    FILE *file = fopen(path, "r");
    assert_true(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtod(strchr(line, ' '), nullptr);
}

static double get_resident_mebibytes(void) {
    return read_second_number("/proc/self/statm") * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

// Wall-clock time minus this thread's run-queue wait. Blocking on a lock or on I/O is included.
static double get_seconds_excluding_run_queue(void) {
    return get_monotonic_seconds() - read_second_number("/proc/thread-self/schedstat") * 1e-9;
}

static double get_main_thread_seconds(void) {
    return get_thread_cpu_seconds() - driver_clock_get_seconds();
}

// Runs until the end of `minute` and prints its row. Returns its peak resident size in MiB.
static double run_minute(application *app, bot *bot, int minute) {
    const session *session = app->ui.session;
    double peak = 0, max_frame_seconds = 0, max_main_thread_seconds = 0;
    size_t chunks_before = karst_world_describe(session->world).chunks_saved;
    int frames = 0;
    for (; session->seconds < 60 * minute; frames++) {
        double start = get_seconds_excluding_run_queue(),
               main_thread_start = get_main_thread_seconds();
        run_activity(bot, session->seconds);
        application_run_frame(app);
        if (app->ui.toast.kind == TOAST_ERROR)
            fail_msg("%s", app->ui.toast.text);
        double elapsed = get_seconds_excluding_run_queue() - start;
        max_frame_seconds = fmax(max_frame_seconds, elapsed);
        max_main_thread_seconds =
            fmax(max_main_thread_seconds, get_main_thread_seconds() - main_thread_start);
        peak = fmax(peak, get_resident_mebibytes());
        SDL_Delay((Uint32)(1000 * fmax(1.0 / FRAMES_PER_SECOND - elapsed, 0)));
    }
    karst_world_info world = karst_world_describe(session->world);
    print_message("%6d %7d %9.0f %8zu %8.0f %8.0f %11.0f %7.1f\n", minute, frames,
                  point_get_distance(bot->client->player->body.feet, bot->client->player->home),
                  world.chunks_saved, (double)world.memory_used / (1 << 20), peak,
                  1000 * max_frame_seconds, 1000 * max_main_thread_seconds);
    assert_true(world.chunks_saved > chunks_before);
    return peak;
}

static int minutes;

static void test_memory_is_bounded_in_long_session(void **state) {
    temp_dir *directory = *state;
    setenv("SDL_AUDIODRIVER", "dummy", true);
    setenv("LP_NUM_THREADS", "0", true); // Mesa's software renderer then draws on this thread
    application_desc desc = {
        .world = {.path = temp_dir_get_path(directory, "soak.karst"), .seed = 7},
        .window = {"Karst", 160, 90, .offscreen = true},
        .unattended = true};
    application *app;
    assert_ok(application_open(&app, &desc, &error));
    bot bot = {.client = app->ui.session->client};
    client_send(bot.client, &(command){COMMAND_SET_FLYING, .enabled = true});
    client_send(bot.client, &(command){COMMAND_SET_CREATIVE, .enabled = true});
    driver_clock_start();

    print_message("minute  frames  distance   edited   engine     peak     longest     own\n"
                  "                   cells   chunks      MiB      MiB   frame, ms      ms\n");
    double peaks[2] = {0};
    for (int minute = 1; minute <= minutes; minute++) {
        double *peak = &peaks[minute > (minutes + 1) / 2];
        *peak = fmax(*peak, run_minute(app, &bot, minute));
    }
    assert_ok(application_close(app, &error));
    assert_true(peaks[1] <= peaks[0] * allowed_growth);
}

int main(int count, char **arguments) {
    minutes = count > 1 ? (int)strtol(arguments[1], nullptr, 10) : 20;
    if (minutes < 1) {
        fputs("usage: karst_soak [MINUTES]\n", stderr);
        return 2;
    }
    setvbuf(stdout, nullptr, _IOLBF, 0);
    const struct CMUnitTest tests[] = {temp_dir_test(test_memory_is_bounded_in_long_session)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
