// Primitive fields. Each function either writes a value or reads and range-checks it, so one
// function describes both the encoding and the decoding of a record.
#pragma once

#include "net/byte_buffer.h"
#include "shared/byte_reader.h"

typedef struct wire {
    byte_buffer *output; // nullptr when decoding
    byte_reader reader;  // `failed` is set by the first invalid field
} wire;

// These return the value that was written or read, or 0 once decoding has failed.
uint64_t wire_code_unsigned(wire *wire, uint64_t value, uint64_t max);         // LEB128
int64_t wire_code_signed(wire *wire, int64_t value, int64_t min, int64_t max); // zigzag LEB128
uint64_t wire_code_fixed(wire *wire, uint64_t value, size_t size);             // little-endian
double wire_code_real(wire *wire, double value, double min, double max);       // binary64

#define WIRE_UNSIGNED(wire, field, max)                                                            \
    ((field) = (typeof(field))wire_code_unsigned(wire, field, max))
#define WIRE_SIGNED(wire, field, min, max)                                                         \
    ((field) = (typeof(field))wire_code_signed(wire, field, min, max))
#define WIRE_FIXED(wire, field)                                                                    \
    ((field) = (typeof(field))wire_code_fixed(wire, field, sizeof(field)))
#define WIRE_FLAG(wire, field) ((field) = wire_code_unsigned(wire, field, 1) != 0)

void wire_code_array(wire *wire, void *bytes, size_t size);

// A length and its bytes. Decoding replaces unprintable characters, so `text` is safe to display.
void wire_code_text(wire *wire, char *text, size_t capacity);

// All remaining bytes. Decoding points into the input.
void wire_code_remainder(wire *wire, karst_bytes *bytes);

// Inserts at `offset` the number of bytes that follow it in `output`.
void wire_insert_length(byte_buffer *output, size_t offset);
