#include "support/builder_files.h"

#include "grid/block_name.h"

#include <stdlib.h>

enum { END, SHORT = 2, INT, BYTE_ARRAY = 7, STRING, LIST, COMPOUND, LONG_ARRAY = 12 };

static void add_end(buffer *file) { append_big_endian(file, END, 1); }

static void add_number(buffer *file, int type, const char *name, int number) {
    nbt_add_tag_header(file, type, name);
    append_big_endian(file, (uint32_t)number, type == SHORT ? 2 : 4);
}

static void add_text(buffer *file, const char *name, const char *text) {
    nbt_add_tag_header(file, STRING, name);
    nbt_add_string(file, text);
}

static void add_list(buffer *file, const char *name, int element, int count) {
    nbt_add_tag_header(file, LIST, name);
    append_big_endian(file, (uint64_t)element, 1);
    append_big_endian(file, (uint64_t)count, 4);
}

static void add_coordinates_and_end(buffer *file, int3 vector) {
    add_number(file, INT, "z", vector.z);
    add_number(file, INT, "x", vector.x);
    add_number(file, INT, "y", vector.y);
    add_end(file);
}

static void add_vector_list(buffer *file, const char *name, int3 vector) {
    add_list(file, name, INT, 3);
    append_big_endian(file, (uint32_t)vector.x, 4);
    append_big_endian(file, (uint32_t)vector.y, 4);
    append_big_endian(file, (uint32_t)vector.z, 4);
}

static void add_sign_entity(buffer *file, const char *text) {
    add_list(file, "TileEntities", COMPOUND, text != nullptr);
    if (text) {
        add_text(file, "Text1", text);
        add_coordinates_and_end(file, (int3){});
    }
}

static void add_palette(buffer *file, const char *tag, const test_region *region) {
    add_list(file, tag, COMPOUND, region->name_count);
    for (int index = 0; index < region->name_count; index++) {
        block_name name;
        block_name_split(&name, region->names[index]);
        nbt_add_tag_header(file, COMPOUND, "Properties");
        for (int state = name.count - 1; state >= 0; state--)
            add_text(file, name.states[state].key, name.states[state].value);
        add_end(file);
        add_text(file, "Name", name.base);
        add_end(file);
    }
}

static void add_packed_cells(buffer *file, const test_region *region) {
    int bits = 2;
    while (1 << bits < region->name_count)
        bits++;
    const int count = abs(region->size.x * region->size.y * region->size.z);
    uint64_t *words = calloc((size_t)count + 1, sizeof *words);
    int position = 0;
    for (int cell = 0; cell < count; cell++) {
        if (region->is_padded && position % 64 + bits > 64)
            position += 64 - position % 64;
        for (int bit = 0; bit < bits; bit++, position++)
            words[position / 64] |= (uint64_t)(region->cells[cell] >> bit & 1) << position % 64;
    }
    add_number(file, LONG_ARRAY, "BlockStates", (position + 63) / 64);
    for (int index = 0; index < (position + 63) / 64; index++)
        append_big_endian(file, words[index], 8);
    free(words);
}

buffer make_litematic_file(const test_region *regions, int region_count) {
    buffer file = {};
    nbt_add_tag_header(&file, COMPOUND, "");
    nbt_add_tag_header(&file, COMPOUND, "Regions");
    for (const test_region *region = regions; region < regions + region_count; region++) {
        nbt_add_tag_header(&file, COMPOUND, (char[]){(char)('a' + (region - regions)), '\0'});
        add_packed_cells(&file, region);
        nbt_add_tag_header(&file, COMPOUND, "Position");
        add_coordinates_and_end(&file, region->position);
        add_palette(&file, "BlockStatePalette", region);
        nbt_add_tag_header(&file, COMPOUND, "Size");
        add_coordinates_and_end(&file, region->size);
        add_sign_entity(&file, region->sign_text);
        add_end(&file);
    }
    add_end(&file);
    add_number(&file, INT, "Version", 6);
    add_number(&file, INT, "MinecraftDataVersion", 3700);
    add_end(&file);
    return file;
}

buffer make_structure_file(test_region region) {
    const int3 size = region.size;
    int listed_count = 0;
    for (int index = 0; index < size.x * size.y * size.z; index++)
        listed_count += region.cells[index] >= 0;
    buffer file = {};
    nbt_add_tag_header(&file, COMPOUND, "");
    add_vector_list(&file, "size", size);
    add_list(&file, "blocks", COMPOUND, listed_count);
    for (int index = 0; index < size.x * size.y * size.z; index++) {
        if (region.cells[index] < 0)
            continue;
        if (index == 0 && region.sign_text) {
            nbt_add_tag_header(&file, COMPOUND, "nbt");
            add_text(&file, "Text1", region.sign_text);
            add_end(&file);
        }
        if (index % 2)
            add_number(&file, INT, "state", region.cells[index]);
        add_vector_list(&file, "pos",
                        (int3){index % size.x, index / size.x / size.z, index / size.x % size.z});
        if (index % 2 == 0)
            add_number(&file, INT, "state", region.cells[index]);
        add_end(&file);
    }
    add_palette(&file, "palette", &region);
    add_number(&file, INT, "DataVersion", 3700);
    add_end(&file);
    return file;
}

buffer make_mcedit_file(int3 size, const legacy_cell *cells, const char *mod_name,
                        const char *sign_text) {
    const int count = size.x * size.y * size.z;
    buffer file = {};
    nbt_add_tag_header(&file, COMPOUND, "Schematic");
    add_number(&file, BYTE_ARRAY, "Data", count);
    for (int index = 0; index < count; index++)
        append_big_endian(&file, (uint64_t)cells[index].data, 1);
    add_number(&file, BYTE_ARRAY, "Blocks", count);
    for (int index = 0; index < count; index++)
        append_big_endian(&file, (uint8_t)cells[index].id, 1);
    add_number(&file, BYTE_ARRAY, "AddBlocks", (count + 1) / 2);
    for (int index = 0; index < count; index += 2) {
        const int first = cells[index].id >> 8,
                  second = index + 1 < count ? cells[index + 1].id >> 8 : 0;
        append_big_endian(&file, (uint64_t)(mod_name ? first << 4 | second : second << 4 | first),
                          1);
    }
    if (mod_name) {
        nbt_add_tag_header(&file, COMPOUND, "SchematicaMapping");
        add_number(&file, SHORT, "minecraft:planks", 5);
        add_number(&file, SHORT, mod_name, 300);
        add_end(&file);
    }
    add_sign_entity(&file, sign_text);
    add_text(&file, "Materials", "Alpha");
    add_number(&file, SHORT, "Width", size.x);
    add_number(&file, SHORT, "Height", size.y);
    add_number(&file, SHORT, "Length", size.z);
    add_end(&file);
    return file;
}
