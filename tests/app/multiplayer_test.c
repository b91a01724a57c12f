// The game as a host and as a guest, over TLS on loopback. The other side has no window.
#include "application_fixture.h"
#include "client/history.h"
#include "client_fixture.h"
#include "platform/file.h"
#include "ui/play/multiplayer.h"

#include <sys/stat.h>

static const karst_box region = {{-32, -16, -32}, {31, 15, 31}};

typedef struct fixture {
    application *app;
    multiplayer *peer;
    client *peer_client; // nullptr until a guest is ready
} fixture;

static void run_frame(fixture *self) {
    application_run_frame(self->app);
    if (!self->peer_client) {
        remote_poll(self->peer->remote, 0.01);
        return;
    }
    client_advance_frame(self->peer_client, FRAME_SECONDS);
    multiplayer_update(self->peer, self->peer_client, KARST_MIN_VIEW, FRAME_SECONDS);
    assert_ok(karst_world_update(self->peer_client->world, &error));
    SDL_Delay(10);
}

enum { MAX_FRAME_COUNT = 3000 };

#define run_until(self, condition)                                                                 \
    for (int frame = 0; !(condition); run_frame(self))                                             \
    assert_true(frame++ < MAX_FRAME_COUNT)

static bool has_line(const multiplayer *multiplayer, const char *sender, const char *text) {
    const chat_line *line;
    for (size_t age = 0; (line = chat_log_get_line(&multiplayer->chat, age)); age++)
        if (strcmp(line->message.sender, sender) == 0 && strstr(line->message.text, text))
            return true;
    return false;
}

static void enter_line(application *app, SDL_Scancode key, const char *text) {
    send_key(app, key, KMOD_NONE);
    application_run_frame(app);
    for (; *text; text++)
        send_text(app, (char[]){*text, '\0'});
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
}

static void choose_below(application *app, int row_count) {
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, row_count);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
}

static void test_paused_host_shows_chats_with_and_kicks_guest(void **state) {
    static const char guest_name[] = "Bo \"B\" \\";
    fixture self = {.app = open_application(*state, 160, 90)};
    application *app = self.app;
    press_button(app, SDL_CONTROLLER_BUTTON_START, 1);
    choose_below(app, 2);
    choose_below(app, 0); // confirms the default name and address
    multiplayer *host = app->ui.session->multiplayer;
    assert_string_equal(host_get_address(host->host).host, "127.0.0.1");
    assert_ok(multiplayer_join(&self.peer, app->menus.invite.url.text, guest_name,
                               &app->ui.world_desc, KARST_MIN_VIEW, &error));
    run_until(&self, remote_get_sim(self.peer->remote));
    assert_int_equal(multiplayer_get_role(self.peer), ROLE_BUILDER);
    assert_ok(
        client_open(&self.peer_client, remote_get_sim(self.peer->remote), guest_name, &error));
    get_checksum(self.peer_client->world, region); // loads it, for the brush's ray
    controller_teleport_player(self.peer_client, (karst_point){0.5, 0, -4.5});
    client_set_mode(self.peer_client, MODE_SCULPT);
    look_at(self.peer_client, 0.5, 0, -8);
    run_until(&self, host->avatars.draw_list.figures.count > 0 && host->avatars.brush_count == 1);
    assert_true(has_line(host, "", "joined"));
    assert_int_equal(app->ui.screen, SCREEN_INVITE);

    press_button(app, SDL_CONTROLLER_BUTTON_B, 2);
    enter_line(app, SDL_SCANCODE_Y, "100%s sure");
    multiplayer_send_line(self.peer, "red \x1b[31m");
    multiplayer_send_line(self.peer, "/kick somebody");
    run_until(&self, has_line(self.peer, host->name, "100%s sure") &&
                         has_line(host, guest_name, "red ?[31m") &&
                         has_line(self.peer, "", "needs the admin role"));

    send_key(app, SDL_SCANCODE_F5, KMOD_NONE);
    choose_below(app, 1);
    send_key(app, SDL_SCANCODE_TAB, KMOD_SHIFT); // Back, Ban and Kick
    send_key(app, SDL_SCANCODE_TAB, KMOD_SHIFT);
    send_key(app, SDL_SCANCODE_TAB, KMOD_SHIFT);
    choose_below(app, 0);
    assert_true(has_line(host, "", "Kicked"));
    run_until(&self, remote_describe(self.peer->remote).state == REMOTE_CLOSED &&
                         has_line(host, "", "left"));
    assert_int_equal(host->avatars.draw_list.figures.count, 0);
    assert_ok(client_close(self.peer_client, &error));
    multiplayer_close(self.peer);
    assert_ok(application_close(app, &error));
}

// Asserts that the server's world has changed since `*checksum`, as the guest predicted.
static void assert_replicated(fixture *self, uint64_t *checksum, const char *tool_name) {
    const session *session = self->app->ui.session;
    const uint64_t predicted = get_checksum(session->world, region);
    if (predicted == *checksum)
        fail_msg("%s changed nothing; the last toast is '%s'", tool_name, self->app->ui.toast.text);
    run_until(self, remote_describe(session->multiplayer->remote).pending_count == 0);
    assert_int_equal(get_checksum(self->peer_client->world, region), predicted);
    assert_int_equal(get_checksum(session->world, region), predicted);
    *checksum = predicted;
}

static void use_selection_tools(fixture *self, client *client, uint64_t *checksum) {
    client_set_mode(client, MODE_SELECT);
    client->selection = (select_tool){true, .corners = {{0, 0, -5}, {1, 2, -5}}};
    client_tap_action(client, ACTION_SLOT + BOX_FILL);
    assert_replicated(self, checksum, "fill");
    client_tap_action(client, ACTION_SLOT + BOX_CONNECTED);
    click_at(client, ACTION_BREAK, 0.5, 1.5, -4);
    client_tap_action(client, ACTION_SLOT + BOX_MOVE);
    look_at(client, 6.5, 0, 0.5);
    client_advance_frame(client, FRAME_SECONDS);
    client_tap_action(client, ACTION_PLACE);
    assert_replicated(self, checksum, "move");

    application *app = self->app;
    send_key(app, SDL_SCANCODE_E, KMOD_CTRL);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_true(file_exists(app->ui.session->exporter.path.text));
    send_key(app, SDL_SCANCODE_S, KMOD_CTRL);
    send_text(app, "wall");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    run_until(self, !blueprint_job_is_running(&app->ui.session->blueprint_job));
    ui_show_screen(&app->ui, SCREEN_PLAY);
    send_key(app, SDL_SCANCODE_B, KMOD_CTRL);
    send_text(app, "wall");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_ptr_equal(client->tool, &tool_paste);
    click_at(client, ACTION_PLACE, -6.5, 0, 0.5);
    assert_replicated(self, checksum, "paste");
}

static void use_other_tools(fixture *self, client *client, uint64_t *checksum) {
    assert_true(client_choose_tool(client, &tool_wall));
    look_at(client, -3.5, 0, 4.5);
    client_press_action(client, ACTION_PLACE);
    look_at(client, 3.5, 0, 4.5);
    client_advance_frame(client, FRAME_SECONDS);
    client_release_action(client, ACTION_PLACE);
    assert_replicated(self, checksum, "wall");
    assert_true(client_choose_tool(client, &tool_path));
    click_at(client, ACTION_PLACE, -10, 0, -8);
    click_at(client, ACTION_PLACE, 10, 0, -8);
    client_tap_action(client, ACTION_CONFIRM);
    assert_replicated(self, checksum, "path");
    client_tap_action(client, ACTION_UNDO);
    assert_replicated(self, checksum, "undo");

    application *app = self->app;
    const server_history *history = &app->ui.session->multiplayer->history;
    send_key(app, SDL_SCANCODE_U, KMOD_NONE);
    run_until(self, history->is_focused);
    assert_int_equal(history->info.step_count, client_describe_history(client).step_count + 1);
    choose_below(app, 2);
    run_until(self, client->pending_history_steps == 0);
    assert_replicated(self, checksum, "history");
    send_key(app, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    enter_line(app, SDL_SCANCODE_T, "world.set(9, 3, 9, 'brick') player.teleport(5, 0, 9)");
    assert_replicated(self, checksum, "console");
    assert_true(sim_find_player(self->peer_client->sim, "Bo")->body.feet.z == 9);
}

static void test_guest_joins_uses_tools_and_is_told_of_ban(void **state) {
    fixture self = {open_application(*state, 160, 90), .peer_client = open_client(*state, "flat")};
    application *app = self.app;
    assert_ok(multiplayer_host(&self.peer, self.peer_client->sim, ((temp_dir *)*state)->path, "Al",
                               false, &error));
    player *earlier; // leaves an undo step from before the join
    assert_ok(player_open(&earlier, self.peer_client->world, "Bo", true, &error));
    player_begin_edit(earlier);
    set_cell(earlier->world, (int3){20, 9, 20}, "stone");
    player_end_edit(earlier);
    player_close(earlier);
    url_text url;
    assert_ok(host_get_invite(self.peer->host, ROLE_BUILDER, &url, &error));
    ui_exit_to_world_list(&app->ui);
    join_menu *menu = &app->menus.join;
    assert_false(join_menu_connect(&app->ui, menu, "karst://127.0.0.1:1/short", "Bo"));
    assert_true(join_menu_connect(&app->ui, menu, url.text, "Bo"));
    run_until(&self, app->ui.session);
    client *client = app->ui.session->client;
    uint64_t checksum = get_checksum(client->world, region);
    client_tap_action(client, ACTION_CREATIVE);
    select_item(client, "planks");
    use_selection_tools(&self, client, &checksum);
    use_other_tools(&self, client, &checksum);
    assert_int_equal(remote_describe(app->ui.session->multiplayer->remote).mismatch_count, 0);

    multiplayer_send_line(self.peer, "/ban Bo");
    run_until(&self, !app->ui.session);
    assert_int_equal(app->ui.screen, SCREEN_DISCONNECTED);
    assert_non_null(strstr(menu->error.message, "banned"));

    struct stat status;
    assert_int_equal(stat(temp_dir_get_path(*state, "karst/invites.txt"), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    server_list list;
    assert_ok(server_list_remember(&list, nullptr, "Cy", &error));
    assert_string_equal(server_list_find_name(&list, url.text), "Bo");
    assert_ok(server_list_forget(&list, list.entries[0].invite, &error));
    assert_ok(server_list_load(&list, &error));
    assert_string_equal(server_list_find_name(&list, url.text), "Cy");
    multiplayer_close(self.peer);
    close_client(self.peer_client);
    assert_ok(application_close(app, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_paused_host_shows_chats_with_and_kicks_guest),
        temp_dir_test(test_guest_joins_uses_tools_and_is_told_of_ban)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
