#include "formats/import/nbt_palette.h"

#include "base/result.h"
#include "base/text.h"
#include "formats/nbt.h"
#include "grid/block_name.h"

// The strings of one palette entry, each with a terminator.
typedef struct state_fields {
    char text[2 * LONG_NAME_SIZE];
    size_t size;
    const char *base, *stored_name;
    uint8_t water;
    block_name name;
} state_fields;

nbt_palette nbt_palette_make(model *model) {
    return (nbt_palette){.model = model,
                         .known =
                             hash_table_make_map(model->heap, HASH_STRING_KEYS, sizeof(uint16_t)),
                         .values.heap = model->heap};
}

void nbt_palette_free(nbt_palette *palette) {
    hash_table_free(&palette->known);
    buffer_free(&palette->values);
}

// Returns "" on failure.
static const char *copy_string(state_fields *fields, input *file, const uint8_t *bytes,
                               size_t length) {
    if (!bytes || fields->size + length >= sizeof fields->text) {
        input_fail(file, "a block state is over the limit of %d bytes", MODEL_NAME_SIZE - 1);
        return "";
    }
    char *copy = fields->text + fields->size;
    text_copy(copy, sizeof fields->text - fields->size, (const char *)bytes, length);
    fields->size += length + 1;
    return copy;
}

static const char *read_string(state_fields *fields, input *file) {
    const size_t length = input_read_big_endian(file, 2);
    return copy_string(fields, file, input_read_bytes(file, length), length);
}

static void read_properties(state_fields *fields, input *file) {
    for (nbt_tag tag; nbt_read_tag(file, &tag);) {
        if (tag.type == NBT_STRING) {
            const char *key = copy_string(fields, file, tag.name, tag.name_length);
            block_name_set(&fields->name, key, read_string(fields, file));
        } else {
            nbt_skip_value(file, tag.type);
        }
    }
}

static void read_fields(state_fields *fields, input *file) {
    fields->size = fields->water = 0;
    fields->name.count = 0;
    fields->base = "";
    fields->stored_name = nullptr;
    for (nbt_tag tag; nbt_read_tag(file, &tag);) {
        if (nbt_tag_matches(&tag, NBT_STRING, "Name"))
            fields->base = read_string(fields, file);
        else if (nbt_tag_matches(&tag, NBT_COMPOUND, "Properties"))
            read_properties(fields, file);
        else if (nbt_tag_matches(&tag, NBT_STRING, "KarstBlock"))
            fields->stored_name = read_string(fields, file);
        else if (nbt_tag_matches(&tag, NBT_BYTE, "KarstWater"))
            fields->water = (uint8_t)nbt_read_integer(file, NBT_BYTE);
        else
            nbt_skip_value(file, tag.type);
    }
    text_copy(fields->name.base, sizeof fields->name.base, fields->base, strlen(fields->base));
}

static uint16_t read_state(nbt_palette *palette, input *file) {
    state_fields fields;
    read_fields(&fields, file);
    const bool has_namespace = strchr(fields.base, ':') || !fields.base[0];
    char text[sizeof "minecraft:" + LONG_NAME_SIZE] = "minecraft:";
    block_name_join(&fields.name, has_namespace ? text : strchr(text, '\0'));
    const uint16_t *known =
        fields.stored_name ? nullptr : hash_table_find_value(&palette->known, text);
    if (known)
        return *known;
    const uint16_t value = model_add_entry(palette->model, file, text, strlen(text));
    if (value && fields.stored_name)
        model_set_stored_name(palette->model, file, value, fields.stored_name,
                              strlen(fields.stored_name), fields.water);
    else if (value)
        input_check(file, hash_table_put(&palette->known,
                                         model_get_entry(palette->model, value)->name, &value) ||
                              fail_memory(file->error));
    return value;
}

bool nbt_palette_read(nbt_palette *palette, input *file) {
    buffer_truncate(&palette->values, 0);
    nbt_container list = nbt_enter_list(file);
    if (list.remaining && list.element != NBT_COMPOUND)
        return input_fail(file, "its palette is not a list of block states");
    for (nbt_tag tag; nbt_read_next(file, &list, &tag);) {
        const uint16_t value = read_state(palette, file);
        BUFFER_APPEND(uint16_t, &palette->values, value);
    }
    return !file->reader.failed &&
           input_check(file, !palette->values.failed || fail_memory(file->error));
}
