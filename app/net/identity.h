// A player's identity: an Ed25519 key pair, which answers a server's challenge.
#pragma once

#include "net/invite.h"

enum { PUBLIC_KEY_SIZE = 32, SECRET_KEY_SIZE = 64, CHALLENGE_SIZE = 32, SIGNATURE_SIZE = 64 };

typedef struct public_key {
    uint8_t bytes[PUBLIC_KEY_SIZE];
} public_key;

typedef struct challenge {
    uint8_t bytes[CHALLENGE_SIZE];
} challenge;

typedef struct signature {
    uint8_t bytes[SIGNATURE_SIZE];
} signature;

typedef struct identity {
    public_key public_key;
    uint8_t secret_key[SECRET_KEY_SIZE];
} identity;

// Creates an identity that is not stored.
[[nodiscard]] bool identity_generate(identity *identity, karst_error *error);

// Loads the identity in the user's data directory, and creates it on first use.
[[nodiscard]] bool identity_load(identity *identity, karst_error *error);

// Writes the name of a player who has chosen none.
void identity_format_default_name(const identity *identity, char *name, size_t capacity);

// The signature covers `server`, so that one server cannot relay another's challenge.
signature identity_sign(const identity *identity, const fingerprint *server,
                        const challenge *challenge);
[[nodiscard]] bool identity_verify(const public_key *key, const fingerprint *server,
                                   const challenge *challenge, const signature *signature);
