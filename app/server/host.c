#include "server/host.h"

#include "common/failure.h"
#include "net/websocket.h"
#include "platform/clock.h"
#include "platform/program/sockets.h"
#include "server/admin.h"
#include "server/script_requests.h"
#include "shared/world_location.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr double DEFAULT_AUDIT_SECONDS = 7 * 24 * 3600;

struct host {
    admin admin;
    network_address address;
    void (*chat)(void *context, const chat_message *message);
    void (*report_error)(void *context, const karst_error *error);
};

// ---- The server's hooks ----

static bool admit_client(void *context, const public_key *key, const char *name,
                         const invite_token *token, role *role, karst_error *error) {
    host *host = context;
    return access_admit(host->admin.access, key, name, token, role, error);
}

static bool validate_edit(void *context, const client_info *author, const karst_change *change,
                          karst_error *error) {
    const host *host = context;
    return author->role == ROLE_ADMIN ||
           areas_check_change(&host->admin.areas, author->name, change, error);
}

static bool handle_request(void *context, const client_info *author, const char *name,
                           karst_bytes argument, byte_buffer *reply, karst_error *error) {
    host *host = context;
    return strcmp(name, ADMIN_REQUEST_NAME) == 0
               ? admin_execute(&host->admin, author, argument, reply, error)
               : handle_script_request(host->admin.sim, author, name, argument, reply, error);
}

static void log_join(void *context, const client_info *client) {
    const host *host = context;
    admin_log(&host->admin, "joined: \"%s\" as %s%s", client->name, role_get_name(client->role),
              client->is_headless ? ", headless" : "");
}

static void log_leave(void *context, const client_info *client, const char *reason) {
    const host *host = context;
    if (client)
        admin_log(&host->admin, "left: \"%s\": %s", client->name, reason);
    else
        admin_log(&host->admin, "refused: %s", reason);
}

static void forward_chat(void *context, const chat_message *message) {
    const host *host = context;
    admin_log(&host->admin, "chat: \"%s\": %s", message->sender, message->text);
    if (host->chat)
        host->chat(host->admin.log_context, message);
}

static void forward_error(void *context, const karst_error *error) {
    const host *host = context;
    if (host->report_error)
        host->report_error(host->admin.log_context, error);
}

// ---- Opening ----

static bool open_access_list(host *host, const host_desc *desc, karst_error *error) {
    if (desc->state_directory)
        return access_open(&host->admin.access, desc->state_directory, error);
    location_text location = location_describe(desc->location);
    if (!is_database_url(desc->location) && !canonicalize_path(desc->location, location.text))
        return failure(error, KARST_ERROR_FILE, "%s: %s", desc->location, strerror(errno));
    file_path directory;
    return access_get_default_directory(location.text, &directory, error) &&
           access_open(&host->admin.access, directory.text, error);
}

static bool set_public_address(host *host, const char *text, karst_error *error) {
    char found[HOST_SIZE];
    return address_choose_public(&host->address, text,
                                 get_interface_address(found, sizeof found) ? found : "127.0.0.1",
                                 &host->admin.public_address, error);
}

static bool enable_audit_log(karst_world *world, double seconds, karst_error *error) {
    if (seconds == 0 && karst_audit_get_retention(world) > 0)
        return true;
    return karst_audit_set_retention(world, seconds == 0 ? DEFAULT_AUDIT_SECONDS : fmax(seconds, 0),
                                     error);
}

static bool open_server(host *host, const host_desc *desc, karst_error *error) {
    const access_list *access = host->admin.access;
    server_desc server_desc = {.sim = desc->sim,
                               .fingerprint = *access_get_fingerprint(access),
                               .hooks = {.admit = admit_client,
                                         .validate_edit = validate_edit,
                                         .handle_request = handle_request,
                                         .joined = log_join,
                                         .left = log_leave,
                                         .chat = forward_chat,
                                         .report_error = forward_error,
                                         .context = host},
                               .limits = desc->limits,
                               .host_name = desc->player_name};
    return websocket_listen(&server_desc.transport, &host->address,
                            access_get_certificate_path(access), error) &&
           server_open(&host->admin.server, &server_desc, error);
}

bool host_open(host **opened, const host_desc *desc, karst_error *error) {
    if (desc->player_name && !access_check_name(desc->player_name, error))
        return false;
    host *host = calloc(1, sizeof *host);
    if (!host)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the server");
    *host = (struct host){{.sim = desc->sim,
                           .opened_at = get_monotonic_seconds(),
                           .log = desc->log,
                           .log_context = desc->context},
                          desc->address,
                          desc->chat,
                          desc->report_error};
    if (desc->player_name)
        snprintf(host->admin.host_name, sizeof host->admin.host_name, "%s", desc->player_name);
    if (!*host->address.host)
        strcpy(host->address.host, "127.0.0.1");
    karst_world *world = sim_get_world(desc->sim);
    if (open_access_list(host, desc, error) && areas_load(&host->admin.areas, world, error) &&
        open_server(host, desc, error) && set_public_address(host, desc->public_address, error) &&
        enable_audit_log(world, desc->audit_seconds, error)) {
        *opened = host;
        return true;
    }
    host_close(host);
    return false;
}

void host_close(host *host) {
    if (!host)
        return;
    server_close(host->admin.server);
    areas_free(&host->admin.areas);
    access_close(host->admin.access);
    free(host);
}

server *host_get_server(const host *host) { return host->admin.server; }

network_address host_get_address(const host *host) { return host->address; }

bool host_get_invite(host *host, role role, url_text *url, karst_error *error) {
    return admin_get_invite(&host->admin, role, url, error);
}

bool host_execute(host *host, const char *line, byte_buffer *reply, karst_error *error) {
    client_info author = {.role = ROLE_ADMIN};
    memcpy(author.name, host->admin.host_name, sizeof author.name);
    return admin_execute(&host->admin, &author, (karst_bytes){(const uint8_t *)line, strlen(line)},
                         reply, error);
}
