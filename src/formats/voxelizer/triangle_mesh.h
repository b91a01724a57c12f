// Coloured, textured triangles in Karst's frame, independent of any file format.
#pragma once

#include "base/buffer.h"
#include "formats/png_sheet.h"

enum { MESH_MAX_TRIANGLES = 1 << 24, MESH_MAX_VERTICES = 3 * MESH_MAX_TRIANGLES };

typedef struct mesh_vertex {
    float position[3];   // finite
    float uv[2];         // from the bottom left of the texture
    karst_colour colour; // multiplies the texture
} mesh_vertex;

typedef struct mesh_triangle {
    uint32_t vertices[3]; // anticlockwise from outside
    uint32_t material;
} mesh_triangle;

typedef enum texture_wrap : uint8_t { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } texture_wrap;

typedef struct mesh_material {
    sheet texture; // borrowed; `pixels` is null if there is none
    texture_wrap wraps[2];
    bool has_alpha;
} mesh_material;

typedef struct triangle_mesh {
    buffer vertices, triangles, materials;
    buffer textures; // of sheet
} triangle_mesh;

static inline triangle_mesh triangle_mesh_make(heap *heap) {
    const buffer empty = {.heap = heap};
    return (triangle_mesh){empty, empty, empty, empty};
}

void triangle_mesh_free(triangle_mesh *mesh);

typedef struct surface_colour {
    karst_colour colour;
    bool is_transparent;
} surface_colour;

// A parallelogram in the plane of a triangle, as barycentric weights of its second and third
// vertices.
typedef struct footprint {
    float centre[2], sides[2][2];
} footprint;

// Returns the mean colour of `triangle` over `area`.
surface_colour triangle_mesh_sample(const triangle_mesh *mesh, const mesh_triangle *triangle,
                                    const footprint *area);
