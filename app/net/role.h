// What a player may do on a server. Each role includes those before it.
#pragma once

// The values are stored and sent.
typedef enum role : unsigned char {
    ROLE_VISITOR, // cannot edit
    ROLE_BUILDER,
    ROLE_ADMIN, // manages players
    ROLE_COUNT,
} role;

static inline const char *role_get_name(role role) {
    return role == ROLE_ADMIN ? "admin" : role == ROLE_BUILDER ? "builder" : "visitor";
}
