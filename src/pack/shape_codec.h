// The stored form of a shape. docs/world-format.md specifies it.
#pragma once

#include "base/buffer.h"
#include "grid/content.h"
#include "shared/byte_reader.h"

// Appends `shape`, which must be valid. Equal shapes give equal bytes.
void shape_encode(buffer *output, const karst_shape_desc *shape);

// Reads a shape into the memory of `content`. Invalid bytes fail `reader`, and leave `error` unset.
[[nodiscard]] bool shape_decode(byte_reader *reader, content *content,
                                const karst_shape_desc **shape, karst_error *error);

// As shape_decode, without validation: the bytes must come from shape_encode in this build.
[[nodiscard]] bool shape_decode_trusted(byte_reader *reader, content *content,
                                        const karst_shape_desc **shape, karst_error *error);

// Validates `shape`, and sets `copy` to a deep copy in the memory of `content`.
[[nodiscard]] bool shape_copy(content *content, const karst_shape_desc *shape,
                              const karst_shape_desc **copy, karst_error *error);
