// One administrative command being executed, and the handlers. It is private to this directory.
#pragma once

#include "server/admin.h"

typedef struct admin_call {
    admin *admin;
    karst_world *world;
    const client_info *author;
    char *const *arguments; // printable words. nullptr ends them
    byte_buffer *reply;
    karst_error *error;
} admin_call;

// Appends one line to the reply, and returns true.
bool admin_reply(const admin_call *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// ---- admin_players.c ----

bool admin_list_players(const admin_call *call);
bool admin_kick_player(const admin_call *call);
bool admin_ban_player(const admin_call *call);
bool admin_unban_player(const admin_call *call);
bool admin_set_role(const admin_call *call);
bool admin_show_invite(const admin_call *call);
bool admin_revoke_invite(const admin_call *call);

// ---- admin_world.c ----

bool admin_protect_area(const admin_call *call);
bool admin_unprotect_area(const admin_call *call);
bool admin_list_areas(const admin_call *call);
bool admin_list_cell_changes(const admin_call *call);
bool admin_roll_back_player(const admin_call *call);
bool admin_show_status(const admin_call *call);
