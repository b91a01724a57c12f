// Strings in the encodings of descriptions, submissions and stocks.
#pragma once

#include "common/printable_text.h"
#include "shared/cbor_token.h"

static inline bool token_equals(cbor_token token, const char *text) {
    return token.type == TOKEN_STRING && token.string.size == strlen(text) &&
           memcmp(token.string.data, text, token.string.size) == 0;
}

static inline bool token_is_number(cbor_token token) {
    return token.type == TOKEN_INTEGER || token.type == TOKEN_FLOAT;
}

static inline double token_get_number(cbor_token token) {
    return token.type == TOKEN_INTEGER ? (double)token.integer : token.number;
}

static inline void write_string_token(cbor_writer *writer, const char *text) {
    cbor_token_write(writer, (cbor_token){TOKEN_STRING, .string = {text, strlen(text)}});
}

// Copies the string `token` and a terminator to `text`, and replaces what is unprintable. The copy
// is no larger than the token's encoding.
static inline void token_copy_text(cbor_token token, char *text, bool keeps_line_breaks) {
    const char *source = token.string.data;
    for (size_t index = 0; index < token.string.size; index++)
        text[index] = (char)(source[index] ? source[index] : '?');
    text[token.string.size] = '\0';
    replace_unprintable_characters(text);
    for (size_t index = 0; keeps_line_breaks && index < token.string.size; index++)
        if (source[index] == '\n')
            text[index] = '\n';
}

// `text` is valid UTF-8.
static inline size_t count_characters(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}
