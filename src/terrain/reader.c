#include "terrain/reader.h"

#include <string.h>

static double check_finite(reader *reader, double value) {
    return reader_expect(reader, isfinite(value), "a number is infinite or NaN") ? value : 0;
}

float read_float(reader *reader) {
    uint32_t bits = read_unsigned(reader, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return (float)check_finite(reader, value);
}

double read_double(reader *reader) {
    uint64_t bits = read_unsigned(reader, 4);
    bits |= (uint64_t)read_unsigned(reader, 4) << 32;
    double value;
    memcpy(&value, &bits, sizeof value);
    return check_finite(reader, value);
}

void read_text(reader *reader, char text[UINT8_MAX + 1]) {
    uint32_t length = read_unsigned(reader, 1);
    for (uint32_t index = 0; index < length; index++)
        text[index] = (char)read_unsigned(reader, 1);
    text[length] = '\0';
    reader_expect(reader, strlen(text) == length, "a name contains a zero byte");
}

uint64_t read_seed(reader *reader) {
    return mix_bits(mix_bits(reader->seed) + read_unsigned(reader, 4));
}

bool read_block(reader *reader, karst_block *block) {
    char name[UINT8_MAX + 1];
    read_text(reader, name);
    if (reader->input.failed || !name[0])
        return false;
    reader->input.failed = !block_table_find(reader->blocks, name, block, reader->error);
    return !reader->input.failed &&
           reader_expect(reader,
                         block_table_get_variant(reader->blocks, *block)->info.shape !=
                             KARST_SHAPE_WATER,
                         "water is not placed as a block");
}

bool read_material(reader *reader, karst_material *material) {
    char name[UINT8_MAX + 1];
    read_text(reader, name);
    if (reader->input.failed || !name[0])
        return false;
    int index = content_find_material(reader->blocks->content, name);
    if (index < 0) {
        reader->input.failed = true;
        return fail(reader->error, KARST_ERROR_DATA, "no ground material is named '%s'", name);
    }
    *material = (karst_material)index;
    return true;
}

uint16_t read_field(reader *reader, field_type type) {
    recipe *recipe = reader->recipe;
    int index = (int)read_unsigned(reader, 2);
    if (!reader_expect(reader, index < recipe->node_count && recipe->nodes[index].type == type,
                       "a field index is out of range or has the wrong type"))
        return 0;
    recipe->nodes[index].use_count++;
    return (uint16_t)index;
}
