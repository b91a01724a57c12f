#include "net/wire.h"

#include "common/printable_text.h"

enum { MAX_VARINT_SIZE = 10 };

static void insert_varint(byte_buffer *output, size_t offset, uint64_t value) {
    uint8_t bytes[MAX_VARINT_SIZE];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (uint8_t)(value | 0x80);
    bytes[size++] = (uint8_t)value;
    byte_buffer_insert(output, offset, bytes, size);
}

void wire_insert_length(byte_buffer *output, size_t offset) {
    insert_varint(output, offset, output->size - offset);
}

uint64_t wire_code_unsigned(wire *wire, uint64_t value, uint64_t max) {
    if (wire->output) {
        insert_varint(wire->output, wire->output->size, value);
        return value;
    }
    value = bytes_read_varint(&wire->reader, 64);
    return bytes_expect(&wire->reader, value <= max) ? value : 0;
}

int64_t wire_code_signed(wire *wire, int64_t value, int64_t min, int64_t max) {
    const uint64_t zigzag =
        wire_code_unsigned(wire, (uint64_t)value << 1 ^ (uint64_t)(value >> 63), UINT64_MAX);
    value = (int64_t)(zigzag >> 1 ^ -(zigzag & 1));
    return wire->output || bytes_expect(&wire->reader, value >= min && value <= max) ? value : 0;
}

uint64_t wire_code_fixed(wire *wire, uint64_t value, size_t size) {
    if (!wire->output)
        return bytes_read_little_endian(&wire->reader, size);
    uint8_t bytes[sizeof value];
    for (size_t index = 0; index < size; index++)
        bytes[index] = (uint8_t)(value >> 8 * index);
    byte_buffer_append(wire->output, bytes, size);
    return value;
}

double wire_code_real(wire *wire, double value, double min, double max) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    WIRE_FIXED(wire, bits);
    memcpy(&value, &bits, sizeof value);
    return wire->output || bytes_expect(&wire->reader, value >= min && value <= max) ? value : 0;
}

void wire_code_array(wire *wire, void *bytes, size_t size) {
    if (wire->output)
        byte_buffer_append(wire->output, bytes, size);
    else
        bytes_copy(&wire->reader, bytes, size);
}

void wire_code_text(wire *wire, char *text, size_t capacity) {
    const size_t length = wire_code_unsigned(wire, wire->output ? strlen(text) : 0, capacity - 1);
    wire_code_array(wire, text, length);
    if (wire->output)
        return;
    text[wire->reader.failed ? 0 : length] = '\0';
    bytes_expect(&wire->reader, strlen(text) == length);
    replace_unprintable_characters(text);
}

void wire_code_remainder(wire *wire, karst_bytes *bytes) {
    if (wire->output) {
        byte_buffer_append(wire->output, bytes->data, bytes->size);
        return;
    }
    bytes->size = bytes_get_remaining(&wire->reader);
    bytes->data = bytes_read(&wire->reader, bytes->size);
}
