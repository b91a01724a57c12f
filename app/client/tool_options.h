// A tool's options: constant descriptions of members of `client`, which the interface lays out and
// the keys change. Tools share an option by pointing to the same description. For example:
//
//   static const tool_option height = {
//       INTEGER_OPTION("Height", wall.height), .initial = 4, .min = 1, .max = 64,
//       .key = ACTION_SMALLER, .uses_wheel = true};
//   static const tool_option style = {
//       CHOICE_OPTION("Style", roof.style, "Gabled", "Hipped"), .key = ACTION_ROTATE};
#pragma once

#include "client/state.h"

#include <stddef.h>

typedef enum option_type {
    OPTION_TOGGLE,   // a bool
    OPTION_CHOICE,   // an int or a plain enum: an index into `choices`
    OPTION_INTEGER,  // an int
    OPTION_NUMBER,   // a double
    OPTION_BLOCK,    // a char[BLOCK_NAME_SIZE]: a name, since block ids are reclaimed
    OPTION_MATERIAL, // a karst_material
    OPTION_BUTTON,   // no member: it calls `press` or opens `screen`, such as an editor
} option_type;

typedef struct tool_option {
    option_type type;
    const char *title;          // at most 14 characters
    size_t offset;              // of the member in `client`
    const char *const *choices; // terminated by nullptr

    double initial;           // of a toggle, a choice or a number
    const char *initial_name; // of a block or a material

    double min, max, step; // `step` defaults to 1
    const double *values;  // replaces those three: the selectable values, in ascending order
    int value_count;
    const char *unit; // follows the value; "%" also multiplies it by 100

    // 0 for none. ACTION_SMALLER, ACTION_WEAKER and ACTION_PREVIOUS step down, and the action
    // after each steps up. Any other action cycles. With ACTION_PREVIOUS, a material takes over the
    // carousel.
    action key;
    bool uses_wheel;

    bool (*is_visible)(const client *client); // a hidden option also ignores its key
    void (*on_change)(client *client);

    void (*press)(client *client);
    const char *screen; // see client_request_screen
    // Overrides the displayed value, and gives a button one. Writes at most `size` bytes.
    void (*format_value)(const client *client, char *text, size_t size);
} tool_option;

// Fails to compile unless `member` of `client` has the size of `member_type`.
#define OPTION_FIELDS(option_type, option_title, member, member_type)                              \
    .type = (option_type), .title = (option_title),                                                \
    .offset = offsetof(client, member) +                                                           \
              0 * sizeof(char[sizeof(((client *)0)->member) == sizeof(member_type) ? 1 : -1])

#define TOGGLE_OPTION(title, member) OPTION_FIELDS(OPTION_TOGGLE, title, member, bool)
#define CHOICE_OPTION(title, member, ...)                                                          \
    OPTION_FIELDS(OPTION_CHOICE, title, member, int), .choices = (const char *const[]) {           \
        __VA_ARGS__, nullptr                                                                       \
    }
#define INTEGER_OPTION(title, member) OPTION_FIELDS(OPTION_INTEGER, title, member, int)
#define NUMBER_OPTION(title, member) OPTION_FIELDS(OPTION_NUMBER, title, member, double)
#define BLOCK_OPTION(title, member)                                                                \
    OPTION_FIELDS(OPTION_BLOCK, title, member, char[BLOCK_NAME_SIZE])
#define MATERIAL_OPTION(title, member) OPTION_FIELDS(OPTION_MATERIAL, title, member, karst_material)
#define BUTTON_OPTION(option_title) .type = OPTION_BUTTON, .title = (option_title)

void option_reset(client *client, const tool_option *option);

// An option's selectable values are indexed from 0. A block option and a button have none.
int option_count_values(const client *client, const tool_option *option);
int option_get_index(const client *client, const tool_option *option);
void option_set_index(client *client, const tool_option *option, int index); // clamps `index`

// Moves by `steps` values: a number stops at its limits, and the others wrap around. A button is
// pressed, and a block option takes the selected block.
void option_step(client *client, const tool_option *option, int steps);

void option_set_block(client *client, const tool_option *option, const char *name);
const char *option_get_block(const client *client, const tool_option *option);

// Whether a toggle, a choice or a number has its initial value. It is false for the other types.
bool option_has_initial_value(const client *client, const tool_option *option);

// Whether the action after `option->key` belongs to the option too.
bool option_has_key_pair(const tool_option *option);

typedef struct option_text {
    char text[BLOCK_NAME_SIZE];
} option_text;

option_text option_format_value(const client *client, const tool_option *option);
