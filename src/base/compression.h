// zstd compression, with contexts that allocate from the host's heap.
#pragma once

#include "base/blob.h"
#include "base/buffer.h"

#define ZSTD_STATIC_LINKING_ONLY // for ZSTD_customMem
#include <zstd.h>
#include <zstd_errors.h>

static inline ZSTD_customMem zstd_get_allocator(heap *heap) {
    return (ZSTD_customMem){heap_allocate_for_zstd, heap_free_for_library, (void *)heap};
}

// Both return nullptr if memory runs out.
static inline ZSTD_CCtx *zstd_create_compressor(heap *heap) {
    return ZSTD_createCCtx_advanced(zstd_get_allocator(heap));
}

static inline ZSTD_DCtx *zstd_create_decompressor(heap *heap) {
    return ZSTD_createDCtx_advanced(zstd_get_allocator(heap));
}

// The next three create their context on first use, on the heap of `output`.

// Appends `bytes` to `output` as one frame. Returns false if memory runs out.
[[nodiscard]] bool zstd_append_frame(ZSTD_CCtx **compressor, const void *bytes, size_t size,
                                     buffer *output);

// The same, for a frame that refers to `prefix`. Its reader must pass that to ZSTD_DCtx_refPrefix.
[[nodiscard]] bool zstd_append_prefixed_frame(ZSTD_CCtx **compressor, blob prefix,
                                              const void *bytes, size_t size, buffer *output);

// Replaces `output` with the zero-terminated contents of `frame`. Returns KARST_ERROR_DATA if
// `frame` is malformed or holds more than `max_size` bytes.
[[nodiscard]] karst_status zstd_read_frame(ZSTD_DCtx **decompressor, const void *frame,
                                           size_t frame_size, size_t max_size, buffer *output);
