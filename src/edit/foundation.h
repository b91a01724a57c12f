// A foundation: the blocks or the ground that join the base of a pasted clip to the terrain.
#pragma once

#include "edit/clip_structure.h"
#include "grid/source.h"

typedef struct foundation_column {
    int32_t height;    // of its top surface, in 1/DENSITY_PER_CELL of a cell
    int32_t origin;    // the index of the footprint column that gives it that height
    int16_t terrain_y; // of the highest solid cell below that height
    karst_block block; // the block that is extended down, or air
    karst_material material;
    bool is_used, is_footprint;
    bool is_on_block; // the solid cell holds a block
} foundation_column;

typedef struct foundation {
    karst_box area; // of `columns`; its y range is unused
    foundation_column *columns;
    bool is_ground;
    karst_box bounds; // of the cells that it may change; empty if there are none
} foundation;

// Plans a foundation for `structure` with its low corner at `position`. Fails if a part of its base
// has no terrain within KARST_MAX_FOUNDATION_DEPTH. Close `foundation` even if this fails.
[[nodiscard]] bool foundation_open(foundation *foundation, const clip_structure *structure,
                                   int3 position, karst_foundation kind, const cell_source *source,
                                   karst_error *error);
void foundation_close(foundation *foundation);

// Returns nullptr if the foundation changes no cell at `x`, `z`.
const foundation_column *foundation_find_column(const foundation *foundation, int x, int z);

// Returns the density at `y` in `column` of a ground foundation, given the `old` density there.
int foundation_compute_density(const foundation_column *column, int y, int old);

// Returns the y of the cell above the highest that `column` fills.
static inline int foundation_get_top(const foundation_column *column) {
    return (column->height + DENSITY_PER_CELL / 2 - 1) >> 5;
}
static_assert(DENSITY_PER_CELL == 1 << 5);
