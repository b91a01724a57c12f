#include "pack/schema_codec.h"

#include "base/result.h"

enum { WORD_SIZE = 4, END_TAG = 0 };

// Returns the size of the value of `field` in memory.
static size_t get_field_size(const schema_field *field) {
    switch (field->type) {
    case SCHEMA_FLAG:
        return sizeof(bool);
    case SCHEMA_CHOICE:
    case SCHEMA_FACES:
        return WORD_SIZE;
    case SCHEMA_INTEGERS:
    case SCHEMA_NUMBERS:
        return WORD_SIZE * (size_t)field->rows * (size_t)field->columns;
    case SCHEMA_STRINGS:
    case SCHEMA_TILES:
        return sizeof(char *) * (size_t)field->rows;
    default:
        return 0;
    }
}

static bool is_field_set(const schema_field *field, const uint8_t *record) {
    if (field->type == SCHEMA_LIST || field->type == SCHEMA_BYTES)
        return schema_get_list(field, record).count > 0;
    const size_t size = get_field_size(field);
    uint8_t bits = 0;
    for (size_t index = 0; index < size; index++)
        bits |= record[field->offset + index];
    return bits || field->type == SCHEMA_INLINE;
}

static void write_byte(buffer *output, size_t value) {
    BUFFER_APPEND(uint8_t, output, (uint8_t)value);
}

static void write_strings(buffer *output, const schema_field *field, const char *const *strings) {
    for (int index = 0; index < field->rows; index++) {
        const char *text = strings[index] ? strings[index] : "";
        write_byte(output, strlen(text));
        buffer_append(output, text, strlen(text));
    }
}

// NOLINTBEGIN(misc-no-recursion): the schemas bound the depth
static void write_record(buffer *output, const schema *schema, const uint8_t *record) {
    FOR_FIELDS (field, schema) {
        const void *value = record + field->offset;
        if (!is_field_set(field, record))
            continue;
        write_byte(output, (size_t)(field - schema->fields) + 1);
        if (field->type == SCHEMA_INLINE) {
            write_record(output, field->element, value);
        } else if (field->type == SCHEMA_LIST || field->type == SCHEMA_BYTES) {
            const schema_list list = schema_get_list(field, record);
            write_byte(output, list.count);
            write_byte(output, list.count >> 8);
            buffer_append(output, list.elements, list.count * (size_t)field->columns);
            for (size_t index = 0; field->element && index < list.count; index++)
                write_record(output, field->element, list.elements + index * field->element->size);
        } else if (field->type == SCHEMA_STRINGS || field->type == SCHEMA_TILES) {
            write_strings(output, field, value);
        } else if (field->type != SCHEMA_FLAG) {
            buffer_append(output, value, get_field_size(field));
        }
    }
    write_byte(output, END_TAG);
}

typedef struct decoder {
    byte_reader *reader;
    content *content;
    karst_error *error;
} decoder;

static bool read_record(decoder *decoder, const schema *schema, uint8_t *record);

static bool read_strings(decoder *decoder, const schema_field *field, const char **strings) {
    for (int index = 0; index < field->rows; index++) {
        const size_t length = bytes_read_little_endian(decoder->reader, 1);
        char *text =
            length ? content_allocate(decoder->content, length + 1, decoder->error) : nullptr;
        if (length && !text)
            return false;
        if (text)
            bytes_copy(decoder->reader, text, length);
        if (!bytes_expect(decoder->reader, !text || strlen(text) == length))
            return false;
        strings[index] = text;
    }
    return true;
}

static bool read_list(decoder *decoder, const schema_field *field, uint8_t *record) {
    const size_t count = bytes_read_little_endian(decoder->reader, 2);
    const size_t element_size = field->element ? field->element->size : (size_t)field->columns;
    if (!bytes_expect(decoder->reader, count <= (size_t)field->max))
        return false;
    uint8_t *elements = content_allocate(decoder->content, count * element_size, decoder->error);
    if (!elements)
        return false;
    schema_set_list(field, record, (schema_list){elements, count});
    bytes_copy(decoder->reader, elements, count * (size_t)field->columns);
    for (size_t index = 0; field->element && index < count; index++)
        if (!read_record(decoder, field->element, elements + index * element_size))
            return false;
    return true;
}

static bool read_record(decoder *decoder, const schema *schema, uint8_t *record) {
    bool ok = true;
    for (size_t previous = 0, tag; ok && (tag = bytes_read_little_endian(decoder->reader, 1));
         previous = tag) {
        if (!bytes_expect(decoder->reader, tag > previous && tag <= schema->field_count))
            return false;
        const schema_field *field = &schema->fields[tag - 1];
        void *value = record + field->offset;
        if (field->type == SCHEMA_INLINE)
            ok = read_record(decoder, field->element, value);
        else if (field->type == SCHEMA_LIST || field->type == SCHEMA_BYTES)
            ok = read_list(decoder, field, record);
        else if (field->type == SCHEMA_STRINGS || field->type == SCHEMA_TILES)
            ok = read_strings(decoder, field, value);
        else if (field->type == SCHEMA_FLAG)
            *(bool *)value = true;
        else
            bytes_copy(decoder->reader, value, get_field_size(field));
    }
    return ok && !decoder->reader->failed;
}
// NOLINTEND(misc-no-recursion)

void schema_encode(buffer *output, const schema *schema, const void *record) {
    write_record(output, schema, record);
}

void *schema_decode(byte_reader *reader, const schema *schema, content *content,
                    karst_error *error) {
    void *record = content_allocate(content, schema->size, error);
    return record && read_record(&(decoder){reader, content, error}, schema, record) ? record
                                                                                     : nullptr;
}

void *schema_copy(const schema *schema, const void *record, content *content, karst_error *error) {
    buffer encoded = {.heap = content->heap};
    schema_encode(&encoded, schema, record);
    byte_reader reader = bytes_make_reader(encoded.bytes, encoded.size);
    void *copy = !encoded.failed || fail_memory(error)
                     ? schema_decode(&reader, schema, content, error)
                     : nullptr;
    buffer_free(&encoded);
    return copy;
}
