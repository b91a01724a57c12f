#include "pack/schema_reader.h"

#include "base/file_name.h"
#include "base/result.h"
#include "formats/import/vox_shape.h"
#include "grid/grid_transform.h"
#include "pack/loader.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_SLOT_COUNT = 64, MAX_VOX_SIZE = 64 << 20 };

// A Lua table that is being read into a record.
typedef struct table_reader {
    fields table;
    int anchor_index; // the stack index of a table that keeps the strings and arrays alive
} table_reader;

// Pops the top value into the anchor table.
static void anchor_top(const table_reader *reader) {
    lua_State *lua = reader->table.lua;
    lua_rawseti(lua, reader->anchor_index, (lua_Integer)lua_rawlen(lua, reader->anchor_index) + 1);
}

static void *allocate_zeroed(const table_reader *reader, size_t size) {
    void *bytes = memset(lua_newuserdatauv(reader->table.lua, size, 0), 0, size);
    anchor_top(reader);
    return bytes;
}

static void append_name(const char *names[MAX_FIELD_NAMES], const char *name) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    *names = name;
}

void schema_list_field_names(const schema *schema, const char *names[MAX_FIELD_NAMES]) {
    FOR_FIELDS (field, schema)
        if (field->name && field->name[0])
            append_name(names, field->name);
    if (schema->voxels_offset)
        append_name(names, "model");
}

// ---- Values: each function reads the top of the stack, and reports errors in the field `name`
// ----

// Returns the length of the array on top of the stack.
static int check_array(const table_reader *reader, const char *name, int min_count, int max_count) {
    lua_State *lua = reader->table.lua;
    if (!lua_istable(lua, -1))
        field_fail_on_value(&reader->table, name, "an array");
    const lua_Unsigned count = lua_rawlen(lua, -1);
    if (min_count == max_count && count != (lua_Unsigned)min_count)
        field_fail(&reader->table, name, "expected %d entries, got %llu", min_count, count);
    if (count < (lua_Unsigned)min_count || count > (lua_Unsigned)max_count)
        field_fail(&reader->table, name, "expected %d to %d entries, got %llu", min_count,
                   max_count, count);
    return (int)count;
}

// A PNG file defines a tile, which is named after the block and the file.
static const char *read_string(const table_reader *reader, const schema_field *field,
                               const char *name) {
    lua_State *lua = reader->table.lua;
    const bool is_state_value = field->rows == KARST_MAX_PROPERTY_VALUES &&
                                (lua_isboolean(lua, -1) || lua_isinteger(lua, -1));
    if (!is_state_value && !get_c_string(lua, -1))
        field_fail_on_value(&reader->table, name, "text in quotes");
    const char *text = is_state_value ? luaL_tolstring(lua, -1, nullptr)
                                      : lua_pushstring(lua, lua_tostring(lua, -1));
    if (field->type == SCHEMA_TILES && name_has_extension(text, ".png"))
        text = loader_push_file_tile(&reader->table, name, text, text);
    anchor_top(reader);
    return text;
}

// For a row of integers, one number stands for every column.
static void read_numbers(const table_reader *reader, const schema_field *field, const char *name,
                         void *row) {
    lua_State *lua = reader->table.lua;
    const bool is_scalar =
        field->rows == 1 &&
        (field->columns == 1 || (field->type == SCHEMA_INTEGERS && !lua_istable(lua, -1)));
    if (!is_scalar)
        check_array(reader, name, field->columns, field->columns);
    for (int column = 0; column < field->columns; column++) {
        if (is_scalar)
            lua_pushvalue(lua, -1);
        else
            lua_rawgeti(lua, -1, column + 1);
        if (field->type == SCHEMA_INTEGERS) {
            ((int *)row)[column] = field_pop_integer(&reader->table, name, field->min, field->max);
            continue;
        }
        if (lua_type(lua, -1) != LUA_TNUMBER)
            field_fail_on_value(&reader->table, name, "a number");
        ((float *)row)[column] = (float)lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
}

static void read_row(const table_reader *reader, const schema_field *field, const char *name,
                     void *rows, int index) {
    const int top = lua_gettop(reader->table.lua);
    if (field->type == SCHEMA_STRINGS || field->type == SCHEMA_TILES)
        ((const char **)rows)[index] = read_string(reader, field, name);
    else
        read_numbers(reader, field, name,
                     (char *)rows + (size_t)index * (size_t)field->columns * sizeof(int));
    lua_settop(reader->table.lua, top);
}

static void read_face_rows(const table_reader *reader, const schema_field *field, const char *name,
                           void *rows, unsigned faces) {
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        if (faces >> face & 1)
            read_row(reader, field, name, rows, face);
}

static void read_rows(const table_reader *reader, const schema_field *field, const char *name,
                      void *rows) {
    lua_State *lua = reader->table.lua;
    if (field->rows == 1) {
        read_row(reader, field, name, rows, 0);
    } else if (field->rows != KARST_FACE_COUNT) {
        const int count =
            check_array(reader, name, field->type == SCHEMA_NUMBERS ? field->rows : 1, field->rows);
        for (int index = 0; index < count; index++, lua_pop(lua, 1)) {
            lua_rawgeti(lua, -1, index + 1);
            read_row(reader, field, name, rows, index);
        }
    } else if (!lua_istable(lua, -1) || lua_rawlen(lua, -1) > 0) {
        read_face_rows(reader, field, name, rows, face_key_masks[0]);
    } else {
        const table_reader inner = {fields_open_nested(&reader->table, name, face_keys),
                                    reader->anchor_index};
        for (int key = 0; face_keys[key]; key++)
            if (field_push(&inner.table, face_keys[key]) != LUA_TNIL)
                read_face_rows(&inner, field, face_keys[key], rows, face_key_masks[key]);
    }
}

// Accepts one face's name, or an array of them.
static int read_faces(const table_reader *reader, const char *name) {
    lua_State *lua = reader->table.lua;
    const bool is_array = lua_istable(lua, -1);
    const int count = is_array ? check_array(reader, name, 1, KARST_FACE_COUNT) : 1;
    int mask = 0;
    for (int index = 0; index < count; index++, lua_pop(lua, 1)) {
        if (is_array)
            lua_rawgeti(lua, -1, index + 1);
        else
            lua_pushvalue(lua, -1);
        const char *word = get_c_string(lua, -1);
        int face = 0;
        while (face_names[face] && !(word && strcmp(word, face_names[face]) == 0))
            face++;
        if (!face_names[face])
            field_fail_on_value(&reader->table, name, "north, south, east, west, top or bottom");
        mask |= 1 << face;
    }
    return mask;
}

static void read_model(const table_reader *reader, void *voxel_fields) {
    karst_case_desc item = {};
    const char *file = field_get_string(&reader->table, "model");
    loader *loader = get_loader(reader->table.lua);
    vox_shape *model = allocate_zeroed(reader, sizeof *model);
    loader_check(&reader->table, "model",
                 pack_files_read(&loader->files, file, MAX_VOX_SIZE, &loader->cause));
    const bool ok = vox_shape_read(model, &item, loader->content->heap, loader->files.last_read,
                                   lua_limits_get_poller(reader->table.lua), &loader->cause);
    if (!ok)
        error_prefix(&loader->cause, file);
    loader_check(&reader->table, "model", ok);
    memcpy(voxel_fields, (char *)&item + offsetof(karst_case_desc, voxel_size),
           sizeof(schema_voxels));
}

// ---- Records --------------------------------------------------------------------------------

// NOLINTBEGIN(misc-no-recursion): the schemas bound the depth
static bool read_record(const table_reader *reader, const schema *schema, void *record);

// Reads the table on top of the stack, which is the field `name` of `outer`, and pops it.
static void read_element(const table_reader *outer, const char *name, const schema *schema,
                         void *record) {
    lua_State *lua = outer->table.lua;
    luaL_checkstack(lua, STACK_SLOT_COUNT, nullptr);
    sandbox_check_limits(lua);
    if (!lua_istable(lua, -1))
        field_fail_on_value(&outer->table, name, "a table");
    const int index = lua_gettop(lua);
    table_reader reader = *outer;
    reader.table.index = index;
    reader.table.prefix = lua_pushfstring(lua, "%s%s.", outer->table.prefix, name);
    reader.table.has_array_part = false;
    FOR_FIELDS (field, schema) {
        if (!field->name || field->name[0])
            continue;
        reader.table.has_array_part = true;
        lua_pushvalue(lua, index);
        read_rows(outer, field, name, (char *)record + field->offset);
    }
    const char *names[MAX_FIELD_NAMES] = {};
    schema_list_field_names(schema, names);
    fields_check_names(&reader.table, names);
    read_record(&reader, schema, record);
    lua_settop(lua, index - 1);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// The elements are sorted by key, because Lua's order varies between runs.
static schema_list read_keyed_list(const table_reader *reader, const schema_field *field) {
    lua_State *lua = reader->table.lua;
    const schema *element = field->element;
    const int table_index = lua_gettop(lua);
    if (!lua_istable(lua, -1)) {
        const char *expected = lua_pushfstring(lua, "a table such as %s", element->keyed_example);
        lua_pushvalue(lua, table_index);
        field_fail_on_value(&reader->table, field->name, expected);
    }
    uint8_t *elements = allocate_zeroed(reader, (size_t)field->max * element->size);
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table_index);) {
        lua_pop(lua, 1);
        if (!get_c_string(lua, -1) || count == (size_t)field->max)
            field_fail(&reader->table, field->name, "expected up to %d named lists, as in %s",
                       field->max, element->keyed_example);
        *(const char **)(elements + count++ * element->size) = lua_tostring(lua, -1);
        lua_pushvalue(lua, -1);
        anchor_top(reader);
    }
    qsort(elements, count, element->size, compare_keys);
    for (size_t index = 0; index < count; index++, lua_pop(lua, 1)) {
        void *record = elements + index * element->size;
        const char *key = *(const char **)record;
        const char *path = lua_pushfstring(lua, "%s.%s", field->name, key);
        lua_getfield(lua, table_index, key);
        read_element(reader, path, element, record);
    }
    return (schema_list){elements, count};
}

static schema_list read_list(const table_reader *reader, const schema_field *field) {
    if (field->element->keyed_example)
        return read_keyed_list(reader, field);
    lua_State *lua = reader->table.lua;
    const int count = check_array(reader, field->name, 1, field->max);
    uint8_t *elements = allocate_zeroed(reader, (size_t)count * field->element->size);
    for (int index = 0; index < count; index++, lua_pop(lua, 1)) {
        const char *path = lua_pushfstring(lua, "%s[%d]", field->name, index + 1);
        lua_rawgeti(lua, -2, index + 1);
        read_element(reader, path, field->element, elements + (size_t)index * field->element->size);
    }
    return (schema_list){elements, (size_t)count};
}

// Returns false if the table does not set `field`.
static bool read_field(const table_reader *reader, const schema_field *field, void *record) {
    const fields *table = &reader->table;
    void *value = (char *)record + field->offset;
    if (field->type == SCHEMA_INLINE)
        return read_record(reader, field->element, value);
    // At the top level, these two are the block's own.
    if (!field->name || !field->name[0] || field_push(table, field->name) == LUA_TNIL ||
        (!table->prefix[0] &&
         (strcmp(field->name, "tiles") == 0 || strcmp(field->name, "light") == 0)))
        return false;
    if (field->type == SCHEMA_FLAG)
        *(bool *)value = field_get_boolean(table, field->name, false);
    else if (field->type == SCHEMA_CHOICE)
        memcpy(value, &(int){field_get_choice(table, field->name, field->choices, 0)}, sizeof(int));
    else if (field->type == SCHEMA_FACES)
        *(int *)value = read_faces(reader, field->name);
    else if (field->type == SCHEMA_LIST)
        schema_set_list(field, record, read_list(reader, field));
    else
        read_rows(reader, field, field->name, value);
    return true;
}

// Returns false if the table sets no field of `schema`.
static bool read_record(const table_reader *reader, const schema *schema, void *record) {
    const int top = lua_gettop(reader->table.lua);
    bool is_set = schema->voxels_offset && field_is_set(&reader->table, "model");
    if (is_set)
        read_model(reader, (char *)record + schema->voxels_offset);
    FOR_FIELDS (field, schema) {
        is_set |= read_field(reader, field, record);
        lua_settop(reader->table.lua, top);
    }
    return is_set;
}
// NOLINTEND(misc-no-recursion)

static table_reader open_reader(const fields *call) {
    luaL_checkstack(call->lua, STACK_SLOT_COUNT, nullptr);
    lua_newtable(call->lua);
    return (table_reader){*call, lua_gettop(call->lua)};
}

bool schema_read(const fields *call, const schema *schema, void *record) {
    const table_reader reader = open_reader(call);
    return read_record(&reader, schema, record);
}

void schema_read_model(const fields *call, const schema *schema, void *record) {
    const table_reader reader = open_reader(call);
    read_model(&reader, (char *)record + schema->voxels_offset);
}
