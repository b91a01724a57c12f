// The viewer's meshes in GPU memory.
#pragma once

#include "render/gl/arena.h"
#include "render/mesh/preparer.h"
#include "render/terrain/lod_terrain.h"

typedef enum terrain_arena {
    ARENA_QUADS,
    ARENA_QUAD_LIGHTS,
    ARENA_MODELS,
    ARENA_GROUNDS,
    ARENA_INDICES,
    ARENA_COUNT,
} terrain_arena;

enum { INSTANCE_ELEMENTS = sizeof(karst_model_instance) / sizeof(karst_model_vertex) };

// A chunk's allocations in the arenas.
typedef enum chunk_section {
    SECTION_QUADS,
    SECTION_QUAD_LIGHTS,
    SECTION_MODELS,
    SECTION_MODEL_INSTANCES, // INSTANCE_ELEMENTS each; `faces.first` is a vertex in ARENA_MODELS
    SECTION_GROUND_VERTICES,
    SECTION_GROUND_INDICES,
    SECTION_DECIMATED_INDICES, // optional
    SECTION_TRANSLUCENT_VERTICES,
    SECTION_TRANSLUCENT_INDICES,
    SECTION_COUNT,
} chunk_section;

// A ground mesh written by a compute kernel: see terrain_ground.h.
typedef struct gpu_ground {
    karst_range vertices, indices;
    karst_range plain[CLUSTERS], mixed[CLUSTERS];
    cluster_box boxes[CLUSTERS];
    uint64_t batch; // id of the batch that wrote it
} gpu_ground;

typedef struct terrain_chunk {
    karst_cell origin;
    uint32_t slot;
    karst_range sections[SECTION_COUNT];
    chunk_clusters clusters; // ranges are relative to `sections`
    visibility visibilities[CLUSTERS];
    bool shown;

    gpu_ground gpu_ground;
    cluster_box base_boxes[CLUSTERS]; // excluding `gpu_ground`

    cluster_box translucent_box;
    face_centre *translucent_centres;
    karst_cell sorted_for; // the `eye` argument of the last faces_sort
} terrain_chunk;

typedef struct terrain {
    karst_world *world;
    arena arenas[ARENA_COUNT];
    ARRAY(terrain_chunk) chunks;
    slot_table chunk_in_slot;
    lod_terrain lod;
    ARRAY(karst_range) block_meshes; // in ARENA_MODELS, indexed by block; built on first use
    uint32_t block_generation;       // of the ids in `block_meshes`
    instance_list model_instances;   // scratch
    vertex_list faces;               // scratch
    ARRAY(uint32_t) indices;         // scratch
} terrain;

void terrain_open(terrain *terrain, karst_world *world);
void terrain_close(terrain *terrain);
void terrain_clear(terrain *terrain);

// Ensures that `block_meshes` has the faces of `block`.
bool terrain_load_block_mesh(terrain *terrain, karst_block block, karst_error *error);

// Replaces the mesh in `event`'s slot. The viewer must use preparer_get_callback's preparer.
bool terrain_apply_event(terrain *terrain, const karst_mesh_event *event, karst_error *error);

terrain_chunk *terrain_find_chunk(const terrain *terrain,
                                  uint32_t slot); // nullptr if the slot is empty

// Adds an empty chunk to the free `slot`. Returns nullptr if out of memory.
terrain_chunk *terrain_add_empty_chunk(terrain *terrain, karst_cell origin, uint32_t slot);

// Only the `shown` meshes are drawn until the next call.
void terrain_set_draw_list(terrain *terrain, const karst_shown *shown, size_t count);

// Sorts `chunk`'s translucent faces back to front for a camera in cell `eye`.
void terrain_sort_translucent(terrain *terrain, terrain_chunk *chunk, karst_cell eye);
