// Simplifies a mesh one chunk at a time. No point of the result is farther than `max_error` from
// the original, nor the reverse. Open borders do not change, so chunks still meet, and no edge
// gains a face. Triangles that join different materials do not change either.
#pragma once

#include "base/hash_table.h"
#include "formats/surface/export_ground.h"

typedef struct decimator {
    double max_error; // in KARST_GROUND_UNITs
    ground_sink output;
    hash_table vertices; // karst_ground_vertex to its adjacency
    buffer faces;
} decimator;

decimator decimator_create(const export_job *job, ground_sink output);
void decimator_free(decimator *decimator);

// Returns the sink for a chunk's triangles, which is `output` itself if `max_error` is 0.
ground_sink decimator_get_input(decimator *decimator);

// Simplifies the triangles added since the last call, and passes them to `output`.
[[nodiscard]] bool decimator_flush(decimator *decimator, karst_error *error);
