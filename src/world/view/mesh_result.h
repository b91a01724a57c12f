// A finished mesh, queued between a worker and the host.
#pragma once

#include "base/coords.h"
#include "base/pool.h"

// One pool buffer: this header, followed by the mesh's attachment and arrays.
typedef struct mesh_result {
    _Alignas(max_align_t) struct mesh_result *next;
    karst_mesh_event event;
    size_t bytes;
    uint32_t generation;

    // These describe the mesh before the host's preparer ran.
    uint64_t hash; // odd, or 0 if it is empty
    bool has_lod_surface;
    bool is_unchanged; // so the arrays were omitted
} mesh_result;

// Runs `preparer` on `mesh` and copies it, unless its hash is `known_hash`. Both constructors
// return nullptr if memory runs out.
[[nodiscard]] mesh_result *mesh_result_create(pool *pool, karst_mesh mesh, karst_preparer preparer,
                                              int thread, uint64_t known_hash);
[[nodiscard]] mesh_result *mesh_result_create_empty(pool *pool);

void mesh_result_set_target(mesh_result *result, int3 chunk, uint32_t slot, uint32_t generation);

typedef struct mesh_result_list {
    mesh_result *first, *last;
} mesh_result_list;

void mesh_results_append(mesh_result_list *list, mesh_result *result);
mesh_result *mesh_results_pop(mesh_result_list *list); // nullptr if `list` is empty
void mesh_results_release(mesh_result_list *list);
