// Conversion between the two layers. A cell is solid afterwards if and only if it was before.
#pragma once

#include "edit/patch_builder.h"

enum : uint16_t { NO_MATERIAL = UINT16_MAX };

typedef struct conversion {
    karst_box box;
    const karst_selection *selection; // optional; restricts a conversion to ground
    bool to_ground;
    // The material of each block id or NO_MATERIAL, if `to_ground`; else the block of each
    // material.
    uint16_t targets[BLOCK_ID_END];
} conversion;

// Fills `conversion->targets`.
[[nodiscard]] bool conversion_map_targets(conversion *conversion, block_table *blocks,
                                          karst_error *error);

// Returns the bounds of the cells that `conversion` may change.
karst_box conversion_get_bounds(const conversion *conversion);

// The edit must read neighbours.
void conversion_write(const conversion *conversion, patch_builder *builder, karst_box part);
