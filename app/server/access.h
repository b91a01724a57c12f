// Who may join a server: its invites, names, roles and bans. They are kept in the server's state
// directory with its certificate, and never in the world, since worlds get shared.
#pragma once

#include "common/directories.h"
#include "net/identity.h"
#include "net/role.h"

enum { MAX_NAME_LENGTH = 48, MAX_NAMES_PER_KEY = 64 }; // the first is in bytes

typedef struct access_list access_list;

// Sets `directory` to the default state directory of the world that `location` identifies, and
// creates it. `location` is a canonical path, or a database URL with no password.
[[nodiscard]] bool access_get_default_directory(const char *location, file_path *directory,
                                                karst_error *error);

// Creates whatever is missing in `directory`, and the directory itself.
[[nodiscard]] bool access_open(access_list **opened, const char *directory, karst_error *error);
void access_close(access_list *access); // `access` may be nullptr

const char *access_get_certificate_path(const access_list *access);
const fingerprint *access_get_fingerprint(const access_list *access);

// Fails unless `name` is printable UTF-8 of 1 to MAX_NAME_LENGTH bytes, with no space at either
// end.
[[nodiscard]] bool access_check_name(const char *name, karst_error *error);

// Decides whether the verified `key` may join as `name`, which then belongs to that key whatever
// its ASCII case. `role` is that of the invite, unless an admin has set one for the key. An admin
// invite overrides that and a ban, so that an owner cannot be locked out. `error` is for the
// player.
[[nodiscard]] bool access_admit(access_list *access, const public_key *key, const char *name,
                                const invite_token *token, role *role, karst_error *error);

// Each applies to the key that owns `name`, and so to all of its names.
[[nodiscard]] bool access_set_role(access_list *access, const char *name, role role,
                                   karst_error *error);
[[nodiscard]] bool access_set_banned(access_list *access, const char *name, bool is_banned,
                                     karst_error *error);

// Sets `key` to the one that owns `name`, or to zeros.
[[nodiscard]] bool access_get_key(access_list *access, const char *name, public_key *key,
                                  karst_error *error);

// Gives `name` the case in which its player joined, if any has. Names are unique in any case.
[[nodiscard]] bool access_restore_case(access_list *access, char *name, karst_error *error);

// Sets `token` to the current invite of `role`. A revoked one admits nobody, and is replaced.
[[nodiscard]] bool access_get_invite(access_list *access, role role, invite_token *token,
                                     karst_error *error);
[[nodiscard]] bool access_revoke_invite(access_list *access, role role, karst_error *error);

typedef struct account {
    const char *name;
    role role; // at its last admission, or as set since
    bool is_banned;
} account;

// Calls `visit` for each name, in alphabetical order.
[[nodiscard]] bool access_list_accounts(access_list *access,
                                        void (*visit)(void *context, const account *account),
                                        void *context, karst_error *error);
