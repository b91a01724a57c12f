// Validates the ranges that a schema gives, and reports errors by the path of a field.
#pragma once

#include "grid/content.h"
#include "pack/schema.h"

// A field's location, such as "cases[2].boxes[1].uv".
typedef struct field_path {
    char text[128];
} field_path;

field_path path_add_name(field_path path, const char *name);
field_path path_add_index(field_path path, size_t index);

// Fails with KARST_ERROR_ARGUMENT and a message that starts "field 'PATH.NAME': ".
[[gnu::format(printf, 4, 5)]] bool fail_field(karst_error *error, field_path path, const char *name,
                                              const char *format, ...);

[[nodiscard]] bool schema_validate(const schema *schema, const void *record, const content *content,
                                   karst_error *error);

// `colour` may be null.
[[nodiscard]] bool check_colour_field(const char *colour, field_path path, const char *name,
                                      karst_error *error);
