// The servers that the user has joined, and the name that they last played under. An invite is a
// secret, so only its owner can read the file.
#pragma once

#include "net/invite.h"
#include "sim/command.h"

enum { MAX_SERVER_COUNT = 64 };

typedef struct server_entry {
    invite invite;
    char name[PLAYER_NAME_SIZE]; // of the player
} server_entry;

typedef struct server_list {
    char name[PLAYER_NAME_SIZE];            // derived from the identity until one is chosen
    server_entry entries[MAX_SERVER_COUNT]; // the most recently joined first
    int count;
} server_list;

// A missing file is an empty list.
[[nodiscard]] bool server_list_load(server_list *list, karst_error *error);

// Returns the name that was last used with `url`, or else anywhere. `url` may be invalid.
const char *server_list_find_name(const server_list *list, const char *url);

// Each of these reloads `list`, changes it and saves it. A nullptr `invite` stores only `name`.
[[nodiscard]] bool server_list_remember(server_list *list, const invite *invite, const char *name,
                                        karst_error *error);
[[nodiscard]] bool server_list_forget(server_list *list, invite invite, karst_error *error);
