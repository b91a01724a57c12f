// An independent parser of exported .glb and .obj files, with ray casts against the result.
#pragma once

#include "pack/sheet.h"
#include "support/surface.h"
#include "support/temp_dir.h"

enum { MAX_PARSED_MATERIALS = 128 };

typedef struct parsed_material {
    char name[96];
    sheet image;
    sheet mask;       // map_d
    double factor[3]; // linear
    bool is_transparent, is_emissive, has_mipmaps;
} parsed_material;

typedef struct parsed_face {
    const parsed_material *material;
    float uvs[3][2]; // from the top left
    double tint[3];  // linear
} parsed_face;

typedef struct parsed_mesh {
    surface surface;
    parsed_face *faces; // one for each triangle
    parsed_material materials[MAX_PARSED_MATERIALS];
    int material_count;
} parsed_mesh;

// `name` ends in .glb or .obj. Asserts that every reference in the file is valid.
parsed_mesh *parsed_mesh_read(temp_dir *directory, const char *name);
void parsed_mesh_free(parsed_mesh *mesh);

typedef struct mesh_hit {
    const parsed_material *material;
    uint8_t texel[4]; // sRGB and alpha, with every tint applied
} mesh_hit;

// Returns the first hit, and asserts that there is one.
mesh_hit parsed_mesh_raycast(const parsed_mesh *mesh, karst_point from, karst_point direction);
