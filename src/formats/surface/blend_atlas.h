// Baked blends of ground materials. The game's shader chooses a material per texel, which a file
// cannot do. So each distinct arrangement of materials around a one-cell square is baked into an
// atlas page.
#pragma once

#include "base/hash_table.h"
#include "mesh/unpack.h"

enum { ATLAS_PAGE_SIZE = 512 };

// Free `squares` with hash_table_free.
typedef struct blend_atlas {
    const content *content;
    hash_table squares;
} blend_atlas;

blend_atlas atlas_create(const content *content);

// Remaps `uvs` from the tile of `appearance` to the atlas. Returns the page, or -1 with `uvs`
// unchanged if the atlas is full.
int atlas_map_triangle(blend_atlas *atlas, const ground_appearance *appearance,
                       const karst_material materials[3], float *uvs[3]);

void atlas_render_page(const blend_atlas *atlas, int page, uint8_t *pixels);
