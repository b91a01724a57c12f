#include "replication/patch_frame.h"

#include "base/bits.h"
#include "base/result.h"
#include "base/simd.h"
#include "shared/byte_reader.h"

#include <xxhash.h>

enum { FRAME_PLAIN = 1, FRAME_COMPRESSED = 2 };
enum { MIN_COMPRESSED_BYTES = 128, MAX_BODY_BYTES = 16 << 20 };

typedef struct [[gnu::packed]] frame_header {
    uint8_t encoding;
    int32_t x, y, z;
    uint32_t size;
} frame_header;

frame_codec frame_codec_make(block_table *blocks) {
    heap *heap = blocks->content->heap;
    const buffer empty = {.heap = heap};
    const hash_table indices = hash_table_make(heap, sizeof(uint16_t));
    return (frame_codec){blocks, nullptr, nullptr, indices, indices, empty, empty, empty, empty};
}

void frame_codec_free(frame_codec *codec) {
    ZSTD_freeCCtx(codec->compressor);
    ZSTD_freeDCtx(codec->decompressor);
    hash_table_free(&codec->block_indices);
    hash_table_free(&codec->material_indices);
    buffer_free(&codec->entries);
    buffer_free(&codec->body);
    buffer_free(&codec->block_ids);
    buffer_free(&codec->material_ids);
}

// ---- Encoding ----

// Replaces each listed value of `entry` with its index in `indices`.
static void convert_to_indices(patch_entry *entry, hash_table *indices) {
    row_values converted = {};
    for (uint32_t remaining = entry->cells; remaining;) {
        const uint16_t value = entry->values[__builtin_ctz(remaining)];
        const uint32_t matching = remaining & compare_row_in_range(entry->values, value, value + 1);
        const uint16_t index = (uint16_t)hash_table_insert(indices, &value);
        FOR_BITS (x, matching)
            converted[x] = index;
        remaining &= ~matching;
    }
    memcpy(entry->values, converted, sizeof converted);
}

static void append_name(buffer *body, const char *name) {
    buffer_append(body, name, strlen(name) + 1);
}

void frame_begin_body(frame_codec *codec) {
    buffer_clear(&codec->body);
    hash_table_clear(&codec->block_indices);
    hash_table_clear(&codec->material_indices);
}

bool frame_end_body(frame_codec *codec) {
    buffer *body = &codec->body;
    FOR_BUFFER (const uint16_t, block, codec->block_indices.keys)
        append_name(body, block_table_get_variant(codec->blocks, *block)->stored);
    append_name(body, "");
    FOR_BUFFER (const uint16_t, material, codec->material_indices.keys)
        append_name(body, codec->blocks->content->materials[*material].name);
    append_name(body, "");
    if (!codec->block_indices.keys.failed && !codec->material_indices.keys.failed)
        return !body->failed;
    hash_table_free(&codec->block_indices);
    hash_table_free(&codec->material_indices);
    return false;
}

// The entries come first, so that the names are known by the time they are written.
static bool write_body(frame_codec *codec, const dense_patch *values) {
    buffer *body = &codec->body;
    frame_begin_body(codec);
    buffer_clear(&codec->entries);
    dense_patch_write(values, &codec->entries);
    BUFFER_APPEND(uint32_t, body, (uint32_t)codec->entries.size);
    patch_reader entries = patch_make_reader(codec->entries.bytes, codec->entries.size);
    for (patch_entry entry; patch_next_entry(&entries, &entry);) {
        if (entry.channel == CHANNEL_BLOCK)
            convert_to_indices(&entry, &codec->block_indices);
        else if (entry.channel == CHANNEL_MATERIAL)
            convert_to_indices(&entry, &codec->material_indices);
        patch_write(body, entry.channel, entry.row, entry.cells, entry.values);
    }
    if (entries.at != entries.end) // metadata
        buffer_append(body, entries.at, (size_t)(entries.end - entries.at));
    return frame_end_body(codec) && !codec->entries.failed;
}

bool frame_write(frame_codec *codec, int3 chunk, buffer *output, karst_error *error) {
    const buffer *body = &codec->body;
    if (body->size > MAX_BODY_BYTES)
        return fail(error, KARST_ERROR_LIMIT, "the patch of chunk %d, %d, %d exceeds %d MiB",
                    chunk.x, chunk.y, chunk.z, MAX_BODY_BYTES >> 20);
    const size_t start = output->size;
    const bool compresses = body->size >= MIN_COMPRESSED_BYTES;
    if (!buffer_extend(output, sizeof(frame_header)))
        return fail_memory(error);
    if (!compresses)
        buffer_append(output, body->bytes, body->size);
    else if (!zstd_append_frame(&codec->compressor, body->bytes, body->size, output))
        return fail_memory(error);
    if (output->failed)
        return fail_memory(error);
    const frame_header header = {compresses ? FRAME_COMPRESSED : FRAME_PLAIN, chunk.x, chunk.y,
                                 chunk.z, (uint32_t)(output->size - start - sizeof header)};
    memcpy(output->bytes + start, &header, sizeof header);
    return true;
}

bool frame_encode(frame_codec *codec, int3 chunk, const dense_patch *values, buffer *output,
                  karst_error *error) {
    return (write_body(codec, values) || fail_memory(error)) &&
           frame_write(codec, chunk, output, error);
}

bool frame_hash(frame_codec *codec, const dense_patch *values, uint64_t *hash, karst_error *error) {
    if (!write_body(codec, values))
        return fail_memory(error);
    *hash = XXH3_64bits(codec->body.bytes, codec->body.size);
    return true;
}

// ---- Decoding ----

bool frame_list(karst_bytes patch, buffer *frames, karst_error *error) {
    byte_reader reader = bytes_make_reader(patch.data, patch.size);
    while (bytes_get_remaining(&reader)) {
        const size_t offset = reader.offset;
        frame_header header = {};
        bytes_copy(&reader, &header, sizeof header);
        if (!reader.failed && header.encoding != FRAME_PLAIN && header.encoding != FRAME_COMPRESSED)
            return fail(error, KARST_ERROR_DATA, "the patch has unknown encoding %d at byte %zu",
                        header.encoding, offset);
        const patch_frame frame = {{header.x, header.y, header.z},
                                   header.encoding == FRAME_COMPRESSED,
                                   header.size,
                                   bytes_read(&reader, header.size)};
        if (reader.failed)
            return fail(error, KARST_ERROR_DATA, "the patch is truncated after byte %zu", offset);
        if (!box_contains(box_to_chunks(get_world_bounds()), frame.chunk))
            return fail(error, KARST_ERROR_DATA,
                        "the patch's chunk %d, %d, %d is outside the world", header.x, header.y,
                        header.z);
        BUFFER_APPEND(patch_frame, frames, frame);
    }
    return !frames->failed || fail_memory(error);
}

static bool fail_malformed(int3 chunk, karst_error *error) {
    return fail(error, KARST_ERROR_DATA, "the patch of chunk %d, %d, %d is malformed", chunk.x,
                chunk.y, chunk.z);
}

// Returns nullptr at the empty name that ends a list, and also if `reader` fails.
static const char *read_name(byte_reader *reader) {
    const char *name = (const char *)reader->bytes + reader->offset;
    const char *end = reader->failed ? nullptr : memchr(name, 0, bytes_get_remaining(reader));
    const size_t length = bytes_expect(reader, end) ? (size_t)(end - name) : 0;
    bytes_read(reader, length + 1);
    return length ? name : nullptr;
}

static bool read_block_names(frame_codec *codec, byte_reader *reader, karst_error *error) {
    buffer_clear(&codec->block_ids);
    for (const char *name; (name = read_name(reader));) {
        karst_block block = KARST_AIR;
        karst_error cause;
        if (strcmp(name, "air") != 0 && !block_table_restore(codec->blocks, name, &block, &cause))
            return fail(error,
                        cause.status == KARST_ERROR_ARGUMENT ? KARST_ERROR_DATA : cause.status,
                        "the patch: %s", cause.message);
        bytes_expect(reader, block != codec->blocks->water);
        BUFFER_APPEND(uint16_t, &codec->block_ids, block);
    }
    return !codec->block_ids.failed || fail_memory(error);
}

static bool read_material_names(frame_codec *codec, byte_reader *reader, karst_error *error) {
    buffer_clear(&codec->material_ids);
    for (const char *name; (name = read_name(reader));) {
        const int material = content_find_material(codec->blocks->content, name);
        if (material < 0)
            return fail(error, KARST_ERROR_DATA, "the patch: unknown material '%.64s'", name);
        BUFFER_APPEND(uint16_t, &codec->material_ids, (uint16_t)material);
    }
    return !codec->material_ids.failed || fail_memory(error);
}

// Converts indices to ids. Returns false if a value is out of range.
static bool convert_from_indices(const frame_codec *codec, patch_entry *entry) {
    if (entry->channel == CHANNEL_DENSITY)
        return !(entry->cells & ~compare_row_in_range(entry->values, 1, UINT8_MAX + 1));
    if (entry->channel == CHANNEL_WATER)
        return !(entry->cells & ~compare_row_in_range(entry->values, 0, WATER_MAX_VALUE + 1));
    const buffer *ids = entry->channel == CHANNEL_BLOCK ? &codec->block_ids : &codec->material_ids;
    for (int x = 0; x < CHUNK_SIZE; x++) {
        if (entry->values[x] >= BUFFER_COUNT(uint16_t, *ids))
            return false;
        entry->values[x] = BUFFER_ITEMS(uint16_t, *ids)[entry->values[x]];
    }
    return true;
}

// Rows must ascend, which bounds the work for one frame.
static bool read_entries(const frame_codec *codec, patch_reader entries, dense_patch *values) {
    if (!patch_has_valid_end(patch_skip_entries(entries)))
        return false;
    dense_patch_add_metadata(values, entries, true);
    int next_row = 0; // counted through all the channels
    for (patch_entry entry; patch_next_entry(&entries, &entry);) {
        const int channel_start = (int)entry.channel * CHUNK_ROWS;
        if (channel_start + entry.row % WHOLE_CHANNEL < next_row ||
            !convert_from_indices(codec, &entry))
            return false;
        next_row = channel_start + min_int(entry.row + 1, CHUNK_ROWS);
        dense_patch_add(values, &entry, true);
    }
    return true;
}

bool frame_read_body(frame_codec *codec, const patch_frame *frame, karst_bytes *entries,
                     karst_error *error) {
    byte_reader reader = bytes_make_reader(frame->body, frame->size);
    if (frame->is_compressed) {
        const karst_status status = zstd_read_frame(&codec->decompressor, frame->body, frame->size,
                                                    MAX_BODY_BYTES, &codec->body);
        if (status != KARST_OK)
            return status == KARST_ERROR_MEMORY ? fail_memory(error)
                                                : fail_malformed(frame->chunk, error);
        reader = bytes_make_reader(codec->body.bytes, codec->body.size);
    }
    entries->size = bytes_read_little_endian(&reader, sizeof(uint32_t));
    entries->data = bytes_read(&reader, entries->size);
    return read_block_names(codec, &reader, error) && read_material_names(codec, &reader, error) &&
           (bytes_expect(&reader, !bytes_get_remaining(&reader)) ||
            fail_malformed(frame->chunk, error));
}

bool frame_decode(frame_codec *codec, const patch_frame *frame, dense_patch *values,
                  karst_error *error) {
    karst_bytes entries = {};
    return frame_read_body(codec, frame, &entries, error) &&
           (read_entries(codec, patch_make_reader(entries.data, entries.size), values) ||
            fail_malformed(frame->chunk, error));
}
