// The rules for a block's fields that packs and hosts share.
#pragma once

#include "grid/content.h"

// It leaves space in NAME_SIZE for the derived names of tiles and sounds.
enum { MAX_NAME_LENGTH = 40 };

#define NAME_EXPECTATION "expected up to %d of a-z, 0-9, '_' and ':', and not 'air'"

bool definition_name_is_valid(const char *name);

// Returns the first tile that a part or case of `shape` names, or -1.
int shape_find_first_tile(const content *content, const karst_shape_desc *shape);

// Returns the opacity that the tiles of `block` and of its shape need.
karst_opacity block_compute_opacity(const content *content, const block_def *block);
