// Administration: text commands that inspect and manage a hosted server.
#pragma once

#include "server/access.h"
#include "server/areas.h"
#include "server/server.h"

enum { MAX_ADMIN_LINE_LENGTH = 4095 };

typedef struct admin {
    sim *sim;
    server *server; // nullptr while playing alone, when only `help` and mods' commands exist
    access_list *access;
    area_list areas;
    network_address public_address;
    char host_name[PLAYER_NAME_SIZE];             // empty on a dedicated server
    double opened_at;                             // on the monotonic clock
    void (*log)(void *context, const char *line); // may be nullptr
    void *log_context;
} admin;

// Executes the untrusted `line` within the role of `author`, whose `player` is nullptr for the
// hosting player. Words are separated by spaces. Double quotes enclose a word that has any, and a
// backslash escapes the next character.
[[nodiscard]] bool admin_execute(admin *admin, const client_info *author, karst_bytes line,
                                 byte_buffer *reply, karst_error *error);

// Whether `name` is a built-in command, or that of a mod of `sim`.
bool admin_has_command(sim *sim, const char *name);

[[nodiscard]] bool admin_get_invite(admin *admin, role role, url_text *url, karst_error *error);

void admin_log(const admin *admin, const char *format, ...) __attribute__((format(printf, 2, 3)));
