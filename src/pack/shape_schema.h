// The fields of karst_shape_desc and its parts.
#pragma once

#include "pack/schema.h"

extern const schema shape_schema, property_schema, case_schema;

// Calls `visit` for each tile name in `shape`. It may set the name to null if it owns `shape`.
typedef void tile_visitor(void *context, const char **name);
void shape_visit_tiles(const karst_shape_desc *shape, tile_visitor *visit, void *context);
