// Viewers, which stream the meshes around a moving point to the host.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_VIEWER_H
#define KARST_VIEWER_H

#ifdef __cplusplus
extern "C" {
#endif

// Keeps the terrain around a moving point loaded, lit and meshed: full-detail chunks nearby, and
// level-of-detail (LOD) meshes beyond them. An LOD mesh is 16 LOD cells wide, and the size of those
// cells doubles with distance.
typedef struct karst_viewer karst_viewer;

enum { KARST_MIN_VIEW = 16, KARST_MAX_VIEW = 16384, KARST_MAX_DETAIL = 1024 };

// Post-processes each mesh on a worker thread, for example to sort it or convert its format.
typedef struct karst_preparer {
    // Runs for each new non-empty `mesh` on the thread that built it, and must not call the world.
    // `thread` ranges from 0 to the world's `workers`. It may change the pointers and counts of
    // `mesh`, and set its `attachment`: Karst copies the data that they then describe. An
    // attachment must own no resources, since a mesh that becomes stale before delivery is
    // discarded. If it reorders `model_vertices`, it must reorder or clear `model_styles`.
    // Returning false reports an allocation failure.
    bool (*prepare)(void *context, int thread, karst_mesh *mesh);
    void *context; // must stay valid until the viewer is closed
} karst_preparer;

typedef struct karst_viewer_desc {
    karst_point at;
    int view;                // view distance in cells; 4,096
    int detail;              // full-detail distance in cells; 128
    size_t update_bytes;     // of newly visible meshes per update, which excludes edits; 4 MiB
    karst_preparer preparer; // none
    bool model_instances; // the host draws karst_mesh's `model_instances`, which are much smaller
} karst_viewer_desc;

bool karst_viewer_open(karst_viewer **viewer, karst_world *world, const karst_viewer_desc *desc,
                       karst_error *error);

// Blocks until the jobs of `viewer` end. Closing a world closes its viewers too. `viewer` may be
// NULL.
void karst_viewer_close(karst_viewer *viewer);

// Terrain close to `at` and in the direction `forward` has priority. An `at` outside the world is
// ignored, and so is a zero `forward`.
void karst_viewer_move(karst_viewer *viewer, karst_point at, karst_point forward);

typedef struct karst_viewer_info {
    int view, detail; // less than requested under memory pressure
    size_t chunks;    // chunks and LOD columns within the view distance
    size_t waiting;   // of those, how many lack an up-to-date mesh
    bool covered;     // the whole view has a mesh, at some level of detail
} karst_viewer_info;

karst_viewer_info karst_viewer_describe(const karst_viewer *viewer);

// `mesh` replaces the host's mesh in `slot`. An empty `mesh` removes it.
typedef struct karst_mesh_event {
    karst_cell origin; // the chunk's minimum corner
    int cell_size;     // 1, or for an LOD mesh a power of two up to 128
    // An index for the host's array, below karst_viewer_slot_count. It is unique to the chunk while
    // the chunk has a mesh.
    uint32_t slot;
    karst_mesh mesh; // valid until the next update
} karst_mesh_event;

uint32_t karst_viewer_slot_count(const karst_viewer *viewer); // constant after opening

// Pops the next `event`; call it after each update until it returns false. All meshes that one edit
// changes arrive in the same update: after karst_set, the next one, although the relighting of a
// long shadow may arrive later.
bool karst_viewer_next_mesh(karst_viewer *viewer, karst_mesh_event *event);

typedef struct karst_shown {
    uint32_t slot;
    uint8_t seams; // bit `face` is set if that seam is required; drawing the others is harmless
} karst_shown;

// Returns the draw list and sets `count`; call it after popping all events. Coarse meshes overlap
// finer ones, and substitute for them until all of those have arrived. The list has no gaps as seen
// from the viewer's position. It is valid until the next call.
const karst_shown *karst_viewer_shown(karst_viewer *viewer, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
