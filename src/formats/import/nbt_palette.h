// Reads Minecraft's palettes, which are NBT lists of block states, into the entries of a model.
#pragma once

#include "formats/model.h"

// A state that several palettes have gets one entry.
typedef struct nbt_palette {
    model *model;
    hash_table known; // from the name of an entry to its cell value
    buffer values;    // of uint16_t: the cell value by index, in the latest palette
} nbt_palette;

nbt_palette nbt_palette_make(model *model);
void nbt_palette_free(nbt_palette *palette);

// Consumes the payload of a list of compounds that have `Name` and `Properties`, and replaces
// `palette->values`.
[[nodiscard]] bool nbt_palette_read(nbt_palette *palette, input *file);

static inline size_t nbt_palette_get_size(const nbt_palette *palette) {
    return BUFFER_COUNT(uint16_t, palette->values);
}
static inline const uint16_t *nbt_palette_get_values(const nbt_palette *palette) {
    return BUFFER_ITEMS(uint16_t, palette->values);
}
