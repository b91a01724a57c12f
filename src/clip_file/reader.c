#include "clip_file/reader.h"

#include "base/bits.h"
#include "base/compression.h"
#include "clip_file/layout.h"
#include "edit/heightmap_cover.h"
#include "formats/import/height_map.h"
#include "formats/import/model_clip.h"
#include "pack/pack.h"

#include <xxhash.h>

enum { MAX_PACK_BYTES = 256 << 20 };

typedef struct stored_record {
    record_header header;
    const uint8_t *frame;
} stored_record;

typedef struct clip_reader {
    karst_bytes file;
    clip_header header;
    buffer records; // of stored_record, without the two that follow
    content pack;
    buffer names;

    karst_clip *clip;
    buffer block_ids; // karst_block, by palette index
    uint16_t material_ids[MAX_MATERIALS];

    ZSTD_DCtx *decompressor;
    buffer body; // of the current record
} clip_reader;

static bool fail_malformed(const clip_reader *reader, const stored_record *record,
                           karst_error *error) {
    return fail(error, KARST_ERROR_DATA, "its record at byte %zu is malformed",
                (size_t)(record->frame - (const uint8_t *)reader->file.data) -
                    sizeof record->header);
}

static bool decompress_record(clip_reader *reader, const stored_record *record, buffer *output,
                              karst_error *error) {
    const karst_status status = zstd_read_frame(
        &reader->decompressor, record->frame, record->header.size,
        record->header.type == RECORD_PACK ? MAX_PACK_BYTES : MAX_RECORD_BYTES, output);
    return status == KARST_OK ||
           (status == KARST_ERROR_MEMORY ? fail_memory(error)
                                         : fail_malformed(reader, record, error));
}

// ---- Opening ----

static bool list_records(clip_reader *reader, karst_error *error) {
    byte_reader body = bytes_make_reader((const uint8_t *)reader->file.data + reader->file.size -
                                             reader->header.body_size,
                                         reader->header.body_size);
    if (XXH3_64bits(body.bytes, body.size) != reader->header.body_checksum)
        return fail(error, KARST_ERROR_DATA, "its cells are corrupt: the checksum does not match");
    for (size_t count = 0; bytes_get_remaining(&body) > 0; count++) {
        stored_record record = {};
        bytes_copy(&body, &record.header, sizeof record.header);
        record.frame = bytes_read(&body, record.header.size);
        if (body.failed)
            return fail(error, KARST_ERROR_DATA, "its last record exceeds the file");
        if (count == MAX_CLIP_RECORDS)
            return fail(error, KARST_ERROR_LIMIT, "it has more than %d records", MAX_CLIP_RECORDS);
        BUFFER_APPEND(stored_record, &reader->records, record);
    }
    return !reader->records.failed || fail_memory(error);
}

// Removes the last record, which must be of `type`, and decompresses it.
static bool pop_record(clip_reader *reader, record_type type, buffer *output, karst_error *error) {
    const size_t count = BUFFER_COUNT(stored_record, reader->records);
    const stored_record *records = BUFFER_ITEMS(stored_record, reader->records);
    if (count == 0 || records[count - 1].header.type != type)
        return fail(error, KARST_ERROR_DATA, "it lacks its %s record",
                    type == RECORD_PACK ? "pack" : "palette");
    reader->records.size -= sizeof *records;
    return decompress_record(reader, &records[count - 1], output, error);
}

static bool open_file(clip_reader *reader, karst_error *error) {
    const karst_bytes file = reader->file;
    return clip_header_parse(file.data, file.size, file.size, &reader->header, error) &&
           list_records(reader, error) && pop_record(reader, RECORD_PACK, &reader->body, error) &&
           pack_add_stored(&reader->pack, (blob){reader->body.bytes, reader->body.size}, error) &&
           pop_record(reader, RECORD_NAMES, &reader->names, error);
}

// ---- Palettes ----

// A decompressed record is zero-terminated, so the loop ends within `reader->names`.
static bool restore_palette(clip_reader *reader, block_table *blocks, char (*names)[NAME_SIZE],
                            karst_error *error) {
    const char *stored = (const char *)reader->names.bytes, *end = stored + reader->names.size;
    buffer_clear(&reader->block_ids);
    BUFFER_APPEND(karst_block, &reader->block_ids, KARST_AIR);
    for (size_t count = 1; stored < end && *stored; stored += strlen(stored) + 1, count++) {
        karst_block block = KARST_AIR;
        karst_error cause;
        if (!definitions_restore_variant(&reader->pack, names, blocks, stored, &block, &cause))
            return cause.status == KARST_ERROR_ARGUMENT
                       ? fail(error, KARST_ERROR_DATA, "block %zu of its palette is invalid", count)
                       : fail_with(error, &cause);
        if (block == blocks->water || count == BLOCK_ID_END)
            break;
        BUFFER_APPEND(karst_block, &reader->block_ids, block);
    }
    if (end - stored != 1 || *stored)
        return fail(error, KARST_ERROR_DATA, "its palette is malformed");
    return !reader->block_ids.failed || fail_memory(error);
}

static bool create_clip(clip_reader *reader, block_table *blocks, karst_error *error) {
    const clip_header *header = &reader->header;
    const int3 size = {header->size_x, header->size_y, header->size_z};
    if (!clip_create(&reader->clip, blocks, (karst_box){{}, int3_subtract(size, (int3){1, 1, 1})},
                     error))
        return false;
    karst_clip *clip = reader->clip;
    clip->omitted_channels = header->omitted_channels;
    clip->is_model = header->flags & CLIP_FLAG_MODEL;
    clip->model = (karst_import_info){
        .format = "kclip", .version = header->version, .size = size, .cells = header->cell_count};
    return true;
}

static bool resolve_palettes(clip_reader *reader, definition_target target, karst_error *error) {
    char (*names)[NAME_SIZE] =
        heap_allocate(reader->pack.heap, (size_t)reader->pack.block_count * sizeof *names);
    target.notes = &reader->clip->notes;
    const bool ok = (names || fail_memory(error)) &&
                    definitions_add_blocks(&reader->pack, &target, names, error) &&
                    restore_palette(reader, target.blocks, names, error);
    for (int index = 0; ok && index < reader->pack.material_count; index++)
        reader->material_ids[index] =
            definitions_find_material(&reader->pack, (karst_material)index, &target);
    heap_free(names);
    return ok && (!target.notes->failed || fail_memory(error));
}

// ---- Decoding ----

typedef struct decoder {
    clip_reader *reader;
    karst_clip *clip;
    karst_error *error;
    const stored_record *record;
    uint64_t *block_counts; // by palette index
    size_t sample_count;    // of the height map, so far
} decoder;

static bool expect_valid(const decoder *decoder, bool is_valid) {
    return is_valid || fail_malformed(decoder->reader, decoder->record, decoder->error);
}

static int3 get_record_chunk(const stored_record *record) {
    return (int3){record->header.x, record->header.y, record->header.z};
}

// Converts a stored `value` of channel `id` to the world's. Returns false if it is out of range.
static bool convert_value(const clip_reader *reader, channel_id id, uint16_t *value) {
    const uint16_t stored = *value;
    if (id == CHANNEL_DENSITY)
        return stored > 0 && stored <= UINT8_MAX;
    if (id == CHANNEL_WATER)
        return stored <= WATER_MAX_VALUE;
    const bool is_block = id == CHANNEL_BLOCK;
    if (stored >= (is_block ? BUFFER_COUNT(karst_block, reader->block_ids)
                            : (size_t)reader->pack.material_count))
        return false;
    *value =
        (is_block ? BUFFER_ITEMS(karst_block, reader->block_ids) : reader->material_ids)[stored];
    return true;
}

// Smoothed ground extends slightly beyond the clip's box, and an import's voids may be anywhere.
static bool is_entry_in_range(const decoder *decoder, const patch_entry *entry, int3 start) {
    const bool is_ground = entry->channel == CHANNEL_DENSITY || entry->channel == CHANNEL_MATERIAL;
    const karst_box box = box_expand(decoder->clip->box, is_ground ? CHUNK_SIZE : 0);
    return !(decoder->clip->omitted_channels >> entry->channel & 1) &&
           box_contains(box, int3_add(start, (int3){.x = __builtin_ctz(entry->cells)})) &&
           box_contains(box,
                        int3_add(start, (int3){.x = CHUNK_MASK - __builtin_clz(entry->cells)}));
}

static bool decode_entry(const decoder *decoder, const patch_entry *entry) {
    const int3 start = int3_add(get_chunk_origin(get_record_chunk(decoder->record)),
                                (int3){0, entry->row / CHUNK_SIZE, entry->row % CHUNK_SIZE});
    const bool is_void = decoder->record->header.type == RECORD_VOIDS;
    bool is_valid =
        is_void ? entry->channel == CHANNEL_BLOCK : is_entry_in_range(decoder, entry, start);
    row_values row = {};
    FOR_BITS (x, entry->cells) {
        uint16_t value = entry->values[x];
        is_valid = is_valid && (is_void || convert_value(decoder->reader, entry->channel, &value));
        if (is_valid && !is_void && entry->channel == CHANNEL_BLOCK)
            decoder->block_counts[entry->values[x]]++;
        row[x] = is_void ? 1 : value ^ get_air_value(entry->channel);
    }
    return expect_valid(decoder, is_valid) &&
           sparse_set_row(is_void ? &decoder->clip->voids
                                  : &decoder->clip->channels[entry->channel],
                          start, row, CHUNK_SIZE, decoder->error);
}

static bool decode_metadata(const decoder *decoder, metadata_list list) {
    clip_metadata *metadata = &decoder->clip->metadata;
    for (metadata_item item; metadata_list_pop(&list, &item);)
        if (!clip_metadata_set(metadata,
                               metadata_item_get_cell(item, get_record_chunk(decoder->record)),
                               item.value, decoder->error))
            return false;
    return metadata->values.size <= (size_t)INPUT_MAX_MEBIBYTES << 20 ||
           fail(decoder->error, KARST_ERROR_LIMIT, "its metadata is over the limit of %d MiB",
                INPUT_MAX_MEBIBYTES);
}

// Records and rows must ascend, so that no cell is written twice.
static bool decode_chunk(const decoder *decoder, const stored_record *previous) {
    const stored_record *record = decoder->record;
    const int3 chunk = get_record_chunk(record);
    if (!expect_valid(
            decoder,
            !decoder->clip->heightmap.samples &&
                box_contains(box_expand((karst_box){}, MAX_CLIP_SIDE / CHUNK_SIZE), chunk)))
        return false;
    const int order = previous ? chunk_compare(get_record_chunk(previous), chunk) : -1;
    if (!expect_valid(decoder,
                      order < 0 || (order == 0 && previous->header.type < record->header.type)))
        return false;
    patch_reader entries =
        patch_make_reader(decoder->reader->body.bytes, decoder->reader->body.size);
    int next_row = 0; // counted through all the channels
    for (patch_entry entry; patch_next_entry(&entries, &entry);) {
        const int row = (int)entry.channel * CHUNK_ROWS + entry.row;
        if (!expect_valid(decoder, entry.row < WHOLE_CHANNEL && row >= next_row) ||
            !decode_entry(decoder, &entry))
            return false;
        next_row = row + 1;
    }
    return expect_valid(decoder, patch_has_valid_end(entries)) &&
           decode_metadata(decoder, patch_find_metadata(entries));
}

// Covers are stored as further samples.
static size_t count_samples(const heightmap *heightmap) {
    const bool has_covers = heightmap->layers[HEIGHTMAP_COVER] == HEIGHTMAP_COVER_PER_COLUMN;
    return (has_covers ? 2 : 1) * heightmap_count_columns(heightmap);
}

static bool convert_layer(const decoder *decoder, uint16_t *value) {
    const bool as_blocks = decoder->clip->heightmap.as_blocks;
    return convert_value(decoder->reader, as_blocks ? CHANNEL_BLOCK : CHANNEL_MATERIAL, value) &&
           (!as_blocks || *value != KARST_AIR);
}

static bool decode_heightmap(const decoder *decoder) {
    const buffer *body = &decoder->reader->body;
    stored_heightmap stored;
    if (!expect_valid(decoder, body->size == sizeof stored))
        return false;
    memcpy(&stored, body->bytes, sizeof stored);
    const int3 size = karst_clip_size(decoder->clip);
    heightmap *heightmap = &decoder->clip->heightmap;
    *heightmap = (struct heightmap){.width = size.x,
                                    .length = size.z,
                                    .full_height = stored.full_height,
                                    .as_blocks = stored.as_blocks};
    bool is_valid =
        stored.as_blocks <= 1 &&
        !(decoder->clip->omitted_channels >> (stored.as_blocks ? CHANNEL_BLOCK : CHANNEL_DENSITY) &
          1) &&
        stored.full_height > 0 && stored.full_height <= KARST_MAX_Y - KARST_MIN_Y + 1 &&
        max_int(size.x, size.z) <= HEIGHT_MAP_MAX_SIDE &&
        count_samples(heightmap) <= HEIGHT_MAP_MAX_PIXELS;
    for (int layer = 0; layer < HEIGHTMAP_LAYER_COUNT; layer++) {
        heightmap->layers[layer] = stored.layers[layer];
        is_valid &=
            (layer == HEIGHTMAP_COVER && stored.layers[layer] == HEIGHTMAP_COVER_PER_COLUMN) ||
            convert_layer(decoder, &heightmap->layers[layer]);
    }
    return expect_valid(decoder, is_valid) &&
           ((heightmap->samples =
                 heap_allocate_zeroed(body->heap, count_samples(heightmap), sizeof(uint16_t))) ||
            fail_memory(decoder->error));
}

static bool decode_samples(decoder *decoder) {
    const buffer *body = &decoder->reader->body;
    const heightmap *heightmap = &decoder->clip->heightmap;
    const size_t count = BUFFER_COUNT(uint16_t, *body);
    if (!expect_valid(decoder, heightmap->samples && body->size % sizeof(uint16_t) == 0 &&
                                   count <= count_samples(heightmap) - decoder->sample_count))
        return false;
    memcpy(heightmap->samples + decoder->sample_count, body->bytes, body->size);
    bool is_valid = true;
    for (const size_t end = decoder->sample_count + count; decoder->sample_count < end;
         decoder->sample_count++)
        is_valid &= decoder->sample_count < heightmap_count_columns(heightmap) ||
                    convert_layer(decoder, &heightmap->samples[decoder->sample_count]);
    return expect_valid(decoder, is_valid);
}

static bool decode_record(decoder *decoder, const stored_record *previous) {
    if (!decompress_record(decoder->reader, decoder->record, &decoder->reader->body,
                           decoder->error))
        return false;
    switch (decoder->record->header.type) {
    case RECORD_CELLS:
    case RECORD_VOIDS:
        return decode_chunk(decoder, previous);
    case RECORD_HEIGHTMAP:
        return expect_valid(decoder, !previous) && decode_heightmap(decoder);
    case RECORD_SAMPLES:
        return decode_samples(decoder);
    default:
        return expect_valid(decoder, false);
    }
}

static bool decode_records(clip_reader *reader, progress_range progress, karst_error *error) {
    const size_t record_count = BUFFER_COUNT(stored_record, reader->records),
                 block_count = BUFFER_COUNT(karst_block, reader->block_ids);
    karst_clip *clip = reader->clip;
    decoder decoder = {reader, clip, error,
                       .block_counts =
                           heap_allocate_zeroed(reader->pack.heap, block_count, sizeof(uint64_t))};
    bool ok = decoder.block_counts || fail_memory(error);
    for (size_t index = 0; ok && index < record_count; index++) {
        const stored_record *previous = decoder.record;
        decoder.record = BUFFER_ITEMS(stored_record, reader->records) + index;
        ok = progress_update(progress, index, record_count, error) &&
             decode_record(&decoder, previous);
    }
    clip->model.kinds = block_count - 1 + (size_t)reader->pack.material_count;
    ok = ok &&
         (decoder.sample_count == count_samples(&clip->heightmap) ||
          fail(error, KARST_ERROR_DATA, "its height map lacks samples")) &&
         list_foreign_blocks(clip->blocks, BUFFER_ITEMS(karst_block, reader->block_ids),
                             decoder.block_counts, block_count, &clip->model, error);
    heap_free(decoder.block_counts);
    return ok;
}

bool clip_file_decode(karst_bytes file, definition_target target, progress_range progress,
                      karst_clip **clip, karst_error *error) {
    const buffer empty = {.heap = target.blocks->content->heap};
    clip_reader reader = {file,           .records = empty,   .pack.heap = empty.heap,
                          .names = empty, .block_ids = empty, .body = empty};
    const bool ok = open_file(&reader, error) && create_clip(&reader, target.blocks, error) &&
                    resolve_palettes(&reader, target, error) &&
                    decode_records(&reader, progress, error);
    if (ok)
        *clip = reader.clip;
    else
        karst_clip_free(reader.clip);
    ZSTD_freeDCtx(reader.decompressor);
    pack_free(&reader.pack);
    buffer_free(&reader.records);
    buffer_free(&reader.names);
    buffer_free(&reader.block_ids);
    buffer_free(&reader.body);
    return ok;
}
