// The stored form of a world's content. A released version of this layout never changes.
// Numbers are little-endian; a name is its length in one byte, then its bytes.
//
//   "KPAK", version:2, then four lists, each count:2 and its entries
//   tile      name, size:2, size x size x (red, green, blue, alpha)
//   sound     name, size:4, a WAV file
//   block     name, preset:1, karst_opacity:1, shades:1, 6 x tile:2, tint:3, light:3, sounds;
//             since version 2, also a category that may be empty, flags:1, and its shape
//             if that is no preset. A liquid has instead range:1, viscosity:1, count:1, and the
//             two names of each reaction
//   material  name, top tile:2, side tile:2, tint:3, sounds
// Since version 2, a further list follows:
//   entity    a record of entity_type_schema
//
// The section of stored_items.c may follow.
// The built-in sounds are left out: they are large, and every build has them.
#include "pack/pack.h"

#include "base/result.h"
#include "grid/liquid.h"
#include "pack/built_in_pack.h"
#include "pack/entity_schema.h"
#include "pack/schema_codec.h"
#include "pack/shape_codec.h"
#include "pack/stored_items.h"
#include "pack/stored_values.h"
#include "pack/wav.h"
#include "shared/byte_reader.h"

#include <string.h>

#define MAGIC "KPAK"
enum { VERSION = 2, MAGIC_SIZE = sizeof MAGIC - 1 };

// ---- Writing --------------------------------------------------------------------------------

static void write_colour(buffer *output, karst_colour colour) {
    buffer_append(output, (uint8_t[]){colour.red, colour.green, colour.blue}, 3);
}

static void write_tile(buffer *output, const tile_def *tile) {
    write_name(output, tile->name);
    write_integer(output, (size_t)tile->size, 2);
    buffer_append(output, tile->pixels, tile_get_byte_count(tile->size));
}

static void write_sounds(buffer *output, const content *content) {
    size_t count = 0;
    for (int index = 0; index < content->sound_count; index++)
        count += !content->sounds[index].built_in;
    write_integer(output, count, 2);
    for (int index = 0; index < content->sound_count; index++) {
        const sound_def *sound = &content->sounds[index];
        if (sound->built_in)
            continue;
        write_name(output, sound->name);
        write_integer(output, sound->wav.size, 4);
        buffer_append(output, sound->wav.bytes, sound->wav.size);
    }
}

static void write_liquid(buffer *output, const liquid_def *liquid) {
    write_integer(output, (size_t)liquid->range, 1);
    write_integer(output, (size_t)liquid->viscosity, 1);
    write_integer(output, (size_t)liquid->reaction_count, 1);
    for (int index = 0; index < liquid->reaction_count; index++) {
        write_name(output, liquid->reactions[index].other);
        write_name(output, liquid->reactions[index].product);
    }
}

void pack_encode_block(buffer *output, const block_def *block) {
    const liquid_def *liquid = def_get_liquid(block);
    write_name(output, block->name);
    write_integer(output, (size_t)def_get_preset(block), 1);
    write_integer(output, block->opacity, 1);
    write_integer(output, block->shades, 1);
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        write_integer(output, block->tiles[face], 2);
    write_colour(output, block->tint);
    write_colour(output, block->glow);
    write_name(output, block->sounds);
    write_name(output, block->category);
    write_integer(output,
                  block->overridable + 2U * block->is_homonym + 4U * block->usable +
                      8U * (liquid != nullptr),
                  1);
    if (liquid)
        write_liquid(output, liquid);
    else if (def_get_preset(block) == KARST_SHAPE_CUSTOM)
        shape_encode(output, block->shape_desc);
}

static void write_material(buffer *output, const material_def *material) {
    write_name(output, material->name);
    write_integer(output, material->top_tile, 2);
    write_integer(output, material->side_tile, 2);
    write_colour(output, material->tint);
    write_name(output, material->sounds);
}

static void write_content(buffer *output, const content *content) {
    buffer_append(output, MAGIC, MAGIC_SIZE);
    write_integer(output, VERSION, 2);
    write_integer(output, (size_t)content->tile_count, 2);
    for (int index = 0; index < content->tile_count; index++)
        write_tile(output, &content->tiles[index]);
    write_sounds(output, content);
    write_integer(output, (size_t)content->block_count, 2);
    for (int index = 0; index < content->block_count; index++)
        pack_encode_block(output, content->blocks[index]);
    write_integer(output, (size_t)content->material_count, 2);
    for (int index = 0; index < content->material_count; index++)
        write_material(output, &content->materials[index]);
    write_integer(output, content->entity_type_count, 2);
    for (size_t index = 0; index < content->entity_type_count; index++)
        schema_encode(output, &entity_type_schema, content->entity_types[index]);
    stored_items_write(output, content);
}

bool pack_serialise(const content *content, blob *stored, karst_error *error) {
    buffer output = {.heap = content->heap};
    write_content(&output, content);
    if (output.failed)
        buffer_free(&output);
    *stored = (blob){output.bytes, output.size};
    return stored->bytes || fail_memory(error);
}

// ---- Reading --------------------------------------------------------------------------------

static karst_colour read_colour(byte_reader *reader, size_t end) {
    karst_colour colour;
    colour.red = (uint8_t)read_integer_below(reader, 1, end);
    colour.green = (uint8_t)read_integer_below(reader, 1, end);
    colour.blue = (uint8_t)read_integer_below(reader, 1, end);
    return colour;
}

static uint16_t read_tile_index(byte_reader *reader, const content *content) {
    return (uint16_t)read_integer_below(reader, 2, (size_t)content->tile_count);
}

static bool read_allocated_bytes(byte_reader *reader, heap *heap, size_t size, uint8_t **copy,
                                 karst_error *error) {
    if (!bytes_expect(reader, size > 0 && size <= bytes_get_remaining(reader)))
        return false;
    *copy = heap_allocate(heap, size);
    if (!*copy)
        return fail_memory(error);
    bytes_copy(reader, *copy, size);
    return true;
}

static bool read_tile(byte_reader *reader, content *content, karst_error *error) {
    tile_def tile = {0};
    read_name(reader, tile.name);
    tile.size = (int)read_integer_below(reader, 2, MAX_TILE_SIZE + 1);
    bytes_expect(reader, tile.size >= MIN_TILE_SIZE && !(tile.size & (tile.size - 1)));
    bytes_expect(reader, content_find_tile(content, tile.name) < 0);
    return read_allocated_bytes(reader, content->heap, tile_get_byte_count(tile.size), &tile.pixels,
                                error) &&
           content_put_tile(content, tile, error);
}

static bool read_sound(byte_reader *reader, content *content, karst_error *error) {
    sound_def sound = {0};
    read_name(reader, sound.name);
    sound.wav.size = read_integer_below(reader, 4, MAX_SOUND_SIZE + 1);
    bytes_expect(reader, !content_find_sound(content, sound.name));
    bytes_expect(
        reader,
        sound.wav.size <= bytes_get_remaining(reader) &&
            wav_check((blob){(uint8_t *)reader->bytes + reader->offset, sound.wav.size}, nullptr));
    return read_allocated_bytes(reader, content->heap, sound.wav.size, &sound.wav.bytes, error) &&
           content_put_sound(content, sound, error);
}

// Reads the fields that every version has.
static block_def read_block_fields(byte_reader *reader, const content *content) {
    block_def block = {};
    read_name(reader, block.name);
    def_set_preset(&block, content, (int)read_integer_below(reader, 1, PRESET_COUNT));
    block.opacity = (karst_opacity)read_integer_below(reader, 1, KARST_OPACITY_COUNT);
    block.shades = read_integer_below(reader, 1, 2);
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        block.tiles[face] = read_tile_index(reader, content);
    block.tint = read_colour(reader, UINT8_MAX + 1);
    block.glow = read_colour(reader, KARST_MAX_LIGHT + 1);
    read_name(reader, block.sounds);
    bytes_expect(reader, content_name_is_valid(block.name) && block_shape_is_valid(&block) &&
                             !content_find_block(content, block.name));
    return block;
}

static bool read_version_1_block(byte_reader *reader, content *content, karst_error *error) {
    const block_def block = read_block_fields(reader, content);
    return bytes_expect(reader, block.shape != KARST_SHAPE_CUSTOM) &&
           content_put_block(content, block, error);
}

static bool read_liquid(byte_reader *reader, content *content, block_def *block,
                        karst_error *error) {
    liquid_def *liquid = def_make_liquid(block, content, error);
    if (!liquid)
        return false;
    liquid->range = (int)read_integer_below(reader, 1, MAX_LIQUID_RANGE + 1);
    liquid->viscosity = (int)read_integer_below(reader, 1, MAX_LIQUID_VISCOSITY + 1);
    liquid->reaction_count = (int)read_integer_below(reader, 1, MAX_LIQUID_REACTIONS + 1);
    for (int index = 0; index < liquid->reaction_count; index++) {
        read_name(reader, liquid->reactions[index].other);
        read_name(reader, liquid->reactions[index].product);
    }
    return bytes_expect(reader, liquid->range > 0 && liquid->viscosity > 0);
}

typedef bool shape_decoder(byte_reader *reader, content *content, const karst_shape_desc **shape,
                           karst_error *error);

static bool read_version_2_block(byte_reader *reader, content *content, shape_decoder *decode_shape,
                                 karst_error *error) {
    block_def block = read_block_fields(reader, content);
    read_optional_name(reader, block.category);
    const uint32_t flags = read_integer_below(reader, 1, 16);
    block.overridable = flags & 1;
    block.is_homonym = flags & 2;
    block.usable = flags & 4;
    return bytes_expect(reader, !block.category[0] || content_name_is_valid(block.category)) &&
           (def_get_preset(&block) != KARST_SHAPE_CUSTOM ? bytes_expect(reader, !(flags & 8))
            : flags & 8 ? read_liquid(reader, content, &block, error)
                        : decode_shape(reader, content, &block.shape_desc, error)) &&
           content_put_block(content, block, error);
}

static bool read_block(byte_reader *reader, content *content, karst_error *error) {
    return read_version_2_block(reader, content, shape_decode, error);
}

static bool check_same_encoding(const content *content, const block_def *existing,
                                karst_bytes encoded, karst_error *error) {
    buffer expected = {.heap = content->heap};
    pack_encode_block(&expected, existing);
    const bool ok =
        (!expected.failed || fail_memory(error)) &&
        ((expected.size == encoded.size &&
          memcmp(expected.bytes, encoded.data, encoded.size) == 0) ||
         fail(error, KARST_ERROR_ARGUMENT,
              "block '%s': the world has a different block of that name", existing->name));
    buffer_free(&expected);
    return ok;
}

bool pack_add_encoded_block(content *content, karst_bytes encoded, karst_error *error) {
    byte_reader reader = bytes_make_reader(encoded.data, encoded.size), header = reader;
    char name[NAME_SIZE] = {};
    read_name(&header, name);
    const block_def *existing = content_find_block(content, name);
    if (existing)
        return check_same_encoding(content, existing, encoded, error);
    if (content->block_count >= MAX_PACK_BLOCKS)
        return fail(error, KARST_ERROR_LIMIT, "a world holds at most %d blocks", MAX_PACK_BLOCKS);
    const content_mark mark = content_make_mark(content);
    if (read_block(&reader, content, error) &&
        bytes_expect(&reader, bytes_get_remaining(&reader) == 0))
        return true;
    content_roll_back(content, mark);
    if (reader.failed)
        error_set(error, KARST_ERROR_DATA, "the block type is malformed at byte %zu",
                  reader.offset);
    return false;
}

static bool read_trusted_block(byte_reader *reader, content *content, karst_error *error) {
    return read_version_2_block(reader, content, shape_decode_trusted, error);
}

static bool read_material(byte_reader *reader, content *content, karst_error *error) {
    material_def material = {0};
    read_name(reader, material.name);
    material.top_tile = read_tile_index(reader, content);
    material.side_tile = read_tile_index(reader, content);
    material.tint = read_colour(reader, UINT8_MAX + 1);
    read_name(reader, material.sounds);
    return bytes_expect(reader, content_name_is_valid(material.name) &&
                                    content_find_material(content, material.name) < 0) &&
           content_put_material(content, material, error);
}

static bool read_entity_type(byte_reader *reader, content *content, karst_error *error) {
    karst_entity_type *type = schema_decode(reader, &entity_type_schema, content, error);
    return type &&
           bytes_expect(reader, entity_type_resolve(type, content, nullptr) &&
                                    !content_find_entity_type(content, type->name)) &&
           content_put_entity_type(content, type, error);
}

static bool read_list(byte_reader *reader, bool read_entry(byte_reader *, content *, karst_error *),
                      size_t limit, content *content, karst_error *error) {
    for (uint32_t count = read_integer_below(reader, 2, limit + 1); count > 0; count--)
        if (!read_entry(reader, content, error))
            return false;
    return !reader->failed;
}

bool pack_add_stored(content *content, blob stored, karst_error *error) {
    byte_reader reader = bytes_make_reader(stored.bytes, stored.size);
    char magic[MAGIC_SIZE] = {0};
    bytes_copy(&reader, magic, MAGIC_SIZE);
    bytes_expect(&reader, memcmp(magic, MAGIC, MAGIC_SIZE) == 0);
    uint32_t version = read_integer_below(&reader, 2, UINT16_MAX + 1);
    if (version > VERSION)
        return fail(error, KARST_ERROR_DATA,
                    "its blocks were stored by a newer Karst (version %u; this one reads %d)",
                    version, VERSION);
    // Most worlds store exactly the snapshot, whose shapes the build has validated.
    if (bytes_expect(&reader, version > 0) && pack_add_presets(content, error) &&
        read_list(&reader, read_tile, MAX_TILES, content, error) &&
        read_list(&reader, read_sound, MAX_SOUNDS, content, error) &&
        read_list(&reader,
                  version == 1               ? read_version_1_block
                  : pack_is_snapshot(stored) ? read_trusted_block
                                             : read_block,
                  MAX_BLOCK_DEFS, content, error) &&
        read_list(&reader, read_material, MAX_MATERIALS, content, error) &&
        (version == 1 ||
         read_list(&reader, read_entity_type, KARST_MAX_ENTITY_TYPES, content, error)) &&
        stored_items_read(&reader, content, error) &&
        bytes_expect(&reader, bytes_get_remaining(&reader) == 0))
        return true;
    if (reader.failed)
        error_set(error, KARST_ERROR_DATA, "its stored blocks and tiles are corrupt at byte %zu",
                  reader.offset);
    return false;
}
