// Frames, looking and cancellation while a long command executes.
#include "application_fixture.h"
#include "render/image.h"

#include <stdatomic.h>

enum { WIDTH = 400, HEIGHT = 225 };

static const karst_box sky_box = {{0, 200, 0}, {63, 200, 63}};

static atomic_int frame_count;
static image last_frame;
static bool presses_escape; // after each frame

void __real_gl_window_present(const gl_window *window);
void __wrap_gl_window_present(const gl_window *window) {
    free(last_frame.pixels);
    assert_ok(image_capture(&last_frame, WIDTH, HEIGHT, &error));
    __real_gl_window_present(window);
    frame_count++;
    if (presses_escape)
        press_key(SDL_SCANCODE_ESCAPE, KMOD_NONE);
}

static image take_last_frame(void) {
    const image frame = last_frame;
    last_frame = (image){};
    return frame;
}

static application *open_loaded(void **state) {
    application *app = open_application(*state, WIDTH, HEIGHT);
    client_tap_action(app->ui.session->client, ACTION_CREATIVE);
    do
        application_run_frame(app);
    while (session_get_load_progress(app->ui.session) < 1);
    app->ui.toast = (toast){};
    application_run_frame(app);
    return app;
}

static void close_application(application *app) {
    assert_ok(application_close(app, &error));
    free(take_last_frame().pixels);
}

static void wait_for_frame(void *, const karst_change *) {
    while (frame_count == 0)
        SDL_Delay(1);
}

// Fills `sky_box` with a command that cannot end before a frame is presented.
static void fill_during_frame(application *app) {
    karst_world_set_listener(app->ui.session->world, (karst_listener){.changed = wait_for_frame});
    frame_count = 0;
    assert_ok(
        client_try_send(app->ui.session->client, &(command){COMMAND_FILL, .box = sky_box}, &error));
}

// Counts the pixels that differ visibly in the lower half, which has the carousel and no clouds.
static int count_differences(image first, image second) {
    int count = 0;
    for (int index = WIDTH * HEIGHT / 2; index < WIDTH * HEIGHT; index++)
        count += abs(first.pixels[index].red - second.pixels[index].red) > 12;
    return count;
}

static void test_frame_has_the_world_and_the_hud(void **state) {
    application *app = open_loaded(state);
    const image normal = take_last_frame();
    image without_hud;
    assert_ok(ui_draw_scene(&app->ui, false, &error) &&
              image_capture(&without_hud, WIDTH, HEIGHT, &error));
    glClear(GL_COLOR_BUFFER_BIT);
    fill_during_frame(app);
    const int hud_pixel_count = count_differences(normal, without_hud);
    assert_true(hud_pixel_count > 500);
    assert_true(count_differences(normal, last_frame) < hud_pixel_count / 10);
    free(normal.pixels);
    free(without_hud.pixels);
    close_application(app);
}

static void push_motion(int right) {
    SDL_PushEvent(&(SDL_Event){.motion = {SDL_MOUSEMOTION, .xrel = right}});
}

static void test_queued_input_keeps_its_order(void **state) {
    application *app = open_loaded(state);
    const player *player = app->ui.session->client->player;
    const double yaw = player->yaw;
    push_motion(30);
    push_motion(70);
    press_key(SDL_SCANCODE_O, KMOD_NONE); // the orbit camera ignores later motion
    push_motion(500);
    fill_during_frame(app);
    assert_true(player->yaw == yaw);
    input_poll_events(&app->input);
    assert_float_equal(remainder(player->yaw - yaw, 2 * M_PI), 100 * RADIANS_PER_MOUSE_COUNT, 1e-6);
    close_application(app);
}

typedef struct repeated_fill {
    karst_world *world;
    karst_block block;
    karst_error error;
} repeated_fill;

static void fill_until_failure(void *argument) {
    repeated_fill *fill = argument;
    while (karst_fill(fill->world, sky_box, fill->block, &fill->error))
        SDL_Delay(1);
}

static void test_escape_cancels(void **state) {
    application *app = open_loaded(state);
    repeated_fill fill = {.world = app->ui.session->world};
    presses_escape = true;
    command_runner_run(&app->runner, fill_until_failure, &fill);
    presses_escape = false;
    assert_int_equal(fill.error.status, KARST_ERROR_CANCELLED);
    assert_ok(karst_fill(fill.world, sky_box, KARST_AIR, &error));
    close_application(app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_frame_has_the_world_and_the_hud),
        temp_dir_test(test_queued_input_keeps_its_order),
        temp_dir_test(test_escape_cancels),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
