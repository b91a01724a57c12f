// Tests the game's sculpting with a back end whose results are delayed.
#include "client_fixture.h"
#include "compute/compute.h"
#include "driver_leaks.h"

static struct {
    compute *compute;
    karst_backend real;
    bool busy;
    int wait_count;
} delayed;

static bool collect_with_delay(void *context, bool wait, const karst_sculpted **results,
                               karst_error *error) {
    delayed.wait_count += wait;
    *results = nullptr;
    return (delayed.busy && !wait) || delayed.real.collect(context, true, results, error);
}

static void play_frames(client *client, int count) {
    for (int frame = 0; frame < count; frame++) {
        client_advance_frame(client, FRAME_SECONDS);
        assert_ok(karst_world_update(client->world, &error));
    }
}

static bool is_dug(client *client, int x) {
    return !get_contents(client->world, (int3){x, -1, -10}).buried;
}

// As with `auto`, brushes smaller than the game's initial radius run on the CPU.
static client *open_client_with_busy_backend(temp_dir *directory) {
    client *client = open_client(directory, "void");
    sculpt_brush(client->world,
                 (karst_brush){.shape = KARST_BRUSH_BOX, .at = {0, -24, -8}, .radius = 24});
    controller_teleport_player(client, (karst_point){0.5, 10, 0.5});
    client_tap_action(client, ACTION_SWITCH_MODE);
    assert_ok(compute_open(&delayed.compute, &(compute_desc){MESHER_GPU, .world = client->world},
                           &error));
    karst_backend backend = delayed.real = compute_get_backend(delayed.compute);
    backend.collect = collect_with_delay;
    backend.least_radius = client->sculpt.radius;
    assert_ok(karst_world_set_backend(client->world, &backend, &error));
    delayed.busy = true;
    delayed.wait_count = 0;
    return client;
}

static void close_client_and_backend(client *client) {
    assert_ok(compute_close(delayed.compute, &error));
    close_client(client);
}

static void test_long_stroke_resize_and_undo_never_block(void **state) {
    client *client = open_client_with_busy_backend(*state);
    look_at(client, 0.5, 0, -9.5);
    client_press_action(client, ACTION_BREAK);
    play_frames(client, 100);
    client_tap_action(client, ACTION_SMALLER);
    play_frames(client, 10);
    assert_false(is_dug(client, 0));
    delayed.busy = false;
    play_frames(client, 1);
    assert_true(is_dug(client, 0));

    delayed.busy = true;
    client_tap_action(client, ACTION_LARGER);
    play_frames(client, 10);
    client_tap_action(client, ACTION_UNDO);
    play_frames(client, 10);
    assert_true(is_dug(client, 0));
    delayed.busy = false;
    play_frames(client, 2);
    assert_false(is_dug(client, 0));
    assert_int_equal(delayed.wait_count, 0);
    close_client_and_backend(client);
}

static void test_deferred_undo_precedes_next_stroke(void **state) {
    client *client = open_client_with_busy_backend(*state);
    click_at(client, ACTION_BREAK, -7.5, 0, -9.5);
    client_tap_action(client, ACTION_UNDO);
    click_at(client, ACTION_BREAK, 8.5, 0, -9.5);
    delayed.busy = false;
    play_frames(client, 2);
    assert_true(!is_dug(client, -8) && is_dug(client, 8));
    close_client_and_backend(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_long_stroke_resize_and_undo_never_block),
        temp_dir_test(test_deferred_undo_precedes_next_stroke),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
