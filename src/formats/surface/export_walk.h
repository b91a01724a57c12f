// Visits an export's box chunk by chunk, retaining only the neighbouring chunks.
#pragma once

#include "formats/export_job.h"
#include "mesh/ground_cases.h"
#include "mesh/input.h"
#include "mesh/mesher.h"

// The current chunk and scratch state for meshing it. Cells are relative to its low corner.
typedef struct export_chunk {
    export_job *job;
    karst_box box;        // the whole export box, which may extend beyond the chunk
    neighbourhood inside; // the selected layers, with air outside the box
    neighbourhood ground; // the ground only, unclipped

    mesher *mesher;
    light_volume light; // uniform, so that it never prevents faces from merging
    mesher_input input; // set by export_chunk_gather_input
    ground_case cases[CASE_COUNT];
    ground_field field; // for a back end
} export_chunk;

typedef bool chunk_visitor(void *context, export_chunk *chunk, karst_error *error);

[[nodiscard]] bool export_visit_chunks(export_job *job, chunk_visitor *visit, void *context,
                                       karst_error *error);

// Meshes `cells`, which is `inside` or `ground`. `mesh` is valid until the next call. Returns false
// if allocation fails.
[[nodiscard]] bool export_chunk_mesh(export_chunk *chunk, const neighbourhood *cells,
                                     karst_mesh *mesh);

// Sets `input` to `cells`, which is `inside` or `ground`, and builds its masks.
void export_chunk_gather_input(export_chunk *chunk, const neighbourhood *cells);
