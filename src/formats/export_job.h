// The state of one export, shared by all format writers.
#pragma once

#include "base/output.h"
#include "grid/source.h"

// Beyond EXPORT_MAX_SIDE, 32-bit floats cannot represent every vertex distinctly.
enum { EXPORT_MAX_SIDE = 8192, EXPORT_MAX_CELLS = 1 << 30, EXPORT_SPARSE_FACTOR = 8 };

typedef struct export_job {
    const cell_source *source;
    karst_export_desc desc;      // its box is ordered and inside the world
    bool sparse;                 // `source` stores no air, so the cell limit is higher
    const karst_clip *void_clip; // the clip behind `source`, if its voids are to be written
    bool is_from_luanti;         // `source` is the import of a Luanti file
    output_guard guard;
    pool *pool;
    simd_level simd;
    const karst_backend *backend; // or nullptr
    atomic_file output;           // opened and closed by export_box
} export_job;

// Fails if the export was cancelled. The callback may read the world, so the caller must hold none
// of the source's chunks, except through shared planes.
[[nodiscard]] bool export_report_progress(const export_job *job, double fraction,
                                          karst_error *error);

// Call after each unit of work, while holding no chunk of the source. Fails if a write has failed
// or the export was cancelled.
[[nodiscard]] bool export_advance(export_job *job, double fraction, karst_error *error);
