// Ponds. Where a stream ends in a hollow, a level surface rises while it is fed, up to the lowest
// point of the rim, and falls when it leaks or is no longer fed. All state is in the cells.
#pragma once

#include "edit/flood.h"
#include "edit/water_change.h"

typedef struct pond_solver {
    flood flood;
    water_change change; // the result of the last step
    karst_box changed;   // bounds its cells, if it has any
    cell_set stepped;    // cells that need no further step in this tick
    buffer shore;        // the neighbours of the current pond
    buffer popped;       // uint32_t: node indices in the order of their removal from the queue
} pond_solver;

pond_solver pond_solver_make(heap *heap);
void pond_solver_free(pond_solver *solver); // leaves it usable

// Appends to `seeds` each int3 in `region`, which lies in one chunk, at which a pond exists
// or may start.
void pond_list_seeds(const cell_source *source, karst_box region, buffer *seeds);

typedef enum pond_result {
    POND_STEPPED,       // `change` is valid, and may be empty
    POND_CHUNK_MISSING, // the source did not provide a chunk
    POND_OUT_OF_MEMORY,
} pond_result;

// Computes one tick of the pond at `seed`, and adds its cells to `stepped`.
[[nodiscard]] pond_result pond_compute_step(pond_solver *solver, const cell_source *source,
                                            int3 seed);
