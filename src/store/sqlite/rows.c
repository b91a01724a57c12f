#include "store/sqlite/rows.h"

#include "base/compression.h"
#include "store/errors.h"

#include <xxhash.h>

enum { CHECKSUM_BYTES = sizeof(XXH64_hash_t), V1_KEYS_PER_MANIFEST_PART = 256 };

static uint64_t compute_checksum(const char *key, blob value) {
    return XXH3_64bits_withSeed(value.bytes, value.size, XXH3_64bits(key, strlen(key)));
}

uint64_t row_get_checksum(const uint8_t *row) {
    uint64_t checksum;
    memcpy(&checksum, row, sizeof checksum);
    return checksum;
}

blob row_get_value(const char *key, blob row) {
    if (row.size <= CHECKSUM_BYTES)
        return (blob){};
    blob value = {row.bytes + CHECKSUM_BYTES, row.size - CHECKSUM_BYTES};
    return row_get_checksum(row.bytes) == compute_checksum(key, value) ? value : (blob){};
}

static const char *get_name(const connection *connection) {
    return connection_get_desc(connection)->name;
}

bool rows_read_copy(connection *connection, table table, const char *key, buffer *scratch,
                    blob *value, karst_error *error) {
    karst_error cause;
    *value = (blob){};
    if (!connection_get(connection, table, key, scratch, &cause))
        return ignore_damage(&cause, error) && fail_unreadable(get_name(connection), key, error);
    *value = row_get_value(key, (blob){scratch->bytes, scratch->size});
    return value->bytes || !scratch->size || fail_unreadable(get_name(connection), key, error);
}

// A key is absent if no copy is intact and one table is readable and lacks it. A damaged B-tree
// page thus fails only the keys that it holds and that have no replica.
bool rows_read(connection *connection, const char *key, buffer *scratch, blob *value,
               karst_error *error) {
    bool is_absent = false, is_corrupt = false;
    for (int table = 0; table < row_count_copies(key); table++) {
        karst_error cause;
        bool ok = rows_read_copy(connection, (enum table)table, key, scratch, value, &cause);
        if (value->bytes)
            return true;
        if (!ok && !ignore_damage(&cause, error))
            return false;
        is_absent |= ok;
        is_corrupt |= scratch->size > 0;
    }
    return (is_absent && !is_corrupt) || fail_unreadable(get_name(connection), key, error);
}

bool rows_write(connection *connection, const char *key, blob value, buffer *scratch,
                superblock *totals, karst_error *error) {
    const uint64_t checksum = value.bytes ? compute_checksum(key, value) : 0;
    blob row = {};
    if (value.bytes) {
        buffer_clear(scratch);
        buffer_append(scratch, &checksum, sizeof checksum);
        buffer_append(scratch, value.bytes, value.size);
        if (scratch->failed)
            return fail_memory(error);
        row = (blob){scratch->bytes, scratch->size};
    }
    bool existed = false;
    for (int table = 0; table < row_count_copies(key); table++) {
        uint64_t old_checksum;
        if (!connection_put(connection, (enum table)table, key, row, &old_checksum, error))
            return false;
        existed |= old_checksum != 0;
        totals->checksum_total += checksum - old_checksum;
    }
    totals->key_count += (uint64_t)(value.bytes != nullptr) - existed;
    return true;
}

bool superblock_parse(heap *heap, const char *name, blob value, superblock *parsed,
                      karst_error *error) {
    ZSTD_DCtx *decompressor = zstd_create_decompressor(heap);
    if (!decompressor)
        return fail_memory(error);
    uint8_t bytes[256] = {}; // a later version's may be longer
    size_t size = ZSTD_decompressDCtx(decompressor, bytes, sizeof bytes, value.bytes, value.size);
    ZSTD_freeDCtx(decompressor);
    memcpy(parsed, bytes, sizeof *parsed);
    if (parsed->format_version > WORLD_FORMAT_VERSION)
        return fail_newer(name, (uint32_t)parsed->format_version, error);
    if (parsed->format_version == 1) // it does not count the parts of its key manifest
        parsed->key_count +=
            (parsed->key_count + V1_KEYS_PER_MANIFEST_PART - 1) / V1_KEYS_PER_MANIFEST_PART;
    return (size == sizeof *parsed && parsed->format_version > 0) ||
           fail_unreadable(name, SUPERBLOCK_KEY, error);
}

bool superblock_read(connection *connection, superblock *parsed, karst_error *error) {
    buffer scratch = {.heap = connection_get_desc(connection)->heap};
    blob value;
    bool ok = rows_read(connection, SUPERBLOCK_KEY, &scratch, &value, error) &&
              superblock_parse(scratch.heap, get_name(connection), value, parsed, error);
    buffer_free(&scratch);
    return ok;
}

bool superblock_write(connection *connection, superblock totals, karst_error *error) {
    buffer scratch = {.heap = connection_get_desc(connection)->heap};
    ZSTD_CCtx *compressor = zstd_create_compressor(scratch.heap);
    if (!compressor)
        return fail_memory(error);
    uint8_t frame[ZSTD_COMPRESSBOUND(sizeof totals)];
    size_t size = ZSTD_compressCCtx(compressor, frame, sizeof frame, &totals, sizeof totals, 1);
    ZSTD_freeCCtx(compressor);
    bool ok = (!ZSTD_isError(size) || fail_memory(error)) &&
              rows_write(connection, SUPERBLOCK_KEY, (blob){frame, size}, &scratch, &(superblock){},
                         error) &&
              connection_set_version(connection, (uint32_t)totals.format_version, error);
    buffer_free(&scratch);
    return ok;
}
