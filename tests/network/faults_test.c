// Limits, and clients and servers that misbehave.
#include "net/uplink.h"
#include "network/fixture.h"
#include "server/state.h"
#include "sim/command_codec.h"

// A client that speaks the protocol directly, and so can break the rules.
typedef struct raw_client {
    fixture *fixture;
    uplink uplink;
    karst_error result; // the last one
} raw_client;

static void run_raw_client(raw_client *self, double seconds) {
    for (const double end = self->fixture->network.now + seconds;
         self->fixture->network.now < end;) {
        uplink_flush(&self->uplink);
        fixture_run_frame(self->fixture);
        transport_poll(self->uplink.desc.transport, 0);
        for (record record; uplink_read(&self->uplink, &record);)
            if (record.type == RECORD_RESULT)
                self->result = record.result.error;
    }
}

static void connect_raw_client(raw_client *self, fixture *fixture, role role) {
    const remote_desc desc = fixture_make_desc(fixture, "raw", role);
    *self = (raw_client){
        fixture,
        {{desc.transport, desc.connect, desc.invite, desc.identity, "raw", .clock = desc.clock}}};
    desc.transport->handlers = uplink_get_handlers();
    assert_ok(uplink_connect(&self->uplink, &error));
}

static void open_raw_client(raw_client *self, fixture *fixture, role role) {
    connect_raw_client(self, fixture, role);
    run_raw_client(self, 0.5);
    channel_send(&self->uplink.channel, &(record){RECORD_VIEW, .view = {1, {.distance = 256}}});
}

static void close_raw_client(raw_client *self) {
    transport_destroy(self->uplink.desc.transport);
    uplink_free(&self->uplink);
}

static void send_raw_command(raw_client *self, command command) {
    uint8_t bytes[COMMAND_MAX_ENCODED_SIZE];
    channel_send(&self->uplink.channel,
                 &(record){RECORD_COMMAND, .bytes = {bytes, command_encode(&command, bytes)}});
}

static void assert_contains(const char *text, const char *expected) {
    if (!strstr(text, expected))
        fail_msg("expected '%s', got '%s'", expected, text);
}

static void assert_rejected(raw_client *self, command command, const char *expected) {
    send_raw_command(self, command);
    run_raw_client(self, 0.4);
    assert_contains(self->result.message, expected);
}

static void assert_dropped(raw_client *self, const char *expected) {
    run_raw_client(self, 0.5);
    assert_int_equal(self->uplink.state, UPLINK_CLOSED);
    assert_contains(self->uplink.error.message, expected);
    assert_null(sim_find_player(self->fixture->sim, "raw"));
    close_raw_client(self);
}

static fixture *open_served_world(void **state, server_limits limits) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture->desc.limits = limits;
    fixture_start_server(fixture);
    return fixture;
}

static void test_server_enforces_role_reach_size_and_inventory(void **state) {
    fixture *fixture =
        open_served_world(state, (server_limits){.max_edit_chunks = 2, .max_reach = 100});
    raw_client raw;
    open_raw_client(&raw, fixture, ROLE_VISITOR);
    const karst_box small = {{2, 2, 2}, {3, 3, 3}};
    assert_rejected(&raw, (command){COMMAND_FILL, .box = small}, "a visitor cannot edit");
    assert_true(server_set_role(fixture->server, "raw", ROLE_BUILDER));
    assert_rejected(&raw, (command){COMMAND_FILL, .box = {{200, 2, 2}, {200, 2, 2}}},
                    "reach of 100");
    assert_rejected(&raw, (command){COMMAND_FILL, .box = {{2, 2, 2}, {70, 2, 2}}},
                    "at most 2 chunks");
    assert_rejected(&raw, (command){COMMAND_FILL, .box = {{2, 2, 2}, {20, 20, 20}}},
                    "more than you have");
    assert_rejected(&raw, (command){COMMAND_IMPORT, .path = "model.vox"}, "does not execute");
    assert_rejected(&raw, (command){COMMAND_LEAVE, .player = 1}, "only the host");
    assert_rejected(&raw, (command){COMMAND_SET_TIME, .hour = 3}, "only an admin");
    assert_int_equal(server_get_metrics(fixture->server).edited_chunk_count, 0);

    for (int count = 0; count < 600; count++) // 10 s of walking
        send_raw_command(&raw, (command){COMMAND_MOVE, .controls.direction.x = 1});
    run_raw_client(&raw, 0.5);
    const double distance = sim_find_player(fixture->sim, "raw")->body.feet.x;
    assert_true(distance > 3 && distance < 6);

    assert_true(server_kick(fixture->server, "raw", "goodbye"));
    assert_dropped(&raw, "goodbye");
    fixture_close(fixture);
}

static void test_faulty_clients_are_dropped_with_a_reason(void **state) {
    fixture *fixture = open_served_world(state, (server_limits){.timeout_seconds = 5});
    guest *bystander = fixture_join(fixture, "ada", ROLE_BUILDER);
    static const struct {
        uint8_t bytes[8];
        const char *reason;
    } cases[] = {
        {{200}, "unknown record type 200"},
        {{RECORD_RECEIPT, 0}, "malformed"},
        {{RECORD_RECEIPT, 4, 0xff, 0xff, 0xff, 0x7f}, "outside the stream"},
        {{RECORD_COMMAND, 1, 250}, "unknown command type 250"},
        {{RECORD_PATCH, 0xff, 0xff, 0xff, 0x7f}, "exceeds the limit"},
        {{RECORD_DEFINITION, 0}, "unexpected"},
    };
    raw_client raw;
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        open_raw_client(&raw, fixture, ROLE_BUILDER);
        byte_buffer_append(&raw.uplink.channel.outbox, cases[index].bytes,
                           sizeof cases[index].bytes);
        assert_dropped(&raw, cases[index].reason);
    }

    open_raw_client(&raw, fixture, ROLE_BUILDER);
    for (int count = 0; count < 10'000; count++)
        send_raw_command(&raw, (command){.type = COMMAND_SET_HOME});
    assert_dropped(&raw, "flooding");

    open_raw_client(&raw, fixture, ROLE_BUILDER);
    fixture_run_seconds(fixture, 7);
    assert_dropped(&raw, "stopped reading");

    connect_raw_client(&raw, fixture, ROLE_BUILDER);
    fixture_run_seconds(fixture, 11);
    assert_dropped(&raw, "the login timed out");

    assert_int_equal(remote_describe(bystander->remote).state, REMOTE_READY);
    assert_int_equal(remote_describe(bystander->remote).reconnection_count, 0);
    fixture_close(fixture);
}

static void assert_refused(fixture *fixture, remote_desc desc, const char *expected) {
    guest *guest = fixture_join_with(fixture, desc);
    assert_int_equal(remote_describe(guest->remote).state, REMOTE_CLOSED);
    assert_contains(remote_describe(guest->remote).error.message, expected);
    guest_close(guest);
}

static void test_logins_are_refused_with_a_reason(void **state) {
    fixture *fixture = open_served_world(state, (server_limits){.max_clients = 1});
    assert_refused(fixture, fixture_make_desc(fixture, "bo", ROLE_COUNT), "the invite is invalid");
    remote_desc relayed = fixture_make_desc(fixture, "bo", ROLE_BUILDER);
    relayed.invite.fingerprint.bytes[0] = 1;
    assert_refused(fixture, relayed, "signature");
    guest *first = fixture_join(fixture, "ada", ROLE_BUILDER);
    assert_refused(fixture, fixture_make_desc(fixture, "bo", ROLE_BUILDER), "the server is full");
    fixture_join(fixture, "ada", ROLE_BUILDER);
    assert_int_equal(remote_describe(first->remote).state, REMOTE_CLOSED);
    assert_contains(remote_describe(first->remote).error.message, "another location");

    raw_client raw;
    connect_raw_client(&raw, fixture, ROLE_BUILDER);
    raw.uplink.has_logged_in = true;
    channel_send(&raw.uplink.channel,
                 &(record){RECORD_LOGIN, .login.version = PROTOCOL_VERSION + 1});
    assert_dropped(&raw, "update the server");
    fixture_close(fixture);
}

static void send_newer_challenge(void *, connection *connection) {
    channel channel = {connection};
    channel_send(&channel, &(record){RECORD_CHALLENGE, .challenge.version = PROTOCOL_VERSION + 1});
    assert_true(channel_flush(&channel, (karst_bytes){}));
    channel_free(&channel);
}

static void test_client_names_a_newer_protocol(void **state) {
    fixture *fixture = open_served_world(state, (server_limits){});
    fixture->desc.transport->handlers.opened = send_newer_challenge;
    assert_refused(fixture, fixture_make_desc(fixture, "bo", ROLE_BUILDER), "update the client");
    fixture_close(fixture);
}

// Returns a patch that sets one cell of `world`, which is left as it was.
static karst_bytes make_cell_patch(karst_world *world, karst_cell cell) {
    karst_bytes patch;
    set_cell(world, cell, "glass");
    assert_ok(karst_patch_encode(world, (karst_box){cell, cell}, &patch, &error));
    assert_true(undo_edit(world));
    return patch;
}

static void test_patch_with_too_many_frames_is_rejected(void **state) {
    fixture *fixture = open_served_world(state, (server_limits){});
    const karst_bytes frame = make_cell_patch(fixture->world, (karst_cell){2, 2, 2});
    byte_buffer patch = {};
    for (int count = 0; count < 17; count++)
        byte_buffer_append(&patch, frame.data, frame.size);
    raw_client raw;
    open_raw_client(&raw, fixture, ROLE_BUILDER);
    channel_send(&raw.uplink.channel,
                 &(record){RECORD_PATCH, .patch.bytes = byte_buffer_get_bytes(&patch)});
    run_raw_client(&raw, 0.4);
    assert_contains(raw.result.message, "16 frames");
    close_raw_client(&raw);
    byte_buffer_free(&patch);
    karst_bytes_free(frame);
    fixture_close(fixture);
}

static void test_diverged_chunk_is_counted_and_resent(void **state) {
    fixture *fixture = open_served_world(state, (server_limits){});
    guest *guest = fixture_join(fixture, "ada", ROLE_VISITOR);
    karst_world *world = fixture->world;
    karst_world_remove_listener(world, streaming_get_listener(fixture->server));
    set_cell(world, (int3){2, 2, 2}, "glass");
    assert_ok(karst_world_add_listener(world, streaming_get_listener(fixture->server), &error));
    set_cell(world, (int3){3, 2, 2}, "glass");
    fixture_run_seconds(fixture, 1);
    assert_int_equal(remote_describe(guest->remote).mismatch_count, 1);
    assert_int_equal(server_get_metrics(fixture->server).resend_count, 1);
    assert_string_equal(get_block_name(guest->world, (int3){2, 2, 2}), "glass");
    fixture_close(fixture);
}

static void test_replica_follows_a_restored_backup(void **state) {
    fixture *fixture = open_served_world(state, (server_limits){});
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    guest_send(guest, COMMAND_FILL, .box = {{2, 2, 2}, {3, 3, 3}});
    fixture_synchronize(fixture);
    fixture_stop_server(fixture);
    fixture_run_seconds(fixture, 2);
    assert_int_equal(remote_describe(guest->remote).state, REMOTE_RECONNECTING);
    assert_fails(guest_try_send(guest, (command){.type = COMMAND_UNDO}, &error),
                 "waiting for the server");

    sim_close(fixture->sim);
    close_world(fixture->world);
    const karst_world_desc backup = {.mode = KARST_OPEN_IN_MEMORY, .seed = 7, .terrain = "flat"};
    assert_ok(karst_world_open(&fixture->world, &backup, &error));
    assert_ok(sim_open(&fixture->sim, &(sim_desc){fixture->world}, &error));
    fixture->desc.sim = fixture->sim;
    fixture_start_server(fixture);
    fixture_synchronize(fixture);
    assert_int_equal(remote_describe(guest->remote).state, REMOTE_READY);
    assert_string_equal(get_block_name(guest->world, (int3){2, 2, 2}), "air");
    fixture_close(fixture);
}

typedef struct bystander {
    fixture *fixture;
    guest *guest;
    double distance; // that the server had moved them when it last validated a chunk
} bystander;

// Each chunk of the edit takes one frame, in which the bystander plays.
static bool play_during_edit(void *context, const client_info *, const karst_change *,
                             karst_error *) {
    bystander *self = context;
    self->fixture->network.now += FRAME_SECONDS;
    guest_send(self->guest, COMMAND_MOVE, .controls.direction.x = 1);
    remote_poll(self->guest->remote, 0);
    self->distance = sim_find_player(self->fixture->sim, "bo")->body.feet.x;
    return true;
}

static void test_others_move_during_a_long_edit(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    bystander self = {fixture};
    fixture->desc.hooks =
        (server_hooks){fixture->desc.hooks.admit, play_during_edit, .context = &self};
    fixture->desc.limits.max_edit_seconds = 4;
    fixture_start_server(fixture);
    guest *author = fixture_join(fixture, "ada", ROLE_BUILDER);
    self.guest = fixture_join(fixture, "bo", ROLE_VISITOR);
    guest_send(author, COMMAND_SET_CREATIVE, .enabled = true);
    guest_send(author, COMMAND_FILL, .box = {{0, 40, 0}, {447, 40, 447}});
    for (int count = 0; count < 40; count++) { // they wait behind the edit
        guest_send(author, COMMAND_MOVE, .controls.direction.z = 1);
        guest_send(author, COMMAND_MOVE, .controls.direction.z = 1);
    }
    fixture_synchronize(fixture);
    assert_true(self.distance > 12);
    assert_int_equal(server_get_metrics(fixture->server).late_tick_count, 0);
    assert_int_equal(remote_describe(self.guest->remote).correction_count, 0);
    assert_int_equal(remote_describe(author->remote).correction_count, 0);
    assert_string_equal(get_block_name(self.guest->world, (int3){100, 40, 100}), "stone");

    guest_send(author, COMMAND_FILL, .box = {{0, 41, 0}, {639, 41, 639}});
    fixture_synchronize(fixture);
    assert_contains(author->error.message, "at most 4 s");
    assert_string_equal(get_block_name(author->world, (int3){0, 41, 0}), "air");
    fixture_close(fixture);
}

// Returns in how many frames of one second the server executed moves of `guest`.
static int count_move_batches(fixture *fixture, guest *guest, const char *name) {
    const player *player = sim_find_player(fixture->sim, name);
    int batch_count = 0;
    for (int frame = 0; frame < 60; frame++) {
        const double x = player->body.feet.x;
        guest_send(guest, COMMAND_MOVE, .controls.direction.x = 1);
        fixture_run_frame(fixture);
        batch_count += player->body.feet.x != x;
    }
    return batch_count;
}

static void test_crowded_server_throttles_only_unwatched_players(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture_start_server(fixture);
    guest *walker = fixture_join(fixture, "walker", ROLE_BUILDER);
    assert_in_range(count_move_batches(fixture, walker, "walker"), 14, 20);

    fixture->server->metrics.client_count += CROWDED_CLIENT_COUNT;
    fixture_run_seconds(fixture, 1.5);
    assert_in_range(count_move_batches(fixture, walker, "walker"), 7, 11);

    fixture_join(fixture, "watcher", ROLE_VISITOR);
    fixture_run_seconds(fixture, 1.5);
    assert_in_range(count_move_batches(fixture, walker, "walker"), 14, 20);
    assert_int_equal(remote_describe(walker->remote).correction_count, 0);
    fixture_close(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_server_enforces_role_reach_size_and_inventory),
        temp_dir_test(test_faulty_clients_are_dropped_with_a_reason),
        temp_dir_test(test_logins_are_refused_with_a_reason),
        temp_dir_test(test_client_names_a_newer_protocol),
        temp_dir_test(test_patch_with_too_many_frames_is_rejected),
        temp_dir_test(test_diverged_chunk_is_counted_and_resent),
        temp_dir_test(test_replica_follows_a_restored_backup),
        temp_dir_test(test_others_move_during_a_long_edit),
        temp_dir_test(test_crowded_server_throttles_only_unwatched_players),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
