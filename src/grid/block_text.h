// The text of a block: its name, and its state in brackets.
#pragma once

#include "grid/block_name.h"
#include "grid/block_state.h"

// MAX_STATE_TEXT_LENGTH bounds the longest "key=value," pairs of a shape, together.
enum { BLOCK_TEXT_SIZE = 256, MAX_STATE_TEXT_LENGTH = 160 };

// TEXT_STORED ignores the states that the block lacks, since the text may be from another world.
typedef enum text_origin { TEXT_TYPED, TEXT_STORED } text_origin;

// As state_set_value, but `key` may also be "tint".
[[nodiscard]] bool block_state_set(const block_def *def, block_state *state, const char *key,
                                   const char *value, karst_error *error);

[[nodiscard]] bool block_text_parse(const content *content, const char *text, text_origin origin,
                                    const block_def **def, block_state *state, karst_error *error);

// Writes the canonical name: keys are sorted, and default values omitted.
void block_text_format(const block_def *def, block_state state, char text[BLOCK_TEXT_SIZE]);

// Writes the canonical name, with the states of `extended` that `def` does not have.
void block_text_extend(const block_def *def, block_state state, const char *extended,
                       char text[LONG_NAME_SIZE]);

// Sets in `state` each state of `name` that `def` has.
void block_state_read(const block_def *def, block_state *state, const block_name *name);
