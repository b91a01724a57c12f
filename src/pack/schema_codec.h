// The stored form of a record that has a schema. docs/world-format.md specifies it.
#pragma once

#include "base/buffer.h"
#include "grid/content.h"
#include "pack/schema.h"
#include "shared/byte_reader.h"

// Appends `record`, which must be valid. Equal records give equal bytes.
void schema_encode(buffer *output, const schema *schema, const void *record);

// Returns a record in the memory of `content`, without validating its values, or nullptr. Malformed
// bytes fail `reader`, and leave `error` unset.
[[nodiscard]] void *schema_decode(byte_reader *reader, const schema *schema, content *content,
                                  karst_error *error);

// Returns a deep copy of the valid `record` in the memory of `content`, or nullptr.
[[nodiscard]] void *schema_copy(const schema *schema, const void *record, content *content,
                                karst_error *error);
