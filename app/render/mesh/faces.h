// Unmerged one-cell faces, for translucent faces, which must be sorted, and for block instances.
#pragma once

#include "karst.h"
#include "render/memory.h"

enum { FACE_VERTICES = 4, FACE_INDICES = 6 };

// Each karst_model_instance on the GPU is drawn as this many faces, as in model.vert.
enum { INSTANCE_FACES = 4 };

// The two triangles of a face.
static const uint8_t face_pattern[FACE_INDICES] = {0, 1, 2, 0, 2, 3};

// The unpacked form of karst_quad's `place`.
typedef struct quad_shape {
    int low[3], width, height;
    int across, up; // the axes of its width and height
    karst_face face;
} quad_shape;

static inline quad_shape unpack_quad_shape(karst_quad quad) {
    int packed = (int)quad.place, face = packed >> 25 & 7;
    return (quad_shape){.low = {packed & 31, packed >> 5 & 31, packed >> 10 & 31},
                        .width = (packed >> 15 & 31) + 1,
                        .height = (packed >> 20 & 31) + 1,
                        .across = face / 2 == 0 ? 2 : 0,
                        .up = face / 2 == 1 ? 2 : 1,
                        .face = (karst_face)face};
}

typedef ARRAY(karst_model_vertex) vertex_list;
typedef ARRAY(karst_model_instance) instance_list;

enum { FACE_HAS_STYLE = 8 }; // a flag above the karst_face in a copied vertex's `face`

// Copies model face `index` of `mesh`. Its style goes in the unused bits of the four vertices, as
// model.vert reads it: four bits of the tile above each `face`, and six of the tint above each
// `occlusion`.
void faces_copy_model(karst_model_vertex output[FACE_VERTICES], const karst_mesh *mesh,
                      uint32_t index);

// Appends `mesh`'s quads and models of `opacity` to `list`. Water stays merged if there is nothing
// else to sort against. Returns false if out of memory.
bool faces_gather(vertex_list *list, const karst_world *world, const karst_mesh *mesh,
                  karst_opacity opacity);

// In half cells, from the chunk's low corner.
typedef struct face_centre {
    int8_t x, y, z;
} face_centre;

face_centre compute_face_centre(const karst_model_vertex vertices[FACE_VERTICES]);

// Writes FACE_INDICES indices per face, back to front. `eye` is chunk-relative, and clamped to one
// cell outside the chunk, which does not change the order.
void faces_sort(const face_centre *centres, uint32_t count, karst_cell eye, uint32_t *indices);
