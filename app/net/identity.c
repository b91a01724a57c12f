#include "net/identity.h"

#include "common/directories.h"
#include "common/failure.h"
#include "net/secret_file.h"
#include "platform/stream.h"

#include <errno.h>
#include <sodium.h>
#include <string.h>

static_assert(PUBLIC_KEY_SIZE == crypto_sign_PUBLICKEYBYTES &&
              SECRET_KEY_SIZE == crypto_sign_SECRETKEYBYTES && SIGNATURE_SIZE == crypto_sign_BYTES);

static bool initialize_sodium(karst_error *error) {
    return sodium_init() >= 0 || failure(error, KARST_ERROR_FILE, "cannot initialize libsodium");
}

bool identity_generate(identity *identity, karst_error *error) {
    return initialize_sodium(error) &&
           crypto_sign_keypair(identity->public_key.bytes, identity->secret_key) == 0;
}

// The file is the secret key alone, whose second half is the public key.
static bool write_new_key(FILE *file) {
    identity created;
    return identity_generate(&created, nullptr) &&
           fwrite(created.secret_key, SECRET_KEY_SIZE, 1, file) == 1;
}

bool identity_load(identity *identity, karst_error *error) {
    file_path path;
    if (!initialize_sodium(error) ||
        !user_directory_get_path(DIRECTORY_DATA, "identity.key", &path, error) ||
        !secret_file_create(path.text, write_new_key, error))
        return false;
    FILE *file = stream_open_read_only(path.text);
    if (!file)
        return failure(error, KARST_ERROR_FILE, "cannot read %s: %s", path.text, strerror(errno));
    uint8_t stored[SECRET_KEY_SIZE + 1];
    const size_t size = fread(stored, 1, sizeof stored, file);
    fclose(file);
    return (size == SECRET_KEY_SIZE &&
            crypto_sign_seed_keypair(identity->public_key.bytes, identity->secret_key, stored) ==
                0 &&
            sodium_memcmp(stored, identity->secret_key, SECRET_KEY_SIZE) == 0) ||
           failure(error, KARST_ERROR_DATA,
                   "%s is damaged: restore it, or delete it to play under a new name", path.text);
}

void identity_format_default_name(const identity *identity, char *name, size_t capacity) {
    const uint8_t *key = identity->public_key.bytes;
    snprintf(name, capacity, "player-%02x%02x%02x", key[0], key[1], key[2]);
}

typedef struct signed_text {
    char purpose[16];
    fingerprint server;
    challenge challenge;
} signed_text;

static signed_text make_signed_text(const fingerprint *server, const challenge *challenge) {
    return (signed_text){"karst join", *server, *challenge};
}

signature identity_sign(const identity *identity, const fingerprint *server,
                        const challenge *challenge) {
    const signed_text text = make_signed_text(server, challenge);
    signature result;
    crypto_sign_detached(result.bytes, nullptr, (const uint8_t *)&text, sizeof text,
                         identity->secret_key);
    return result;
}

bool identity_verify(const public_key *key, const fingerprint *server, const challenge *challenge,
                     const signature *signature) {
    const signed_text text = make_signed_text(server, challenge);
    return crypto_sign_verify_detached(signature->bytes, (const uint8_t *)&text, sizeof text,
                                       key->bytes) == 0;
}
