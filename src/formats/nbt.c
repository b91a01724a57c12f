#include "formats/nbt.h"

#include "base/result.h"
#include "shared/utf8_text.h"

#include <string.h>

// The size in bytes of a scalar, or of an array element.
static const uint8_t widths[] = {
    [NBT_BYTE] = 1,      [NBT_SHORT] = 2,      [NBT_INT] = 4,        [NBT_LONG] = 8,
    [NBT_FLOAT] = 4,     [NBT_DOUBLE] = 8,     [NBT_BYTE_ARRAY] = 1, [NBT_STRING] = 1,
    [NBT_INT_ARRAY] = 4, [NBT_LONG_ARRAY] = 8,
};

static nbt_type read_type(input *file) {
    uint32_t type = input_read_big_endian(file, 1);
    if (type > NBT_LONG_ARRAY)
        input_fail(file, "the file is corrupt: there is no NBT tag of type %u", type);
    return file->reader.failed || type > NBT_LONG_ARRAY ? NBT_END : type;
}

bool nbt_read_tag(input *file, nbt_tag *tag) {
    tag->type = read_type(file);
    if (tag->type == NBT_END)
        return false;
    tag->name_length = input_read_big_endian(file, 2);
    tag->name = input_read_bytes(file, tag->name_length);
    return tag->name;
}

bool nbt_tag_matches(const nbt_tag *tag, nbt_type type, const char *name) {
    return tag->type == type && tag->name_length == strlen(name) &&
           memcmp(tag->name, name, tag->name_length) == 0;
}

uint32_t nbt_read_integer(input *file, nbt_type type) {
    return input_read_big_endian(file, widths[type]);
}

nbt_container nbt_enter_list(input *file) {
    nbt_container list = {.is_list = true, .element = read_type(file)};
    list.remaining = input_read_big_endian(file, 4);
    if (list.remaining > INT32_MAX) // a negative length means empty
        list.remaining = 0;
    if (list.element <= NBT_DOUBLE) {
        input_read_bytes(file, (size_t)list.remaining * widths[list.element]);
        list.remaining = 0;
    }
    return list;
}

bool nbt_read_next(input *file, nbt_container *container, nbt_tag *tag) {
    if (!container->is_list)
        return nbt_read_tag(file, tag);
    *tag = (nbt_tag){.type = container->element};
    return !file->reader.failed && container->remaining--;
}

static nbt_type read_next_type(input *file, nbt_container *container) {
    nbt_tag tag;
    return nbt_read_next(file, container, &tag) ? tag.type : NBT_END;
}

void nbt_skip_value(input *file, nbt_type type) {
    nbt_container stack[NBT_MAX_DEPTH];
    for (int depth = 0; !file->reader.failed; type = read_next_type(file, &stack[depth - 1])) {
        if (type == NBT_END)
            depth--;
        else if (type <= NBT_DOUBLE)
            input_read_bytes(file, widths[type]);
        else if (type != NBT_LIST && type != NBT_COMPOUND)
            input_read_bytes(file, (size_t)input_read_big_endian(file, type == NBT_STRING ? 2 : 4) *
                                       widths[type]);
        else if (depth < NBT_MAX_DEPTH)
            stack[depth++] = type == NBT_LIST ? nbt_enter_list(file) : (nbt_container){};
        else
            input_check(file, fail(file->error, KARST_ERROR_LIMIT,
                                   "its tags nest deeper than the limit of %d", NBT_MAX_DEPTH));
        if (depth <= 0)
            return;
    }
}

bool nbt_read_coordinate(input *file, const nbt_tag *tag, int3 *vector) {
    if (tag->type != NBT_INT || tag->name_length != 1 || tag->name[0] < 'x' || tag->name[0] > 'z')
        return false;
    int *const axes[] = {&vector->x, &vector->y, &vector->z}, *axis = axes[tag->name[0] - 'x'];
    *axis = (int32_t)nbt_read_integer(file, NBT_INT);
    return true;
}

nbt_range nbt_read_range(input *file, nbt_type type) {
    const size_t start = file->reader.offset;
    nbt_skip_value(file, type);
    return file->reader.failed ? (nbt_range){} : (nbt_range){start, file->reader.offset};
}

input nbt_open_range(const input *file, nbt_range range) {
    return (input){.reader =
                       bytes_make_reader(file->reader.bytes + range.start, range.end - range.start),
                   .error = file->error,
                   .progress = file->progress};
}

byte_reader nbt_open_array(const input *file, nbt_range range) {
    range.start += range.end ? sizeof(int32_t) : 0;
    return nbt_open_range(file, range).reader;
}

// ---- Strings ----
// NBT has Java's modified UTF-8, in which a code point above U+FFFF is a surrogate pair of two
// three-byte sequences.

enum {
    FIRST_SUPPLEMENTARY = 0x10000,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10,
    SURROGATE_MASK = (1 << SURROGATE_BITS) - 1,
};

// Both handle one UTF-8 sequence of `length` bytes, which is at least 2.
static uint32_t load_sequence(const uint8_t *bytes, int length) {
    uint32_t code_point = bytes[0] & 0x7fU >> length;
    for (int index = 1; index < length; index++)
        code_point = code_point << 6 | (bytes[index] & 0x3f);
    return code_point;
}

static void append_sequence(buffer *output, uint32_t code_point, int length) {
    BUFFER_APPEND(uint8_t, output, (uint8_t)(0xff00 >> length | code_point >> 6 * (length - 1)));
    for (int index = length - 2; index >= 0; index--)
        BUFFER_APPEND(uint8_t, output, (uint8_t)(0x80 | (code_point >> 6 * index & 0x3f)));
}

static bool is_surrogate(const uint8_t *bytes, uint32_t first) {
    return bytes[0] == 0xed && (load_sequence(bytes, 3) & ~(uint32_t)SURROGATE_MASK) == first;
}

// Returns the text in `scratch`, or nullptr on failure.
static const char *read_string(input *file, buffer *scratch) {
    const size_t size = input_read_big_endian(file, 2);
    const uint8_t *bytes = input_read_bytes(file, size);
    if (!bytes)
        return nullptr;
    buffer_truncate(scratch, 0);
    for (const uint8_t *end = bytes + size; bytes < end;) {
        if (end - bytes >= 6 && is_surrogate(bytes, HIGH_SURROGATE) &&
            is_surrogate(bytes + 3, LOW_SURROGATE)) {
            const uint32_t high = load_sequence(bytes, 3) & SURROGATE_MASK,
                           low = load_sequence(bytes + 3, 3) & SURROGATE_MASK;
            append_sequence(scratch, FIRST_SUPPLEMENTARY + (high << SURROGATE_BITS | low), 4);
            bytes += 6;
        } else {
            BUFFER_APPEND(uint8_t, scratch, *bytes);
            bytes++;
        }
    }
    BUFFER_APPEND(char, scratch, '\0');
    if (scratch->failed)
        return nullptr;
    replace_invalid_utf8((char *)scratch->bytes);
    return (const char *)scratch->bytes;
}

// Adds the value of `tag` to `parent`. A list or a compound is added empty. Returns nullptr on
// failure.
static cJSON *add_json_item(input *file, const nbt_tag *tag, cJSON *parent, buffer *scratch) {
    char key[64] = {}; // a longer one is truncated
    if (tag->name_length)
        memcpy(key, tag->name, tag->name_length < sizeof key ? tag->name_length : sizeof key - 1);
    const char *text = tag->type == NBT_STRING ? read_string(file, scratch) : nullptr;
    cJSON *item = tag->type == NBT_LIST       ? cJSON_CreateArray()
                  : tag->type == NBT_COMPOUND ? cJSON_CreateObject()
                  : text                      ? cJSON_CreateString(text)
                                              : nullptr;
    if (cJSON_IsArray(parent) ? cJSON_AddItemToArray(parent, item)
                              : cJSON_AddItemToObject(parent, key, item))
        return item;
    cJSON_Delete(item);
    return nullptr;
}

cJSON *nbt_read_json(input *file, buffer *scratch) {
    struct json_level {
        nbt_container container;
        cJSON *item;
    } stack[NBT_MAX_JSON_DEPTH] = {{.item = cJSON_CreateObject()}};
    bool ok = stack[0].item;
    for (int depth = 0; ok && depth >= 0 && !file->reader.failed;) {
        nbt_tag tag;
        if (!nbt_read_next(file, &stack[depth].container, &tag)) {
            depth--;
            continue;
        }
        const bool is_container = tag.type == NBT_LIST || tag.type == NBT_COMPOUND;
        if (is_container ? depth == NBT_MAX_JSON_DEPTH - 1 : tag.type != NBT_STRING) {
            nbt_skip_value(file, tag.type);
            continue;
        }
        cJSON *item = add_json_item(file, &tag, stack[depth].item, scratch);
        ok = item;
        if (is_container)
            stack[++depth] = (struct json_level){
                tag.type == NBT_LIST ? nbt_enter_list(file) : (nbt_container){}, item};
    }
    if (!file->reader.failed && input_check(file, ok || fail_memory(file->error)))
        return stack[0].item;
    cJSON_Delete(stack[0].item);
    return nullptr;
}

// ---- Writing ----

void nbt_write_big_endian(buffer *output, uint64_t value, int width) {
    while (width--)
        BUFFER_APPEND(uint8_t, output, (uint8_t)(value >> 8 * width));
}

void nbt_write_tag(buffer *output, nbt_type type, const char *name) {
    nbt_write_big_endian(output, type, 1);
    nbt_write_big_endian(output, strlen(name), 2);
    buffer_append(output, name, strlen(name));
}

void nbt_write_integer_tag(buffer *output, nbt_type type, const char *name, uint64_t value) {
    nbt_write_tag(output, type, name);
    nbt_write_big_endian(output, value, type < NBT_INT ? widths[type] : 4);
}

void nbt_write_list_tag(buffer *output, const char *name, nbt_type element, size_t count) {
    nbt_write_tag(output, NBT_LIST, name);
    nbt_write_big_endian(output, element, 1);
    nbt_write_big_endian(output, count, 4);
}

bool nbt_write_string(buffer *output, const char *text) {
    const uint8_t *bytes = (const uint8_t *)text;
    size_t size = 0;
    for (const uint8_t *next = bytes; *next; next++)
        size += *next >= 0xf0 ? 3 : 1;
    nbt_write_big_endian(output, size, 2);
    while (*bytes) {
        if (*bytes < 0xf0) {
            BUFFER_APPEND(uint8_t, output, *bytes);
            bytes++;
            continue;
        }
        const uint32_t offset = load_sequence(bytes, 4) - FIRST_SUPPLEMENTARY;
        append_sequence(output, HIGH_SURROGATE + (offset >> SURROGATE_BITS), 3);
        append_sequence(output, LOW_SURROGATE + (offset & SURROGATE_MASK), 3);
        bytes += 4;
    }
    return size <= UINT16_MAX;
}

void nbt_write_string_tag(buffer *output, const char *name, const char *text) {
    nbt_write_tag(output, NBT_STRING, name);
    nbt_write_big_endian(output, strlen(text), 2);
    buffer_append(output, text, strlen(text));
}

void nbt_write_coordinates(buffer *output, int3 vector) {
    nbt_write_integer_tag(output, NBT_INT, "x", (uint32_t)vector.x);
    nbt_write_integer_tag(output, NBT_INT, "y", (uint32_t)vector.y);
    nbt_write_integer_tag(output, NBT_INT, "z", (uint32_t)vector.z);
}
