// Sponge schematics, versions 1 to 3.
#include "base/result.h"
#include "formats/import/nbt_formats.h"
#include "formats/import/sign_read.h"

#include <string.h>

enum { LATEST_VERSION = 3, MAX_PALETTE_INDEX = 1 << 24, UNDEFINED = UINT16_MAX };

// The compounds that are parsed. Version 3 nests them in this order.
typedef enum section { IN_ROOT, IN_SCHEMATIC, IN_BLOCKS } section;

typedef struct schematic {
    model *model;
    input *file;
    int3 size;
    unsigned sizes_given;
    bool has_palette, has_data;
    buffer values; // of uint16_t: the model's cell value, by palette index
    uint32_t data_version;
    nbt_range data, metadata, variants, block_entities;
} schematic;

static void set_palette_value(schematic *schematic, uint32_t index, uint16_t value) {
    buffer *values = &schematic->values;
    if (index >= MAX_PALETTE_INDEX) {
        input_fail(schematic->file, "its palette has the invalid index %d", (int32_t)index);
        return;
    }
    size_t new_size = (index + 1) * sizeof value, old_size = values->size;
    if (new_size > old_size && buffer_extend(values, new_size - old_size))
        memset(values->bytes + old_size, UINT8_MAX, new_size - old_size);
    if (values->bytes && !values->failed)
        BUFFER_ITEMS(uint16_t, *values)[index] = value;
    else
        input_check(schematic->file, fail_memory(schematic->file->error));
}

static void read_palette(schematic *schematic) {
    input *file = schematic->file;
    schematic->has_palette = true;
    for (nbt_tag tag; nbt_read_tag(file, &tag);) {
        uint16_t value = model_add_entry(schematic->model, file, tag.name, tag.name_length);
        if (nbt_is_integer(&tag))
            set_palette_value(schematic, nbt_read_integer(file, tag.type), value);
        else
            input_fail(file, "its palette has an index that is not an integer");
    }
}

static void read_metadata(schematic *schematic) {
    for (nbt_tag tag; nbt_read_tag(schematic->file, &tag);) {
        if (nbt_tag_matches(&tag, NBT_BYTE_ARRAY, "KarstNotes"))
            schematic->metadata = nbt_read_range(schematic->file, NBT_BYTE_ARRAY);
        else if (nbt_tag_matches(&tag, NBT_BYTE_ARRAY, "KarstVariants"))
            schematic->variants = nbt_read_range(schematic->file, NBT_BYTE_ARRAY);
        else
            nbt_skip_value(schematic->file, tag.type);
    }
}

static void read_field(schematic *schematic, const nbt_tag *tag, section section) {
    if (nbt_tag_matches(tag, NBT_COMPOUND, "Palette")) {
        read_palette(schematic);
    } else if (nbt_tag_matches(tag, NBT_BYTE_ARRAY, section == IN_BLOCKS ? "Data" : "BlockData")) {
        schematic->data = nbt_read_range(schematic->file, NBT_BYTE_ARRAY);
        schematic->has_data = true;
    } else if (nbt_tag_matches(tag, NBT_COMPOUND, "Metadata")) {
        read_metadata(schematic);
    } else if (nbt_tag_matches(tag, NBT_LIST, "BlockEntities") ||
               nbt_tag_matches(tag, NBT_LIST, "TileEntities")) {
        schematic->block_entities = nbt_read_range(schematic->file, NBT_LIST);
    } else if (nbt_tag_matches(tag, NBT_INT, "DataVersion")) {
        schematic->data_version = nbt_read_integer(schematic->file, NBT_INT);
    } else if (nbt_is_integer(tag) && nbt_tag_matches(tag, tag->type, "Version")) {
        schematic->model->version = (int)nbt_read_integer(schematic->file, tag->type);
    } else if (!nbt_read_dimension(schematic->file, tag, &schematic->size,
                                   &schematic->sizes_given)) {
        nbt_skip_value(schematic->file, tag->type);
    }
}

static bool read_tags(schematic *schematic) {
    input *file = schematic->file;
    nbt_tag tag;
    section stack[IN_BLOCKS + 1] = {IN_ROOT};
    for (int depth = 0; depth >= 0 && !file->reader.failed;) {
        if (!nbt_read_tag(file, &tag))
            depth--;
        else if (stack[depth] < IN_SCHEMATIC && nbt_tag_matches(&tag, NBT_COMPOUND, "Schematic"))
            stack[++depth] = IN_SCHEMATIC;
        else if (stack[depth] < IN_BLOCKS && nbt_tag_matches(&tag, NBT_COMPOUND, "Blocks"))
            stack[++depth] = IN_BLOCKS;
        else
            read_field(schematic, &tag, stack[depth]);
    }
    return input_finish(file);
}

static bool decode_row(const schematic *schematic, byte_reader *data, byte_reader *variants,
                       uint16_t *row) {
    const uint16_t *values = BUFFER_ITEMS(uint16_t, schematic->values);
    const size_t value_count = BUFFER_COUNT(uint16_t, schematic->values);
    for (int x = 0; x < schematic->size.x; x++) {
        const uint32_t index = (uint32_t)bytes_read_varint(data, 32);
        if (data->failed)
            return input_fail(schematic->file, "it has fewer blocks than its size needs");
        if (index >= value_count || values[index] == UNDEFINED)
            return input_fail(schematic->file, "block %u is not in its palette", index);
        row[x] = values[index];
    }
    for (int x = 0; x < schematic->size.x && variants->size; x++)
        row[x] = model_resolve_variant(schematic->model, row[x],
                                       (uint32_t)bytes_read_varint(variants, 32));
    return true;
}

static bool decode_cells(schematic *schematic) {
    const int3 size = schematic->size;
    karst_error *error = schematic->file->error;
    uint16_t *row = heap_allocate(schematic->model->heap, ((size_t)size.x + 1) * sizeof *row);
    byte_reader data = nbt_open_array(schematic->file, schematic->data);
    byte_reader variants = nbt_open_array(schematic->file, schematic->variants);
    bool decoded = row || fail_memory(error);
    for (int y = 0; decoded && size.x && y < size.y; y++)
        for (int z = 0; decoded && z < size.z; z++)
            decoded = input_report_progress(schematic->file, (size_t)y, (size_t)size.y) &&
                      decode_row(schematic, &data, &variants, row) &&
                      sparse_set_row(&schematic->model->cells, (int3){0, y, z}, row, size.x, error);
    heap_free(row);
    return decoded;
}

static bool build_model(schematic *schematic) {
    input *file = schematic->file;
    model *model = schematic->model;
    if (!nbt_check_dimensions(file, schematic->sizes_given))
        return false;
    if (model->version < 0 || model->version > LATEST_VERSION)
        return input_fail(file, "it is a version %d schematic, and Karst reads 1 to %d",
                          model->version, LATEST_VERSION);
    if (model->version == LATEST_VERSION && !schematic->has_palette && !schematic->has_data)
        return true; // only biomes or entities
    if (!schematic->has_palette || !schematic->has_data)
        return input_fail(file, "it has no %s", schematic->has_data ? "palette" : "block data");
    const byte_reader metadata = nbt_open_array(file, schematic->metadata);
    return model_read_metadata(model, file, (const char *)metadata.bytes, metadata.size) &&
           decode_cells(schematic) &&
           signs_read(model, file, schematic->block_entities,
                      sign_format_make(schematic->data_version, schematic->metadata.end));
}

bool schem_read(model *model, input *file) {
    model->version = 1; // the default for a file with no Version tag
    schematic schematic = {.model = model, .file = file, .values.heap = model->heap};
    bool read = read_tags(&schematic) && build_model(&schematic);
    buffer_free(&schematic.values);
    return read;
}
