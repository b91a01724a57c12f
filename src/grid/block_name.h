// Parses and formats a block name with arbitrary states, such as "minecraft:chest[facing=north]".
#pragma once

#include "karst.h"

#include <string.h>

enum { LONG_NAME_SIZE = 2048, MAX_NAME_STATES = 48 };

typedef struct name_state {
    const char *key, *value;
} name_state;

// `states` points into `base`, so the struct must not be copied.
typedef struct block_name {
    char base[LONG_NAME_SIZE]; // the states' strings follow its terminator
    name_state states[MAX_NAME_STATES];
    int count;
    const char *malformed_state; // the text that block_name_split rejected, or null
} block_name;

// Returns false if the brackets in `text` hold no valid list of states. `name` then has only its
// base.
bool block_name_split(block_name *name, const char *text);

// Writes the states in their current order, and truncates `text` to `size`.
void block_name_format(const block_name *name, char *text, size_t size);

// Sorts the states by key, as Minecraft does.
void block_name_sort(block_name *name);

// Sorts and formats `name`.
void block_name_join(block_name *name, char text[LONG_NAME_SIZE]);

const char *block_name_get(const block_name *name, const char *key); // "" if `key` is absent
bool block_name_has(const block_name *name, const char *key, const char *value);

// `key` and `value` are not copied. A null `value` removes the state.
void block_name_set(block_name *name, const char *key, const char *value);

// Whether the base of the block name `name` ends in `suffix`.
static inline bool base_name_has_suffix(const char *name, const char *suffix) {
    const size_t length = strcspn(name, "["), suffix_length = strlen(suffix);
    return length >= suffix_length &&
           memcmp(name + length - suffix_length, suffix, suffix_length) == 0;
}
