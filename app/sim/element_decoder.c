// Decodes and validates a description. One table lists the fields of every type of element.
#include "common/failure.h"
#include "common/point_math.h"
#include "karst.h"
#include "sim/element.h"
#include "sim/element_text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

constexpr double MAX_NUMBER = 1e9;
constexpr double MIN_STEP = 1e-6;

enum { DEFAULT_INPUT_LENGTH = 100, BOTTOM_ANCHOR = 7 };

static const char *const type_names[ELEMENT_TYPE_COUNT] = {
    "label",    "image",  "item", "progress",  "icons",   "row",  "column", "button", "text",
    "checkbox", "slider", "list", "inventory", "recipes", "tint", "form",   "key"};

// ---- The schema ----

typedef enum field_type : uint8_t {
    FIELD_STRING, // of at most `max` bytes
    FIELD_STRINGS,
    FIELD_NUMBER, // from `min` to `max`
    FIELD_INTEGER,
    FIELD_BOOLEAN,
    FIELD_CHECKED, // a boolean that is stored as a number
    FIELD_CHOICE,  // stored as its index in `choices`
    FIELD_COLOUR,
    FIELD_CHILDREN,
    FIELD_TYPE, // which has been read in advance
} field_type;

typedef struct field {
    const char *name;
    size_t offset;
    field_type type;
    uint32_t types, requiring_types; // sets of element types
    double min, max;
    const char *const *choices;
} field;

#define OF(type) (1U << ELEMENT_##type)

constexpr uint32_t STATIC_TYPES = OF(BUTTON) - 1;
constexpr uint32_t FORM_TYPES = OF(TINT) - 1;
constexpr uint32_t HUD_TYPES = STATIC_TYPES | OF(TINT);
constexpr uint32_t INPUT_TYPES = OF(TEXT) | OF(CHECKBOX) | OF(SLIDER) | OF(LIST);
constexpr uint32_t CAPTIONED_TYPES = (FORM_TYPES & ~STATIC_TYPES) | OF(ITEM) | OF(PROGRESS);
constexpr uint32_t PARENT_TYPES = OF(ROW) | OF(COLUMN) | OF(FORM);

#define AT(member) offsetof(struct element, member)
#define STRING(name, member, size, ...)                                                            \
    {name, AT(member), FIELD_STRING, __VA_ARGS__, .max = (size) - 1}
#define TEXT(name, member, ...) STRING(name, member, MAX_ELEMENT_TEXT_SIZE, __VA_ARGS__)
#define NUMBER(name, member, types, low, high)                                                     \
    {name, AT(member), FIELD_NUMBER, types, .min = (low), .max = (high)}
#define INTEGER(name, member, types, low, high)                                                    \
    {name, AT(member), FIELD_INTEGER, types, .min = (low), .max = (high)}
#define BOOLEAN(name, member, element_types)                                                       \
    {name, AT(member), FIELD_BOOLEAN, .types = (element_types)}
#define CHOICE(name, member, types, ...)                                                           \
    {                                                                                              \
        name, AT(member), FIELD_CHOICE, types, .choices = (const char *const[]) {                  \
            __VA_ARGS__, nullptr                                                                   \
        }                                                                                          \
    }

static const field schema[] = {
    {"type", .type = FIELD_TYPE, .types = FORM_TYPES | HUD_TYPES},
    STRING("id", id, ELEMENT_ID_SIZE, OF(KEY) - 1, INPUT_TYPES | OF(BUTTON)),
    STRING("name", id, ELEMENT_ID_SIZE, OF(KEY), OF(KEY)),
    TEXT("title", text, OF(FORM) | OF(KEY), OF(KEY)),
    TEXT("text", text, CAPTIONED_TYPES | OF(LABEL), OF(LABEL) | OF(BUTTON)),
    TEXT("hint", hint, OF(TEXT)),
    TEXT("value", value.text, OF(TEXT)),
    STRING("item", item, ITEM_NAME_SIZE, OF(ITEM) | OF(ICONS), OF(ITEM)),
    STRING("tile", tile, ITEM_NAME_SIZE, OF(IMAGE) | OF(ICONS), OF(IMAGE)),
    STRING("list", list, INVENTORY_LIST_NAME_SIZE, OF(INVENTORY)),
    STRING("station", station, ITEM_NAME_SIZE, OF(RECIPES)),
    STRING("key", key, ELEMENT_ID_SIZE, OF(KEY)),
    STRING("button", button, ELEMENT_ID_SIZE, OF(KEY)),
    {"options", AT(options), FIELD_STRINGS, OF(LIST), OF(LIST), .max = MAX_ELEMENT_TEXT_SIZE - 1},
    {"items", AT(options), FIELD_STRINGS, OF(INVENTORY), .max = ITEM_NAME_SIZE - 1},
    {"value", AT(value.number), FIELD_CHECKED, .types = OF(CHECKBOX)},
    NUMBER("value", value.number, OF(SLIDER) | OF(PROGRESS) | OF(ICONS), -MAX_NUMBER, MAX_NUMBER),
    INTEGER("value", value.number, OF(LIST), 0, MAX_LIST_LENGTH),
    NUMBER("min", min, OF(SLIDER), -MAX_NUMBER, MAX_NUMBER),
    NUMBER("max", max, OF(SLIDER) | OF(PROGRESS), -MAX_NUMBER, MAX_NUMBER),
    INTEGER("max", max, OF(ICONS), 1, MAX_ICON_COUNT),
    NUMBER("step", step, OF(SLIDER), MIN_STEP, MAX_NUMBER),
    NUMBER("opacity", opacity, OF(TINT), 0, 1),
    INTEGER("count", count, OF(ITEM), 0, MAX_NUMBER),
    INTEGER("max_length", max_length, OF(TEXT), 1, MAX_INPUT_LENGTH),
    {"colour", AT(colour), FIELD_COLOUR,
     OF(LABEL) | OF(IMAGE) | OF(PROGRESS) | OF(ICONS) | OF(TINT), .requiring_types = OF(TINT)},
    CHOICE("size", size, OF(LABEL) | OF(IMAGE) | OF(ITEM) | OF(ICONS) | OF(FORM), "small", "normal",
           "large"),
    CHOICE("owner", owner, OF(INVENTORY), "player", "block", "entity"),
    CHOICE("align", alignment, OF(LABEL) | OF(IMAGE) | OF(ITEM) | OF(ICONS), "left", "centre",
           "right"),
    CHOICE("anchor", anchor, STATIC_TYPES, "top_left", "top", "top_right", "left", "centre",
           "right", "bottom_left", "bottom", "bottom_right"),
    BOOLEAN("close", closes, OF(BUTTON)),
    BOOLEAN("disabled", is_disabled, OF(BUTTON)),
    BOOLEAN("submit", submits, OF(CHECKBOX) | OF(SLIDER) | OF(LIST)),
    BOOLEAN("exclusive", is_exclusive, OF(RECIPES)),
    BOOLEAN("put", allows_put, OF(INVENTORY)),
    BOOLEAN("take", allows_take, OF(INVENTORY)),
    {"elements", 0, FIELD_CHILDREN, PARENT_TYPES, .requiring_types = PARENT_TYPES},
};

constexpr size_t FIELD_COUNT = sizeof schema / sizeof *schema;
static_assert(FIELD_COUNT <= 64, "a set of fields is one word");

// ---- Errors ----

typedef struct decoder {
    byte_reader reader;
    description_kind kind;
    karst_world *world;
    element_tree *tree;
    char *free_text;
    int capacity; // of `tree`
    int stock_count;
    int depth, path[MAX_ELEMENT_DEPTH]; // the position of each ancestor in its parent, from 1
    karst_error *error;
} decoder;

// `element` is nullptr until its type is known.
[[gnu::format(printf, 3, 4)]] static bool
fail_element(const decoder *decoder, const element *element, const char *format, ...) {
    static const char *const root_names[] = {"the form", "the HUD element", "the key"};
    char subject[128], cause[sizeof decoder->error->message];
    size_t length = (size_t)snprintf(subject, sizeof subject, "%s",
                                     decoder->depth ? "element " : root_names[decoder->kind]);
    for (int depth = 0; depth < decoder->depth; depth++)
        length += (size_t)snprintf(subject + length, sizeof subject - length, depth ? ".%d" : "%d",
                                   decoder->path[depth]);
    if (element && element->type < ELEMENT_FORM)
        snprintf(subject + length, sizeof subject - length, " (%s)", type_names[element->type]);
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    replace_unprintable_characters(cause);
    return failure(decoder->error, KARST_ERROR_DATA, "%s: %s", subject, cause);
}

// Lists those of `names` whose bit is in `mask`.
static bool fail_choice(const decoder *decoder, const element *element, const char *field_name,
                        const char *const *names, uint32_t mask) {
    char list[192] = "";
    size_t length = 0;
    for (; mask && *names; mask >>= 1, names++)
        if (mask & 1)
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s",
                                       length ? ", " : "", *names);
    return fail_element(decoder, element, "field '%s' must be one of %s", field_name, list);
}

// ---- Fields ----

static bool read_string(decoder *decoder, const element *element, const field *field,
                        const char **text) {
    const cbor_token token = cbor_token_read(&decoder->reader);
    if (token.type != TOKEN_STRING || (double)token.string.size > field->max)
        return fail_element(
            decoder, element, "field '%s' must %s of at most %.0f bytes", field->name,
            field->type == FIELD_STRINGS ? "hold strings" : "be a string", field->max);
    token_copy_text(token, decoder->free_text,
                    element->type == ELEMENT_LABEL && field->offset == AT(text));
    *text = decoder->free_text;
    decoder->free_text += token.string.size + 1;
    return true;
}

// An empty Lua table is encoded as a map.
static bool read_array_length(decoder *decoder, const element *element, const field *field,
                              int *length) {
    const cbor_token token = cbor_token_read(&decoder->reader);
    if ((token.type != TOKEN_ARRAY && (token.type != TOKEN_MAP || token.count > 0)) ||
        token.count > MAX_LIST_LENGTH)
        return fail_element(decoder, element, "field '%s' must be an array of at most %d values",
                            field->name, MAX_LIST_LENGTH);
    *length = (int)token.count;
    return true;
}

static bool read_strings(decoder *decoder, const element *element, const field *field,
                         string_list *list) {
    list->first = decoder->free_text;
    bool ok = read_array_length(decoder, element, field, &list->count);
    for (int index = 0; ok && index < list->count; index++)
        ok = read_string(decoder, element, field, &(const char *){});
    return ok;
}

static bool read_number(decoder *decoder, const element *element, const field *field,
                        double *number) {
    const cbor_token token = cbor_token_read(&decoder->reader);
    const bool is_integer = field->type == FIELD_INTEGER;
    *number = token_is_number(token) ? token_get_number(token) : NAN;
    return (*number >= field->min && *number <= field->max &&
            (!is_integer || *number == floor(*number))) ||
           fail_element(decoder, element, "field '%s' must be %s from %.10g to %.10g", field->name,
                        is_integer ? "an integer" : "a number", field->min, field->max);
}

static bool read_boolean(decoder *decoder, const element *element, const field *field,
                         void *member) {
    const cbor_token token = cbor_token_read(&decoder->reader);
    if (token.type != TOKEN_BOOLEAN)
        return fail_element(decoder, element, "field '%s' must be true or false", field->name);
    if (field->type == FIELD_CHECKED)
        *(double *)member = token.boolean;
    else
        *(bool *)member = token.boolean;
    return true;
}

static bool read_choice(decoder *decoder, const element *element, const field *field,
                        uint8_t *choice) {
    const cbor_token token = cbor_token_read(&decoder->reader);
    for (*choice = 0; field->choices[*choice]; ++*choice)
        if (token_equals(token, field->choices[*choice]))
            return true;
    return fail_choice(decoder, element, field->name, field->choices, UINT32_MAX);
}

static bool read_colour(decoder *decoder, element *element) {
    const cbor_token token = cbor_token_read(&decoder->reader);
    char text[sizeof "#rrggbb"] = "";
    if (token.type == TOKEN_STRING && token.string.size < sizeof text)
        token_copy_text(token, text, false);
    if (*text != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return fail_element(decoder, element, "field 'colour' must be \"#rrggbb\"");
    const unsigned long bits = strtoul(text + 1, nullptr, 16);
    element->colour = (karst_colour){(uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits};
    element->has_colour = true;
    return true;
}

static bool read_element(decoder *decoder);

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_ELEMENT_DEPTH
static bool read_children(decoder *decoder, const element *parent, const field *field) {
    int count = 0;
    if (!read_array_length(decoder, parent, field, &count))
        return false;
    if (decoder->depth == MAX_ELEMENT_DEPTH)
        return fail_element(decoder, parent, "elements nest at most %d deep", MAX_ELEMENT_DEPTH);
    int *position = &decoder->path[decoder->depth++];
    bool ok = true;
    for (*position = 1; ok && *position <= count; ++*position)
        ok = read_element(decoder);
    decoder->depth--;
    return ok;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_ELEMENT_DEPTH
static bool read_field(decoder *decoder, element *element, const field *field) {
    void *member = (char *)element + field->offset;
    element->value.is_set |= strcmp(field->name, "value") == 0;
    switch (field->type) {
    case FIELD_STRING:
        return read_string(decoder, element, field, (const char **)member);
    case FIELD_STRINGS:
        return read_strings(decoder, element, field, member);
    case FIELD_NUMBER:
    case FIELD_INTEGER:
        return read_number(decoder, element, field, member);
    case FIELD_BOOLEAN:
    case FIELD_CHECKED:
        return read_boolean(decoder, element, field, member);
    case FIELD_CHOICE:
        return read_choice(decoder, element, field, member);
    case FIELD_COLOUR:
        return read_colour(decoder, element);
    case FIELD_CHILDREN:
        return read_children(decoder, element, field);
    default:
        cbor_token_read(&decoder->reader);
        return true;
    }
}

// Returns FIELD_COUNT if `element` has no field `name`.
static size_t find_field(const decoder *decoder, const element *element, cbor_token name) {
    if (token_equals(name, "anchor") && (decoder->kind != DESCRIPTION_HUD || decoder->depth > 0))
        return FIELD_COUNT;
    size_t index = 0;
    while (index < FIELD_COUNT &&
           !(schema[index].types >> element->type & 1 && token_equals(name, schema[index].name)))
        index++;
    return index;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_ELEMENT_DEPTH
static bool read_fields(decoder *decoder, element *element, uint64_t count) {
    uint64_t present = 0;
    for (; count > 0; count--) {
        const cbor_token name = cbor_token_read(&decoder->reader);
        if (name.type != TOKEN_STRING)
            return fail_element(decoder, element, "every field must have a name");
        const size_t index = find_field(decoder, element, name);
        if (index == FIELD_COUNT || present >> index & 1)
            return fail_element(decoder, element, "unexpected field '%.*s'",
                                (int)fmin((double)name.string.size, ELEMENT_ID_SIZE),
                                (const char *)name.string.data);
        present |= UINT64_C(1) << index;
        if (!read_field(decoder, element, &schema[index]))
            return false;
    }
    for (size_t index = 0; index < FIELD_COUNT; index++)
        if (schema[index].requiring_types >> element->type & 1 && !(present >> index & 1))
            return fail_element(decoder, element, "field '%s' is missing", schema[index].name);
    return true;
}

// ---- Elements ----

static void skip_value(byte_reader *reader) {
    for (uint64_t remaining = 1; remaining > 0 && !reader->failed; remaining--) {
        const cbor_token token = cbor_token_read(reader);
        if ((token.type == TOKEN_ARRAY || token.type == TOKEN_MAP) &&
            bytes_expect(reader, token.count <= bytes_get_remaining(reader)))
            remaining += token.count * (token.type == TOKEN_MAP ? 2 : 1);
    }
}

// Reads ahead, since the type determines the other fields and may follow them.
static bool find_type(const decoder *decoder, uint64_t field_count, element_type *type) {
    if (decoder->depth == 0 && decoder->kind != DESCRIPTION_HUD) {
        *type = decoder->kind == DESCRIPTION_FORM ? ELEMENT_FORM : ELEMENT_KEY;
        return true;
    }
    const uint32_t allowed = decoder->kind == DESCRIPTION_FORM ? FORM_TYPES
                             : decoder->depth == 0             ? HUD_TYPES
                                                               : STATIC_TYPES;
    byte_reader reader = decoder->reader;
    for (; field_count > 0 && !reader.failed && !token_equals(cbor_token_read(&reader), "type");
         field_count--)
        skip_value(&reader);
    const cbor_token name = field_count > 0 ? cbor_token_read(&reader) : (cbor_token){};
    for (*type = 0; *type < ELEMENT_TYPE_COUNT; ++*type)
        if (allowed >> *type & 1 && token_equals(name, type_names[*type]))
            return true;
    return fail_choice(decoder, nullptr, "type", type_names, allowed);
}

static element make_default_element(element_type type) {
    element element = {
        type,
        .value.text = "",
        .max = type == ELEMENT_SLIDER  ? 100
               : type == ELEMENT_ICONS ? 10
                                       : 1,
        .step = 1,
        .count = -1,
        .max_length = DEFAULT_INPUT_LENGTH,
        .opacity = 0.3,
        .size = SIZE_NORMAL,
        .anchor = BOTTOM_ANCHOR,
        .allows_put = true,
        .allows_take = true,
    };
    element.id = element.text = element.hint = element.item = element.tile = element.list =
        element.station = element.key = element.button = "";
    return element;
}

static bool check_names(const decoder *decoder, const element *element) {
    karst_error cause;
    if (*element->tile && !karst_tile_find(decoder->world, element->tile, &(size_t){}))
        return fail_element(decoder, element, "field 'tile': there is no tile '%s'", element->tile);
    if (*element->item && !item_find(decoder->world, element->item, &(item_id){}, &cause))
        return fail_element(decoder, element, "field 'item': %s", cause.message);
    for (int index = 0; element->type == ELEMENT_INVENTORY && index < element->options.count;
         index++)
        if (!item_find(decoder->world, string_list_get(element->options, index), &(item_id){},
                       &cause))
            return fail_element(decoder, element, "field 'items': %s", cause.message);
    return true;
}

// Checks what depends on several fields or elements, and clamps the value.
static bool finish_element(decoder *decoder, element *element) {
    if ((element_is_input(element) || element->type == ELEMENT_BUTTON) && !*element->id)
        return fail_element(decoder, element, "field 'id' is empty");
    for (const struct element *other = decoder->tree->elements + 1;
         *element->id && decoder->depth > 0 && other < element + element->subtree_size; other++)
        if (other != element && strcmp(other->id, element->id) == 0)
            return fail_element(decoder, element, "another element has the id '%s'", element->id);
    if (element->max <= element->min)
        return fail_element(decoder, element, "field 'max' must exceed %.10g", element->min);
    if (element->type == ELEMENT_LIST && element->value.number > element->options.count)
        return fail_element(decoder, element, "field 'value' exceeds the %d options",
                            element->options.count);
    if (element->type == ELEMENT_TEXT &&
        (double)count_characters(element->value.text) > element->max_length)
        return fail_element(decoder, element, "field 'value' exceeds the max_length of %.0f",
                            element->max_length);
    if (element->type != ELEMENT_LIST)
        element->value.number = clamp_double(element->value.number, element->min, element->max);
    if (element_has_stock(element) &&
        (element->stock_index = decoder->stock_count++) == MAX_FORM_INVENTORIES)
        return fail_element(decoder, element, "a form has at most %d inventories and recipe lists",
                            MAX_FORM_INVENTORIES);
    return !decoder->world || check_names(decoder, element);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_ELEMENT_DEPTH
static bool read_element(decoder *decoder) {
    element_tree *tree = decoder->tree;
    const cbor_token head = cbor_token_read(&decoder->reader);
    if (head.type != TOKEN_MAP)
        return fail_element(decoder, nullptr, "it must be a table of named fields");
    if (tree->count == decoder->capacity)
        return fail_element(decoder, nullptr, "there are more than %d elements", MAX_ELEMENT_COUNT);
    element_type type;
    if (!find_type(decoder, head.count, &type))
        return false;
    element *element = &tree->elements[tree->count++];
    *element = make_default_element(type);
    if (!read_fields(decoder, element, head.count))
        return false;
    element->subtree_size = (int)(tree->elements + tree->count - element);
    return finish_element(decoder, element);
}

bool element_tree_decode(element_tree **decoded, karst_bytes bytes, description_kind kind,
                         karst_world *world, karst_error *error) {
    if (bytes.size > MAX_DESCRIPTION_SIZE)
        return failure(error, KARST_ERROR_LIMIT, "a description has at most %d bytes",
                       MAX_DESCRIPTION_SIZE);
    // Each element but the root has the field `type`, and so more than `sizeof "type"` bytes.
    const size_t capacity = (size_t)fmin(MAX_ELEMENT_COUNT, (double)bytes.size / sizeof "type" + 2);
    element_tree *tree = calloc(1, sizeof *tree + capacity * sizeof(element) + bytes.size);
    if (!tree)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the description");
    decoder decoder = {
        bytes_make_reader(bytes.data, bytes.size), kind,          world,         tree,
        (char *)(tree->elements + capacity),       (int)capacity, .error = error};
    if (read_element(&decoder) && (bytes_get_remaining(&decoder.reader) == 0 ||
                                   fail_element(&decoder, nullptr, "bytes follow its end"))) {
        *decoded = tree;
        return true;
    }
    free(tree);
    return false;
}
