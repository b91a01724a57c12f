// What the readers and writers of sign text share.
#pragma once

#include "grid/block_name.h"

enum { SIGN_LINE_COUNT = 4, SIGN_SIDE_COUNT = 2 };

// For the front and the back: the field of the cell's metadata, and the tag of the block entity.
static const struct {
    const char *field, *tag;
} sign_sides[SIGN_SIDE_COUNT] = {{"text", "front_text"}, {"back_text", "back_text"}};

static inline bool is_sign_name(const char *name) {
    return base_name_has_suffix(name, "_sign") || base_name_has_suffix(name, ":sign");
}
