// A bounds-checked cursor over untrusted bytes. Failure is sticky: afterwards every read returns
// zero or null and consumes nothing, so a parser need only check `failed` before it loops or acts.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct byte_reader {
    const uint8_t *bytes;
    size_t size, offset;
    bool failed;
} byte_reader;

// Unchecked loads of an unsigned integer of `width` bytes, at most 8.
static inline uint64_t load_little_endian(const uint8_t *bytes, size_t width) {
    uint64_t value = 0;
    for (size_t index = 0; index < width; index++)
        value |= (uint64_t)bytes[index] << 8 * index;
    return value;
}

static inline uint64_t load_big_endian(const uint8_t *bytes, size_t width) {
    uint64_t value = 0;
    for (size_t index = 0; index < width; index++)
        value = value << 8 | bytes[index];
    return value;
}

static inline byte_reader bytes_make_reader(const void *bytes, size_t size) {
    return (byte_reader){.bytes = bytes, .size = size};
}

static inline size_t bytes_get_remaining(const byte_reader *reader) {
    return reader->size - reader->offset;
}

// Fails the reader unless `condition` holds. Returns false if it has failed, now or earlier.
static inline bool bytes_expect(byte_reader *reader, bool condition) {
    reader->failed |= !condition;
    return condition && !reader->failed;
}

// Consumes `size` bytes and returns a pointer to them.
static inline const uint8_t *bytes_read(byte_reader *reader, size_t size) {
    if (!bytes_expect(reader, size <= bytes_get_remaining(reader)))
        return nullptr;
    reader->offset += size;
    return reader->bytes + (reader->offset - size);
}

// Leaves `destination` unchanged on failure.
static inline void bytes_copy(byte_reader *reader, void *destination, size_t size) {
    const uint8_t *source = bytes_read(reader, size);
    if (source)
        memcpy(destination, source, size);
}

static inline uint64_t bytes_read_little_endian(byte_reader *reader, size_t width) {
    const uint8_t *bytes = bytes_read(reader, width);
    return bytes ? load_little_endian(bytes, width) : 0;
}

// Unsigned LEB128. Fails if the value does not end within `max_bits` bits, rounded up to a byte.
static inline uint64_t bytes_read_varint(byte_reader *reader, int max_bits) {
    if (__builtin_expect(!reader->failed && reader->offset < reader->size &&
                             reader->bytes[reader->offset] < 0x80,
                         true))
        return reader->bytes[reader->offset++];
    uint64_t value = 0;
    for (int shift = 0; shift < max_bits && !reader->failed && reader->offset < reader->size;
         shift += 7) {
        const uint8_t byte = reader->bytes[reader->offset++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    reader->failed = true;
    return 0;
}
