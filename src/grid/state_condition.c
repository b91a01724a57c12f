#include "grid/state_condition.h"

#include "base/result.h"
#include "base/text.h"
#include "grid/block_name.h"

#include <stdio.h>

static const karst_property_desc click_variables[CLICK_VARIABLE_COUNT] = {
    [CLICK_FACE] = {.name = "@face", .values = {"west", "east", "bottom", "top", "north", "south"}},
    [CLICK_AXIS] = {.name = "@axis", .values = {"x", "y", "z"}},
    [CLICK_LOOK] = {.name = "@look", .values = {"west", "east", "north", "south"}},
    [CLICK_BACK] = {.name = "@back", .values = {"west", "east", "north", "south"}},
    [CLICK_HALF] = {.name = "@half", .values = {"bottom", "top"}},
    [CLICK_SIDE] = {.name = "@side", .values = {"left", "right"}},
};
static const karst_shape_desc click_shape = {.properties = click_variables,
                                             .property_count = CLICK_VARIABLE_COUNT};

static bool split_clauses(block_name *clauses, const char *text) {
    char bracketed[LONG_NAME_SIZE];
    bracketed[0] = '[';
    text_copy(bracketed + 1, sizeof bracketed - 2, text ? text : "", text ? strlen(text) : 0);
    memcpy(bracketed + strlen(bracketed), "]", sizeof "]");
    return block_name_split(clauses, bracketed);
}

// Copies the first alternative of `*list` to `value`, and advances `*list`. Returns false at the
// end.
static bool read_alternative(const char **list, char value[STATE_WORD_SIZE]) {
    if (!*list)
        return false;
    const size_t length = strcspn(*list, "|");
    text_copy(value, STATE_WORD_SIZE, *list, length);
    *list = (*list)[length] ? *list + length + 1 : nullptr;
    return true;
}

static const char *resolve_value(const char *key, const char *value,
                                 const condition_variables *variables) {
    if (value[0] != '@')
        return value;
    const int index = shape_find_property(&click_shape, value);
    return index < 0 ? state_get_value(variables->own_shape, variables->own_state, key)
                     : variables->click[index];
}

bool state_matches(const karst_shape_desc *shape, block_state state, const char *text,
                   const condition_variables *variables) {
    if (!text)
        return true;
    block_name clauses;
    split_clauses(&clauses, text);
    bool matches = true;
    for (int index = 0; matches && index < clauses.count; index++) {
        const char *key = clauses.states[index].key, *list = clauses.states[index].value;
        const char *actual =
            key[0] == '@' ? resolve_value(key, key, variables) : state_get_value(shape, state, key);
        matches = false;
        for (char value[STATE_WORD_SIZE]; read_alternative(&list, value);)
            matches |= strcmp(actual, resolve_value(key, value, variables)) == 0;
    }
    return matches;
}

void state_assign(const karst_shape_desc *shape, block_state *state, const char *text,
                  const condition_variables *variables) {
    block_name clauses;
    split_clauses(&clauses, text);
    for (const name_state *clause = clauses.states; clause < clauses.states + clauses.count;
         clause++)
        state_set_value(shape, state, clause->key,
                        resolve_value(clause->key, clause->value, variables));
}

static bool validate_clause(const karst_shape_desc *shape, name_state clause, unsigned options,
                            karst_error *error) {
    const bool has_click = options & CONDITION_HAS_CLICK,
               is_assignment = options & CONDITION_IS_ASSIGNMENT;
    if (clause.key[0] == '@' && has_click && !is_assignment)
        shape = &click_shape;
    const int index = shape_find_property(shape, clause.key);
    if (index < 0)
        return fail(error, KARST_ERROR_ARGUMENT, "there is no state '%s'", clause.key);
    if (is_assignment && strchr(clause.value, '|'))
        return fail(error, KARST_ERROR_ARGUMENT, "expected one value for '%s', got '%s'",
                    clause.key, clause.value);
    for (char value[STATE_WORD_SIZE]; read_alternative(&clause.value, value);)
        if (property_find_value(&shape->properties[index], value) < 0 &&
            !(has_click && shape_find_property(&click_shape, value) >= 0) &&
            !(options & CONDITION_HAS_SAME && strcmp(value, "@same") == 0))
            return fail(error, KARST_ERROR_ARGUMENT, "'%s' is not a value of '%s'", value,
                        clause.key);
    return true;
}

bool condition_validate(const karst_shape_desc *shape, const char *text, unsigned options,
                        karst_error *error) {
    block_name clauses;
    if (!split_clauses(&clauses, text))
        return fail(error, KARST_ERROR_ARGUMENT, "expected text such as 'open=true', got '%s'",
                    text);
    for (int index = 0; index < clauses.count; index++)
        if (!validate_clause(shape, clauses.states[index], options, error))
            return false;
    return true;
}
