// An invite, and its URL: karst://HOST:PORT/TOKEN.FINGERPRINT, with both values in base64url.
#pragma once

#include "karst.h"

enum { INVITE_TOKEN_SIZE = 16, FINGERPRINT_SIZE = 32, HOST_SIZE = 256, INVITE_URL_SIZE = 384 };

typedef struct invite_token {
    uint8_t bytes[INVITE_TOKEN_SIZE];
} invite_token;

// The SHA-256 digest of a server's certificate.
typedef struct fingerprint {
    uint8_t bytes[FINGERPRINT_SIZE];
} fingerprint;

typedef struct network_address {
    char host[HOST_SIZE]; // a name, or an IPv4 or IPv6 address with no brackets
    uint16_t port;
} network_address;

typedef struct invite {
    network_address address;
    invite_token token;
    fingerprint fingerprint;
} invite;

typedef struct url_text {
    char text[INVITE_URL_SIZE];
} url_text;

// Parses HOST:PORT, with an IPv6 address in brackets.
[[nodiscard]] bool address_parse(const char *text, network_address *address, karst_error *error);
url_text address_format(const network_address *address);

// Sets `chosen` to the address that invites name: `text`, whose port is optional, or if that is
// nullptr `listening`, with `interface_host` in place of a wildcard.
[[nodiscard]] bool address_choose_public(const network_address *listening, const char *text,
                                         const char *interface_host, network_address *chosen,
                                         karst_error *error);

// Whether `text` has the scheme of an invite, and so is not a path.
bool is_invite_url(const char *text);

// Ignores white space around `url`. The error never quotes the token.
[[nodiscard]] bool invite_parse(const char *url, invite *invite, karst_error *error);
url_text invite_format(const invite *invite);
