#include "support/terrain_files.h"

#include "base/compression.h"
#include "formats/nbt.h"
#include "support/test.h"

#include <stdio.h>

enum { SIDE = 16, SECTION_CELLS = SIDE * SIDE * SIDE };

static void append_and_free(buffer *file, buffer part) {
    append_bytes(file, part.bytes, part.size);
    buffer_free(&part);
}

// ---- TIFF ----

enum { TYPE_ASCII = 2, TYPE_LONG = 4, TIFF_HEADER_BYTES = 8 };

static void add_tiff_tag(buffer *file, int tag, int type, int count, uint64_t value) {
    append_big_endian(file, (uint64_t)tag, 2);
    append_big_endian(file, (uint64_t)type, 2);
    append_big_endian(file, (uint64_t)count, 4);
    append_big_endian(file, value, 4);
}

static void add_tiff_sample(buffer *file, tiff_format format, float sample) {
    uint32_t bits;
    memcpy(&bits, &sample, sizeof bits);
    if (format == TIFF_FLOAT)
        append_big_endian(file, bits, 4);
    else
        append_big_endian(file, (uint16_t)(int)sample, 2);
}

buffer make_tiff_file(int width, int length, tiff_format format, bool is_tiled,
                      const float *samples) {
    const int block_width = is_tiled ? SIDE : width, block_length = is_tiled ? SIDE : length;
    const int count = (width + block_width - 1) / block_width,
              bits = format == TIFF_FLOAT ? 32 : 16;
    const size_t block_bytes = (size_t)(block_width * block_length * bits / 8);
    const size_t offsets = TIFF_HEADER_BYTES + (size_t)count * block_bytes,
                 sizes = offsets + 4 * (size_t)count;
    buffer file = {};
    append_bytes(&file, "MM\0*", 4);
    append_big_endian(&file, sizes + 4 * (size_t)count, 4);
    for (int left = 0; left < width; left += block_width)
        for (int z = 0; z < block_length; z++)
            for (int x = left; x < left + block_width; x++)
                add_tiff_sample(&file, format,
                                x < width && z < length ? samples[z * width + x] : 0);
    for (int index = 0; index < count; index++)
        append_big_endian(&file, TIFF_HEADER_BYTES + (size_t)index * block_bytes, 4);
    for (int index = 0; index < count; index++)
        append_big_endian(&file, block_bytes, 4);
    append_big_endian(&file, is_tiled ? 10 : 8, 2);
    add_tiff_tag(&file, 256, TYPE_LONG, 1, (uint64_t)width);
    add_tiff_tag(&file, 257, TYPE_LONG, 1, (uint64_t)length);
    add_tiff_tag(&file, 258, TYPE_LONG, 1, (uint64_t)bits);
    add_tiff_tag(&file, 262, TYPE_LONG, 1, 1); // black is zero
    if (is_tiled) {
        add_tiff_tag(&file, 322, TYPE_LONG, 1, SIDE);
        add_tiff_tag(&file, 323, TYPE_LONG, 1, SIDE);
    }
    add_tiff_tag(&file, is_tiled ? 324 : 273, TYPE_LONG, count,
                 count > 1 ? offsets : TIFF_HEADER_BYTES);
    add_tiff_tag(&file, is_tiled ? 325 : 279, TYPE_LONG, count, count > 1 ? sizes : block_bytes);
    add_tiff_tag(&file, 339, TYPE_LONG, 1, format);
    add_tiff_tag(&file, 42113, TYPE_ASCII, 4, load_big_endian((const uint8_t *)"-99", 4));
    append_big_endian(&file, 0, 4);
    return file;
}

// ---- Luanti ----

static void add_luanti_names(buffer *block) {
    static const char *const names[] = {"air", "default:stone", "stairs:stair_wood",
                                        "doors:door_wood_a", "doors:hidden"};
    append_big_endian(block, COUNT_OF(names), 3);
    for (size_t id = 0; id < COUNT_OF(names); id++) {
        append_big_endian(block, id, 2);
        nbt_add_string(block, names[id]);
    }
}

static buffer make_luanti_nodes(void) {
    uint8_t nodes[4 * SECTION_CELLS] = {};
    const int stone = (3 * SIDE + 2) * SIDE + 1, door = stone + 2 * SIDE * SIDE;
    nodes[2 * stone + 1] = 1;
    nodes[2 * (stone + 1) + 1] = 2;
    nodes[3 * SECTION_CELLS + stone + 1] = 1; // faces east
    nodes[2 * door + 1] = 3;
    nodes[2 * (door + SIDE) + 1] = 4;
    buffer bytes = {};
    append_bytes(&bytes, nodes, sizeof nodes);
    return bytes;
}

buffer make_luanti_block(int version) {
    buffer block = {}, plain = {};
    append_big_endian(&block, (uint64_t)version, 1);
    if (version >= 29) {
        append_big_endian(&plain, 0, 7);
        add_luanti_names(&plain);
        append_big_endian(&plain, 0x0202, 2);
        append_and_free(&plain, make_luanti_nodes());
        ZSTD_CCtx *compressor = nullptr;
        assert_true(zstd_append_frame(&compressor, plain.bytes, plain.size, &block));
        ZSTD_freeCCtx(compressor);
        buffer_free(&plain);
        return block;
    }
    append_big_endian(&block, 0x0202, version >= 27 ? 5 : 3);
    append_and_free(&block, deflate_and_free(make_luanti_nodes(), false));
    append_big_endian(&plain, 0, 1); // no metadata
    append_and_free(&block, deflate_and_free(plain, false));
    append_big_endian(&block, 1, 3); // one static object
    append_bytes(&block, (uint8_t[13]){7}, 13);
    nbt_add_string(&block, "data");
    append_big_endian(&block, 0, 4); // timestamp
    add_luanti_names(&block);
    return block;
}

// ---- Minecraft ----

enum { STATE_COUNT = 17, INDEX_BITS = 5, VERSION_1_16 = 2566, VERSION_1_18 = 2860 };

static void add_packed_indices(buffer *file, const char *name, bool is_padded) {
    uint64_t words[SECTION_CELLS] = {};
    size_t bit = 0;
    for (uint64_t cell = 0; cell < SECTION_CELLS; cell++) {
        bit += is_padded && bit % 64 + INDEX_BITS > 64 ? 64 - bit % 64 : 0;
        for (int digit = 0; digit < INDEX_BITS; digit++, bit++)
            words[bit / 64] |= (cell % STATE_COUNT >> digit & 1) << bit % 64;
    }
    nbt_write_integer_tag(file, NBT_LONG_ARRAY, name, (bit + 63) / 64);
    for (size_t index = 0; index < (bit + 63) / 64; index++)
        append_big_endian(file, words[index], 8);
}

static void add_section(buffer *file, int data_version, int y) {
    const bool is_nested = data_version >= VERSION_1_18;
    if (is_nested)
        nbt_add_tag_header(file, NBT_COMPOUND, "block_states");
    if (y < 0)
        add_packed_indices(file, is_nested ? "data" : "BlockStates", data_version >= VERSION_1_16);
    const int count = y < 0 ? STATE_COUNT : 1;
    nbt_write_list_tag(file, is_nested ? "palette" : "Palette", NBT_COMPOUND, (size_t)count);
    for (int index = 0; index < count; index++) {
        char name[32];
        snprintf(name, sizeof name, "test:b%d", index);
        nbt_add_tag_header(file, NBT_STRING, "Name");
        nbt_add_string(file, index ? name : y < 0 ? "minecraft:air" : "minecraft:stone");
        append_big_endian(file, NBT_END, 1);
    }
    if (is_nested)
        append_big_endian(file, NBT_END, 1);
    if (!data_version)
        nbt_write_integer_tag(file, NBT_BYTE_ARRAY, "Blocks", 0);
    nbt_write_integer_tag(file, NBT_BYTE, "Y", (uint8_t)y);
    append_big_endian(file, NBT_END, 1);
}

buffer make_minecraft_chunk(int data_version, bool is_compressed) {
    const bool has_level = data_version < VERSION_1_18;
    buffer nbt = {}, chunk = {};
    nbt_add_tag_header(&nbt, NBT_COMPOUND, "");
    if (has_level)
        nbt_add_tag_header(&nbt, NBT_COMPOUND, "Level");
    nbt_write_list_tag(&nbt, has_level ? "Sections" : "sections", NBT_COMPOUND, 2);
    add_section(&nbt, data_version, -1);
    add_section(&nbt, data_version, 0);
    if (has_level)
        append_big_endian(&nbt, NBT_END, 1);
    nbt_write_integer_tag(&nbt, NBT_INT, "DataVersion", (uint64_t)data_version);
    append_big_endian(&nbt, NBT_END, 1);
    append_big_endian(&chunk, is_compressed ? 2 : 3, 1);
    append_and_free(&chunk, is_compressed ? deflate_and_free(nbt, false) : nbt);
    return chunk;
}
