// The payloads of the commands that act on the form that a mod has shown.
#pragma once

#include "sim/block_names.h"

enum { ELEMENT_ID_SIZE = 64, MAX_FORM_VALUES_SIZE = 4000, MAX_FORM_ITEM_COUNT = 1'000'000 };

typedef struct form_payload {
    int32_t serial; // of the form that the player saw
    union {
        struct {
            char element_id[ELEMENT_ID_SIZE];
            int32_t size;
            uint8_t values[MAX_FORM_VALUES_SIZE]; // a CBOR map from the ids of inputs to values
        } submission;
        struct {
            uint16_t element_index; // of an inventory or a list of recipes
            int32_t entry_index;    // of the stack or the recipe
            int32_t count;
            char item_name[BLOCK_NAME_SIZE]; // of the stack
        } items;
    };
} form_payload;
