// The map with its waypoints, and photo mode.
#include "application_fixture.h"
#include "common/point_math.h"

static void run_frames_until_height_is_known(application *app) {
    const map_view view = {.centre = app->menus.map.centre};
    while (!map_tiles_get_height(&app->ui.session->map_tiles, &view, &(float){}))
        application_run_frame(app);
}

static void test_waypoint_is_added_on_surface_saved_and_teleported_to(void **state) {
    application *app = open_application(*state, 160, 90);
    const player *player = app->ui.session->client->player;
    const karst_cell start = cell_from_point(player->body.feet);
    karst_block brick;
    assert_ok(karst_block_find(player->world, "brick", &brick, &error));
    const karst_box roof = {{start.x + 110, 70, start.z - 5}, {start.x + 130, 70, start.z + 5}};
    assert_ok(karst_fill(player->world, roof, brick, &error));
    send_key(app, SDL_SCANCODE_N, KMOD_NONE);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 10);
    run_frames_until_height_is_known(app);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 2);
    send_text(app, " Tower 1.5 é");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_int_equal(player->waypoints.count, 1);
    const waypoint added = player->waypoints.items[0];
    assert_true(added.position.x == start.x + 120.5 && added.position.y == 71);
    assert_ok(application_close(app, &error));

    app = open_application(*state, 160, 90);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE); // opens the only world
    player = app->ui.session->client->player;
    assert_string_equal(player->waypoints.items[0].name, " Tower 1.5 é");
    send_key(app, SDL_SCANCODE_N, KMOD_NONE);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 4); // past two buttons and home
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_UP, 3);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
    assert_memory_equal(&player->body.feet, &added.position, sizeof added.position);
    assert_ok(application_close(app, &error));
}

static bool set_waypoint(client *client, uint16_t index, waypoint value, karst_error *error) {
    return client_try_send(client, &(command){COMMAND_SET_WAYPOINT, .waypoint = {index, value}},
                           error);
}

static void test_invalid_waypoints_are_rejected(void **state) {
    application *app = open_application(*state, 160, 90);
    client *client = app->ui.session->client;
    assert_fails(set_waypoint(client, 1, (waypoint){"a"}, &error), "no waypoint with index 1");
    assert_fails(set_waypoint(client, 0, (waypoint){"a\nflying 1"}, &error), "one line");
    assert_fails(set_waypoint(client, 0, (waypoint){"a", {.y = 5000}}, &error), "outside");
    for (int index = 0; index < MAX_WAYPOINTS; index++) {
        waypoint numbered = {};
        snprintf(numbered.name, sizeof numbered.name, "%d", index);
        assert_ok(set_waypoint(client, (uint16_t)index, numbered, &error));
    }
    assert_fails(set_waypoint(client, MAX_WAYPOINTS, (waypoint){"a"}, &error), "at most 100");
    assert_fails(set_waypoint(client, 0, (waypoint){"7"}, &error), "already a waypoint");
    assert_true(client_send(client, &(command){COMMAND_REMOVE_WAYPOINT, .waypoint.index = 7}));
    assert_int_equal(client->player->waypoints.count, MAX_WAYPOINTS - 1);
    assert_string_equal(client->player->waypoints.items[7].name, "8");
    assert_ok(application_close(app, &error));
}

static void test_photo_mode_moves_only_camera_and_restores_it(void **state) {
    application *app = open_application(*state, 160, 90);
    client *client = app->ui.session->client;
    assert_true(client_send(client, &(command){COMMAND_STOP_CLOCK, .enabled = true}));
    send_key(app, SDL_SCANCODE_O, KMOD_NONE);
    const karst_point feet = client->player->body.feet, eye = camera_get_position(client);
    const double hour = sim_get_hour(client->sim), yaw = client->player->yaw;

    send_key(app, SDL_SCANCODE_F4, KMOD_NONE);
    assert_true(point_get_distance(camera_get_position(client), eye) == 0);
    camera_apply_rotation(client, 1, 0);
    static const SDL_Scancode keys[] = {SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT, SDL_SCANCODE_E,
                                        SDL_SCANCODE_F};
    for (size_t index = 0; index < SDL_arraysize(keys); index++)
        send_key(app, keys[index], KMOD_NONE);
    for (int step = 0; step < 40; step++)
        client_advance_frame(client, 0.5);
    const karst_cell camera_cell = cell_from_point(camera_get_position(client));
    assert_true(point_get_distance(camera_get_position(client), eye) > 600);
    assert_true(client->photo.hour != hour && !client->player->flying);
    client_release_all_actions(client);
    while (!karst_is_loaded(client->world, (karst_box){camera_cell, camera_cell}))
        application_run_frame(app);

    send_key(app, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
    assert_true(client->camera.orbiting && client->player->yaw == yaw);
    assert_true(sim_get_hour(client->sim) == hour);
    assert_memory_equal(&client->player->body.feet, &feet, sizeof feet);
    assert_true(point_get_distance(camera_get_position(client), eye) == 0);
    assert_ok(application_close(app, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_waypoint_is_added_on_surface_saved_and_teleported_to),
        temp_dir_test(test_invalid_waypoints_are_rejected),
        temp_dir_test(test_photo_mode_moves_only_camera_and_restores_it)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
