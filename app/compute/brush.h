// Applies brush operations to the resident fields, and reads the results back asynchronously.
#pragma once

#include "compute/fields.h"

typedef struct brush_chunk brush_chunk;

typedef struct gpu_brush {
    gpu_buffer rule, results;
    ARRAY(brush_chunk) chunks; // scratch
    ARRAY(readback) readbacks; // the first `pending_count` are in flight, oldest first
    size_t pending_count;
} gpu_brush;

// Implement karst_backend's `start` and `collect`.
bool gpu_brush_start(gpu_brush *brush, device *device, resident_fields *resident,
                     const karst_dab *op, karst_error *error);
bool gpu_brush_collect(gpu_brush *brush, bool wait, const karst_sculpted **results,
                       karst_error *error);

void gpu_brush_free(gpu_brush *brush);
