// Lights and meshes one chunk from a snapshot of its neighbourhood.
#pragma once

#include "world/view/mesh_result.h"
#include "world/view/viewer_set.h"

typedef struct mesh_job {
    job job;
    viewer_set *set;
    karst_viewer *viewer;
    karst_preparer preparer;
    uint32_t slot, generation;
    uint64_t mesh_hash; // of the mesh that the host has
    int3 chunk;
    light_input input;
    bool emits_instances;
    bool emits_field;    // emit a field for the back end instead of a ground mesh
    mesh_result *result; // nullptr if memory ran out
} mesh_job;

// Returns true only if the mesh of `input` is empty, so that no job is needed.
bool mesh_job_can_skip(const light_input *input);

// Retains the buffers of `input` until the job has run. Returns nullptr if memory runs out.
[[nodiscard]] mesh_job *mesh_job_create(viewer_set *set, int3 chunk, const light_input *input);
