// Clip files. An input is a header followed by uncompressed records, which the target compresses
// and checksums, so that mutations reach the parsers behind both.
#include "fuzz/targets.h"

#include "base/compression.h"
#include "clip_file/layout.h"
#include "shared/byte_reader.h"
#include "support/model_files.h"
#include "support/world.h"

#include <stdlib.h>
#include <xxhash.h>

static karst_world *open_void_world(void) {
    karst_world *world;
    const karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .terrain = "void", .workers = KARST_NO_WORKERS};
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

// Appends the records of `body` to `output`, each compressed if `compresses` and else decompressed.
static void convert_records(byte_reader body, bool compresses, buffer *output) {
    ZSTD_CCtx *compressor = nullptr;
    ZSTD_DCtx *decompressor = nullptr;
    buffer converted = {};
    for (record_header header = {}; bytes_get_remaining(&body) >= sizeof header;) {
        bytes_copy(&body, &header, sizeof header);
        const size_t size =
            header.size < bytes_get_remaining(&body) ? header.size : bytes_get_remaining(&body);
        const uint8_t *bytes = bytes_read(&body, size);
        buffer_clear(&converted);
        assert_true(compresses ? zstd_append_frame(&compressor, bytes, size, &converted)
                               : zstd_read_frame(&decompressor, bytes, size, MAX_RECORD_BYTES,
                                                 &converted) == KARST_OK);
        header.size = (uint32_t)converted.size;
        buffer_append(output, &header, sizeof header);
        buffer_append(output, converted.bytes, converted.size);
    }
    buffer_free(&converted);
    ZSTD_freeCCtx(compressor);
    ZSTD_freeDCtx(decompressor);
}

// Frees `clip`.
static void emit_seed(const seed_sink *sink, karst_world *world, karst_clip *clip) {
    assert_ok(karst_clip_save(world, clip, temp_dir_get_path(sink->directory, "seed.kclip"),
                              (karst_progress){}, &error));
    karst_clip_free(clip);
    const blob file = temp_dir_read(sink->directory, "seed.kclip");
    clip_header header;
    memcpy(&header, file.bytes, sizeof header);
    buffer seed = {};
    buffer_append(&seed, &header, sizeof header);
    convert_records(bytes_make_reader(file.bytes + file.size - header.body_size, header.body_size),
                    false, &seed);
    free(file.bytes);
    sink->take(sink, (blob){seed.bytes, seed.size});
    buffer_free(&seed);
}

// Frees `file`.
static void emit_imported_seed(const seed_sink *sink, karst_world *world, buffer file) {
    const karst_import_desc desc = {
        .path = temp_dir_write(sink->directory, "model", file.bytes, file.size)};
    buffer_free(&file);
    karst_clip *clip;
    assert_ok(karst_import(world, &desc, &clip, &error));
    emit_seed(sink, world, clip);
}

static void make_seeds(const seed_sink *sink) {
    karst_world *world = open_void_world();
    const karst_block_definition added = {"stool", .like = "chair"};
    assert_ok(karst_block_define(world, &added, &(karst_block){}, &error));
    set_cell(world, (int3){0, 0, 0}, "stool[facing=east]");
    set_cell(world, (int3){1, 0, 0}, "water");
    set_metadata_text(world, (int3){0, 0, 0}, "label");
    sculpt_brush(world, (karst_brush){.at = {3, 0, 0}, .radius = 1});
    karst_clip *clip;
    assert_ok(karst_copy(world, (karst_box){{0, 0, 0}, {3, 1, 0}}, &clip, &error));
    emit_seed(sink, world, clip);
    static const char *const names[] = {"mod:pipe[facing=east]", "minecraft:structure_void"};
    emit_imported_seed(sink, world,
                       make_schem_file(2, (int3){3, 1, 1}, names, 2, (int[]){0, 1, 0}));
    emit_imported_seed(sink, world, make_png_file(2, 1, 1, 16, false, (uint16_t[]){9, 60000}));
    close_world(world);
}

static const char *write_file(blob input, temp_dir *directory) {
    byte_reader reader = bytes_make_reader(input.bytes, input.size);
    clip_header header = {};
    bytes_copy(&reader, &header, sizeof header);
    buffer file = {};
    buffer_append(&file, &header, sizeof header);
    if (!reader.failed)
        convert_records(reader, true, &file);
    header.thumbnail_size = 0;
    header.body_size = file.size - sizeof header;
    header.body_checksum = XXH3_64bits(file.bytes + sizeof header, header.body_size);
    header.checksum = clip_header_compute_checksum(&header, "");
    memcpy(file.bytes, &header, sizeof header);
    const char *path = temp_dir_write(directory, "input.kclip", file.bytes, file.size);
    buffer_free(&file);
    return path;
}

// An input may define blocks, so the world is replaced before it fills up.
static karst_world *get_world(void) {
    enum { MAX_BLOCK_COUNT = 1000 };
    static karst_world *world;
    if (!world || karst_block_count(world) > MAX_BLOCK_COUNT) {
        close_world(world);
        world = open_void_world();
    }
    return world;
}

static bool run_clip_file(blob input, temp_dir *directory) {
    karst_world *world = get_world();
    karst_clip *clip;
    karst_error error;
    if (!karst_import(world, &(karst_import_desc){.path = write_file(input, directory)}, &clip,
                      &error)) {
        assert_valid_input_error(&error);
        return false;
    }
    const karst_box corner = {{}, int3_min(karst_clip_size(clip), (int3){8, 8, 8})};
    FOR_BOX (cell, corner) {
        const karst_contents contents = karst_clip_get(clip, cell);
        assert_non_null(karst_block_describe(world, contents.block));
        assert_non_null(karst_material_describe(world, contents.material));
        assert_true(contents.water <= KARST_WATER_SOURCE);
    }
    karst_clip_free(clip);
    return true;
}

const fuzz_target clip_target = {"clip", make_seeds, run_clip_file};
