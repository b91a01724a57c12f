// The game's client on a replica and as a host, and what they share besides cells.
#include "client/client.h"
#include "common/failure.h"
#include "network/fixture.h"
#include "support/model_files.h"

#include <stdio.h>

static const karst_box AREA = {{-32, -16, -32}, {31, 31, 31}};

static void assert_replicated(const fixture *fixture, const guest *guest) {
    assert_int_equal(get_checksum(guest->world, AREA), get_checksum(fixture->world, AREA));
    assert_int_equal(remote_describe(guest->remote).mismatch_count, 0);
}

static client *open_sculpting_client(sim *sim, const char *name) {
    client *client;
    assert_ok(client_open(&client, sim, name, &error));
    get_checksum(client->world, AREA); // a client does not move through unloaded chunks
    client_set_mode(client, MODE_SCULPT);
    assert_true(client_send(client, &(command){COMMAND_LOOK, .look = {0, -0.2}}));
    return client;
}

static void test_host_and_guest_sculpt_together(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    client *host = open_sculpting_client(fixture->sim, LOCAL_PLAYER_NAME);
    fixture->desc.host_name = "ada";
    fixture->desc.hooks.left = nullptr;
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "bo", ROLE_BUILDER);
    client *visitor = open_sculpting_client(guest->sim, "bo");
    const uint64_t unedited = get_checksum(guest->world, AREA);

    client_press_action(host, ACTION_BREAK);
    client_press_action(visitor, ACTION_PLACE);
    client_press_action(visitor, ACTION_RIGHT);
    for (int frame = 0; frame < 90; frame++) {
        client_advance_frame(host, FRAME_SECONDS);
        client_advance_frame(visitor, FRAME_SECONDS);
        fixture_run_frame(fixture);
        assert_ok(karst_world_update(fixture->world, &error));
        if (frame == 1)
            assert_int_not_equal(get_checksum(guest->world, AREA), unedited);
    }
    client_release_all_actions(host);
    client_release_all_actions(visitor);
    assert_ok(sim_flush_brush_ops(fixture->sim, &error));
    const uint64_t tick_count = sim_get_tick_count(fixture->sim);
    fixture_synchronize(fixture);
    fixture_run_seconds(fixture, 1); // the host has paused
    assert_true(sim_get_tick_count(fixture->sim) > tick_count + 40);
    assert_replicated(fixture, guest);

    const roster *roster = server_get_roster(fixture->server);
    assert_int_equal(roster->members.count, 2);
    assert_true(roster->members.items[0].is_self && roster->members.items[1].has_pose);
    assert_float_equal(roster->members.items[1].pose.feet.x, guest->player->body.feet.x, 0.05);
    assert_string_equal(remote_get_roster(guest->remote)->members.items[0].name, "ada");
    assert_ok(client_close(visitor, &error));
    guest_close(guest);
    fixture_stop_server(fixture);
    assert_ok(client_close(host, &error));
    fixture_close(fixture);
}

static command make_path_command(command_type type, const char *path) {
    command command = {.type = type};
    snprintf(command.path, sizeof command.path, "%s", path);
    return command;
}

// Asserts that `command` changes the server's world as `author` predicts it.
static void assert_edit_replicates(fixture *fixture, guest *author, command command) {
    const uint64_t before = get_checksum(fixture->world, AREA);
    assert_ok(guest_try_send(author, command, &error));
    const uint64_t predicted = get_checksum(author->world, AREA);
    fixture_synchronize(fixture);
    assert_string_equal(author->error.message, "");
    assert_int_not_equal(predicted, before);
    assert_int_equal(get_checksum(fixture->world, AREA), predicted);
    assert_replicated(fixture, author);
}

static void test_guest_uses_every_landscaping_tool(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture_start_server(fixture);
    guest *author = fixture_join(fixture, "ada", ROLE_BUILDER);
    guest_send(author, COMMAND_SET_CREATIVE, .enabled = true);
    guest_send(author, COMMAND_BEGIN_STROKE);
    assert_edit_replicates(
        fixture, author,
        (command){COMMAND_PLANT,
                  .planting = {{-16, 0, -16}, 8, .density = 1, .any_surface = true}});
    guest_send(author, COMMAND_END_STROKE);
    assert_edit_replicates(
        fixture, author,
        (command){COMMAND_STAMP,
                  .stamp = {.at = {16, 0, 16}, .size = 16, .height = 6, .subtract = true}});
    assert_edit_replicates(fixture, author,
                           (command){COMMAND_FILL_BASIN, .basin = {{16, 0, 16}, -1}});
    assert_edit_replicates(
        fixture, author,
        (command){COMMAND_LAY_PATH,
                  .route = {.point_count = 2, .points = {{-20, 0, 10}, {-5, 3, 20}}, .width = 3}});

    command stamp = {COMMAND_STAMP, .stamp = {.at = {16, 0, -16}, .size = 16, .height = 6}};
    buffer png = make_png_file(2, 2, 1, 16, false, (uint16_t[]){100, 200, 300, 400});
    snprintf(stamp.stamp.file, sizeof stamp.stamp.file, "%s",
             temp_dir_write(*state, "map.png", png.bytes, png.size));
    buffer_free(&png);
    assert_edit_replicates(fixture, author, stamp);
    assert_replicated(fixture, fixture_join(fixture, "late", ROLE_VISITOR));
    fixture_close(fixture);
}

static void test_imports_and_props_reach_every_replica(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture_start_server(fixture);
    guest *author = fixture_join(fixture, "ada", ROLE_BUILDER);
    guest *other = fixture_join(fixture, "bo", ROLE_VISITOR);
    const karst_export_desc row = {temp_dir_get_path(*state, "row.vox"),
                                   .box = {{1, -1, 0}, {4, -1, 0}}};
    assert_ok(karst_export(author->world, &row, &error));
    assert_ok(guest_try_send(author, make_path_command(COMMAND_IMPORT, row.path), &error));
    guest_send(author, COMMAND_PASTE, .paste.origin = {5, 5, 5});
    assert_ok(guest_try_send(author, make_path_command(COMMAND_DEFINE_PROP, row.path), &error));
    guest_send(author, COMMAND_PLACE_BLOCK,
               .placement = {{4, 0, 4}, KARST_FACE_TOP, KARST_FACE_NORTH});
    fixture_synchronize(fixture);
    assert_string_equal(author->error.message, "");
    assert_string_not_equal(get_block_name(other->world, (int3){5, 5, 5}), "air");
    assert_non_null(strstr(get_block_name(other->world, (int3){4, 0, 4}), "row"));
    int64_t count;
    assert_ok(player_count_item(author->player, "row", &count, &error));
    assert_int_equal(count, 63);
    assert_replicated(fixture, fixture_join(fixture, "late", ROLE_VISITOR));

    fixture_stop_server(fixture);
    fixture_start_server(fixture);
    fixture_run_seconds(fixture, 1);
    fixture_synchronize(fixture);
    assert_int_equal(remote_describe(other->remote).reconnection_count, 1);
    assert_replicated(fixture, other);
    fixture_close(fixture);
}

static void test_definition_is_small_and_cached(void **state) {
    fixture *fixture = fixture_open(*state, "mixed");
    fixture_start_server(fixture);
    uint64_t sizes[2];
    for (int visit = 0; visit < 2; visit++) {
        remote_desc desc = fixture_make_desc(fixture, "ada", ROLE_VISITOR);
        desc.cache_directory = fixture->directory->path;
        guest *guest = fixture_join_with(fixture, desc);
        assert_int_equal(remote_describe(guest->remote).state, REMOTE_READY);
        sizes[visit] = remote_describe(guest->remote).received_bytes;
        guest_close(guest);
    }
    print_message("joining takes %d bytes, and %d with the cache\n", (int)sizes[0], (int)sizes[1]);
    assert_true(sizes[0] < 21'000 && sizes[1] < 1000 && sizes[1] < sizes[0]);
    fixture_close(fixture);
}

static void test_nearby_edits_precede_distant_ones(void **state) {
    fixture *fixture = fixture_open(*state, "smooth");
    for (int index = 0; index < 60; index++)
        fill_box(fixture->world,
                 (karst_box){{1000 + 32 * index, -40, 0}, {1000 + 32 * index, 90, 0}}, "brick");
    set_cell(fixture->world, (int3){9000, 0, 0}, "brick");
    set_cell(fixture->world, (int3){3, 200, 3}, "brick");
    fixture->network.bytes_per_second = 10'000;
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    assert_string_equal(get_block_name(guest->world, (int3){3, 200, 3}), "brick");
    assert_false(remote_describe(guest->remote).is_synchronized);
    fixture_synchronize(fixture);
    const uint64_t distant_count = server_get_metrics(fixture->server).edited_chunk_count - 1;
    assert_int_equal(remote_describe(guest->remote).summary_count, distant_count - 1);
    guest_send(guest, COMMAND_TELEPORT, .position = {8000, 100, 0}); // the last is now in view
    fixture_run_seconds(fixture, 1);
    assert_int_equal(remote_describe(guest->remote).summary_count, distant_count);
    fixture_close(fixture);
}

static bool echo_to_admins(void *, const client_info *author, const char *name,
                           karst_bytes argument, byte_buffer *reply, karst_error *error) {
    byte_buffer_append(reply, argument.data, argument.size);
    return author->role == ROLE_ADMIN ||
           failure(error, KARST_ERROR_ARGUMENT, "%s is for admins", name);
}

static void test_requests_return_the_reply_or_the_error(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture->desc.hooks.handle_request = echo_to_admins;
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    byte_buffer reply = {};
    assert_fails(remote_request(guest->remote, "echo", (karst_bytes){"hi", 3}, &reply, &error),
                 "echo is for admins");
    assert_true(server_set_role(fixture->server, "ada", ROLE_ADMIN));
    assert_ok(remote_request(guest->remote, "echo", (karst_bytes){"hi", 3}, &reply, &error));
    assert_string_equal((const char *)reply.bytes, "hi");
    assert_int_equal(remote_describe(guest->remote).permissions.role, ROLE_ADMIN);
    byte_buffer_free(&reply);
    fixture_close(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_host_and_guest_sculpt_together),
        temp_dir_test(test_imports_and_props_reach_every_replica),
        temp_dir_test(test_guest_uses_every_landscaping_tool),
        temp_dir_test(test_definition_is_small_and_cached),
        temp_dir_test(test_nearby_edits_precede_distant_ones),
        temp_dir_test(test_requests_return_the_reply_or_the_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
