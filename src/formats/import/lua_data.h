// Parses the subset of Lua that Luanti's serializers write: constants, table constructors, and
// numbered variables that hold strings. Nothing is executed.
#pragma once

#include "formats/input.h"

typedef enum data_type { DATA_OTHER, DATA_NUMBER, DATA_STRING, DATA_TABLE } data_type;

typedef struct data_value {
    const char *text; // of a string, with its escapes
    uint32_t length;
    int number; // rounded, and saturated at a billion
    data_type type;
} data_value;

// After a failure, which `file` records, the text appears to have ended.
typedef struct data_parser {
    input *file;
    const char *next, *end;
    buffer variables; // of data_value
} data_parser;

// Fails with "expected `expected`" and the offset. Always returns false.
bool data_fail(data_parser *parser, const char *expected);

// Skips white space and comments. Returns the next character, or 0 at the end.
char data_peek(data_parser *parser);

// For a table, consumes only its opening brace: read its fields or skip it next.
data_value data_read_value(data_parser *parser);

// Reads the next field of the open table. The type of `key` is DATA_OTHER for a positional field.
// Returns false after consuming the closing brace, or on failure.
[[nodiscard]] bool data_read_field(data_parser *parser, data_value *key, data_value *value);

// Consumes the rest of `value`, if it is a table.
void data_skip_value(data_parser *parser, data_value value);

// Consumes the assignments that precede `return`, and that keyword.
void data_read_prologue(data_parser *parser);

// Returns DATA_OTHER if variable number `index` has not been assigned.
static inline data_value data_get_variable(const data_parser *parser, int index) {
    return index >= 0 && (size_t)index < BUFFER_COUNT(data_value, parser->variables)
               ? BUFFER_ITEMS(data_value, parser->variables)[index]
               : (data_value){};
}

// Appends the characters of the string `value` to `output`.
void data_unescape(data_value value, buffer *output);

static inline bool data_equals(data_value value, const char *text) {
    return value.type == DATA_STRING && value.length == strlen(text) &&
           memcmp(value.text, text, strlen(text)) == 0;
}
