// Describes the fields of a public descriptor as a table. The Lua reader, the validator and the
// stored format all follow it.
#pragma once

#include "karst.h"

#include <string.h>

typedef enum schema_type : uint8_t {
    SCHEMA_FLAG,
    SCHEMA_CHOICE,   // an int that indexes `choices`
    SCHEMA_FACES,    // an int mask, within the mask `max`
    SCHEMA_INTEGERS, // `rows` by `columns` of int, from `min` to `max`
    SCHEMA_NUMBERS,  // the same of float
    SCHEMA_STRINGS,  // `rows` pointers, each of which may be null
    SCHEMA_TILES,    // the same, naming tiles
    SCHEMA_LIST,     // a pointer to up to `max` of `element`, and then their size_t count
    SCHEMA_BYTES,    // the same, with elements of `columns` bytes
    SCHEMA_INLINE,   // an `element` whose fields belong to the enclosing table in Lua
} schema_type;

typedef struct schema schema;

typedef struct schema_field {
    const char *name; // in Lua; "" for the table's array part, and null if Lua does not set it
    size_t offset;
    schema_type type;
    int rows, columns; // KARST_FACE_COUNT rows are keyed by face
    int min, max;
    const schema *element;
    const char *const *choices;
} schema_field;

// A field's index is its tag in stored packs, so fields are only ever appended.
struct schema {
    size_t size;
    const schema_field *fields;
    size_t field_count;
    // If set, Lua keys a list of these by their first field, a name, as in this example.
    const char *keyed_example;
    size_t voxels_offset; // of the VOXEL_FIELDS that Lua's `model` sets, or 0
};

enum { MAX_SCHEMA_STRING_LENGTH = 255 };

#define FOR_FIELDS(field, schema)                                                                  \
    for (const schema_field *field = (schema)->fields;                                             \
         field < (schema)->fields + (schema)->field_count; field++)

// The value of a SCHEMA_LIST or SCHEMA_BYTES field.
typedef struct schema_list {
    const uint8_t *elements;
    size_t count;
} schema_list;

static inline schema_list schema_get_list(const schema_field *field, const void *record) {
    schema_list list;
    memcpy(&list, (const char *)record + field->offset, sizeof list);
    return list;
}

static inline void schema_set_list(const schema_field *field, void *record, schema_list list) {
    memcpy((char *)record + field->offset, &list, sizeof list);
}

// The VOXEL_FIELDS of a record, which are consecutive members in this order.
typedef struct schema_voxels {
    int size[3];
    const uint8_t *voxels;
    size_t voxel_count;
    const karst_colour *colours;
    size_t colour_count;
} schema_voxels;
