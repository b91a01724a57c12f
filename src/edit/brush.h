// Brush operations: the loops over rules/brush_shape.h and rules/brush_effect.h.
#pragma once

#include "edit/displacement.h"
#include "edit/patch_builder.h"
#include "mesh/field.h"
#include "rules/brush_effect.h"

typedef struct brush {
    brush_rule rule;
    int3 anchor;   // the origin of the coordinates in `rule`
    karst_box box; // bounds the cells that may change
    bool on_blocks;
    karst_block block;
    int max_displacement; // at its strength, in 1/BRUSH_UNIT of a cell

    // The caller sets these; brush_prepare does not.
    simd_level simd;
    ground_field *scratch;
    displacement_map map; // for KARST_BRUSH_ERODE
} brush;

[[nodiscard]] bool brush_prepare(brush *brush, const karst_brush *desc, karst_error *error);

// Returns false only if `brush` changes no cell within `border` cells of `chunk`.
bool brush_touches(const brush *brush, int3 chunk, int border);
int brush_count_chunks(const brush *brush); // for which brush_touches holds

// Returns how far `rule` may move the surface at full strength, in 1/BRUSH_UNIT of a cell.
int brush_get_full_displacement(const brush_rule *rule);

// Returns how many cells `brush` may read above and below a cell that it changes.
static inline int brush_get_vertical_border(const brush *brush) {
    return mode_displaces_surface(brush->rule.mode)
               ? (brush->max_displacement + BRUSH_UNIT - 1) / BRUSH_UNIT + 2
               : 1;
}

// Returns a mask of the cells that `brush` may change in the row that begins at `start`.
uint32_t brush_get_row_mask(const brush *brush, int3 start);

// Returns whether `brush` makes `chunk` uniform, so that brush_write can write whole channels.
bool brush_fills(const brush *brush, int3 chunk, const chunk_cells *cells);

// Writes the result of `brush` for `part` of the open chunk of `builder`.
void brush_write(const brush *brush, patch_builder *builder, karst_box part);
SIMD_DECLARE(void, brush_write_ground, const brush *brush, patch_builder *builder, karst_box part);
SIMD_DECLARE(void, brush_write_blocks, const brush *brush, patch_builder *builder, karst_box part);
SIMD_DECLARE(void, brush_displace_ground, const brush *brush, patch_builder *builder,
             karst_box part);
SIMD_DECLARE(void, brush_displace_blocks, const brush *brush, patch_builder *builder,
             karst_box part);

// Writes a row of sculpted ground from `halves`, the upper 16 bits of its samples. Cells that
// become solid lose their water.
void brush_write_row(patch_builder *builder, int row, uint32_t cells, const row_values halves);

// Returns the centres of eight cells along x, starting at `cell`.
SIMD_INLINE points brush_get_centres(const brush *brush, int3 cell) {
    int3 from = int3_subtract(cell, brush->anchor);
    return cell_centres((ints){0, 1, 2, 3, 4, 5, 6, 7} + from.x, as_ints(from.y), as_ints(from.z));
}
