// Reads the fields of a Lua table that holds named arguments. An invalid field raises a Lua error
// that names it. Lists of names end with null.
#pragma once

#include "karst.h"

#include <lua.h>

typedef enum field_wording : uint8_t {
    WORDING_OF_PACKS,   // "field 'a': expected X, got Y"
    WORDING_OF_SCRIPTS, // "field 'a' must be X, not Y"
} field_wording;

typedef struct fields {
    lua_State *lua;
    int index;           // absolute stack index of the table
    const char *subject; // starts each message, such as "block 'marble'"
    const char *prefix;  // for the fields of a nested table, such as "tiles."
    field_wording wording;
    bool has_array_part; // integer keys are allowed
} fields;

// Raises an error if the table has a key that is not in `names`.
void fields_check_names(const fields *table, const char *const names[]);

[[noreturn, gnu::format(printf, 3, 4)]] void field_fail(const fields *table, const char *name,
                                                        const char *format, ...);

// Each reports a value that is not `expected`: that of the field, or that on top of the stack.
[[noreturn]] void field_fail_expected(const fields *table, const char *name, const char *expected);
[[noreturn]] void field_fail_on_value(const fields *table, const char *name, const char *expected);

// Pushes the field and returns its Lua type.
int field_push(const fields *table, const char *name);

bool field_is_set(const fields *table, const char *name);

// Each requires the field unless it takes a `fallback`. A string stays on the stack, which keeps it
// alive; other values are popped.
const char *field_get_string(const fields *table, const char *name);
const char *field_get_string_or(const fields *table, const char *name, const char *fallback);
double field_get_number(const fields *table, const char *name); // finite
double field_get_number_or(const fields *table, const char *name, double fallback);
bool field_get_boolean(const fields *table, const char *name, bool fallback);
karst_point field_get_point(const fields *table, const char *name);

// Returns the index of the field's value in `choices`.
int field_get_choice(const fields *table, const char *name, const char *const choices[],
                     int fallback);

// Pops a value that came from the field `name`, and requires an integer from `min` to `max`.
int field_pop_integer(const fields *table, const char *name, int min, int max);

// Returns null unless the value at `index` is a string with no embedded zero byte.
const char *get_c_string(lua_State *lua, int index);
