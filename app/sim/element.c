// Queries of a decoded description, and the values of a form's inputs.
#include "sim/element.h"

#include "common/failure.h"
#include "common/point_math.h"
#include "sim/element_text.h"

const char *string_list_get(string_list list, int index) {
    const char *text = list.first;
    for (; index > 0; index--)
        text += strlen(text) + 1;
    return text;
}

const element *element_tree_find(const element_tree *tree, const char *id) {
    FOR_ELEMENTS (element, tree)
        if (*id && element != tree->elements && strcmp(element->id, id) == 0)
            return element;
    return nullptr;
}

// Rounding makes three steps of 0.1 equal to 0.3.
double slider_get_value(const element *slider, double step_count) {
    return clamp_double(round((slider->min + step_count * slider->step) * 1e6) / 1e6, slider->min,
                        slider->max);
}

bool element_has_recipe(const element *recipes, const karst_crafting_recipe *recipe) {
    return strcmp(recipe->station, recipes->station) == 0 ||
           (!*recipe->station && !recipes->is_exclusive);
}

static bool lists_item(const element *inventory, const char *item) {
    const char *name = inventory->options.first;
    for (int index = 0; index < inventory->options.count; index++, name += strlen(name) + 1)
        if (strcmp(name, item) == 0)
            return true;
    return false;
}

// Items move between the player and the others. An inventory that lists the item is preferred.
const element *form_find_destination(const element_tree *form, const element *source,
                                     const char *item) {
    const element *unfiltered = nullptr;
    FOR_ELEMENTS (element, form) {
        if (element->type != ELEMENT_INVENTORY || !element->allows_put || !source->allows_take ||
            (element->owner == INVENTORY_OF_PLAYER) == (source->owner == INVENTORY_OF_PLAYER))
            continue;
        if (lists_item(element, item))
            return element;
        if (!unfiltered && !element->options.first)
            unfiltered = element;
    }
    return unfiltered;
}

// ---- Values ----

static bool decode_value(const element *input, cbor_token token, char **free_text,
                         element_value *value) {
    const double number = token_is_number(token) ? token_get_number(token) : NAN;
    switch (input->type) {
    case ELEMENT_TEXT:
        if (token.type != TOKEN_STRING)
            return false;
        token_copy_text(token, *free_text, false);
        value->text = *free_text;
        *free_text += token.string.size + 1;
        return (double)count_characters(value->text) <= input->max_length;
    case ELEMENT_CHECKBOX:
        value->number = number;
        return number == 0 || number == 1;
    case ELEMENT_SLIDER:
        value->number = number == input->max
                            ? number
                            : slider_get_value(input, round((number - input->min) / input->step));
        return number >= input->min && number <= input->max;
    default:
        value->number = number;
        return number >= 0 && number <= input->options.count && number == floor(number);
    }
}

bool form_values_decode(form_values *values, const element_tree *form, karst_bytes bytes,
                        karst_error *error) {
    for (int index = 0; index < form->count; index++)
        values->items[index] = form->elements[index].value;
    byte_reader reader = bytes_make_reader(bytes.data, bytes.size);
    const cbor_token head = cbor_token_read(&reader);
    bytes_expect(&reader, head.type == TOKEN_MAP && bytes.size <= sizeof values->text);
    char *free_text = values->text;
    for (uint64_t index = 0; !reader.failed && index < head.count; index++) {
        const cbor_token key = cbor_token_read(&reader);
        char id[ELEMENT_ID_SIZE];
        if (!bytes_expect(&reader, key.type == TOKEN_STRING && key.string.size < sizeof id))
            break;
        token_copy_text(key, id, false);
        const element *input = element_tree_find(form, id);
        if (!input || !element_is_input(input))
            return failure(error, KARST_ERROR_ARGUMENT, "the form has no input '%s'", id);
        if (!decode_value(input, cbor_token_read(&reader), &free_text,
                          &values->items[input - form->elements]))
            return failure(error, KARST_ERROR_ARGUMENT,
                           "the value of the input '%s' has the wrong type or is out of range", id);
    }
    return bytes_expect(&reader, bytes_get_remaining(&reader) == 0) ||
           failure(error, KARST_ERROR_DATA, "the values of the form are malformed");
}

bool form_values_encode(const element_value *values, const element_tree *form,
                        form_payload *submission, karst_error *error) {
    cbor_writer writer = {submission->submission.values, .capacity = MAX_FORM_VALUES_SIZE};
    cbor_token head = {TOKEN_MAP, .count = 0};
    FOR_ELEMENTS (element, form)
        head.count += element_is_input(element);
    cbor_token_write(&writer, head);
    FOR_ELEMENTS (element, form) {
        const element_value *value = &values[element - form->elements];
        if (!element_is_input(element))
            continue;
        write_string_token(&writer, element->id);
        if (element->type == ELEMENT_TEXT)
            write_string_token(&writer, value->text);
        else
            cbor_token_write(&writer, (cbor_token){TOKEN_FLOAT, .number = value->number});
    }
    submission->submission.size = (int32_t)writer.size;
    return !writer.has_overflowed ||
           failure(error, KARST_ERROR_LIMIT, "the values of a form have at most %d bytes in total",
                   MAX_FORM_VALUES_SIZE);
}
