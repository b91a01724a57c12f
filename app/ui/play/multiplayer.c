#include "ui/play/multiplayer.h"

#include "client/camera.h"
#include "common/directories.h"
#include "common/failure.h"
#include "net/websocket.h"
#include "server/access.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void receive_chat(void *context, const chat_message *message) {
    chat_log_add_message(&((multiplayer *)context)->chat, message);
}

static void receive_reply(void *context, uint64_t request, const karst_error *error,
                          karst_bytes reply) {
    multiplayer *multiplayer = context;
    chat_log *log = &multiplayer->chat;
    if (request == multiplayer->history.request)
        server_history_receive(&multiplayer->history, reply);
    else if (error)
        chat_log_add_notice(log, true, "%s", error->message);
    else
        chat_log_add_reply(log, reply);
}

static multiplayer *create_multiplayer(const char *name, karst_error *error) {
    if (!access_check_name(name, error))
        return nullptr;
    multiplayer *created = calloc(1, sizeof *created);
    if (created)
        snprintf(created->name, sizeof created->name, "%s", name);
    else
        describe_failure(error, KARST_ERROR_MEMORY, "no memory for the connection");
    return created;
}

static bool finish_opening(multiplayer **opened, multiplayer *multiplayer, bool succeeded) {
    if (succeeded)
        *opened = multiplayer;
    else
        multiplayer_close(multiplayer);
    return succeeded;
}

bool multiplayer_join(multiplayer **opened, const char *url, const char *name,
                      const karst_world_desc *world, int view, karst_error *error) {
    file_path cache_directory;
    remote_desc desc = {.connect = websocket_connect,
                        .name = name,
                        .view.distance = (uint32_t)view,
                        .world = {.workers = world->workers, .memory_budget = world->memory_budget},
                        .cache_directory = cache_directory.text,
                        .chat = receive_chat,
                        .reply = receive_reply};
    if (!invite_parse(url, &desc.invite, error) || !identity_load(&desc.identity, error) ||
        !user_directory_get_path(DIRECTORY_DATA, "definitions/", &cache_directory, error))
        return false;
    multiplayer *multiplayer = desc.context = create_multiplayer(name, error);
    if (!multiplayer)
        return false;
    multiplayer->invite = desc.invite;
    multiplayer->view = view;
    return finish_opening(opened, multiplayer,
                          websocket_open_client(&desc.transport, error) &&
                              remote_open(&multiplayer->remote, &desc, error));
}

bool multiplayer_host(multiplayer **opened, sim *sim, const char *location, const char *name,
                      bool is_public, karst_error *error) {
    multiplayer *multiplayer = create_multiplayer(name, error);
    if (!multiplayer)
        return false;
    multiplayer->is_public = is_public;
    host_desc desc = {sim,
                      location,
                      .address.port = DEFAULT_PORT,
                      .player_name = name,
                      .chat = receive_chat,
                      .context = multiplayer};
    snprintf(desc.address.host, sizeof desc.address.host, "%s",
             is_public ? "0.0.0.0" : "127.0.0.1");
    // A fixed port keeps earlier invites valid, but another server may have it.
    bool is_open = host_open(&multiplayer->host, &desc, error);
    desc.address.port = 0;
    is_open = is_open || host_open(&multiplayer->host, &desc, error);
    return finish_opening(opened, multiplayer, is_open);
}

void multiplayer_close(multiplayer *multiplayer) {
    if (!multiplayer)
        return;
    remote_close(multiplayer->remote);
    host_close(multiplayer->host);
    avatars_free(&multiplayer->avatars);
    byte_buffer_free(&multiplayer->history.steps);
    free(multiplayer);
}

static brush_pose get_brush(const client *client) {
    const preview *preview = &client->preview;
    if (client->mode != MODE_SCULPT || !preview->is_visible || preview->volume_count == 0)
        return (brush_pose){};
    const preview_volume *volume = preview->volumes;
    return (brush_pose){true, .shape = volume->shape, .centre = volume->centre,
                        .radius = fmin(volume->radii.x, COMMAND_MAX_BRUSH_RADIUS)};
}

void multiplayer_update(multiplayer *multiplayer, const client *client, int view, double seconds) {
    const brush_pose brush = get_brush(client);
    remote *remote = multiplayer->remote;
    if (remote) {
        if (view != multiplayer->view)
            remote_set_view(remote, (struct view){.distance = (uint32_t)view});
        multiplayer->view = view;
        remote_set_brush(remote, &brush);
        remote_poll(remote, 0);
    } else {
        server_set_host_pose(host_get_server(multiplayer->host), &brush,
                             client->held[ACTION_CROUCH] && !client->camera.orbiting &&
                                 !client->photo.is_active);
        server_poll(host_get_server(multiplayer->host), 0);
    }
    if (!remote || remote_describe(remote).state == REMOTE_READY)
        avatars_update(&multiplayer->avatars, multiplayer_get_roster(multiplayer), client->world,
                       camera_get_position(client), seconds, &multiplayer->chat);
}

void multiplayer_yield(multiplayer *multiplayer) {
    if (multiplayer && multiplayer->remote)
        remote_keep_alive(multiplayer->remote);
    else if (multiplayer)
        server_yield(host_get_server(multiplayer->host));
}

const roster *multiplayer_get_roster(const multiplayer *multiplayer) {
    return multiplayer->remote ? remote_get_roster(multiplayer->remote)
                               : server_get_roster(host_get_server(multiplayer->host));
}

role multiplayer_get_role(const multiplayer *multiplayer) {
    return multiplayer->remote ? remote_describe(multiplayer->remote).permissions.role : ROLE_ADMIN;
}

static bool send_command(multiplayer *multiplayer, const char *line, karst_error *error) {
    if (multiplayer->remote)
        return remote_send_request(multiplayer->remote, ADMIN_REQUEST_NAME,
                                   (karst_bytes){(const uint8_t *)line, strlen(line)},
                                   &(uint64_t){}, error);
    byte_buffer reply = {};
    const bool executed = host_execute(multiplayer->host, line, &reply, error);
    chat_log_add_reply(&multiplayer->chat, byte_buffer_get_bytes(&reply));
    byte_buffer_free(&reply);
    return executed;
}

static bool send_chat(multiplayer *multiplayer, const char *text, karst_error *error) {
    if (multiplayer->remote)
        return remote_send_chat(multiplayer->remote, text, error);
    server_send_chat(host_get_server(multiplayer->host), multiplayer->name, text);
    return true;
}

void multiplayer_send_line(multiplayer *multiplayer, const char *line) {
    karst_error error;
    if (!(*line == '/' ? send_command : send_chat)(multiplayer, line, &error))
        chat_log_add_notice(&multiplayer->chat, true, "%s", error.message);
}
