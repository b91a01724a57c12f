// Gives a schematic's writer every cell of the box, in the file's order, as runs of equal types.
#pragma once

#include "formats/export/palette_builder.h"

// The progress once all runs have been visited.
constexpr double RUNS_END_FRACTION = 0.95;

typedef struct cell_run {
    uint16_t type_id;
    uint32_t length;
} cell_run;

// In both, x changes fastest.
typedef enum cell_order {
    ORDER_MINECRAFT, // y changes slowest
    ORDER_LUANTI,    // z changes slowest, and decreases
} cell_order;

// `runs` holds the cell_run items of one slice of the box.
typedef void run_visitor(void *context, const buffer *runs);

// Reports progress from 0.5 to RUNS_END_FRACTION.
[[nodiscard]] bool cell_runs_visit(palette_builder *builder, cell_order order, run_visitor *visit,
                                   void *context, karst_error *error);
