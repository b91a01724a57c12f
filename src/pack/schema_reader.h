// Reads a Lua table into a record that has a schema.
#pragma once

#include "pack/fields.h"
#include "pack/schema.h"

enum { MAX_FIELD_NAMES = 64 };

// Appends the names that `schema` has in Lua to the null-terminated `names`.
void schema_list_field_names(const schema *schema, const char *names[MAX_FIELD_NAMES]);

// Replaces the fields of `record` that `call` sets, and returns false if there is none. Their
// strings and arrays are mutable, and live in a value that it leaves on the Lua stack.
bool schema_read(const fields *call, const schema *schema, void *record);

// The same for the field `model` alone, which is required.
void schema_read_model(const fields *call, const schema *schema, void *record);
