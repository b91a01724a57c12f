#include "formats/import/lua_data.h"

#include "base/result.h"

enum { MAX_VARIABLES = 1 << 20, MAX_NUMBER = 1000000000 };

bool data_fail(data_parser *parser, const char *expected) {
    input *file = parser->file;
    if (parser->next == parser->end)
        input_fail(file, "the file is truncated: expected %s", expected);
    else
        input_fail(file, "it is not WorldEdit data: expected %s at byte %td", expected,
                   parser->next - (const char *)file->reader.bytes);
    parser->next = parser->end;
    return false;
}

static inline char get_current(const data_parser *parser) {
    return parser->next < parser->end ? *parser->next : '\0';
}

static inline bool is_digit(char character) { return character >= '0' && character <= '9'; }

static inline bool is_letter(char character) {
    return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_';
}

static void skip_comment(data_parser *parser) {
    const char *newline = memchr(parser->next, '\n', (size_t)(parser->end - parser->next));
    parser->next = newline ? newline : parser->end;
}

static inline char peek(data_parser *parser) {
    while (parser->next < parser->end) {
        const char character = *parser->next;
        if (character == ' ' || (character >= '\t' && character <= '\r'))
            parser->next++;
        else if (character == '-' && parser->end - parser->next > 1 && parser->next[1] == '-')
            skip_comment(parser);
        else
            return character;
    }
    return '\0';
}

char data_peek(data_parser *parser) { return peek(parser); }

static inline bool accept_character(data_parser *parser, char character) {
    const bool is_found = peek(parser) == character;
    parser->next += is_found;
    return is_found;
}

static inline int read_digits(data_parser *parser) {
    int number = 0;
    for (; is_digit(get_current(parser)); parser->next++)
        number = number >= MAX_NUMBER / 10 ? MAX_NUMBER : number * 10 + *parser->next - '0';
    return number;
}

// An exponent, "-inf" or a quotient such as "1/0" gives DATA_OTHER.
static inline data_value read_number(data_parser *parser) {
    const bool is_negative = *parser->next == '-';
    parser->next += is_negative || *parser->next == '+';
    data_value value = {.type = DATA_NUMBER, .number = read_digits(parser)};
    if (get_current(parser) == '.') {
        parser->next++;
        value.number += get_current(parser) >= '5' && get_current(parser) <= '9';
        read_digits(parser);
    }
    if (is_letter(get_current(parser)) || get_current(parser) == '/') {
        value.type = DATA_OTHER;
        for (char next; next = get_current(parser),
                        is_letter(next) || is_digit(next) || (next && strchr("+-./", next));)
            parser->next++;
    }
    value.number = is_negative ? -value.number : value.number;
    return value;
}

static inline data_value read_string(data_parser *parser) {
    const char quote = *parser->next, *start = parser->next + 1, *next = start;
    while (next < parser->end && *next != quote)
        next += *next == '\\' && parser->end - next > 1 ? 2 : 1;
    parser->next = next;
    if (next == parser->end) {
        data_fail(parser, "the end of a string");
        return (data_value){};
    }
    parser->next++;
    return (data_value){.type = DATA_STRING, .text = start, .length = (uint32_t)(next - start)};
}

static inline data_value read_identifier(data_parser *parser) {
    const char *start = parser->next;
    while (is_letter(get_current(parser)) || is_digit(get_current(parser)) ||
           get_current(parser) == '.')
        parser->next++;
    return (data_value){
        .type = DATA_STRING, .text = start, .length = (uint32_t)(parser->next - start)};
}

// Variables are named "r1" or "_[1]". Returns the number, or -1 for any other `identifier`.
static inline int read_variable_index(data_parser *parser, data_value identifier) {
    if (data_equals(identifier, "_") && accept_character(parser, '[')) {
        const int index = read_digits(parser);
        return accept_character(parser, ']') || data_fail(parser, "']'") ? index : -1;
    }
    if (identifier.length < 2 || identifier.text[0] != 'r')
        return -1;
    data_parser digits = {.next = identifier.text + 1, .end = identifier.text + identifier.length};
    const int index = read_digits(&digits);
    return digits.next == digits.end ? index : -1;
}

[[gnu::always_inline]] static inline data_value read_value(data_parser *parser) {
    const char first = peek(parser);
    if (is_digit(first) || first == '-' || first == '+')
        return read_number(parser);
    if (first == '"' || first == '\'')
        return read_string(parser);
    if (is_letter(first))
        return data_get_variable(parser, read_variable_index(parser, read_identifier(parser)));
    return (data_value){.type = accept_character(parser, '{') || data_fail(parser, "a value")
                                    ? DATA_TABLE
                                    : DATA_OTHER};
}

data_value data_read_value(data_parser *parser) { return read_value(parser); }

// The opening bracket has been consumed.
static inline data_value read_subscript(data_parser *parser) {
    const data_value key = read_value(parser);
    if (!accept_character(parser, ']'))
        data_fail(parser, "']'");
    return key;
}

bool data_read_field(data_parser *parser, data_value *key, data_value *value) {
    accept_character(parser, ',');
    const char first = peek(parser);
    *key = (data_value){};
    if (first == '}') {
        parser->next++;
        return false;
    }
    if (first == '[') {
        parser->next++;
        *key = read_subscript(parser);
        if (!accept_character(parser, '='))
            return data_fail(parser, "'='");
    } else if (is_letter(first)) {
        const data_value identifier = read_identifier(parser);
        if (accept_character(parser, '='))
            *key = identifier;
        else
            parser->next = identifier.text;
    }
    *value = read_value(parser);
    return !parser->file->reader.failed;
}

void data_skip_value(data_parser *parser, data_value value) {
    for (size_t depth = value.type == DATA_TABLE; depth > 0;) {
        const char next = peek(parser);
        if (!next) {
            data_fail(parser, "'}'");
            return;
        }
        if (next == '"' || next == '\'')
            read_string(parser);
        else
            parser->next++;
        depth = depth + (next == '{') - (next == '}');
    }
}

static void set_variable(data_parser *parser, size_t index, data_value value) {
    buffer *variables = &parser->variables;
    if (index >= MAX_VARIABLES) {
        data_fail(parser, "a variable with a lower number");
        return;
    }
    while (BUFFER_COUNT(data_value, *variables) <= index && !variables->failed)
        BUFFER_APPEND(data_value, variables, (data_value){});
    if (input_check(parser->file, !variables->failed || fail_memory(parser->file->error)))
        BUFFER_ITEMS(data_value, *variables)[index] = value;
}

// Tables in variables are shared metadata, such as empty inventories, and are not kept.
static void read_assignment(data_parser *parser, data_value target) {
    int index = read_variable_index(parser, target);
    for (char next; next = peek(parser), next == '[' || next == '.'; index = -1) {
        if (accept_character(parser, '['))
            read_subscript(parser);
        else
            read_identifier(parser);
    }
    if (!accept_character(parser, '='))
        data_fail(parser, "'='");
    const data_value value = data_read_value(parser);
    data_skip_value(parser, value);
    if (index >= 0 && value.type != DATA_TABLE && !parser->file->reader.failed)
        set_variable(parser, (size_t)index, value);
    accept_character(parser, ';');
}

void data_read_prologue(data_parser *parser) {
    while (input_report_progress(parser->file, 0, 1) &&
           (is_letter(peek(parser)) || data_fail(parser, "'return'"))) {
        const data_value word = read_identifier(parser);
        if (data_equals(word, "return"))
            return;
        if (!data_equals(word, "local"))
            read_assignment(parser, word);
    }
}

void data_unescape(data_value value, buffer *output) {
    for (const char *next = value.text, *end = next + value.length; next < end;) {
        char character = *next++;
        if (character == '\\' && is_digit(*next)) {
            data_parser digits = {.next = next, .end = end - next > 3 ? next + 3 : end};
            character = (char)read_digits(&digits);
            next = digits.next;
        } else if (character == '\\') {
            character = (char)(*next == 'n'   ? '\n'
                               : *next == 'r' ? '\r'
                               : *next == 't' ? '\t'
                                              : *next);
            next++;
        }
        BUFFER_APPEND(char, output, character);
    }
}
