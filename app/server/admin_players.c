// The administrative commands on players and invites.
#include "common/failure.h"
#include "server/admin_call.h"

#include <string.h>

static bool parse_role(const char *text, role *parsed, karst_error *error) {
    for (*parsed = ROLE_VISITOR; *parsed < ROLE_COUNT; ++*parsed)
        if (strcmp(text, role_get_name(*parsed)) == 0)
            return true;
    return failure(error, KARST_ERROR_ARGUMENT, "a role is visitor, builder or admin, not '%.20s'",
                   text);
}

static void print_client(void *call, const client_info *client) {
    admin_reply(call, "%s: %s%s", client->name, role_get_name(client->role),
                client->is_headless ? ", headless" : "");
}

static void print_account(void *call, const account *account) {
    admin_reply(call, "%s: %s%s", account->name, role_get_name(account->role),
                account->is_banned ? ", banned" : "");
}

bool admin_list_players(const admin_call *call) {
    admin_call context = *call;
    if (call->arguments[0]) {
        if (strcmp(call->arguments[0], "all") != 0 || call->author->role != ROLE_ADMIN)
            return failure(call->error, KARST_ERROR_ARGUMENT,
                           "usage: players, or for an admin: players all");
        return access_list_accounts(call->admin->access, print_account, &context, call->error);
    }
    if (*call->admin->host_name)
        admin_reply(call, "%s: admin, host", call->admin->host_name);
    server_list_clients(call->admin->server, print_client, &context);
    return true;
}

// The reply could not reach a client that disconnects itself.
static bool check_target(const admin_call *call) {
    const char *name = call->arguments[0];
    if (strcmp(name, call->author->name) == 0)
        return failure(call->error, KARST_ERROR_ARGUMENT, "you cannot do that to yourself");
    return !*name || strcmp(name, call->admin->host_name) != 0 ||
           failure(call->error, KARST_ERROR_ARGUMENT, "you cannot do that to the host");
}

bool admin_kick_player(const admin_call *call) {
    const char *name = call->arguments[0];
    char reason[MAX_CLOSE_REASON_LENGTH + 1] = "kicked by an admin";
    for (int index = 1; call->arguments[index]; index++) {
        const size_t length = strlen(reason);
        snprintf(reason + length, sizeof reason - length, "%s %s", index == 1 ? ":" : "",
                 call->arguments[index]);
    }
    return check_target(call) && (server_kick(call->admin->server, name, reason)
                                      ? admin_reply(call, "Kicked %s", name)
                                      : failure(call->error, KARST_ERROR_ARGUMENT,
                                                "no player named '%s' is online", name));
}

// A ban or a role belongs to a key, which may be online under other names.
typedef struct key_update {
    server *server;
    const char *name;
    public_key key;
    role role; // ROLE_COUNT for a ban
} key_update;

// An admin with another name is skipped, since an admin invite overrides the key's settings.
static void update_client(void *context, const client_info *client) {
    const key_update *update = context;
    if (memcmp(&client->key, &update->key, sizeof update->key) != 0 ||
        (client->role == ROLE_ADMIN && strcmp(client->name, update->name) != 0))
        return;
    if (update->role == ROLE_COUNT)
        server_kick(update->server, client->name, "you are banned from this server");
    else
        server_set_role(update->server, client->name, update->role);
}

static bool update_online_clients(const admin_call *call, role role) {
    key_update update = {call->admin->server, call->arguments[0], .role = role};
    if (!access_get_key(call->admin->access, update.name, &update.key, call->error))
        return false;
    server_list_clients(update.server, update_client, &update);
    return true;
}

bool admin_ban_player(const admin_call *call) {
    const char *name = call->arguments[0];
    return check_target(call) && access_set_banned(call->admin->access, name, true, call->error) &&
           update_online_clients(call, ROLE_COUNT) && admin_reply(call, "Banned %s", name);
}

bool admin_unban_player(const admin_call *call) {
    const char *name = call->arguments[0];
    return access_set_banned(call->admin->access, name, false, call->error) &&
           admin_reply(call, "Unbanned %s", name);
}

bool admin_set_role(const admin_call *call) {
    const char *name = call->arguments[0];
    role role;
    return check_target(call) && parse_role(call->arguments[1], &role, call->error) &&
           access_set_role(call->admin->access, name, role, call->error) &&
           update_online_clients(call, role) &&
           admin_reply(call, "%s now has the %s role", name, role_get_name(role));
}

bool admin_get_invite(admin *admin, role role, url_text *url, karst_error *error) {
    invite invite = {admin->public_address, .fingerprint = *access_get_fingerprint(admin->access)};
    if (!access_get_invite(admin->access, role, &invite.token, error))
        return false;
    *url = invite_format(&invite);
    return true;
}

bool admin_show_invite(const admin_call *call) {
    role role;
    url_text url;
    return parse_role(call->arguments[0], &role, call->error) &&
           admin_get_invite(call->admin, role, &url, call->error) &&
           admin_reply(call, "%s", url.text);
}

bool admin_revoke_invite(const admin_call *call) {
    role role;
    return parse_role(call->arguments[0], &role, call->error) &&
           access_revoke_invite(call->admin->access, role, call->error) && admin_show_invite(call);
}
