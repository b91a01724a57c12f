// Translates the numeric ids and data values of Minecraft up to 1.12 into the states of 1.20.4.
#pragma once

#include "karst.h"

enum { LEGACY_NAME_SIZE = 160 };

// The blocks whose state also depends on neighbours of the same family.
typedef enum legacy_family {
    LEGACY_INDEPENDENT,
    LEGACY_STAIRS,
    LEGACY_DOOR,
    LEGACY_TALL_PLANT,
} legacy_family;

legacy_family legacy_get_family(unsigned id);

// Extends the 4-bit `data` to the 8 bits that legacy_format_name takes. `neighbours` has the data
// value on each face, or -1 where the block is not of `family`.
unsigned legacy_complete_data(legacy_family family, unsigned data,
                              const int neighbours[KARST_FACE_COUNT]);

// An id that Minecraft does not define becomes "legacy:block_ID".
void legacy_format_name(unsigned id, unsigned data, char name[LEGACY_NAME_SIZE]);
