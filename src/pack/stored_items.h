// The section of a stored pack that holds items, crafting recipes, and the properties of blocks and
// materials. A pack that has none of them omits it.
#pragma once

#include "grid/content.h"
#include "shared/byte_reader.h"

void stored_items_write(buffer *output, const content *content);

// Reads nothing unless `reader` is at the section. Corruption fails `reader` without setting
// `error`.
[[nodiscard]] bool stored_items_read(byte_reader *reader, content *content, karst_error *error);
