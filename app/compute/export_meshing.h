// Meshes one field and reads the mesh back, for exports.
#pragma once

#include "compute/march.h"

typedef struct gpu_exporter {
    staged_fields fields;
    march_output output;
    readback counts_read, vertices_read, indices_read;
    ARRAY(uint64_t) sort_keys;
    ARRAY(uint32_t) sorted;
} gpu_exporter;

// Implements karst_backend's `mesh`. The triangles are in the same order as the CPU mesher's.
bool gpu_export_mesh(gpu_exporter *exporter, device *device, const karst_field *field,
                     karst_mesh *mesh, karst_error *error);
void gpu_exporter_free(gpu_exporter *exporter);
