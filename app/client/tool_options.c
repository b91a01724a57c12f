#include "client/tool_options.h"

#include "common/point_math.h"

#include <stdio.h>
#include <string.h>

static void *get_member(client *client, const tool_option *option) {
    return (char *)client + option->offset;
}

static const void *get_const_member(const client *client, const tool_option *option) {
    return (const char *)client + option->offset;
}

static bool is_numeric(const tool_option *option) {
    return option->type == OPTION_INTEGER || option->type == OPTION_NUMBER;
}

static double get_step(const tool_option *option) { return option->step > 0 ? option->step : 1; }

static double read_value(const client *client, const tool_option *option) {
    const void *member = get_const_member(client, option);
    switch (option->type) {
    case OPTION_TOGGLE:
        return *(const bool *)member;
    case OPTION_CHOICE:
    case OPTION_INTEGER:
        return *(const int *)member;
    case OPTION_NUMBER:
        return *(const double *)member;
    case OPTION_MATERIAL:
        return *(const karst_material *)member;
    default:
        return 0;
    }
}

static void write_value(client *client, const tool_option *option, double value) {
    void *member = get_member(client, option);
    if (option->type == OPTION_TOGGLE)
        *(bool *)member = value != 0;
    else if (option->type == OPTION_CHOICE || option->type == OPTION_INTEGER)
        *(int *)member = (int)lround(value);
    else if (option->type == OPTION_NUMBER)
        *(double *)member = value;
    else if (option->type == OPTION_MATERIAL)
        *(karst_material *)member = (karst_material)value;
}

static void notify_change(client *client, const tool_option *option) {
    preview_invalidate(&client->preview);
    if (option->on_change)
        option->on_change(client);
    event_queue_push(&client->events, (client_event){.type = EVENT_SELECTION_CHANGED});
}

void option_reset(client *client, const tool_option *option) {
    write_value(client, option, option->initial);
    // A pack may lack the material, which leaves material 0.
    if (option->initial_name && option->type == OPTION_MATERIAL)
        karst_material_find(client->world, option->initial_name, get_member(client, option),
                            nullptr);
    else if (option->initial_name)
        snprintf(get_member(client, option), BLOCK_NAME_SIZE, "%s", option->initial_name);
}

int option_count_values(const client *client, const tool_option *option) {
    if (option->values)
        return option->value_count;
    if (is_numeric(option))
        return (int)lround((option->max - option->min) / get_step(option)) + 1;
    if (option->type == OPTION_MATERIAL)
        return (int)karst_material_count(client->world);
    int count = option->type == OPTION_TOGGLE ? 2 : 0;
    while (option->choices && option->choices[count])
        count++;
    return count;
}

int option_get_index(const client *client, const tool_option *option) {
    const double value = read_value(client, option);
    if (!option->values)
        return (int)lround((value - option->min) / get_step(option));
    int index = 0;
    while (index + 1 < option->value_count && option->values[index] < value)
        index++;
    return index;
}

void option_set_index(client *client, const tool_option *option, int index) {
    index = (int)clamp_double(index, 0, option_count_values(client, option) - 1);
    // The limit keeps rounding error from exceeding the range that a command accepts.
    const double limit = is_numeric(option) ? option->max : index;
    write_value(client, option,
                option->values ? option->values[index]
                               : fmin(option->min + index * get_step(option), limit));
    notify_change(client, option);
}

void option_step(client *client, const tool_option *option, int steps) {
    const int count = option_count_values(client, option);
    const int index = option_get_index(client, option) + steps;
    if (count > 0) {
        option_set_index(client, option,
                         is_numeric(option) ? index : (index % count + count) % count);
    } else if (option->type == OPTION_BLOCK) {
        option_set_block(client, option, player_get_selected_name(client->player));
    } else if (option->press) {
        option->press(client);
        notify_change(client, option);
    } else {
        client->requested_screen = option->screen;
    }
}

void option_set_block(client *client, const tool_option *option, const char *name) {
    snprintf(get_member(client, option), BLOCK_NAME_SIZE, "%s", name);
    notify_change(client, option);
}

const char *option_get_block(const client *client, const tool_option *option) {
    return get_const_member(client, option);
}

bool option_has_initial_value(const client *client, const tool_option *option) {
    return option->type <= OPTION_NUMBER && read_value(client, option) == option->initial;
}

bool option_has_key_pair(const tool_option *option) {
    return option->key == ACTION_SMALLER || option->key == ACTION_WEAKER ||
           option->key == ACTION_PREVIOUS;
}

option_text option_format_value(const client *client, const tool_option *option) {
    option_text result = {};
    const double value = read_value(client, option);
    const char *unit = option->unit ? option->unit : "";
    if (option->format_value)
        option->format_value(client, result.text, sizeof result.text);
    else if (is_numeric(option))
        snprintf(result.text, sizeof result.text, "%g%s",
                 strcmp(unit, "%") == 0 ? 100 * value : value, unit);
    else if (option->type == OPTION_TOGGLE)
        snprintf(result.text, sizeof result.text, "%s", value != 0 ? "On" : "Off");
    else if (option->type == OPTION_CHOICE)
        snprintf(result.text, sizeof result.text, "%s", option->choices[(int)value]);
    else if (option->type == OPTION_BLOCK)
        format_display_name(option_get_block(client, option), result.text);
    else if (option->type == OPTION_MATERIAL)
        format_display_name(karst_material_describe(client->world, (karst_material)value)->name,
                            result.text);
    return result;
}
