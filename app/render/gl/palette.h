// Textures that hold a world's tiles and the appearance of each block and material.
#pragma once

#include "render/gl/shaders.h"

typedef struct palette {
    GLuint tiles;
    GLuint block_buffer, block_appearances;
    GLuint material_buffer, material_appearances;
    GLuint tile_buffer, tile_details;
    size_t uploaded_block_count;
    uint32_t block_generation;
} palette;

bool palette_open(palette *palette, const karst_world *world, karst_error *error);
void palette_close(palette *palette);

// Uploads the block states and colours that `world` has registered since the last call.
void palette_refresh(palette *palette, const karst_world *world);
