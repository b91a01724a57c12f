#include "store/codec.h"

#include "grid/water_value.h"
#include "shared/byte_reader.h"
#include "store/delta_names.h"

#include <string.h>

static bool decode_blocks(const palette *palette, uint16_t *blocks, size_t count) {
    return !palette || palette_decode(palette, blocks, count);
}

static bool value_is_valid(channel_id id, unsigned value, const palette *palette) {
    if (id == CHANNEL_DENSITY)
        return value != 0 && value <= UINT8_MAX;
    if (id == CHANNEL_MATERIAL)
        return !palette || value < (unsigned)palette->blocks->content->material_count;
    return value <= WATER_MAX_VALUE;
}

static bool decode_values(channel_id id, uint16_t *values, size_t count, const palette *palette) {
    if (id == CHANNEL_BLOCK)
        return decode_blocks(palette, values, count);
    bool valid = true;
    for (size_t index = 0; index < count; index++)
        valid &= value_is_valid(id, values[index], palette);
    return valid;
}

// Each channel's valid values form one range, so only the minimum and maximum need checking.
static bool bytes_are_valid(channel_id id, const uint8_t *bytes, size_t count,
                            const palette *palette) {
    uint8_t min = UINT8_MAX, max = 0;
    for (size_t index = 0; index < count; index++) {
        min = bytes[index] < min ? bytes[index] : min;
        max = bytes[index] > max ? bytes[index] : max;
    }
    return value_is_valid(id, min, palette) && value_is_valid(id, max, palette);
}

// Most rows repeat the previous one, and omitting them saves zstd most of its work.
// These three are inlined so that a row's size is a constant.
static inline size_t pack_rows(const uint8_t *rows, size_t row_bytes, uint8_t *marks) {
    uint8_t *packed = marks + ROW_MARK_BYTES, *next = packed;
    memset(marks, 0, ROW_MARK_BYTES);
    for (unsigned row = 0; row < CHUNK_ROWS; row++, rows += row_bytes) {
        if (row > 0 && memcmp(rows, rows - row_bytes, row_bytes) == 0)
            continue;
        marks[row / 8] |= (uint8_t)(1U << row % 8);
        memcpy(next, rows, row_bytes);
        next += row_bytes;
    }
    return (size_t)(next - packed);
}

static inline void unpack_rows(const uint8_t *marks, size_t row_bytes, uint8_t *rows) {
    const uint8_t *packed = marks + ROW_MARK_BYTES - row_bytes;
    for (unsigned row = 0; row < CHUNK_ROWS; row++, rows += row_bytes) {
        packed += (marks[row / 8] >> row % 8 & 1) * row_bytes;
        memcpy(rows, packed, row_bytes);
    }
}

static inline bool rows_differ(const uint8_t *packed, size_t row_bytes, size_t size) {
    bool differ = true;
    for (size_t at = row_bytes; at < size; at += row_bytes)
        differ &= memcmp(packed + at, packed + at - row_bytes, row_bytes) != 0;
    return differ;
}

enum { BLOCK_ROW_BYTES = CHUNK_SIZE * sizeof(karst_block), ROW_MARK_WORDS = ROW_MARK_BYTES / 2 };

blob codec_encode_chunk(const chunk_cells *cells, palette *palette, uint8_t *output) {
    uint16_t *words = (uint16_t *)(void *)output;
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++) {
        const cell_channel *channel = &cells->channels[id];
        size_t count = 1;
        *words++ = channel->buffer != nullptr;
        if (channel->buffer) {
            const size_t size = id == CHANNEL_BLOCK
                                    ? pack_rows(channel->buffer, BLOCK_ROW_BYTES, (uint8_t *)words)
                                    : pack_rows(channel->buffer, CHUNK_SIZE, (uint8_t *)words);
            count = size / sizeof *words;
            words += ROW_MARK_WORDS;
        } else {
            *words = id == CHANNEL_BLOCK ? cells_get_block(cells, 0) : channel_get_byte(channel, 0);
        }
        if (id == CHANNEL_BLOCK)
            palette_encode(palette, words, count);
        words += count;
    }
    const metadata_list metadata = metadata_table_get_list(cells->metadata);
    if (metadata.size)
        memcpy(words, metadata.bytes, metadata.size);
    return (blob){output, (size_t)((uint8_t *)words - output) + metadata.size};
}

static karst_status decode_rows(byte_reader *stored, channel_id id, const palette *palette,
                                pool *pool, chunk_cells *cells) {
    const uint8_t *marks = bytes_read(stored, ROW_MARK_BYTES);
    if (!marks || !(marks[0] & 1))
        return KARST_ERROR_DATA;
    size_t count = 0;
    for (int index = 0; index < ROW_MARK_BYTES; index++)
        count += CHUNK_SIZE * (size_t)__builtin_popcount(marks[index]);
    size_t size = count * channel_get_element_size(id);
    void *packed = (void *)bytes_read(stored, size);
    if (!packed || !(id == CHANNEL_BLOCK ? rows_differ(packed, BLOCK_ROW_BYTES, size) &&
                                               decode_blocks(palette, packed, count)
                                         : rows_differ(packed, CHUNK_SIZE, size) &&
                                               bytes_are_valid(id, packed, count, palette)))
        return KARST_ERROR_DATA;
    uint8_t *rows = cells_overwrite(cells, id, pool);
    if (!rows)
        return KARST_ERROR_MEMORY;
    if (id == CHANNEL_BLOCK)
        unpack_rows(marks, BLOCK_ROW_BYTES, rows);
    else
        unpack_rows(marks, CHUNK_SIZE, rows);
    return KARST_OK;
}

static karst_status decode_channel(byte_reader *stored, channel_id id, const palette *palette,
                                   pool *pool, chunk_cells *cells) {
    const uint16_t *has_rows = (const void *)bytes_read(stored, sizeof *has_rows);
    if (has_rows && *has_rows == 1)
        return decode_rows(stored, id, palette, pool, cells);
    uint16_t *fill =
        has_rows && *has_rows == 0 ? (void *)bytes_read(stored, sizeof *fill) : nullptr;
    if (!fill || !decode_values(id, fill, 1, palette))
        return KARST_ERROR_DATA;
    cells_fill(cells, id, id == CHANNEL_DENSITY ? (int8_t)*fill : *fill);
    return KARST_OK;
}

static karst_status decode_metadata(metadata_list list, pool *pool, chunk_cells *cells) {
    if (list.size > KARST_MAX_CHUNK_METADATA_BYTES || !metadata_list_is_valid(list))
        return KARST_ERROR_DATA;
    metadata_list rest = list;
    for (metadata_item item; metadata_list_pop(&rest, &item);)
        if (cells_get_block(cells, item.index) == KARST_AIR)
            return KARST_ERROR_DATA;
    return metadata_table_create(&cells->metadata, list, pool) ? KARST_OK : KARST_ERROR_MEMORY;
}

karst_status codec_decode_chunk(blob stored, const palette *palette, pool *pool,
                                chunk_cells *cells) {
    // Blocks are decoded in place, so the bytes that `reader` returns are written to.
    byte_reader reader = bytes_make_reader(stored.bytes, stored.size);
    karst_status status = KARST_OK;
    for (channel_id id = 0; status == KARST_OK && id < SAVED_CHANNEL_COUNT; id++)
        status = decode_channel(&reader, id, palette, pool, cells);
    const size_t rest_size = bytes_get_remaining(&reader);
    return status == KARST_OK && rest_size
               ? decode_metadata((metadata_list){bytes_read(&reader, rest_size), rest_size}, pool,
                                 cells)
               : status;
}

// `named` maps the numbers that a delta defines itself to their ids, and may be nullptr.
static bool decode_entry(patch_entry *entry, const palette *palette, const hash_table *named) {
    if (entry->channel != CHANNEL_BLOCK || !named || named->count == 0)
        return decode_values(entry->channel, entry->values, CHUNK_SIZE, palette);
    for (uint16_t *value = entry->values; value < entry->values + CHUNK_SIZE; value++) {
        const karst_block *id = hash_table_find_value(named, value);
        if (id)
            *value = *id;
        else if (!palette_decode(palette, value, 1))
            return false;
    }
    return true;
}

// Copies a stored patch, validating it and converting its numbers to blocks.
static bool decode_patch(patch_reader patch, const palette *decoder, const hash_table *named,
                         buffer *out) {
    int3 chunk;
    for (patch_reader entries; patch_next_section(&patch, &chunk, &entries);) {
        size_t section = patch_open_section(out, chunk);
        unsigned whole = 0, in_rows = 0; // bit masks of channels, which must be disjoint
        for (patch_entry entry; patch_next_entry(&entries, &entry);) {
            *(entry.row == WHOLE_CHANNEL ? &whole : &in_rows) |= 1U << entry.channel;
            if (!decode_entry(&entry, decoder, named))
                return false;
            patch_write(out, entry.channel, entry.row, entry.cells, entry.values);
        }
        if (entries.at != entries.end)
            buffer_append(out, entries.at, (size_t)(entries.end - entries.at));
        patch_close_section(out, section);
        if (!patch_has_valid_end(entries) || (whole & in_rows) ||
            !box_contains(box_to_chunks(get_world_bounds()), chunk))
            return false;
    }
    return patch.at == patch.end;
}

static void encode_blocks(void *palette, uint16_t *blocks, size_t count) {
    palette_encode(palette, blocks, count);
}

void codec_encode_patch(patch_reader patch, palette *palette, buffer *out) {
    const size_t start = out->size, size = (size_t)(patch.end - patch.at);
    buffer_append(out, patch.at, size);
    if (!out->failed)
        patch_convert_blocks(out->bytes + start, size, encode_blocks, palette);
}

bool codec_decode_delta(blob stored, const palette *palette, bool adds_blocks, buffer *out,
                        karst_error *error) {
    patch_reader sections = patch_make_reader(stored.bytes, stored.size);
    hash_table named = hash_table_make_map(out->heap, sizeof(uint16_t), sizeof(karst_block));
    const bool ok = delta_names_resolve(delta_names_split(&sections),
                                        adds_blocks ? palette->blocks : nullptr, &named, error) &&
                    (decode_patch(sections, palette, &named, out) ||
                     fail(error, KARST_ERROR_DATA, "an undo step is malformed"));
    hash_table_free(&named);
    return out->failed ? fail_memory(error) : ok;
}

bool codec_read_chunk(store *store, store_view view, const char *key, const palette *palette,
                      pool *pool, buffer *scratch, chunk_cells *cells, karst_error *error) {
    if (!store_read_view(store, view, key, scratch, nullptr, error))
        return false;
    karst_status status =
        codec_decode_chunk((blob){scratch->bytes, scratch->size}, palette, pool, cells);
    if (status == KARST_OK)
        return true;
    cells_release(cells);
    return status == KARST_ERROR_MEMORY ? fail_memory(error)
                                        : store_fail_unreadable(store, key, error);
}
