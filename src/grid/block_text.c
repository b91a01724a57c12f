#include "grid/block_text.h"

#include "base/result.h"

#include <stdio.h>

// Formats the values of `property` as "a, b or c".
static void format_values(const karst_property_desc *property, char text[BLOCK_TEXT_SIZE]) {
    size_t length = 0;
    const int count = property_count_values(property);
    for (int index = 0; index < count && length < BLOCK_TEXT_SIZE; index++)
        length += (size_t)snprintf(text + length, BLOCK_TEXT_SIZE - length, "%s%s",
                                   index == 0          ? ""
                                   : index < count - 1 ? ", "
                                                       : " or ",
                                   property->values[index]);
}

static bool has_key(const block_def *def, const char *key) {
    return strcmp(key, "tint") == 0 ? def->shape != KARST_SHAPE_WATER
                                    : shape_find_property(def_get_shape(def), key) >= 0;
}

bool block_state_set(const block_def *def, block_state *state, const char *key, const char *value,
                     karst_error *error) {
    if (!has_key(def, key))
        return fail(error, KARST_ERROR_ARGUMENT, "block '%s' has no state '%s'", def->name, key);
    const karst_shape_desc *shape = def_get_shape(def);
    const int index = shape_find_property(shape, key);
    if (index < 0 ? colour_parse(value, &state->tint) : state_set_value(shape, state, key, value)) {
        state->tinted |= index < 0;
        return true;
    }
    char choices[BLOCK_TEXT_SIZE] = "a colour such as #c04030";
    if (index >= 0)
        format_values(&shape->properties[index], choices);
    return fail(error, KARST_ERROR_ARGUMENT, "block '%s': %s is %s, not '%s'", def->name, key,
                choices, value);
}

// Allows spaces around the key and the value.
static bool parse_state(const block_def *def, name_state text, text_origin origin,
                        block_state *state, karst_error *error) {
    char key[BLOCK_TEXT_SIZE], value[BLOCK_TEXT_SIZE], extra;
    if (sscanf(text.key, "%255s %c", key, &extra) != 1 ||
        sscanf(text.value, "%255s %c", value, &extra) != 1)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "block '%s': '%s=%s' is not a state such as tint=#c04030", def->name, text.key,
                    text.value);
    // A pack may have replaced an overridable block with one that lacks the key or the value.
    if (origin == TEXT_STORED && strcmp(key, "tint") != 0) {
        state_set_value(def_get_shape(def), state, key, value);
        return true;
    }
    return block_state_set(def, state, key, value, error);
}

bool block_text_parse(const content *content, const char *text, text_origin origin,
                      const block_def **def, block_state *state, karst_error *error) {
    *state = (block_state){.tinted = text[0] == '#'};
    if (!state->tinted && strlen(text) >= BLOCK_TEXT_SIZE)
        return fail(error, KARST_ERROR_ARGUMENT, "block name '%.40s...' is too long", text);
    if (state->tinted && !colour_parse(text, &state->tint))
        return fail(error, KARST_ERROR_ARGUMENT, "block '%s' is not a colour such as #c04030",
                    text);

    block_name name;
    if (!block_name_split(&name, state->tinted ? COLOUR_BLOCK : text) && !name.malformed_state)
        return fail(error, KARST_ERROR_ARGUMENT, "block '%s' lacks a closing ']'", text);
    *def = content_find_block(content, name.base);
    if (!*def)
        return fail(error, KARST_ERROR_ARGUMENT, "unknown block '%s'", name.base);
    if (name.malformed_state)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "block '%s': '%s' is not a state such as tint=#c04030", name.base,
                    name.malformed_state);
    for (int index = 0; index < name.count; index++)
        if (!parse_state(*def, name.states[index], origin, state, error))
            return false;
    return true;
}

// Adds the non-default states to `name`, and formats it.
static void format_with_state(block_name *name, const block_def *def, block_state state, char *text,
                              size_t size) {
    char tint[COLOUR_TEXT_SIZE];
    colour_format(state.tint, tint);
    if (state.tinted && strcmp(def->name, COLOUR_BLOCK) == 0) {
        memcpy(text, tint, sizeof tint);
        return;
    }
    const karst_shape_desc *shape = def_get_shape(def);
    for (size_t index = 0; index < shape->property_count; index++)
        if (state.values[index])
            block_name_set(name, shape->properties[index].name,
                           shape->properties[index].values[state.values[index]]);
    if (state.tinted)
        block_name_set(name, "tint", tint);
    block_name_sort(name);
    block_name_format(name, text, size);
}

void block_text_format(const block_def *def, block_state state, char text[BLOCK_TEXT_SIZE]) {
    block_name name;
    block_name_split(&name, def->name);
    format_with_state(&name, def, state, text, BLOCK_TEXT_SIZE);
}

void block_text_extend(const block_def *def, block_state state, const char *extended,
                       char text[LONG_NAME_SIZE]) {
    block_name name;
    block_name_split(&name, extended);
    for (int index = name.count - 1; index >= 0; index--)
        if (block_state_set(def, &(block_state){}, name.states[index].key, name.states[index].value,
                            nullptr))
            name.states[index] = name.states[--name.count];
    format_with_state(&name, def, state, text, LONG_NAME_SIZE);
}

void block_state_read(const block_def *def, block_state *state, const block_name *name) {
    for (int index = 0; index < name->count; index++)
        state_set_value(def_get_shape(def), state, name->states[index].key,
                        name->states[index].value);
}
