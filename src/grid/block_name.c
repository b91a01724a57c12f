#include "grid/block_name.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool split_states(block_name *name, char *states) {
    size_t length = strlen(states);
    if (!length || states[length - 1] != ']')
        return false;
    states[length - 1] = '\0';
    for (char *rest = states; *(rest += strspn(rest, ","));) {
        char *key = rest;
        rest += strcspn(rest, ",");
        if (*rest)
            *rest++ = '\0';
        char *equals = strchr(key, '=');
        if (!equals || name->count == MAX_NAME_STATES) {
            name->malformed_state = key;
            return false;
        }
        *equals = '\0';
        name->states[name->count++] = (name_state){key, equals + 1};
    }
    return true;
}

bool block_name_split(block_name *name, const char *text) {
    text_copy(name->base, sizeof name->base, text, strlen(text));
    name->count = 0;
    name->malformed_state = nullptr;
    char *bracket = strchr(name->base, '[');
    if (!bracket)
        return true;
    *bracket = '\0';
    bool is_valid = split_states(name, bracket + 1);
    name->count = is_valid ? name->count : 0;
    return is_valid;
}

static int compare_state_keys(const void *a, const void *b) {
    return strcmp(((const name_state *)a)->key, ((const name_state *)b)->key);
}

void block_name_format(const block_name *name, char *text, size_t size) {
    size_t length = strlen(name->base);
    text_copy(text, size, name->base, length);
    for (int index = 0; index < name->count && length < size; index++)
        length += (size_t)snprintf(text + length, size - length, "%c%s=%s%s", index ? ',' : '[',
                                   name->states[index].key, name->states[index].value,
                                   index == name->count - 1 ? "]" : "");
}

void block_name_sort(block_name *name) {
    qsort(name->states, (size_t)name->count, sizeof *name->states, compare_state_keys);
}

void block_name_join(block_name *name, char text[LONG_NAME_SIZE]) {
    block_name_sort(name);
    block_name_format(name, text, LONG_NAME_SIZE);
}

static int find_state_index(const block_name *name, const char *key) {
    int index = 0;
    while (index < name->count && strcmp(name->states[index].key, key) != 0)
        index++;
    return index;
}

const char *block_name_get(const block_name *name, const char *key) {
    int index = find_state_index(name, key);
    return index < name->count ? name->states[index].value : "";
}

bool block_name_has(const block_name *name, const char *key, const char *value) {
    return strcmp(block_name_get(name, key), value) == 0;
}

void block_name_set(block_name *name, const char *key, const char *value) {
    int index = find_state_index(name, key);
    if (!value && index < name->count) {
        name->states[index] = name->states[--name->count];
    } else if (value && index < MAX_NAME_STATES) {
        name->states[index] = (name_state){key, value};
        name->count += index == name->count;
    }
}
