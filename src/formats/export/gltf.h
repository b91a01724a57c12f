// Builds the JSON chunk of a .glb. An allocation failure is sticky.
#pragma once

#include "formats/surface/batches.h"

#include <cJSON.h>

typedef struct gltf {
    cJSON *root, *scene;
    cJSON *primitives[PART_COUNT];
    int view_count, accessor_count;
    bool failed;
} gltf;

// A byte range in the binary chunk.
typedef struct gltf_span {
    int64_t start, size;
} gltf_span;

gltf gltf_begin(void);

// Materials and textures are numbered as they are added.
void gltf_add_primitive(gltf *gltf, export_material material, uint32_t material_index,
                        const batch *batch, gltf_span vertices, gltf_span indices);
void gltf_add_material(gltf *gltf, export_material material, const char *name, uint32_t texture);
void gltf_add_texture(gltf *gltf, const char *name, gltf_span png, bool is_atlas);

// Frees the document and returns its text, or null on failure. Free the text with cJSON_free.
[[nodiscard]] char *gltf_end(gltf *gltf, int64_t data_size);
