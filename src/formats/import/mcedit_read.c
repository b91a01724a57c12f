// The .schematic files of MCEdit, Schematica and old WorldEdit: numeric ids and data values.
#include "base/result.h"
#include "formats/import/legacy_blocks.h"
#include "formats/import/nbt_formats.h"
#include "formats/import/sign_read.h"

enum { ID_COUNT = 1 << 12, DATA_COUNT = 1 << 8, SEEN_AS_AIR = UINT16_MAX };

typedef struct mcedit {
    model *model;
    input *file;
    int3 size;
    unsigned sizes_given;
    nbt_range blocks, data, added_nibbles, added_bytes, block_entities;
    bool has_mapping;
    nbt_range mod_names[ID_COUNT];
    // Set once the file has been decompressed.
    const uint8_t *id_bytes, *data_bytes;
    byte_reader high_bits;
    uint8_t families[ID_COUNT];
    uint16_t values[DATA_COUNT][ID_COUNT]; // the model's cell value, or 0 if not yet known
} mcedit;

// A block's id and its 4-bit data value.
typedef struct legacy_block {
    unsigned id, data;
} legacy_block;

// Minecraft's own blocks have fixed ids, so only those of mods are recorded.
static void read_mapping(mcedit *schematic) {
    static const char prefix[] = "minecraft:";
    input *file = schematic->file;
    schematic->has_mapping = true;
    for (nbt_tag tag; nbt_read_tag(file, &tag);) {
        const nbt_range name = {file->reader.offset - tag.name_length, file->reader.offset};
        const bool is_mod =
            tag.name_length < strlen(prefix) || memcmp(tag.name, prefix, strlen(prefix)) != 0;
        if (!nbt_is_integer(&tag)) {
            nbt_skip_value(file, tag.type);
            continue;
        }
        const uint32_t id = nbt_read_integer(file, tag.type);
        if (is_mod && id < ID_COUNT)
            schematic->mod_names[id] = name;
    }
}

static void check_materials(input *file) {
    const uint32_t length = input_read_big_endian(file, 2);
    const uint8_t *text = input_read_bytes(file, length);
    if (text && (length != strlen("Alpha") || memcmp(text, "Alpha", length) != 0))
        input_fail(file, "its Materials is not Alpha: its ids are not those of Minecraft Java");
}

static bool read_tags(mcedit *schematic) {
    input *file = schematic->file;
    for (nbt_tag tag; nbt_read_tag(file, &tag);) {
        if (nbt_tag_matches(&tag, NBT_BYTE_ARRAY, "Blocks"))
            schematic->blocks = nbt_read_range(file, tag.type);
        else if (nbt_tag_matches(&tag, NBT_BYTE_ARRAY, "Data"))
            schematic->data = nbt_read_range(file, tag.type);
        else if (nbt_tag_matches(&tag, NBT_BYTE_ARRAY, "AddBlocks"))
            schematic->added_nibbles = nbt_read_range(file, tag.type);
        else if (nbt_tag_matches(&tag, NBT_BYTE_ARRAY, "Add"))
            schematic->added_bytes = nbt_read_range(file, tag.type);
        else if (nbt_tag_matches(&tag, NBT_LIST, "TileEntities"))
            schematic->block_entities = nbt_read_range(file, tag.type);
        else if (nbt_tag_matches(&tag, NBT_COMPOUND, "SchematicaMapping"))
            read_mapping(schematic);
        else if (nbt_tag_matches(&tag, NBT_STRING, "Materials"))
            check_materials(file);
        else if (!nbt_read_dimension(file, &tag, &schematic->size, &schematic->sizes_given))
            nbt_skip_value(file, tag.type);
    }
    return input_finish(file) && nbt_check_dimensions(file, schematic->sizes_given);
}

// Schematica puts the first of two cells in the high nibble, and WorldEdit in the low one.
static unsigned get_high_bits(const mcedit *schematic, size_t index) {
    const byte_reader *bits = &schematic->high_bits;
    if (!schematic->added_nibbles.end)
        return index < bits->size ? bits->bytes[index] & 15 : 0;
    const int shift = index % 2 != schematic->has_mapping ? 4 : 0;
    return index / 2 < bits->size ? bits->bytes[index / 2] >> shift & 15 : 0;
}

static inline legacy_block load_block(const mcedit *schematic, size_t index) {
    const unsigned high_bits = schematic->high_bits.size ? get_high_bits(schematic, index) : 0;
    return (legacy_block){schematic->id_bytes[index] | high_bits << 8,
                          schematic->data_bytes[index] & 15U};
}

// Returns the data value of the neighbour of `cell` on `face`, or -1 unless it is of `family`.
static int get_neighbour_data(const mcedit *schematic, int3 cell, karst_face face,
                              legacy_family family) {
    const int3 size = schematic->size;
    cell = int3_add(cell, get_face_normal(face));
    if (!box_contains((karst_box){{}, int3_subtract(size, (int3){1, 1, 1})}, cell))
        return -1;
    const int index = (cell.y * size.z + cell.z) * size.x + cell.x;
    const legacy_block block = load_block(schematic, (size_t)index);
    return schematic->families[block.id] == family ? (int)block.data : -1;
}

static unsigned complete_data(const mcedit *schematic, int3 cell, legacy_block block) {
    const legacy_family family = schematic->families[block.id];
    int neighbours[KARST_FACE_COUNT];
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        neighbours[face] = get_neighbour_data(schematic, cell, face, family);
    return legacy_complete_data(family, block.data, neighbours);
}

static uint16_t add_entry(mcedit *schematic, legacy_block block) {
    input *file = schematic->file;
    const nbt_range mod_name = schematic->mod_names[block.id];
    char name[LEGACY_NAME_SIZE];
    if (!mod_name.end)
        legacy_format_name(block.id, block.data, name);
    const uint16_t value =
        mod_name.end ? model_add_entry(schematic->model, file, file->reader.bytes + mod_name.start,
                                       mod_name.end - mod_name.start)
                     : model_add_entry(schematic->model, file, name, strlen(name));
    return value ? value : SEEN_AS_AIR;
}

static bool decode_row(mcedit *schematic, int y, int z, uint16_t *row) {
    const int width = schematic->size.x;
    const size_t start = (size_t)(y * schematic->size.z + z) * (size_t)width;
    for (int x = 0; x < width; x++) {
        legacy_block block = load_block(schematic, start + (size_t)x);
        if (schematic->families[block.id] != LEGACY_INDEPENDENT)
            block.data = complete_data(schematic, (int3){x, y, z}, block);
        uint16_t *value = &schematic->values[block.data][block.id];
        if (!*value)
            *value = add_entry(schematic, block);
        row[x] = *value == SEEN_AS_AIR ? 0 : *value;
    }
    return input_report_progress(schematic->file, (size_t)y, (size_t)schematic->size.y) &&
           sparse_set_row(&schematic->model->cells, (int3){0, y, z}, row, width,
                          schematic->file->error);
}

static bool decode_cells(mcedit *schematic) {
    input *file = schematic->file;
    const int3 size = schematic->size;
    const size_t volume = (size_t)size.x * (size_t)size.y * (size_t)size.z;
    const byte_reader ids = nbt_open_array(file, schematic->blocks),
                      data = nbt_open_array(file, schematic->data);
    if (ids.size < volume || data.size < volume)
        return input_fail(file, "it has fewer %s than its size needs",
                          ids.size < volume ? "blocks" : "data values");
    schematic->id_bytes = ids.bytes;
    schematic->data_bytes = data.bytes;
    schematic->high_bits = nbt_open_array(
        file, schematic->added_nibbles.end ? schematic->added_nibbles : schematic->added_bytes);
    for (unsigned id = 0; id < ID_COUNT; id++)
        schematic->families[id] =
            (uint8_t)(schematic->mod_names[id].end ? LEGACY_INDEPENDENT : legacy_get_family(id));
    uint16_t *row = heap_allocate(schematic->model->heap, ((size_t)size.x + 1) * sizeof *row);
    bool ok = row || fail_memory(file->error);
    for (int y = 0; ok && volume && y < size.y; y++)
        for (int z = 0; ok && z < size.z; z++)
            ok = decode_row(schematic, y, z, row);
    heap_free(row);
    return ok;
}

bool mcedit_read(model *model, input *file) {
    mcedit *schematic = heap_allocate_zeroed(model->heap, 1, sizeof *schematic);
    if (!schematic)
        return fail_memory(file->error);
    schematic->model = model;
    schematic->file = file;
    model->version = 1;
    const bool ok = read_tags(schematic) && decode_cells(schematic) &&
                    signs_read(model, file, schematic->block_entities, sign_format_make(0, false));
    heap_free(schematic);
    return ok;
}
