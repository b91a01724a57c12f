#include "base/compression.h"

#include <string.h>

// The higher level has a window that reaches across a prefix of some megabytes.
enum { COMPRESSION_LEVEL = 1, PREFIXED_COMPRESSION_LEVEL = 9 };

bool zstd_append_frame(ZSTD_CCtx **compressor, const void *bytes, size_t size, buffer *output) {
    return zstd_append_prefixed_frame(compressor, (blob){}, bytes, size, output);
}

bool zstd_append_prefixed_frame(ZSTD_CCtx **compressor, blob prefix, const void *bytes, size_t size,
                                buffer *output) {
    const size_t start = output->size, capacity = ZSTD_compressBound(size);
    void *frame = buffer_extend(output, capacity);
    if (!frame || (!*compressor && !(*compressor = zstd_create_compressor(output->heap))))
        return false;
    const size_t frame_size = ZSTD_compress_usingDict(
        *compressor, frame, capacity, bytes, size, prefix.bytes, prefix.size,
        prefix.size ? PREFIXED_COMPRESSION_LEVEL : COMPRESSION_LEVEL);
    output->size = start + (ZSTD_isError(frame_size) ? 0 : frame_size);
    return !ZSTD_isError(frame_size);
}

// The magic number excludes skippable frames and pre-release formats.
karst_status zstd_read_frame(ZSTD_DCtx **decompressor, const void *frame, size_t frame_size,
                             size_t max_size, buffer *output) {
    const uint32_t magic = ZSTD_MAGICNUMBER;
    const uint64_t size = ZSTD_getFrameContentSize(frame, frame_size); // errors are huge
    if (frame_size < sizeof magic || memcmp(frame, &magic, sizeof magic) != 0 || size > max_size)
        return KARST_ERROR_DATA;
    buffer_clear(output);
    if (!buffer_extend(output, size + 1) ||
        (!*decompressor && !(*decompressor = zstd_create_decompressor(output->heap))))
        return KARST_ERROR_MEMORY;
    output->bytes[--output->size] = 0;
    return ZSTD_decompressDCtx(*decompressor, output->bytes, size, frame, frame_size) == size
               ? KARST_OK
               : KARST_ERROR_DATA;
}
