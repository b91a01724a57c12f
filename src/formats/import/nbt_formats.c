#include "formats/import/nbt_formats.h"

// A root tag that only one format has.
typedef struct nbt_signature {
    nbt_type type;
    const char *tag, *format;
    bool (*read)(model *model, input *file);
} nbt_signature;

static const nbt_signature SIGNATURES[] = {
    {NBT_COMPOUND, "Schematic", "schem", schem_read},
    {NBT_COMPOUND, "Blocks", "schem", schem_read},
    {NBT_COMPOUND, "Palette", "schem", schem_read},
    {NBT_BYTE_ARRAY, "BlockData", "schem", schem_read},
    {NBT_COMPOUND, "Regions", "litematic", litematic_read},
    {NBT_BYTE_ARRAY, "Blocks", "schematic", mcedit_read},
    {NBT_LIST, "blocks", "nbt", structure_read},
};

static const nbt_signature *find_signature(input *file) {
    for (nbt_tag tag; nbt_read_tag(file, &tag); nbt_skip_value(file, tag.type))
        for (size_t index = 0; index < COUNT_OF(SIGNATURES); index++)
            if (nbt_tag_matches(&tag, SIGNATURES[index].type, SIGNATURES[index].tag))
                return &SIGNATURES[index];
    return nullptr;
}

bool nbt_model_read(model *model, input *file) {
    model->naming = NAMING_MINECRAFT;
    if (file->reader.size && file->reader.bytes[0] != NBT_COMPOUND)
        input_inflate(file, model->heap);
    if (input_read_big_endian(file, 1) != NBT_COMPOUND)
        return input_fail(file, "it is not a schematic: there is no NBT data in it");
    input_read_bytes(file, input_read_big_endian(file, 2));
    const size_t first_tag = file->reader.offset;
    const nbt_signature *signature = find_signature(file);
    if (!signature)
        return input_fail(file, "it is NBT data, but not a schematic or a structure: it has no "
                                "block data");
    file->reader.offset = first_tag;
    model->format = signature->format;
    return signature->read(model, file);
}

bool nbt_read_dimension(input *file, const nbt_tag *tag, int3 *size, unsigned *given_axes) {
    static const char *const names[] = {"Width", "Height", "Length"};
    int *const axes[] = {&size->x, &size->y, &size->z};
    for (unsigned axis = 0; axis < COUNT_OF(names) && nbt_is_integer(tag); axis++) {
        if (!nbt_tag_matches(tag, tag->type, names[axis]))
            continue;
        *axes[axis] = (int)nbt_read_integer(file, tag->type);
        *given_axes |= 1U << axis;
        if (*axes[axis] < 0 || *axes[axis] > UINT16_MAX)
            input_fail(file, "its %s cannot be %d", names[axis], *axes[axis]);
        model_check_size(file, *size);
        return true;
    }
    return false;
}

bool nbt_check_dimensions(input *file, unsigned given_axes) {
    return given_axes == 7 || input_fail(file, "it lacks a Width, Height or Length");
}
