// The Anvil region files of Minecraft Java Edition, from 1.13 on.
#include "formats/import/foreign_world.h"

#include "formats/import/nbt_palette.h"
#include "formats/nbt.h"
#include "formats/packed_array.h"
#include "platform/path.h"
#include "platform/stream.h"

#include <errno.h>

enum {
    REGION_SHIFT = 5, // a region has 32 by 32 chunks
    REGION_MASK = (1 << REGION_SHIFT) - 1,
    SECTOR_BYTES = 4096,
    MAX_CHUNK_BYTES = 255 * SECTOR_BYTES,
    MIN_INDEX_BITS = 4,
    WORD_BYTES = 8,
};

enum { COMPRESSION_GZIP = 1, COMPRESSION_ZLIB, COMPRESSION_NONE, COMPRESSION_LZ4, EXTERNAL = 128 };

typedef struct region_reader {
    nbt_palette palette;
    karst_box box;
    int3 chunk; // y is 0
    size_t chunk_count;
    buffer bytes; // of the chunk
} region_reader;

// ---- Chunks ----

typedef struct section {
    int y;
    bool has_palette;
    size_t words_offset, word_count;
} section;

// From 1.18 on, the palette and the indices are in a compound of their own.
static void read_section_fields(region_reader *reader, input *file, section *section) {
    for (int depth = 1; depth > 0 && !file->reader.failed;) {
        nbt_tag tag;
        if (!nbt_read_tag(file, &tag)) {
            depth--;
        } else if (nbt_tag_matches(&tag, NBT_COMPOUND, "block_states")) {
            depth++;
        } else if (nbt_is_integer(&tag) && nbt_tag_matches(&tag, tag.type, "Y")) {
            section->y = (int8_t)nbt_read_integer(file, tag.type);
        } else if (nbt_tag_matches(&tag, NBT_LIST, "palette") ||
                   nbt_tag_matches(&tag, NBT_LIST, "Palette")) {
            section->has_palette = nbt_palette_read(&reader->palette, file);
        } else if (nbt_tag_matches(&tag, NBT_LONG_ARRAY, "data") ||
                   nbt_tag_matches(&tag, NBT_LONG_ARRAY, "BlockStates")) {
            section->word_count = input_read_big_endian(file, 4);
            section->words_offset = file->reader.offset;
            input_read_bytes(file, section->word_count * WORD_BYTES);
        } else if (nbt_tag_matches(&tag, NBT_BYTE_ARRAY, "Blocks")) {
            input_fail(file, "it is from before Minecraft 1.13: use Optimize World in a later "
                             "version, on a copy of the world");
        } else {
            nbt_skip_value(file, tag.type);
        }
    }
}

// The number of words tells whether the indices are padded, and the version may not be known yet.
static bool decode_section(const region_reader *reader, input *file, section section,
                           uint16_t cells[BRICK_CELLS]) {
    const size_t palette_size = nbt_palette_get_size(&reader->palette);
    const uint16_t *palette = nbt_palette_get_values(&reader->palette);
    if (palette_size == 1) {
        for (int index = 0; index < BRICK_CELLS; index++)
            cells[index] = palette[0];
        return true;
    }
    packed_array array = {file->reader.bytes + section.words_offset,
                          .bits = packed_array_choose_bits(palette_size, MIN_INDEX_BITS)};
    array.is_padded = packed_array_count_words(array, BRICK_CELLS) != section.word_count;
    return (packed_array_count_words(array, BRICK_CELLS) == section.word_count &&
            packed_array_decode(array, 0, BRICK_CELLS, palette, palette_size, cells)) ||
           input_fail(file, "the blocks of section %d do not match its palette", section.y);
}

static void read_section(region_reader *reader, input *file) {
    section section = {};
    read_section_fields(reader, file, &section);
    const karst_box part = box_intersect(
        reader->box, get_section_bounds((int3){reader->chunk.x, section.y, reader->chunk.z}));
    uint16_t cells[BRICK_CELLS];
    if (file->reader.failed || !section.has_palette || box_is_empty(part) ||
        !decode_section(reader, file, section, cells))
        return;
    FOR_ROWS (y, z, part) {
        const int3 start = {part.low.x, y, z};
        if (!file->reader.failed)
            input_check(file, sparse_set_row(&reader->palette.model->cells, start,
                                             cells + get_brick_index(start),
                                             part.high.x - part.low.x + 1, file->error));
    }
}

// Before 1.18, the sections are in the compound "Level".
static bool read_chunk_tags(region_reader *reader, input *file) {
    nbt_tag tag;
    if (!nbt_read_tag(file, &tag) || tag.type != NBT_COMPOUND)
        return input_fail(file, "it is not an NBT compound");
    for (int depth = 1; depth > 0 && !file->reader.failed;) {
        if (!nbt_read_tag(file, &tag)) {
            depth--;
        } else if (nbt_tag_matches(&tag, NBT_COMPOUND, "Level")) {
            depth++;
        } else if (nbt_tag_matches(&tag, NBT_INT, "DataVersion")) {
            model *model = reader->palette.model;
            model->version = max_int(model->version, (int)nbt_read_integer(file, NBT_INT));
        } else if (nbt_tag_matches(&tag, NBT_LIST, "sections") ||
                   nbt_tag_matches(&tag, NBT_LIST, "Sections")) {
            nbt_container list = nbt_enter_list(file);
            if (list.remaining && list.element != NBT_COMPOUND)
                return input_fail(file, "its sections are not compounds");
            while (nbt_read_next(file, &list, &tag))
                read_section(reader, file);
        } else {
            nbt_skip_value(file, tag.type);
        }
    }
    return input_finish(file);
}

static bool decode_chunk(region_reader *reader, input *file) {
    const unsigned compression = input_read_big_endian(file, 1);
    if (compression == COMPRESSION_GZIP || compression == COMPRESSION_ZLIB)
        input_inflate(file, reader->bytes.heap);
    else if (compression & EXTERNAL)
        input_fail(file, "it is over 1 MiB, so it is in a .mcc file, which Karst does not read");
    else if (compression != COMPRESSION_NONE)
        input_fail(file, "its compression is %s, and Karst reads gzip, zlib or none",
                   compression == COMPRESSION_LZ4 ? "LZ4" : "unknown");
    const bool ok = read_chunk_tags(reader, file);
    input_close(file);
    return ok;
}

static region_reader make_reader(model *model, karst_box box) {
    model->naming = NAMING_MINECRAFT;
    return (region_reader){nbt_palette_make(model), box, .bytes.heap = model->heap};
}

bool minecraft_chunk_read(model *model, input *file, karst_box box) {
    region_reader reader = make_reader(model, box);
    const bool ok = decode_chunk(&reader, file);
    nbt_palette_free(&reader.palette);
    return ok;
}

// ---- Region files ----

static bool read_exactly(FILE *stream, void *bytes, size_t size, karst_error *error) {
    return fread(bytes, 1, size, stream) == size ||
           (ferror(stream) ? fail(error, KARST_ERROR_FILE, "%s", strerror(errno))
                           : fail(error, KARST_ERROR_DATA, "the file is truncated"));
}

static bool read_chunk(region_reader *reader, FILE *stream, progress_range progress,
                       karst_error *error) {
    uint8_t field[4];
    stream_seek(stream, (int64_t)sizeof field * ((reader->chunk.z & REGION_MASK) << REGION_SHIFT |
                                                 (reader->chunk.x & REGION_MASK)));
    if (!read_exactly(stream, field, sizeof field, error))
        return false;
    const int64_t sector = (int64_t)load_big_endian(field, 3);
    if (!sector) // not generated
        return true;
    reader->chunk_count++;
    stream_seek(stream, sector * SECTOR_BYTES);
    if (!read_exactly(stream, field, sizeof field, error))
        return false;
    const size_t size = load_big_endian(field, sizeof field);
    if (size > MAX_CHUNK_BYTES)
        return fail(error, KARST_ERROR_DATA, "its length of %zu bytes is invalid", size);
    buffer_truncate(&reader->bytes, 0);
    uint8_t *bytes = buffer_extend(&reader->bytes, size);
    input file = input_make(bytes, size, error);
    file.progress = progress;
    return (bytes || fail_memory(error)) && read_exactly(stream, bytes, size, error) &&
           decode_chunk(reader, &file);
}

// Minecraft leaves empty files for regions that it has not yet saved.
static bool read_region(region_reader *reader, const char *directory, int3 region,
                        progress_range progress, karst_error *error) {
    char path[RESOLVED_PATH_SIZE], subject[96];
    snprintf(path, sizeof path, "%s/r.%d.%d.mca", directory, region.x, region.z);
    file_status status;
    if (!file_get_status(path, &status) || status.type != FILE_REGULAR || !status.size)
        return true;
    FILE *stream = stream_open_read_only(path);
    if (!stream)
        return fail(error, KARST_ERROR_FILE, "%s: %s", get_base_name(path), strerror(errno));
    const int3 first = {region.x * (REGION_MASK + 1), 0, region.z * (REGION_MASK + 1)};
    karst_box chunks = box_to_sections(reader->box);
    chunks.low.y = chunks.high.y = 0;
    chunks = box_intersect(
        chunks, (karst_box){first, int3_add(first, (int3){REGION_MASK, 0, REGION_MASK})});
    bool ok = true;
    double done = 0;
    for (int3 chunk = chunks.low; ok && box_contains(chunks, chunk);
         chunk = box_get_next_cell(chunks, chunk)) {
        const progress_range stage = progress_slice(progress, done++ / box_get_volume(chunks), 1);
        reader->chunk = chunk;
        ok = progress_update(stage, 0, 1, error) && read_chunk(reader, stream, stage, error);
    }
    fclose(stream);
    if (!ok) {
        snprintf(subject, sizeof subject, "r.%d.%d.mca, chunk %d,%d", region.x, region.z,
                 reader->chunk.x, reader->chunk.z);
        error_prefix(error, subject);
    }
    return ok;
}

bool minecraft_regions_read(model *model, const char *path, karst_box box, input *file) {
    region_reader reader = make_reader(model, box);
    const karst_box chunks = box_to_sections(box);
    const karst_box regions = {{chunks.low.x >> REGION_SHIFT, 0, chunks.low.z >> REGION_SHIFT},
                               {chunks.high.x >> REGION_SHIFT, 0, chunks.high.z >> REGION_SHIFT}};
    const double count = box_get_volume(regions);
    double done = 0;
    bool ok = true;
    FOR_BOX (region, regions) {
        ok = ok && read_region(&reader, path, region,
                               progress_slice(file->progress, done / count, (done + 1) / count),
                               file->error);
        done++;
    }
    nbt_palette_free(&reader.palette);
    buffer_free(&reader.bytes);
    return ok &&
           (reader.chunk_count ||
            input_fail(file, "it has no map.sqlite, and no region file with a chunk in that box"));
}
