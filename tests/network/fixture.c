#include "network/fixture.h"

#include "common/failure.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_WAIT_FRAMES = 60 * 60 };

static bool admit_by_token(void *, const public_key *, const char *, const invite_token *token,
                           role *role, karst_error *error) {
    *role = token->bytes[0];
    return *role < ROLE_COUNT || failure(error, KARST_ERROR_ARGUMENT, "the invite is invalid");
}

static void store_left_reason(void *context, const client_info *, const char *reason) {
    fixture *fixture = context;
    snprintf(fixture->left_reason, sizeof fixture->left_reason, "%s", reason);
}

static void fail_on_error(void *, const karst_error *error) {
    fail_msg("server: %s", error->message);
}

static void advance_server(void *context) {
    fixture *fixture = context;
    fixture->network.now += FRAME_SECONDS;
    if (fixture->server)
        server_poll(fixture->server, 0);
}

fixture *fixture_open(temp_dir *directory, const char *terrain) {
    fixture *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    fixture->directory = directory;
    fixture->network = (network){.now = 100,
                                 .delay = 0.06,
                                 .jitter = 0.03,
                                 .random = {1},
                                 .wait = advance_server,
                                 .context = fixture};
    fixture->world = open_test_world(fixture->directory, terrain, KARST_NO_WORKERS);
    assert_ok(sim_open(&fixture->sim, &(sim_desc){fixture->world}, &error));
    fixture->desc = (server_desc){.sim = fixture->sim,
                                  .hooks = {.admit = admit_by_token,
                                            .left = store_left_reason,
                                            .report_error = fail_on_error,
                                            .context = fixture},
                                  .clock = network_get_clock(&fixture->network)};
    return fixture;
}

void fixture_start_server(fixture *fixture) {
    fixture->desc.transport = network_listen(&fixture->network);
    assert_ok(server_open(&fixture->server, &fixture->desc, &error));
}

void fixture_stop_server(fixture *fixture) {
    server_close(fixture->server);
    fixture->server = nullptr;
}

void guest_close(guest *guest) {
    remote_close(guest->remote);
    *guest = (struct guest){};
}

void fixture_close(fixture *fixture) {
    for (int index = 0; index < MAX_GUEST_COUNT; index++)
        guest_close(&fixture->guests[index]);
    fixture_stop_server(fixture);
    sim_close(fixture->sim);
    close_world(fixture->world);
    free(fixture);
}

void fixture_run_frame(fixture *fixture) {
    advance_server(fixture);
    for (guest *guest = fixture->guests; guest < fixture->guests + MAX_GUEST_COUNT; guest++) {
        if (guest->remote && !guest->is_paused)
            remote_poll(guest->remote, 0);
        if (guest->world)
            assert_ok(karst_world_update(guest->world, &error));
    }
}

void fixture_run_seconds(fixture *fixture, double seconds) {
    for (const double end = fixture->network.now + seconds; fixture->network.now < end;)
        fixture_run_frame(fixture);
}

static bool are_guests_idle(const fixture *fixture) {
    for (const guest *guest = fixture->guests; guest < fixture->guests + MAX_GUEST_COUNT; guest++) {
        const remote_info info =
            guest->remote ? remote_describe(guest->remote) : (remote_info){REMOTE_CLOSED};
        if (info.state != REMOTE_CLOSED && !guest->is_paused &&
            (info.state != REMOTE_READY || info.pending_count > 0 || !info.is_synchronized))
            return false;
    }
    return true;
}

void fixture_synchronize(fixture *fixture) {
    int frame_count = 0;
    do {
        fixture_run_frame(fixture);
        assert_true(++frame_count < MAX_WAIT_FRAMES);
    } while (!are_guests_idle(fixture));
    fixture_run_seconds(fixture, 0.25); // for the last edit to reach the others
}

remote_desc fixture_make_desc(fixture *fixture, const char *name, role role) {
    remote_desc desc = {.transport = network_open_client(&fixture->network),
                        .connect = network_connect,
                        .invite.token.bytes = {role},
                        .name = name,
                        .view.distance = 4096,
                        .world.workers = KARST_NO_WORKERS,
                        .clock = network_get_clock(&fixture->network)};
    assert_ok(identity_generate(&desc.identity, &error));
    return desc;
}

static void store_chat(void *context, const chat_message *message) {
    ((guest *)context)->chat = *message;
}

static void store_event(void *context, const sim_event *event) {
    guest *guest = context;
    if (event->type == SIM_EVENT_ERROR)
        guest->error = event->error;
    guest->other_event_count += event->author != guest->player->id;
}

guest *fixture_join_with(fixture *fixture, remote_desc desc) {
    guest *guest = fixture->guests;
    while (guest->remote)
        guest++;
    desc.chat = store_chat;
    desc.context = guest;
    guest->transport = desc.transport;
    assert_ok(remote_open(&guest->remote, &desc, &error));
    for (int count = 0; remote_describe(guest->remote).state == REMOTE_JOINING; count++) {
        assert_true(count < MAX_WAIT_FRAMES);
        fixture_run_frame(fixture);
    }
    guest->world = remote_get_world(guest->remote);
    guest->sim = remote_get_sim(guest->remote);
    guest->player = remote_get_player(guest->remote);
    guest->listener = (sim_listener){store_event, guest};
    if (guest->sim)
        sim_add_listener(guest->sim, &guest->listener);
    return guest;
}

guest *fixture_join(fixture *fixture, const char *name, role role) {
    guest *guest = fixture_join_with(fixture, fixture_make_desc(fixture, name, role));
    if (!guest->sim)
        fail_msg("%s cannot join: %s", name, remote_describe(guest->remote).error.message);
    return guest;
}

bool guest_try_send(guest *guest, command command, karst_error *error) {
    command.author = guest->player->id;
    return sim_execute(guest->sim, &command, error);
}

const roster_member *find_member(const roster *roster, const char *name) {
    for (size_t index = 0; index < roster->members.count; index++)
        if (strcmp(roster->members.items[index].name, name) == 0)
            return &roster->members.items[index];
    return nullptr;
}
