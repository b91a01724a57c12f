#include "grid/metadata_value.h"

#include "base/result.h"
#include "shared/cbor_token.h"

#include <math.h>

static bool is_container(cbor_token token) {
    return token.type == TOKEN_ARRAY || token.type == TOKEN_MAP;
}

// Advances past one value, within which containers may nest `max_depth` deep. Returns its first
// token.
// NOLINTNEXTLINE(misc-no-recursion): bounded by `max_depth`
static cbor_token skip_value(byte_reader *reader, int max_depth) {
    const cbor_token token = cbor_token_read(reader);
    if (!is_container(token) || !bytes_expect(reader, max_depth > 0))
        return token;
    for (uint64_t index = 0; index < token.count && !reader->failed; index++) {
        if (token.type == TOKEN_MAP) {
            const cbor_token key = skip_value(reader, 0);
            bytes_expect(reader, key.type != TOKEN_FLOAT || !isnan(key.number));
        }
        skip_value(reader, max_depth - 1);
    }
    return token;
}

static bool fail_too_large(karst_error *error) {
    return fail(error, KARST_ERROR_LIMIT, "the metadata is too large: the limit is %d bytes a cell",
                KARST_MAX_METADATA_BYTES);
}

bool metadata_validate(karst_bytes value, karst_error *error) {
    if (value.size > KARST_MAX_METADATA_BYTES)
        return fail_too_large(error);
    byte_reader reader = bytes_make_reader(value.data, value.size);
    return value.size == 0 ||
           (is_container(skip_value(&reader, KARST_MAX_METADATA_DEPTH)) &&
            bytes_expect(&reader, bytes_get_remaining(&reader) == 0)) ||
           fail(error, KARST_ERROR_ARGUMENT,
                "the metadata is not one CBOR map or array of supported types, nested at most %d "
                "deep: see byte %zu",
                KARST_MAX_METADATA_DEPTH, reader.offset);
}

typedef struct map_pair {
    cbor_token key, value;
    karst_bytes encoded;
} map_pair;

static map_pair read_pair(byte_reader *reader) {
    const size_t start = reader->offset;
    map_pair pair = {.key = skip_value(reader, 0)};
    pair.value = skip_value(reader, KARST_MAX_METADATA_DEPTH);
    pair.encoded = (karst_bytes){reader->bytes + start, reader->offset - start};
    return pair;
}

static bool has_key(const map_pair *pair, const char *key) {
    return pair->key.type == TOKEN_STRING && pair->key.string.size == strlen(key) &&
           memcmp(pair->key.string.data, key, pair->key.string.size) == 0;
}

bool karst_metadata_get_string(karst_bytes metadata, const char *key, karst_bytes *value) {
    byte_reader reader = bytes_make_reader(metadata.data, metadata.size);
    const cbor_token map = cbor_token_read(&reader);
    for (uint64_t index = 0; map.type == TOKEN_MAP && index < map.count && !reader.failed;
         index++) {
        const map_pair pair = read_pair(&reader);
        if (has_key(&pair, key) && pair.value.type == TOKEN_STRING) {
            *value = pair.value.string;
            return true;
        }
    }
    return false;
}

static void write_string(cbor_writer *writer, karst_bytes string) {
    cbor_token_write(writer, (cbor_token){TOKEN_STRING, .string = string});
}

// The pair is inserted in sorted order, so that a deterministic encoding stays one.
bool karst_metadata_set_string(karst_bytes metadata, const char *key, karst_bytes value,
                               void *storage, karst_bytes *changed, karst_error *error) {
    if (!metadata_validate(metadata, error))
        return false;
    byte_reader reader = bytes_make_reader(metadata.data, metadata.size);
    const cbor_token map =
        metadata.size ? cbor_token_read(&reader) : (cbor_token){TOKEN_MAP, .count = 0};
    if (map.type != TOKEN_MAP)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "cannot set the field '%.64s': the metadata is an array, not a map", key);

    const karst_bytes key_string = {key, strlen(key)};
    cbor_writer encoded_key = {storage, .capacity = KARST_MAX_METADATA_BYTES};
    write_string(&encoded_key, key_string);
    uint64_t preceding_count = 0, kept_count = 0;
    for (byte_reader counter = reader; bytes_get_remaining(&counter);) {
        const map_pair pair = read_pair(&counter);
        kept_count += !has_key(&pair, key);
        preceding_count +=
            !has_key(&pair, key) &&
            cbor_key_compare(pair.encoded, (karst_bytes){storage, encoded_key.size}) < 0;
    }

    cbor_writer writer = {storage, .capacity = KARST_MAX_METADATA_BYTES};
    cbor_token_write(&writer, (cbor_token){TOKEN_MAP, .count = kept_count + 1});
    for (uint64_t index = 0; index <= kept_count; index++) {
        if (index == preceding_count) {
            write_string(&writer, key_string);
            write_string(&writer, value);
            continue;
        }
        map_pair pair = read_pair(&reader);
        while (has_key(&pair, key))
            pair = read_pair(&reader);
        cbor_writer_append(&writer, pair.encoded);
    }
    if (writer.has_overflowed)
        return fail_too_large(error);
    *changed = (karst_bytes){storage, writer.size};
    return true;
}
