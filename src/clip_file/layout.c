#include "clip_file/layout.h"

#include "base/compression.h"
#include "base/result.h"
#include "platform/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

uint64_t clip_header_compute_checksum(const clip_header *header, const void *thumbnail) {
    return XXH3_64bits_withSeed(thumbnail, header->thumbnail_size,
                                XXH3_64bits(header, offsetof(clip_header, checksum)));
}

bool clip_file_has_signature(const void *bytes, size_t size) {
    return size >= strlen(CLIP_FILE_SIGNATURE) &&
           memcmp(bytes, CLIP_FILE_SIGNATURE, strlen(CLIP_FILE_SIGNATURE)) == 0;
}

static bool has_valid_fields(const clip_header *header) {
    return header->version > 0 && header->omitted_channels < 1U << SAVED_CHANNEL_COUNT &&
           header->flags <= CLIP_FLAG_MODEL &&
           box_contains((karst_box){{1, 1, 1}, {MAX_CLIP_SIDE, MAX_CLIP_SIDE, MAX_CLIP_SIDE}},
                        (int3){header->size_x, header->size_y, header->size_z});
}

bool clip_header_parse(const uint8_t *bytes, size_t size, uint64_t file_size, clip_header *header,
                       karst_error *error) {
    if (!clip_file_has_signature(bytes, size))
        return fail(error, KARST_ERROR_DATA,
                    size ? "it is not a Karst clip: it lacks the signature" : "the file is empty");
    if (size < sizeof *header)
        return fail(error, KARST_ERROR_DATA, "the file is truncated in its header");
    memcpy(header, bytes, sizeof *header);
    if (header->version > CLIP_FILE_VERSION)
        return fail(error, KARST_ERROR_DATA,
                    "a newer Karst wrote it (clip format %d; this one reads %d)", header->version,
                    CLIP_FILE_VERSION);
    const bool is_plausible =
        header->thumbnail_size <= MAX_THUMBNAIL_BYTES && has_valid_fields(header);
    const size_t body_start = sizeof *header + header->thumbnail_size;
    if (is_plausible && size < body_start)
        return fail(error, KARST_ERROR_DATA, "the file is truncated in its thumbnail");
    if (!is_plausible ||
        header->checksum != clip_header_compute_checksum(header, bytes + sizeof *header))
        return fail(error, KARST_ERROR_DATA, "its header or thumbnail is corrupt");
    return file_size - body_start == header->body_size ||
           fail(error, KARST_ERROR_DATA,
                "the file %s: its body has %" PRIu64 " bytes instead of %" PRIu64,
                file_size - body_start < header->body_size ? "is truncated" : "has extra bytes",
                file_size - body_start, (uint64_t)header->body_size);
}

static bool read_header(const char *path, buffer *bytes, clip_header *header, karst_error *error) {
    const size_t capacity = sizeof *header + MAX_THUMBNAIL_BYTES;
    if (!buffer_extend(bytes, capacity))
        return fail_memory(error);
    FILE *file = stream_open_read_only(path);
    file_status status = {};
    bytes->size =
        file && stream_get_status(file, &status)
            ? fread(bytes->bytes, 1, status.size < capacity ? status.size : capacity, file)
            : 0;
    const bool ok = (file && !ferror(file)) || fail(error, KARST_ERROR_FILE, "%s", strerror(errno));
    if (file)
        fclose(file);
    return ok && clip_header_parse(bytes->bytes, bytes->size, status.size, header, error);
}

static bool decode_thumbnail(const uint8_t *frame, size_t frame_size, heap *heap,
                             karst_clip_file_info *info, karst_error *error) {
    buffer pixels = {.heap = heap};
    ZSTD_DCtx *decompressor = nullptr;
    const karst_status status =
        zstd_read_frame(&decompressor, frame, frame_size, sizeof info->thumbnail, &pixels);
    const bool ok = status == KARST_OK && pixels.size == sizeof info->thumbnail;
    if (ok)
        memcpy(info->thumbnail, pixels.bytes, pixels.size);
    ZSTD_freeDCtx(decompressor);
    buffer_free(&pixels);
    return ok || (status == KARST_ERROR_MEMORY
                      ? fail_memory(error)
                      : fail(error, KARST_ERROR_DATA, "its thumbnail is malformed"));
}

bool karst_clip_file_describe(const char *path, const karst_allocator *allocator,
                              karst_clip_file_info *info, karst_error *error) {
    buffer bytes = {.heap = allocator};
    clip_header header;
    const bool ok = read_header(path, &bytes, &header, error) &&
                    decode_thumbnail(bytes.bytes + sizeof header, header.thumbnail_size, allocator,
                                     info, error);
    if (ok) {
        info->size = (int3){header.size_x, header.size_y, header.size_z};
        info->cells = header.cell_count;
    } else {
        error_prefix(error, path);
    }
    buffer_free(&bytes);
    return ok;
}
