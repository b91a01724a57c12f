#include "net/invite.h"

#include "common/failure.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCHEME "karst://"
#define WHITE_SPACE " \t\r\n"
#define DIGITS "0123456789"
#define HOST_CHARACTERS DIGITS ".-_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

constexpr int BASE64_VARIANT = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

// Returns the end of the address at the start of `text`, or nullptr if there is none.
static const char *read_address(const char *text, network_address *address) {
    const bool is_bracketed = *text == '[';
    const char *host = text + is_bracketed;
    const size_t length = strspn(host, is_bracketed ? DIGITS "abcdefABCDEF:." : HOST_CHARACTERS);
    const char *separator = is_bracketed ? "]:" : ":";
    if (length == 0 || length >= HOST_SIZE ||
        strncmp(host + length, separator, strlen(separator)) != 0)
        return nullptr;
    const char *digits = host + length + strlen(separator);
    const size_t digit_count = strspn(digits, DIGITS);
    const unsigned long port = strtoul(digits, nullptr, 10);
    if (digit_count == 0 || port > UINT16_MAX)
        return nullptr;
    *address = (network_address){.port = (uint16_t)port};
    memcpy(address->host, host, length);
    return digits + digit_count;
}

bool address_parse(const char *text, network_address *address, karst_error *error) {
    const char *end = read_address(text, address);
    return (end && !*end) ||
           failure(error, KARST_ERROR_ARGUMENT,
                   "'%s' is not HOST:PORT with a port from 0 to 65535, such as 127.0.0.1:7100",
                   text);
}

bool address_choose_public(const network_address *listening, const char *text,
                           const char *interface_host, network_address *chosen,
                           karst_error *error) {
    if (text) {
        char with_port[HOST_SIZE + 8];
        snprintf(with_port, sizeof with_port, "%s:%d", text, listening->port);
        return address_parse(with_port, chosen, nullptr) || address_parse(text, chosen, error);
    }
    *chosen = *listening;
    if (strcmp(listening->host, "0.0.0.0") == 0 || strcmp(listening->host, "::") == 0)
        snprintf(chosen->host, sizeof chosen->host, "%s", interface_host);
    return true;
}

url_text address_format(const network_address *address) {
    url_text formatted;
    snprintf(formatted.text, sizeof formatted.text,
             strchr(address->host, ':') ? "[%s]:%d" : "%s:%d", address->host, address->port);
    return formatted;
}

bool is_invite_url(const char *text) {
    return strncmp(text + strspn(text, WHITE_SPACE), SCHEME, strlen(SCHEME)) == 0;
}

// Decodes exactly `size` bytes after `separator`. Returns their end, or nullptr if `text` is
// nullptr or has no such field.
static const char *read_field(const char *text, char separator, uint8_t *bytes, size_t size) {
    if (!text || *text != separator)
        return nullptr;
    text++;
    size_t decoded_size;
    const char *end;
    return sodium_base642bin(bytes, size, text, strlen(text), nullptr, &decoded_size, &end,
                             BASE64_VARIANT) == 0 &&
                   decoded_size == size
               ? end
               : nullptr;
}

bool invite_parse(const char *url, invite *invite, karst_error *error) {
    if (!is_invite_url(url))
        return failure(error, KARST_ERROR_ARGUMENT, "an invite starts with " SCHEME);
    const char *at = read_address(strstr(url, SCHEME) + strlen(SCHEME), &invite->address);
    if (!at)
        return failure(error, KARST_ERROR_ARGUMENT, "the invite has no valid HOST:PORT");
    at = read_field(at, '/', invite->token.bytes, INVITE_TOKEN_SIZE);
    at = read_field(at, '.', invite->fingerprint.bytes, FINGERPRINT_SIZE);
    return (at && !at[strspn(at, WHITE_SPACE)]) ||
           failure(error, KARST_ERROR_ARGUMENT,
                   "the invite for %s is incomplete or mistyped: copy the whole URL",
                   address_format(&invite->address).text);
}

url_text invite_format(const invite *invite) {
    char token[sodium_base64_ENCODED_LEN(INVITE_TOKEN_SIZE, BASE64_VARIANT)];
    char digest[sodium_base64_ENCODED_LEN(FINGERPRINT_SIZE, BASE64_VARIANT)];
    sodium_bin2base64(token, sizeof token, invite->token.bytes, INVITE_TOKEN_SIZE, BASE64_VARIANT);
    sodium_bin2base64(digest, sizeof digest, invite->fingerprint.bytes, FINGERPRINT_SIZE,
                      BASE64_VARIANT);
    url_text url;
    snprintf(url.text, sizeof url.text, SCHEME "%.270s/%s.%s",
             address_format(&invite->address).text, token, digest);
    return url;
}
