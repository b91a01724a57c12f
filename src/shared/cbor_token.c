#include "shared/cbor_token.h"

#include "shared/utf8_text.h"

#include <cbor.h>

// ---- Callbacks of the streaming decoder ----

static void set_token(void *token, cbor_token value) { *(cbor_token *)token = value; }

static void receive_uint64(void *token, uint64_t value) {
    if (value <= INT64_MAX)
        set_token(token, (cbor_token){TOKEN_INTEGER, .integer = (int64_t)value});
}
static void receive_uint32(void *token, uint32_t value) { receive_uint64(token, value); }
static void receive_uint16(void *token, uint16_t value) { receive_uint64(token, value); }
static void receive_uint8(void *token, uint8_t value) { receive_uint64(token, value); }

static void receive_negint64(void *token, uint64_t value) {
    if (value <= INT64_MAX)
        set_token(token, (cbor_token){TOKEN_INTEGER, .integer = -1 - (int64_t)value});
}
static void receive_negint32(void *token, uint32_t value) { receive_negint64(token, value); }
static void receive_negint16(void *token, uint16_t value) { receive_negint64(token, value); }
static void receive_negint8(void *token, uint8_t value) { receive_negint64(token, value); }

static void receive_double(void *token, double value) {
    set_token(token, (cbor_token){TOKEN_FLOAT, .number = value});
}
static void receive_float(void *token, float value) { receive_double(token, value); }

static void receive_boolean(void *token, bool value) {
    set_token(token, (cbor_token){TOKEN_BOOLEAN, .boolean = value});
}
static void receive_string(void *token, cbor_data bytes, size_t size) {
    set_token(token, (cbor_token){TOKEN_STRING, .string = {bytes, size}});
}
static void receive_array(void *token, size_t count) {
    set_token(token, (cbor_token){TOKEN_ARRAY, .count = count});
}
static void receive_map(void *token, size_t count) {
    set_token(token, (cbor_token){TOKEN_MAP, .count = count});
}

static void ignore_simple(void *) {}
static void ignore_tag(void *, uint64_t) {}

static const struct cbor_callbacks callbacks = {
    .uint8 = receive_uint8,
    .uint16 = receive_uint16,
    .uint32 = receive_uint32,
    .uint64 = receive_uint64,
    .negint8 = receive_negint8,
    .negint16 = receive_negint16,
    .negint32 = receive_negint32,
    .negint64 = receive_negint64,
    .float2 = receive_float,
    .float4 = receive_float,
    .float8 = receive_double,
    .boolean = receive_boolean,
    .string = receive_string,
    .byte_string = receive_string,
    .array_start = receive_array,
    .map_start = receive_map,
    .string_start = ignore_simple,
    .byte_string_start = ignore_simple,
    .indef_array_start = ignore_simple,
    .indef_map_start = ignore_simple,
    .indef_break = ignore_simple,
    .undefined = ignore_simple,
    .null = ignore_simple,
    .tag = ignore_tag,
};

cbor_token cbor_token_read(byte_reader *reader) {
    cbor_token token = {};
    if (!bytes_expect(reader, bytes_get_remaining(reader) > 0))
        return token;
    const struct cbor_decoder_result result = cbor_stream_decode(
        reader->bytes + reader->offset, bytes_get_remaining(reader), &callbacks, &token);
    bytes_expect(reader, result.status == CBOR_DECODER_FINISHED && token.type != TOKEN_INVALID);
    return bytes_read(reader, result.read) ? token : (cbor_token){};
}

// ---- Writing ----

void cbor_writer_append(cbor_writer *writer, karst_bytes encoded) {
    writer->has_overflowed |= encoded.size > writer->capacity - writer->size;
    if (writer->has_overflowed || encoded.size == 0)
        return;
    memcpy(writer->bytes + writer->size, encoded.data, encoded.size);
    writer->size += encoded.size;
}

// Returns the size of the head, or 0 if it exceeds `capacity`.
static size_t encode_head(cbor_token token, uint8_t *output, size_t capacity) {
    switch (token.type) {
    case TOKEN_BOOLEAN:
        return cbor_encode_bool(token.boolean, output, capacity);
    case TOKEN_INTEGER:
        return token.integer < 0
                   ? cbor_encode_negint((uint64_t)(-1 - token.integer), output, capacity)
                   : cbor_encode_uint((uint64_t)token.integer, output, capacity);
    case TOKEN_FLOAT:
        return cbor_encode_double(token.number, output, capacity);
    case TOKEN_STRING:
        if (token.string.size > capacity)
            return 0;
        return is_valid_utf8(token.string.data, token.string.size)
                   ? cbor_encode_string_start(token.string.size, output, capacity)
                   : cbor_encode_bytestring_start(token.string.size, output, capacity);
    case TOKEN_ARRAY:
        return cbor_encode_array_start(token.count, output, capacity);
    case TOKEN_MAP:
        return cbor_encode_map_start(token.count, output, capacity);
    case TOKEN_INVALID:
        break;
    }
    return 0;
}

void cbor_token_write(cbor_writer *writer, cbor_token token) {
    const size_t size =
        encode_head(token, writer->bytes + writer->size, writer->capacity - writer->size);
    writer->has_overflowed |= size == 0;
    writer->size += size;
    if (token.type == TOKEN_STRING)
        cbor_writer_append(writer, token.string);
}

// No encoded key is a prefix of another, so the common length decides.
int cbor_key_compare(karst_bytes first, karst_bytes second) {
    return memcmp(first.data, second.data, first.size < second.size ? first.size : second.size);
}
