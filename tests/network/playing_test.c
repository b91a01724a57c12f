// Games on a server: joining, prediction, rollback, poses, chat and reconnection.
#include "common/failure.h"
#include "network/fixture.h"
#include "sim/game_rules.h"
#include "support/liquid_world.h"

static const karst_box AREA = {{-32, -16, -32}, {31, 31, 31}};

static fixture *open_served_world(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture_start_server(fixture);
    return fixture;
}

static void place_block(guest *guest, karst_cell cell) {
    guest_send(guest, COMMAND_PLACE_BLOCK, .placement = {cell, KARST_FACE_TOP, KARST_FACE_NORTH});
}

static int64_t count_stone(const player *player) {
    int64_t count;
    assert_ok(player_count_item(player, "stone", &count, &error));
    return count;
}

static void walk_east(fixture *fixture, guest *guest) {
    guest_send(guest, COMMAND_MOVE, .controls.direction.x = 1);
    fixture_run_frame(fixture);
}

static void assert_replicated(const fixture *fixture, const guest *guest) {
    assert_int_equal(get_checksum(guest->world, AREA), get_checksum(fixture->world, AREA));
    assert_int_equal(remote_describe(guest->remote).mismatch_count, 0);
}

static void test_edit_is_predicted_and_reaches_others(void **state) {
    fixture *fixture = open_served_world(state);
    set_cell(fixture->world, (int3){9, 5, 9}, "brick");
    guest *author = fixture_join(fixture, "ada", ROLE_BUILDER);
    guest *other = fixture_join(fixture, "bo", ROLE_VISITOR);
    assert_string_equal(get_block_name(other->world, (int3){9, 5, 9}), "brick");

    const karst_cell cell = {4, 3, 4};
    place_block(author, cell);
    assert_string_equal(get_block_name(fixture->world, cell), "air");
    for (int frame = 0; frame < 30; frame++) {
        assert_string_equal(get_block_name(author->world, cell), "stone");
        assert_int_equal(count_stone(author->player), 255);
        fixture_run_frame(fixture);
    }
    assert_string_equal(get_block_name(other->world, cell), "stone");
    assert_int_equal(other->other_event_count, 1);
    assert_int_equal(count_stone(sim_find_player(fixture->sim, "ada")), 255);
    assert_replicated(fixture, author);
    assert_true(remote_describe(author->remote).hash_count > 0);
    fixture_close(fixture);
}

static bool protect_positive_x(void *, const client_info *author, const karst_change *change,
                               karst_error *error) {
    return change->box.high.x < 0 ||
           failure(error, KARST_ERROR_ARGUMENT, "protected from %s", author->name);
}

static void test_rejected_edit_is_rolled_back_with_its_inventory(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture->desc.hooks.validate_edit = protect_positive_x;
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    place_block(guest, (karst_cell){4, 3, 4});
    place_block(guest, (karst_cell){-4, 3, 4});
    assert_int_equal(count_stone(guest->player), 254);
    fixture_synchronize(fixture);
    assert_string_equal(guest->error.message, "protected from ada");
    assert_string_equal(get_block_name(guest->world, (int3){4, 3, 4}), "air");
    assert_string_equal(get_block_name(guest->world, (int3){-4, 3, 4}), "stone");
    assert_int_equal(count_stone(guest->player), 255);
    fixture_close(fixture);
}

// The guest's own simulation keeps the default rules, so only the server can refuse.
static void test_server_decides_reach_and_cost(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture->desc.limits.max_reach = 64;
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    const player *authority = sim_find_player(fixture->sim, "ada");
    set_cell(guest->world, (int3){20, 3, 0}, "stone");
    place_block(guest, (karst_cell){21, 3, 0});
    fixture_synchronize(fixture);
    assert_int_equal(count_stone(authority), 255);

    guest->player->body.feet.x += 500; // without telling the server
    set_cell(guest->world, (int3){500, 3, 0}, "stone");
    guest->player->body.feet.x -= 500;
    fixture_synchronize(fixture);
    assert_non_null(strstr(guest->error.message, "reach of 64 cells"));

    sim_set_rules(fixture->sim, &(game_rules){.tools = true});
    set_cell(guest->world, (int3){22, 3, 0}, "stone");
    fixture_synchronize(fixture);
    assert_int_equal(count_stone(authority), 254);

    sim_set_rules(fixture->sim, &(game_rules){});
    place_block(guest, (karst_cell){6, 3, 0});
    place_block(guest, (karst_cell){23, 3, 0});
    fixture_synchronize(fixture);
    assert_non_null(strstr(guest->error.message, "too far away"));
    assert_int_equal(count_stone(authority), 253);
    assert_replicated(fixture, guest);
    fixture_close(fixture);
}

static void test_movement_needs_no_correction_and_looks_smooth(void **state) {
    fixture *fixture = open_served_world(state);
    guest *walker = fixture_join(fixture, "ada", ROLE_VISITOR);
    guest *observer = fixture_join(fixture, "bo", ROLE_VISITOR);
    const roster *roster = remote_get_roster(observer->remote);
    for (int frame = 0; frame < 120; frame++)
        walk_east(fixture, walker);
    assert_true(find_member(roster, "bo")->is_self);
    for (int frame = 0; frame < 120; frame++) {
        const double previous_x = find_member(roster, "ada")->pose.feet.x;
        walk_east(fixture, walker);
        assert_true(find_member(roster, "ada")->has_pose);
        const double speed = (find_member(roster, "ada")->pose.feet.x - previous_x) / FRAME_SECONDS;
        assert_true(speed > 1 && speed < 9);
    }
    const brush_pose brush = {true, KARST_BRUSH_PAINT, KARST_BRUSH_BOX, {40, 2, -7}, 6};
    remote_set_brush(walker->remote, &brush);
    fixture_run_seconds(fixture, 1);
    const pose seen = find_member(roster, "ada")->pose;
    assert_true(point_length(point_subtract(seen.feet, walker->player->body.feet)) < 0.05);
    assert_true(seen.brush.is_visible && seen.brush.radius == 6 && seen.brush.mode == brush.mode);
    assert_true(point_length(point_subtract(seen.brush.centre, brush.centre)) < 0.1);
    assert_true(sim_find_player(fixture->sim, "ada")->body.feet.x == walker->player->body.feet.x);
    assert_int_equal(remote_describe(walker->remote).correction_count, 0);

    guest_send(walker, COMMAND_LOOK, .look = {1.25, -0.5});
    guest_close(walker);
    fixture_run_seconds(fixture, 0.5);
    assert_null(find_member(roster, "ada"));
    assert_null(sim_find_player(fixture->sim, "ada"));
    const player *rejoined = fixture_join(fixture, "ada", ROLE_VISITOR)->player;
    assert_true(rejoined->yaw == 1.25 && rejoined->pitch == -0.5);
    fixture_close(fixture);
}

static void test_water_flows_far_from_every_player(void **state) {
    fixture *fixture = open_served_world(state);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    guest_send(guest, COMMAND_SELECT_BLOCK, .block_name = "water");
    guest_send(guest, COMMAND_FILL, .box = {{222, 0, 8}, {222, 0, 8}});
    fixture_run_seconds(fixture, 2);
    assert_true(get_contents(guest->world, (int3){226, 0, 8}).water > 0);
    fixture_close(fixture);
}

static void test_liquid_is_predicted_and_its_flow_is_replicated(void **state) {
    create_world_with_oil(*state);
    fixture *fixture = fixture_open(*state, nullptr);
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    guest_send(guest, COMMAND_SELECT_BLOCK, .block_name = "oil");
    place_block(guest, (karst_cell){4, 0, 4});
    assert_string_equal(get_block_name(guest->world, (int3){4, 0, 4}), "oil");
    fixture_run_seconds(fixture, 3);
    assert_string_equal(get_block_name(guest->world, (int3){7, 0, 4}), "oil[level=5]");
    assert_replicated(fixture, guest);
    fixture_close(fixture);
}

static void test_chat_is_sanitized_and_rate_limited(void **state) {
    fixture *fixture = open_served_world(state);
    guest *sender = fixture_join(fixture, "ada", ROLE_VISITOR);
    guest *other = fixture_join(fixture, "bo", ROLE_VISITOR);
    assert_ok(remote_send_chat(sender->remote, "hello\x1b[2J", &error));
    fixture_synchronize(fixture);
    assert_string_equal(other->chat.sender, "ada");
    assert_string_equal(other->chat.text, "hello?[2J");
    for (int count = 0; count < 20; count++)
        assert_ok(remote_send_chat(sender->remote, count < 19 ? "again" : "last", &error));
    fixture_synchronize(fixture);
    assert_string_equal(other->chat.text, "again");
    assert_non_null(strstr(sender->error.message, "too many chat messages"));
    fixture_close(fixture);
}

static void test_reconnection_executes_each_command_once(void **state) {
    fixture *fixture = open_served_world(state);
    guest *author = fixture_join(fixture, "ada", ROLE_BUILDER);
    guest *other = fixture_join(fixture, "bo", ROLE_BUILDER);
    place_block(author, (karst_cell){4, 3, 4}); // executed, but its ack is lost
    fixture_run_seconds(fixture, 0.11);
    assert_string_equal(get_block_name(fixture->world, (int3){4, 3, 4}), "stone");
    place_block(author, (karst_cell){5, 3, 4}); // lost
    fixture_run_frame(fixture);
    network_disconnect(author->transport, 60);
    place_block(other, (karst_cell){6, 3, 4});
    fixture_run_frame(fixture);
    assert_int_equal(remote_describe(author->remote).state, REMOTE_RECONNECTING);
    fixture_synchronize(fixture);
    assert_int_equal(remote_describe(author->remote).reconnection_count, 1);
    for (int x = 4; x <= 6; x++)
        assert_string_equal(get_block_name(author->world, (int3){x, 3, 4}), "stone");
    assert_int_equal(count_stone(author->player), 254);
    assert_int_equal(server_get_metrics(fixture->server).rejected_count, 0);
    assert_int_equal(server_get_metrics(fixture->server).snapshot_count, 0);
    assert_replicated(fixture, author);
    fixture_close(fixture);
}

static void test_script_edits_return_once_accepted(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture->desc.hooks.validate_edit = protect_positive_x;
    set_cell(fixture->world, (int3){900000, 5, 9}, "brick");
    fixture_start_server(fixture);
    remote_desc desc = fixture_make_desc(fixture, "ada", ROLE_BUILDER);
    desc.is_headless = true;
    desc.view = VIEW_EVERYTHING;
    guest *script = fixture_join_with(fixture, desc);
    assert_ok(remote_synchronize(script->remote, &error));
    assert_string_equal(get_block_name(script->world, (int3){900000, 5, 9}), "brick");

    fill_box(script->world, (karst_box){{-70, 2, 0}, {-3, 4, 5}}, "planks");
    assert_ok(remote_commit(script->remote, &error));
    assert_string_equal(get_block_name(fixture->world, (int3){-70, 2, 0}), "planks");
    fill_box(script->world, (karst_box){{-70, 2, 0}, {3, 4, 5}}, "glass");
    assert_fails(remote_commit(script->remote, &error), "protected from ada");
    assert_replicated(fixture, script);

    assert_ok(remote_save(script->remote, &error));
    karst_world *stored;
    const karst_world_desc reader = {temp_dir_get_path(*state, "test.karst"), KARST_OPEN_READ_ONLY};
    assert_ok(karst_world_open(&stored, &reader, &error));
    assert_string_equal(get_block_name(stored, (int3){-70, 2, 0}), "planks");
    close_world(stored);

    assert_ok(remote_execute(script->remote, &(command){.type = COMMAND_UNDO}, &error));
    assert_string_equal(get_block_name(script->world, (int3){-70, 2, 0}), "air");
    assert_fails(remote_execute(script->remote, &(command){.type = COMMAND_UNDO}, &error),
                 "nothing left");
    fixture_close(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_edit_is_predicted_and_reaches_others),
        temp_dir_test(test_rejected_edit_is_rolled_back_with_its_inventory),
        temp_dir_test(test_server_decides_reach_and_cost),
        temp_dir_test(test_movement_needs_no_correction_and_looks_smooth),
        temp_dir_test(test_water_flows_far_from_every_player),
        temp_dir_test(test_liquid_is_predicted_and_its_flow_is_replicated),
        temp_dir_test(test_chat_is_sanitized_and_rate_limited),
        temp_dir_test(test_reconnection_executes_each_command_once),
        temp_dir_test(test_script_edits_return_once_accepted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
