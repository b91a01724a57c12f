// Shorthand for the tables of schemas. RECORD must be defined as the described type.
#pragma once

#include "pack/schema.h"

#define FIELD(lua_name, member, ...)                                                               \
    {.name = lua_name, .offset = offsetof(RECORD, member), .type = __VA_ARGS__}
#define FLAG(member) FIELD(#member, member, SCHEMA_FLAG)
#define STRING(member) FIELD(#member, member, SCHEMA_STRINGS, .rows = 1)
#define FACES(member, mask) FIELD(#member, member, SCHEMA_FACES, .max = (mask))
#define LIST(lua_name, member, schema, max_count)                                                  \
    FIELD(lua_name, member, SCHEMA_LIST, .element = &(schema), .max = (max_count))
#define SCHEMA(list, ...)                                                                          \
    {.size = sizeof(RECORD),                                                                       \
     .fields = list,                                                                               \
     .field_count = sizeof(list) / sizeof *(list),                                                 \
     __VA_ARGS__}
#define VOXEL_FIELDS                                                                               \
    FIELD(nullptr, voxel_size, SCHEMA_INTEGERS, .rows = 1, .columns = 3,                           \
          .max = KARST_MAX_VOXEL_SIDE),                                                            \
        FIELD(nullptr, voxels, SCHEMA_BYTES, .columns = 1,                                         \
              .max = KARST_MAX_VOXEL_SIDE * KARST_MAX_VOXEL_SIDE * KARST_MAX_VOXEL_SIDE),          \
        FIELD(nullptr, colours, SCHEMA_BYTES, .columns = sizeof(karst_colour), .max = UINT8_MAX)
