// Validates shapes, whether they come from a pack, a host or a stored world.
#pragma once

#include "grid/content.h"

// Fails with KARST_ERROR_ARGUMENT and a message that starts "field 'PATH': ", in Lua's terms.
[[nodiscard]] bool shape_validate(const karst_shape_desc *shape, const content *content,
                                  karst_error *error);

// Fails likewise unless `shape` has every property of `replaced`, with its default and its values.
[[nodiscard]] bool shape_validate_replacement(const karst_shape_desc *shape,
                                              const karst_shape_desc *replaced, karst_error *error);
