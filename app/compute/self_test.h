// Compares the compute kernels with the CPU path on the current device, for `--mesher auto`.
#pragma once

#include "compute/fields.h"

typedef struct self_test_desc {
    karst_backend backend; // must run on `device` and keep its fields in `fields`
    device *device;
    resident_fields *fields;
    int worker_count; // of the user's world, so that the CPU path is timed as it would run
    double (*read_clock)(void); // monotonic, in seconds
} self_test_desc;

// Sculpts and meshes the same stroke on both paths, in a temporary in-memory world. Returns true
// if the cells and meshes are equal and the GPU's median brush step is faster; otherwise `error`
// gives the reason. No slot of `fields` is in use afterwards.
[[nodiscard]] bool self_test_run(const self_test_desc *desc, karst_error *error);

// Compares ground vertices and indices. A normal's components may differ by 1, because square
// roots are rounded differently on each device.
bool ground_meshes_match(const karst_mesh *actual, const karst_mesh *expected);
