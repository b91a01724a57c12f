// Builds the model of a block state from the block's definition.
#pragma once

#include "grid/block_state.h"
#include "grid/model_builder.h"

// Adds to an empty `builder` the parts of `def` in `state`.
void state_build_model(model_builder *builder, const content *content, const block_def *def,
                       block_state state);
