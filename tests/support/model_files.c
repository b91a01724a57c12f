#include "support/model_files.h"

#include "support/test.h"

#include <spng.h>
#include <stdlib.h>
#include <zlib.h>

void append_big_endian(buffer *file, uint64_t number, int bytes) {
    while (bytes--)
        append_bytes(file, &(uint8_t){(uint8_t)(number >> 8 * bytes)}, 1);
}

void append_bytes(buffer *file, const void *bytes, size_t size) {
    if (size)
        buffer_append(file, bytes, size);
    assert_false(file->failed);
}

buffer deflate_and_free(buffer plain, bool gzip) {
    z_stream stream = {.next_in = plain.bytes, .avail_in = (uInt)plain.size};
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, gzip ? 31 : 15, 8, 0), Z_OK);
    buffer packed = {0};
    stream.avail_out = (uInt)deflateBound(&stream, plain.size);
    stream.next_out = buffer_extend(&packed, stream.avail_out);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    packed.size = stream.total_out;
    deflateEnd(&stream);
    buffer_free(&plain);
    return packed;
}

static void append_int32_le(buffer *file, int number) {
    append_big_endian(file, __builtin_bswap32((uint32_t)number), 4);
}

buffer vox_begin(int version) {
    buffer file = {0};
    append_bytes(&file, "VOX ", 4);
    append_int32_le(&file, version);
    vox_add_chunk(&file, "MAIN", nullptr, 0);
    return file;
}

buffer vox_end(buffer file) {
    enum { CHILDREN_SIZE_AT = 16, HEAD_SIZE = 20 };
    for (int byte = 0; byte < 4; byte++)
        file.bytes[CHILDREN_SIZE_AT + byte] = (uint8_t)((file.size - HEAD_SIZE) >> 8 * byte);
    return file;
}

void vox_add_chunk(buffer *file, const char *id, const void *content, size_t size) {
    append_bytes(file, id, 4);
    append_int32_le(file, (int)size);
    append_int32_le(file, 0);
    append_bytes(file, content, size);
}

static void end_chunk(buffer *file, const char *id, buffer *content) {
    vox_add_chunk(file, id, content->bytes, content->size);
    buffer_free(content);
}

void vox_add_model(buffer *file, int3 size, const uint8_t (*voxels)[4], int count) {
    buffer content = {0};
    append_int32_le(&content, size.x);
    append_int32_le(&content, size.y);
    append_int32_le(&content, size.z);
    end_chunk(file, "SIZE", &content);
    append_int32_le(&content, count);
    append_bytes(&content, voxels, 4 * (size_t)count);
    end_chunk(file, "XYZI", &content);
}

static void append_dictionary(buffer *content, const char *pairs) {
    int count = 0;
    for (const char *letter = pairs; *letter; letter++)
        count += *letter == '=';
    append_int32_le(content, count);
    for (int string = 0; string < 2 * count; string++) {
        size_t length = strcspn(pairs, "=;");
        append_int32_le(content, (int)length);
        append_bytes(content, pairs, length);
        pairs += length + 1;
    }
}

static buffer begin_node(int id, const char *attributes) {
    buffer content = {0};
    append_int32_le(&content, id);
    append_dictionary(&content, attributes);
    return content;
}

void vox_add_transform(buffer *file, int id, const char *attributes, int child, int layer,
                       const char *const *frames) {
    int count = 0;
    while (frames[count])
        count++;
    buffer content = begin_node(id, attributes);
    const int numbers[] = {child, -1, layer, count};
    for (size_t index = 0; index < COUNT_OF(numbers); index++)
        append_int32_le(&content, numbers[index]);
    for (int frame = 0; frame < count; frame++)
        append_dictionary(&content, frames[frame]);
    end_chunk(file, "nTRN", &content);
}

void vox_add_group(buffer *file, int id, const int *children, int count) {
    buffer content = begin_node(id, "");
    append_int32_le(&content, count);
    for (int index = 0; index < count; index++)
        append_int32_le(&content, children[index]);
    end_chunk(file, "nGRP", &content);
}

void vox_add_shape(buffer *file, int id, int model) {
    buffer content = begin_node(id, "");
    append_int32_le(&content, 1);
    append_int32_le(&content, model);
    append_dictionary(&content, "");
    end_chunk(file, "nSHP", &content);
}

void vox_add_layer(buffer *file, int id, const char *attributes) {
    buffer content = begin_node(id, attributes);
    append_int32_le(&content, -1);
    end_chunk(file, "LAYR", &content);
}

void nbt_add_tag_header(buffer *file, int type, const char *name) {
    append_big_endian(file, (uint64_t)type, 1);
    append_big_endian(file, strlen(name), 2);
    append_bytes(file, name, strlen(name));
}

static void nbt_add_integer(buffer *file, int type, const char *name, int value) {
    static const int widths[] = {0, 1, 2, 4, 8, 4, 8};
    nbt_add_tag_header(file, type, name);
    append_big_endian(file, (uint64_t)value, widths[type]);
}

// Appends a list of compounds with every other tag type, under names that are significant
// elsewhere.
static void append_ignored_tags(buffer *file) {
    nbt_add_tag_header(file, 9, "Entities");
    append_big_endian(file, 10, 1);
    append_big_endian(file, 2, 4);
    for (int entity = 0; entity < 2; entity++) {
        for (int type = 1; type <= 6; type++)
            nbt_add_integer(file, type, "Width", 77);
        nbt_add_tag_header(file, 8, "Palette");
        append_bytes(file, "\0\3pig", 5);
        nbt_add_tag_header(file, 9, "Pos");
        append_bytes(file, "\2\0\0\0\2abcd", 9);
        nbt_add_tag_header(file, 7, "Data");
        append_bytes(file, "\0\0\0\1a", 5);
        nbt_add_tag_header(file, 11, "UUID");
        append_bytes(file, "\0\0\0\1abcd", 8);
        nbt_add_tag_header(file, 12, "Longs");
        append_bytes(file, "\0\0\0\1abcdefgh", 12);
        append_big_endian(file, 0, 1);
    }
}

// The data comes before its palette.
static void append_block_container(buffer *file, const char *data_name, const char *const *names,
                                   int name_count, const int *cells, int cell_count) {
    buffer data = {0};
    for (int cell = 0; cell < cell_count; cell++)
        for (unsigned rest = 3 * (unsigned)cells[cell] + 1; rest; rest >>= 7)
            append_big_endian(&data, (rest & 127) | (rest > 127 ? 128 : 0), 1);
    nbt_add_tag_header(file, 7, data_name);
    append_big_endian(file, data.size, 4);
    append_bytes(file, data.bytes, data.size);
    buffer_free(&data);
    nbt_add_tag_header(file, 10, "Palette");
    for (int name = 0; name < name_count; name++)
        nbt_add_integer(file, 3, names[name], 3 * name + 1);
    append_big_endian(file, 0, 1);
}

buffer make_schem_file(int version, int3 size, const char *const *names, int name_count,
                       const int *cells) {
    buffer file = {0};
    if (version >= 3)
        nbt_add_tag_header(&file, 10, "");
    nbt_add_tag_header(&file, 10, "Schematic");
    append_ignored_tags(&file);
    if (version >= 3)
        nbt_add_tag_header(&file, 10, "Blocks");
    append_block_container(&file, version >= 3 ? "Data" : "BlockData", names, name_count, cells,
                           cells ? size.x * size.y * size.z : 0);
    if (version >= 3) {
        append_big_endian(&file, 0, 1);
        nbt_add_tag_header(&file, 10, "Biomes");
        append_block_container(&file, "Data", (const char *[]){"minecraft:plains"}, 1, (int[]){0},
                               1);
        append_big_endian(&file, 0, 1);
    }
    nbt_add_integer(&file, 2, "Width", size.x);
    nbt_add_integer(&file, 2, "Height", size.y);
    nbt_add_integer(&file, 2, "Length", size.z);
    nbt_add_integer(&file, 3, "Version", version);
    append_big_endian(&file, 0, version >= 3 ? 2 : 1);
    return file;
}

void nbt_add_string(buffer *file, const char *text) {
    append_big_endian(file, strlen(text), 2);
    append_bytes(file, text, strlen(text));
}

void nbt_add_sign(buffer *entities, int version, sign_entity sign) {
    static const char *const old_names[] = {"Text1", "Text2", "Text3", "Text4"};
    nbt_add_tag_header(entities, 8, "Id");
    nbt_add_string(entities, "minecraft:sign");
    if (version >= 3)
        nbt_add_tag_header(entities, 10, "Data");
    if (!sign.has_old_fields) {
        nbt_add_tag_header(entities, 10, "front_text");
        nbt_add_tag_header(entities, 9, "messages");
        append_big_endian(entities, 8, 1);
        append_big_endian(entities, 4, 4);
    }
    for (int line = 0; line < 4; line++) {
        if (sign.has_old_fields)
            nbt_add_tag_header(entities, 8, old_names[line]);
        nbt_add_string(entities, sign.lines[line] ? sign.lines[line] : "");
    }
    append_big_endian(entities, 0, !sign.has_old_fields + (version >= 3));
    nbt_add_tag_header(entities, 11, "Pos");
    append_big_endian(entities, 3, 4);
    append_big_endian(entities, (uint32_t)sign.cell.x, 4);
    append_big_endian(entities, (uint32_t)sign.cell.y, 4);
    append_big_endian(entities, (uint32_t)sign.cell.z, 4);
    append_big_endian(entities, 0, 1);
}

void schem_add_entities(buffer *file, int version, buffer entities, int count) {
    file->size -= version >= 3 ? 2 : 1;
    if (version >= 3)
        nbt_add_tag_header(file, 10, "Blocks");
    nbt_add_tag_header(file, 9, version == 1 ? "TileEntities" : "BlockEntities");
    append_big_endian(file, 10, 1);
    append_big_endian(file, (uint64_t)count, 4);
    append_bytes(file, entities.bytes, entities.size);
    append_big_endian(file, 0, version >= 3 ? 3 : 1);
    buffer_free(&entities);
}

buffer make_mts_file(int version, int3 size, const char *const *names, int name_count,
                     const mts_node *nodes) {
    buffer file = {0}, bulk = {0};
    append_bytes(&file, "MTSM", 4);
    const int head[] = {version, size.x, size.y, size.z};
    for (size_t index = 0; index < COUNT_OF(head); index++)
        append_big_endian(&file, (uint64_t)head[index], 2);
    for (int y = 0; version >= 3 && y < size.y; y++)
        append_big_endian(&file, 63, 1);
    append_big_endian(&file, (uint64_t)name_count, 2);
    for (int name = 0; name < name_count; name++) {
        append_big_endian(&file, strlen(names[name]), 2);
        append_bytes(&file, names[name], strlen(names[name]));
    }
    for (int part = 0; part < 3; part++)
        for (const mts_node *node = nodes; node < nodes + size.x * size.y * size.z; node++)
            append_big_endian(&bulk,
                              part == 0   ? (uint64_t)node->name
                              : part == 1 ? node->param1
                                          : node->param2,
                              part == 0 ? 2 : 1);
    bulk = deflate_and_free(bulk, false);
    append_bytes(&file, bulk.bytes, bulk.size);
    buffer_free(&bulk);
    return file;
}

buffer make_png_file(int width, int height, int channels, int bits, bool interlaced,
                     const uint16_t *samples) {
    buffer pixels = {0}, file = {0};
    for (int index = 0; index < width * height * channels; index++)
        append_big_endian(&pixels, samples[index], bits / 8);
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder,
                  &(struct spng_ihdr){.width = (uint32_t)width,
                                      .height = (uint32_t)height,
                                      .bit_depth = (uint8_t)bits,
                                      .color_type = channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR : 0,
                                      .interlace_method = interlaced});
    assert_int_equal(
        spng_encode_image(encoder, pixels.bytes, pixels.size, SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE),
        0);
    size_t size;
    void *bytes = spng_get_png_buffer(encoder, &size, &(int){0});
    append_bytes(&file, bytes, size);
    free(bytes);
    spng_ctx_free(encoder);
    buffer_free(&pixels);
    return file;
}
