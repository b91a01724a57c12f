// The description of a form, a HUD element or a mod's key: a bounded tree of elements. It is
// encoded as the CBOR of the mod's table. docs/modding/interface.md lists the fields.
#pragma once

#include "sim/form_payloads.h"
#include "sim/item_transfer.h"

enum {
    MAX_DESCRIPTION_SIZE = 32 << 10, // of the encoding
    MAX_ELEMENT_COUNT = 200,
    MAX_ELEMENT_DEPTH = 6,
    MAX_ELEMENT_TEXT_SIZE = 1024, // with the terminator
    MAX_INPUT_LENGTH = 255,       // in characters
    MAX_LIST_LENGTH = 1000,
    MAX_ICON_COUNT = 20,
    MAX_FORM_INVENTORIES = 8, // including the lists of recipes
};

typedef enum element_type : uint8_t {
    ELEMENT_LABEL,
    ELEMENT_IMAGE,
    ELEMENT_ITEM,
    ELEMENT_PROGRESS,
    ELEMENT_ICONS,
    ELEMENT_ROW,
    ELEMENT_COLUMN,
    ELEMENT_BUTTON, // from here to ELEMENT_RECIPES they are interactive, and only in forms
    ELEMENT_TEXT,   // these four are inputs
    ELEMENT_CHECKBOX,
    ELEMENT_SLIDER,
    ELEMENT_LIST,
    ELEMENT_INVENTORY,
    ELEMENT_RECIPES,
    ELEMENT_TINT, // these three are only roots
    ELEMENT_FORM,
    ELEMENT_KEY,
    ELEMENT_TYPE_COUNT,
} element_type;

typedef enum element_size : uint8_t { SIZE_SMALL, SIZE_NORMAL, SIZE_LARGE } element_size;

// `count` consecutive zero-terminated strings.
typedef struct string_list {
    const char *first;
    int count;
} string_list;

typedef struct element_value {
    bool is_set;
    double number;    // 0 or 1 for a checkbox; for a list, an index from 1, or 0
    const char *text; // of a text input
} element_value;

// Every string is printable UTF-8, and "" if it is omitted.
typedef struct element {
    element_type type;
    int subtree_size; // itself and its descendants, which follow it
    int stock_index;  // of an inventory or a list of recipes, among those of the form
    const char *id, *text, *hint, *item, *tile, *list, *station, *key, *button;
    string_list options; // of a list, or the items that an inventory accepts
    element_value value;
    double min, max, step, count, max_length, opacity;
    karst_colour colour;
    element_size size;
    inventory_owner owner;
    uint8_t alignment; // 0 for left, 1 for centre and 2 for right
    uint8_t anchor;    // 3 * row + column, from the top left
    bool has_colour, closes, submits, is_disabled, is_exclusive, allows_put, allows_take;
} element;

// One allocation, for `free`.
typedef struct element_tree {
    int count;
    element elements[]; // in depth-first order, from the root
} element_tree;

typedef enum description_kind : uint8_t {
    DESCRIPTION_FORM,
    DESCRIPTION_HUD,
    DESCRIPTION_KEY,
} description_kind;

// Decodes the untrusted `bytes`. An error names the element and the field. Unless `world` is
// nullptr, it must have every item and tile that the description names.
[[nodiscard]] bool element_tree_decode(element_tree **decoded, karst_bytes bytes,
                                       description_kind kind, karst_world *world,
                                       karst_error *error);

// Returns nullptr unless a descendant of the root has the non-empty `id`.
const element *element_tree_find(const element_tree *tree, const char *id);

// The values of a form's inputs, indexed as its elements.
typedef struct form_values {
    element_value items[MAX_ELEMENT_COUNT];
    char text[MAX_FORM_VALUES_SIZE];
} form_values;

// Decodes the untrusted `bytes` of a submission, and checks each value against its input in
// `form`. An input that they omit gets the value in its description.
[[nodiscard]] bool form_values_decode(form_values *values, const element_tree *form,
                                      karst_bytes bytes, karst_error *error);

// Sets the values of `submission`, and fails if they do not fit.
[[nodiscard]] bool form_values_encode(const element_value *values, const element_tree *form,
                                      form_payload *submission, karst_error *error);

// Returns the value of `slider` that is `step_count` steps above its minimum.
double slider_get_value(const element *slider, double step_count);

// Whether the element `recipes` lists `recipe`.
bool element_has_recipe(const element *recipes, const karst_crafting_recipe *recipe);

// Returns the inventory of `form` that receives `item` from `source`, or nullptr.
const element *form_find_destination(const element_tree *form, const element *source,
                                     const char *item);

const char *string_list_get(string_list list, int index);

static inline bool element_is_interactive(const element *element) {
    return element->type >= ELEMENT_BUTTON && element->type <= ELEMENT_RECIPES;
}

static inline bool element_is_input(const element *element) {
    return element->type >= ELEMENT_TEXT && element->type <= ELEMENT_LIST;
}

static inline bool element_has_stock(const element *element) {
    return element->type == ELEMENT_INVENTORY || element->type == ELEMENT_RECIPES;
}

#define FOR_CHILDREN(name, parent)                                                                 \
    for (const struct element *name = (parent) + 1; name < (parent) + (parent)->subtree_size;      \
         name += name->subtree_size)

#define FOR_ELEMENTS(name, tree)                                                                   \
    for (const struct element *name = (tree)->elements; name < (tree)->elements + (tree)->count;   \
         name++)
