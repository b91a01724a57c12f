#include "pack/schema_check.h"

#include "base/result.h"
#include "base/text.h"
#include "grid/state_traits.h"

#include <stdarg.h>
#include <stdio.h>

field_path path_add_name(field_path path, const char *name) {
    size_t length = strlen(path.text);
    if (!name || !name[0] || length + 1 == sizeof path.text)
        return path;
    if (length)
        path.text[length++] = '.';
    const size_t name_length = strlen(name);
    text_copy(path.text + length, sizeof path.text - length, name,
              name_length < 32 ? name_length : 32);
    return path;
}

field_path path_add_index(field_path path, size_t index) {
    const size_t length = strlen(path.text);
    snprintf(path.text + length, sizeof path.text - length, "[%zu]", index + 1);
    return path;
}

bool fail_field(karst_error *error, field_path path, const char *name, const char *format, ...) {
    karst_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    return fail(error, KARST_ERROR_ARGUMENT, "field '%s': %s", path_add_name(path, name).text,
                cause.message);
}

typedef struct checker {
    const content *content;
    karst_error *error;
} checker;

static bool check_ranges(checker *checker, const schema *schema, const void *record,
                         field_path path);

static bool check_numbers(checker *checker, const schema_field *field, const char *values,
                          field_path path) {
    for (int index = 0; index < max_int(field->rows * field->columns, 1); index++) {
        union {
            float number;
            int integer;
        } stored;
        memcpy(&stored, values + (size_t)index * sizeof stored, sizeof stored);
        const double value = field->type == SCHEMA_NUMBERS ? (double)stored.number : stored.integer;
        if (field->type == SCHEMA_FACES && stored.integer & ~field->max)
            return fail_field(checker->error, path, "", "expected north, south, east or west");
        if (!(value >= field->min && value <= field->max))
            return fail_field(checker->error, path, "", "expected %d to %d, got %g", field->min,
                              field->max, value);
    }
    return true;
}

static bool check_strings(checker *checker, const schema_field *field, const char *const *strings,
                          field_path path) {
    for (int index = 0; index < field->rows; index++) {
        const char *text = strings[index];
        if (text && (!text[0] || strlen(text) > MAX_SCHEMA_STRING_LENGTH))
            return fail_field(checker->error, path, "", "expected 1 to %d bytes of text",
                              MAX_SCHEMA_STRING_LENGTH);
        if (text && field->type == SCHEMA_TILES &&
            def_find_tile(checker->content, &(block_def){}, text) < 0)
            return fail_field(checker->error, path, "", "'%s' is not a tile defined so far", text);
    }
    return true;
}

static bool check_voxels(checker *checker, const void *fields, field_path path) {
    schema_voxels item;
    memcpy(&item, fields, sizeof item);
    const int *size = item.size;
    bool is_valid = item.voxel_count == (size_t)size[0] * (size_t)size[1] * (size_t)size[2] &&
                    (!item.voxel_count || item.colour_count);
    for (size_t index = 0; is_valid && index < item.voxel_count; index++)
        is_valid = item.voxels[index] <= item.colour_count;
    if (!is_valid)
        return fail_field(checker->error, path, "model",
                          "its voxels do not agree with its size and its colours");
    return true;
}

// NOLINTBEGIN(misc-no-recursion): the schemas bound the depth
static bool check_list(checker *checker, const schema_field *field, schema_list list,
                       field_path path) {
    if (list.count > (size_t)field->max)
        return fail_field(checker->error, path, "", "expected at most %d entries, got %zu",
                          field->max, list.count);
    if (list.count && !list.elements)
        return fail_field(checker->error, path, "", "the pointer is null, but the count is not 0");
    for (size_t index = 0; field->element && index < list.count; index++) {
        const void *element = list.elements + index * field->element->size;
        if (!check_ranges(checker, field->element, element,
                          field->element->keyed_example
                              ? path_add_name(path, *(const char *const *)element)
                              : path_add_index(path, index)))
            return false;
    }
    return true;
}

static bool check_ranges(checker *checker, const schema *schema, const void *record,
                         field_path path) {
    bool ok = true;
    FOR_FIELDS (field, schema) {
        const void *value = (const char *)record + field->offset;
        const bool is_model = schema->voxels_offset && !field->name;
        const field_path inner = path_add_name(path, is_model ? "model" : field->name);
        if (field->type == SCHEMA_INLINE)
            ok = check_ranges(checker, field->element, value, path);
        else if (field->type == SCHEMA_LIST || field->type == SCHEMA_BYTES)
            ok = check_list(checker, field, schema_get_list(field, record), inner);
        else if (field->type == SCHEMA_STRINGS || field->type == SCHEMA_TILES)
            ok = check_strings(checker, field, value, inner);
        else if (field->type != SCHEMA_FLAG)
            ok = check_numbers(checker, field, value, inner);
        if (!ok)
            return false;
    }
    return !schema->voxels_offset ||
           check_voxels(checker, (const char *)record + schema->voxels_offset, path);
}
// NOLINTEND(misc-no-recursion)

bool schema_validate(const schema *schema, const void *record, const content *content,
                     karst_error *error) {
    return check_ranges(&(checker){content, error}, schema, record, (field_path){});
}

bool check_colour_field(const char *colour, field_path path, const char *name, karst_error *error) {
    return !colour || colour_parse(colour, &(karst_colour){}) ||
           fail_field(error, path, name, "expected a colour such as '#c04030', got '%s'", colour);
}
