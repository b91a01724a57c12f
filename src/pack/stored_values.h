// The integers and names of a stored pack. Integers are little-endian, and a name is its length in
// one byte, then its bytes.
#pragma once

#include "grid/content.h"
#include "shared/byte_reader.h"

#include <string.h>

static inline void write_integer(buffer *output, size_t number, int width) {
    for (int byte = 0; byte < width; byte++)
        BUFFER_APPEND(uint8_t, output, (uint8_t)(number >> 8 * byte));
}

static inline void write_name(buffer *output, const char *name) {
    write_integer(output, strlen(name), 1);
    buffer_append(output, name, strlen(name));
}

// Fails the reader unless the value is less than `end`.
static inline uint32_t read_integer_below(byte_reader *reader, size_t width, size_t end) {
    const uint64_t number = bytes_read_little_endian(reader, width);
    return bytes_expect(reader, number < end) ? (uint32_t)number : 0;
}

static inline void read_optional_name(byte_reader *reader, char name[NAME_SIZE]) {
    size_t length = read_integer_below(reader, 1, NAME_SIZE);
    bytes_copy(reader, name, length);
    bytes_expect(reader, strlen(name) == length);
}

static inline void read_name(byte_reader *reader, char name[NAME_SIZE]) {
    read_optional_name(reader, name);
    bytes_expect(reader, name[0]);
}
