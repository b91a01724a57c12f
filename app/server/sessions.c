// Admitting clients, and ending their sessions.
#include "common/failure.h"
#include "common/printable_text.h"
#include "platform/locale.h"
#include "server/state.h"
#include "sim/mod_event.h"

#include <stdio.h>

static record make_member_record(record_type type, const peer *peer) {
    record record = {type, .member = {.id = peer->info.player->id, .role = peer->info.role}};
    memcpy(record.member.name, peer->info.name, sizeof record.member.name);
    return record;
}

static void announce_member(peer *peer, record_type type) {
    record record = make_member_record(type, peer);
    if (!peer->info.is_headless)
        peers_broadcast(peer->server, &record);
}

static void assign_role(peer *peer, role role) {
    const server_limits *limits = &peer->server->limits;
    peer->info.role = peer->info.player->role = role;
    peer->permissions =
        (permissions){role, role == ROLE_ADMIN ? UINT32_MAX : limits->max_edit_chunks,
                      limits->max_reach, *sim_get_rules(peer->server->sim)};
    peer_send(peer, &(record){RECORD_PERMISSIONS, .permissions = peer->permissions});
    announce_member(peer, RECORD_JOINED);
}

void session_end(peer *peer) {
    server *server = peer->server;
    player *player = peer->info.player;
    if (!player || peer == server->host)
        return;
    server->ended_sessions[server->ended_count++ % ENDED_SESSION_COUNT] =
        (ended_session){peer->info.key, peer->session, peer->sequence, player->in_stroke};
    announce_member(peer, RECORD_LEFT);
    if (server->hooks.left)
        server->hooks.left(server->hooks.context, &peer->info, peer->drop_reason);
    peer->info.player = nullptr;
    server->metrics.client_count--;
    for (size_t index = 0; index < server->peers.count; index++)
        if (server->peers.items[index]->info.player == player)
            return;
    karst_error error;
    if (!sim_execute(server->sim, &(command){COMMAND_LEAVE, .player = player->id}, &error) &&
        server->hooks.report_error)
        server->hooks.report_error(server->hooks.context, &error);
}

static const ended_session *find_ended_session(const server *server, const login *login) {
    for (size_t age = 1; age <= ENDED_SESSION_COUNT && age <= server->ended_count; age++) {
        const ended_session *ended =
            &server->ended_sessions[(server->ended_count - age) % ENDED_SESSION_COUNT];
        if (ended->session == login->session &&
            memcmp(&ended->key, &login->key, sizeof login->key) == 0)
            return ended;
    }
    return nullptr;
}

// A player has one figure, so a new game replaces the old one, whose connection may be dead.
static void end_replaced_sessions(server *server, const login *login) {
    for (size_t index = 0; index < server->peers.count; index++) {
        peer *other = server->peers.items[index];
        if (!other->info.player || strcmp(other->info.name, login->name) != 0)
            continue;
        if (other->session == login->session || (!other->info.is_headless && !login->is_headless))
            peer_drop(other, "this player has joined from another location");
        if (other->is_dropped)
            session_end(other);
    }
}

static bool authenticate_login(const peer *peer, const login *login, role *role,
                               karst_error *error) {
    const server *server = peer->server;
    if (!protocol_check_version(PROTOCOL_VERSION, login->version, error))
        return false;
    if (!identity_verify(&login->key, &server->fingerprint, &peer->challenge, &login->signature))
        return failure(error, KARST_ERROR_DATA, "the signature of the login is invalid");
    if (!*login->name)
        return failure(error, KARST_ERROR_ARGUMENT, "a player needs a name");
    if (server->host && compare_ignoring_case(server->host->info.name, login->name) == 0)
        return failure(error, KARST_ERROR_ARGUMENT, "the name '%s' belongs to the host",
                       login->name);
    return server->hooks.admit(server->hooks.context, &login->key, login->name, &login->token, role,
                               error);
}

static player *obtain_player(server *server, const login *login, karst_error *error) {
    command join = {.type = COMMAND_JOIN};
    memcpy(join.player_name, login->name, sizeof join.player_name);
    player *player = sim_find_player(server->sim, login->name);
    if (player)
        return player;
    // During a yield, the selected context and the progress callback belong to the edit.
    karst_context *context = karst_world_set_context(server->world, nullptr);
    const karst_progress progress = karst_world_set_progress(server->world, (karst_progress){});
    const bool ok = sim_execute(server->sim, &join, error);
    karst_world_set_progress(server->world, progress);
    karst_world_set_context(server->world, context);
    return ok ? sim_find_player(server->sim, login->name) : nullptr;
}

bool session_begin(peer *peer, const login *login, karst_error *error) {
    server *server = peer->server;
    role role;
    if (!authenticate_login(peer, login, &role, error))
        return false;
    end_replaced_sessions(server, login);
    if (server->metrics.client_count >= server->limits.max_clients)
        return failure(error, KARST_ERROR_LIMIT, "the server is full");
    const bool is_joining = !sim_find_player(server->sim, login->name);
    player *player = obtain_player(server, login, error);
    if (!player)
        return false;
    server->metrics.client_count++;
    peer->channel.connection->is_trusted = true;
    peer->info =
        (client_info){.key = login->key, .is_headless = login->is_headless, .player = player};
    player->is_headless = login->is_headless;
    memcpy(peer->info.name, login->name, sizeof peer->info.name);
    const ended_session *ended = find_ended_session(server, login);
    peer->session = login->session;
    peer->sequence = ended ? ended->sequence : login->acked_sequence;
    peer->has_new_state = true;
    peer->definition = login->baseline == karst_definition_get_baseline()
                           ? &server->compact_definition
                           : &server->full_definition;
    peer->block_type_count = server->defined_type_count;
    if (ended && ended->in_stroke)
        (void)sim_execute(server->sim,
                          &(command){.type = COMMAND_BEGIN_STROKE, .author = player->id}, nullptr);

    peer_send(peer,
              &(record){RECORD_WELCOME,
                        .welcome = {player->id, server->epoch, peer->definition->hash,
                                    ended != nullptr, peer->sequence, player->yaw, player->pitch}});
    FOR_PEERS (other, server)
        if (other != peer && !other->info.is_headless && !login->is_headless) {
            record joined = make_member_record(RECORD_JOINED, other);
            peer_send(peer, &joined);
        }
    assign_role(peer, role);
    if (server->hooks.joined)
        server->hooks.joined(server->hooks.context, &peer->info);
    if (is_joining)
        sim_dispatch_mod_event(server->sim, &(mod_event){MOD_EVENT_PLAYER_JOIN, .player = player});
    return true;
}

bool session_begin_for_host(server *server, const char *name, karst_error *error) {
    player *player = sim_find_player(server->sim, LOCAL_PLAYER_NAME);
    if (!player || !*name)
        return failure(error, KARST_ERROR_ARGUMENT, "a host needs a local player and a name");
    peer *host = server->host = peer_create(server);
    if (!host)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the host");
    host->info.player = player;
    snprintf(host->info.name, sizeof host->info.name, "%s", name);
    replace_unprintable_characters(host->info.name);
    server->host_roster.self_id = player->id;
    assign_role(host, ROLE_ADMIN);
    return true;
}

static bool is_client_named(const peer *peer, const char *name) {
    return peer != peer->server->host && strcmp(peer->info.name, name) == 0;
}

bool server_kick(server *server, const char *name, const char *reason) {
    bool found = false;
    FOR_PEERS (peer, server)
        if (is_client_named(peer, name)) {
            peer_drop(peer, reason);
            found = true;
        }
    return found;
}

bool server_set_role(server *server, const char *name, role role) {
    bool found = false;
    FOR_PEERS (peer, server)
        if (is_client_named(peer, name)) {
            assign_role(peer, role);
            found = true;
        }
    return found;
}

void server_list_clients(const server *server,
                         void (*visit)(void *context, const client_info *client), void *context) {
    FOR_PEERS (peer, server)
        if (peer != server->host)
            visit(context, &peer->info);
}
