#include "replication/definition_codec.h"

#include "base/compression.h"
#include "base/result.h"
#include "pack/built_in_pack.h"
#include "shared/byte_reader.h"
#include "store/store.h"

#include <xxhash.h>

static constexpr char SIGNATURE[] = {'K', 'R', 'S', 'D'};
enum { FORM_FULL = 1, FORM_COMPACT = 2 };

static karst_bytes get_encoded_baseline(void) {
    size_t size = 0;
    const uint8_t *bytes = snapshot_file(SNAPSHOT_BASELINE, &size);
    return (karst_bytes){bytes, bytes ? size : 0};
}

uint64_t karst_definition_get_baseline(void) {
    const karst_bytes baseline = get_encoded_baseline();
    return XXH3_64bits(baseline.data, baseline.size);
}

static karst_status decompress_body(byte_reader header, const buffer *prefix, buffer *body) {
    ZSTD_DCtx *decompressor = zstd_create_decompressor(body->heap);
    const karst_status status =
        !decompressor ||
                ZSTD_isError(ZSTD_DCtx_refPrefix(decompressor, prefix->bytes, prefix->size))
            ? KARST_ERROR_MEMORY
            : zstd_read_frame(&decompressor, header.bytes + header.offset,
                              bytes_get_remaining(&header), STORE_MAX_VALUE_BYTES, body);
    ZSTD_freeDCtx(decompressor);
    return status;
}

// Sets `prefix` to the body of the baseline, if this build has one. Returns false if out of memory.
static bool load_baseline(buffer *prefix) {
    const karst_bytes baseline = get_encoded_baseline();
    byte_reader header = bytes_make_reader(baseline.data, baseline.size);
    return !bytes_read(&header, sizeof SIGNATURE + 1) ||
           decompress_body(header, &(buffer){}, prefix) == KARST_OK;
}

bool definition_encode(world_metadata metadata, bool is_compact, buffer *output,
                       karst_error *error) {
    buffer body = {.heap = output->heap};
    BUFFER_APPEND(int64_t, &body, metadata.seed);
    BUFFER_APPEND(uint64_t, &body, metadata.recipe.size);
    buffer_append(&body, metadata.recipe.bytes, metadata.recipe.size);
    buffer_append(&body, metadata.pack.bytes, metadata.pack.size);
    buffer_append(output, SIGNATURE, sizeof SIGNATURE);
    BUFFER_APPEND(uint8_t, output, is_compact ? FORM_COMPACT : FORM_FULL);
    if (is_compact)
        buffer_append(output, &(uint64_t){karst_definition_get_baseline()}, sizeof(uint64_t));
    buffer prefix = {.heap = output->heap};
    ZSTD_CCtx *compressor = nullptr;
    const bool ok = !body.failed && (!is_compact || load_baseline(&prefix)) &&
                    zstd_append_prefixed_frame(&compressor, (blob){prefix.bytes, prefix.size},
                                               body.bytes, body.size, output);
    ZSTD_freeCCtx(compressor);
    buffer_free(&prefix);
    buffer_free(&body);
    return ok || fail_memory(error);
}

bool definition_decode(karst_bytes encoded, buffer *storage, world_metadata *metadata,
                       karst_error *error) {
    byte_reader header = bytes_make_reader(encoded.data, encoded.size);
    const uint8_t *signature = bytes_read(&header, sizeof SIGNATURE);
    const uint64_t form = bytes_read_little_endian(&header, 1);
    const bool is_compact =
        form == FORM_COMPACT &&
        bytes_read_little_endian(&header, sizeof(uint64_t)) == karst_definition_get_baseline();
    if ((form != FORM_FULL && !is_compact) || memcmp(signature, SIGNATURE, sizeof SIGNATURE) != 0)
        return fail(error, KARST_ERROR_DATA,
                    "the definition is not from karst_definition_encode of this version");
    buffer prefix = {.heap = storage->heap};
    const karst_status status = !is_compact || load_baseline(&prefix)
                                    ? decompress_body(header, &prefix, storage)
                                    : KARST_ERROR_MEMORY;
    buffer_free(&prefix);
    if (status == KARST_ERROR_MEMORY)
        return fail_memory(error);
    byte_reader reader = bytes_make_reader(storage->bytes, status == KARST_OK ? storage->size : 0);
    metadata->seed = (int64_t)bytes_read_little_endian(&reader, sizeof(int64_t));
    metadata->recipe.size = bytes_read_little_endian(&reader, sizeof(uint64_t));
    metadata->recipe.bytes = (uint8_t *)bytes_read(&reader, metadata->recipe.size);
    metadata->pack.size = bytes_get_remaining(&reader);
    metadata->pack.bytes = (uint8_t *)bytes_read(&reader, metadata->pack.size);
    return !reader.failed ||
           fail(error, KARST_ERROR_DATA, "the definition is truncated or corrupt");
}
