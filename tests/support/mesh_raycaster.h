// A test host that stores a viewer's triangles, and casts rays at them from the viewer's position.
#pragma once

#include "support/world.h"

typedef struct mesh_raycaster {
    karst_world *world;
    karst_viewer *viewer;
    karst_point eye;
    struct stored_mesh *meshes; // by slot
    size_t lod_bytes;           // total size of the stored LOD meshes
    bool ignores_seams;
} mesh_raycaster;

typedef struct mesh_hit {
    int cell_size; // of the mesh that was hit, or 0 for a miss
    karst_point at;
    karst_far_vertex vertex; // a vertex of the triangle, for LOD meshes only
} mesh_hit;

mesh_raycaster raycaster_open(karst_world *world, karst_viewer_desc desc);
void raycaster_close(mesh_raycaster *raycaster);
void raycaster_move(mesh_raycaster *raycaster, karst_point eye);
void raycaster_step(mesh_raycaster *raycaster); // waits for one more job
void raycaster_wait_until_loaded(mesh_raycaster *raycaster);

// Casts a ray towards `target`. Like a renderer, it hits only front faces of meshes in the draw
// list.
mesh_hit raycaster_cast(mesh_raycaster *raycaster, karst_point target);

// Hashes the meshes in the draw list whose cell size is at least `min_cell_size`.
uint64_t raycaster_hash_meshes(mesh_raycaster *raycaster, int min_cell_size);
