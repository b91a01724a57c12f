// The fields of karst_entity_type and its parts, and the rules that a schema cannot express.
#pragma once

#include "grid/content.h"
#include "karst.h"
#include "pack/schema.h"

extern const schema entity_type_schema, model_part_schema;

// Validates `type`, whose arrays must be mutable, and sets its `parent_index` and `part_index`
// fields. Fails with KARST_ERROR_ARGUMENT and a message that starts "field 'PATH': ".
[[nodiscard]] bool entity_type_resolve(karst_entity_type *type, const content *content,
                                       karst_error *error);
