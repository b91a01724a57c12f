// Reads the fields of pack.block that define a shape.
#pragma once

#include "pack/schema_reader.h"

// Appends the names of those fields to the null-terminated `names`.
void shape_list_field_names(const char *names[MAX_FIELD_NAMES]);

// Returns a copy of `base`, in the loader's content, with the shape fields of `call` replaced.
// Returns `base` if `call` sets none.
const karst_shape_desc *shape_read_fields(const fields *call, const karst_shape_desc *base);
