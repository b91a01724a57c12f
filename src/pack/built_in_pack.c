// Loads the built-in pack from its snapshot, and runs its Lua only where that is not enough.
#include "pack/built_in_pack.h"

#include "karst.h"
#include "pack/pack.h"
#include "pack/shape_codec.h"
#include "sandbox/built_in.h"

#include <stdio.h>
#include <string.h>

static blob get_snapshot_file(const char *name) {
    blob file;
    file.bytes = (uint8_t *)snapshot_file(name, &file.size);
    return file;
}

bool pack_is_snapshot(blob stored) {
    const blob file = get_snapshot_file(SNAPSHOT_PACK);
    return file.bytes && file.size == stored.size &&
           memcmp(file.bytes, stored.bytes, file.size) == 0;
}

void snapshot_write_presets(buffer *output, const content *content) {
    for (int index = 0; index < PRESET_COUNT; index++) {
        if (!content->presets[index])
            continue;
        buffer_append(output, &(uint8_t){(uint8_t)index}, 1);
        shape_encode(output, content->presets[index]);
    }
}

bool pack_add_presets(content *content, karst_error *error) {
    if (content->presets[KARST_SHAPE_LOG])
        return true;
    const blob file = get_snapshot_file(SNAPSHOT_PRESETS);
    if (!file.bytes)
        return pack_run_presets(content, error);
    for (byte_reader reader = bytes_make_reader(file.bytes, file.size);
         bytes_get_remaining(&reader) > 0;) {
        const size_t index = bytes_read_little_endian(&reader, 1);
        if (!shape_decode_trusted(&reader, content, &content->presets[index], error))
            return false;
    }
    return true;
}

enum { BLOCK_TAG = 'b', MATERIAL_TAG = 'm', TILE_TAG = 't', ENTITY_TAG = 'e' };

static void write_name(buffer *output, char tag, const char *name) {
    buffer_append(output, &tag, 1);
    buffer_append(output, name, strlen(name) + 1);
}

void snapshot_write_names(buffer *output, const content *content) {
    for (int index = 0; index < content->block_count; index++)
        write_name(output, BLOCK_TAG, content->blocks[index]->name);
    for (int index = 0; index < content->material_count; index++)
        write_name(output, MATERIAL_TAG, content->materials[index].name);
    for (int index = 0; index < content->tile_count; index++)
        write_name(output, TILE_TAG, content->tiles[index].name);
    for (size_t index = 0; index < content->entity_type_count; index++)
        write_name(output, ENTITY_TAG, content->entity_types[index]->name);
}

static bool has_built_in_names(const content *content) {
    const blob file = get_snapshot_file(SNAPSHOT_NAMES);
    bool has_all = file.bytes;
    for (size_t offset = 0; has_all && offset < file.size;) {
        const int tag = file.bytes[offset];
        const char *name = (const char *)file.bytes + offset + 1;
        has_all = tag == BLOCK_TAG      ? content_find_block(content, name) != nullptr
                  : tag == ENTITY_TAG   ? content_find_entity_type(content, name) != nullptr
                  : tag == MATERIAL_TAG ? content_find_material(content, name) >= 0
                                        : content_find_tile(content, name) >= 0;
        offset += strlen(name) + 2;
    }
    return has_all;
}

// The stored form leaves these out.
static bool add_missing_sounds(content *content, karst_error *error) {
    static constexpr char directory[] = "sounds/";
    const char *file;
    for (size_t index = 0; (file = built_in_file_name(index)); index++) {
        if (strncmp(file, directory, sizeof directory - 1) != 0)
            continue;
        sound_def sound = {.built_in = true};
        const char *name = file + sizeof directory - 1;
        snprintf(sound.name, sizeof sound.name, "%.*s", (int)strcspn(name, "."), name);
        sound.wav.bytes = (uint8_t *)built_in_file(file, &sound.wav.size);
        if (!content_find_sound(content, sound.name) && !content_put_sound(content, sound, error))
            return false;
    }
    return true;
}

bool pack_add_built_in(content *content, karst_error *error) {
    const blob file = get_snapshot_file(SNAPSHOT_PACK);
    const bool is_empty = !content->tile_count && !content->sound_count;
    if (is_empty && file.bytes)
        return pack_add_stored(content, file, error) && add_missing_sounds(content, error);
    return has_built_in_names(content) ? add_missing_sounds(content, error)
                                       : pack_run_built_in(content, error);
}
