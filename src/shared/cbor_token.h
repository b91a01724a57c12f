// Reads and writes the subset of CBOR that cell metadata uses, a token at a time. Nothing
// allocates.
#pragma once

#include "karst.h"
#include "shared/byte_reader.h"

typedef enum cbor_token_type : uint8_t {
    TOKEN_INVALID,
    TOKEN_BOOLEAN,
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_STRING, // text if it is valid UTF-8, and otherwise bytes
    TOKEN_ARRAY,  // followed by `count` values
    TOKEN_MAP,    // followed by `count` pairs of a key and a value
} cbor_token_type;

typedef struct cbor_token {
    cbor_token_type type;
    union {
        bool boolean;
        int64_t integer;
        double number;
        karst_bytes string;
        uint64_t count;
    };
} cbor_token;

// Returns TOKEN_INVALID and fails `reader` if its next token is truncated or outside the subset.
cbor_token cbor_token_read(byte_reader *reader);

// Writes to an array of fixed capacity. `has_overflowed` is sticky.
typedef struct cbor_writer {
    uint8_t *bytes;
    size_t capacity, size;
    bool has_overflowed;
} cbor_writer;

// Integers and lengths get their shortest form, and floats 64 bits.
void cbor_token_write(cbor_writer *writer, cbor_token token);

// Appends bytes that are already encoded.
void cbor_writer_append(cbor_writer *writer, karst_bytes encoded);

// The order of keys in a deterministic encoding. Each argument starts with an encoded key.
int cbor_key_compare(karst_bytes first, karst_bytes second);
