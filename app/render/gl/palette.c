#include "render/gl/palette.h"

#include "render/gl/window.h"
#include "render/memory.h"

#include <math.h>
#include <stdlib.h>

enum { FLAG_EMISSIVE = 1, FLAG_PLANT = 2, FLAG_WATER = 4, FLAG_LIQUID = 8, TILE_ROTATED = 0x8000 };

// Same layout as in block_appearance.glsl.
typedef struct block_appearance {
    uint16_t tiles[KARST_FACE_COUNT];
    karst_colour tint;
    uint8_t flags;
} block_appearance;

// Same layout as in ground.vert.
typedef struct material_appearance {
    uint16_t top_tile, top_size, side_tile, side_size;
    karst_colour tint;
    uint8_t unused[5];
} material_appearance;

// Detail texture parameters of a tile. Same layout as in lod.vert.
typedef struct tile_detail {
    float repeats;            // of the detail texture, per cell
    float scales_with_cells;  // 1 if the texture scales with the cell size: ground and leaves
    float has_tint_variation; // 1 on ground
    float inverse_green;      // reciprocal of the mean green value
} tile_detail;

// Box-filters `span` x `span` texels. Weighting by alpha avoids dark fringes on leaves, and
// averaging squares approximates linear light, so that mipmaps do not darken.
static void average_texels(karst_tile tile, int left, int top, int span, uint8_t result[4]) {
    float colour[3] = {0}, weights = 0, alpha = 0;
    for (int y = top; y < top + span; y++)
        for (int x = left; x < left + span; x++) {
            const uint8_t *texel = &tile.pixels[(y * tile.size + x) * 4];
            float weight = (float)texel[3] + 0.01F;
            for (int channel = 0; channel < 3; channel++)
                colour[channel] += weight * (float)(texel[channel] * texel[channel]);
            weights += weight;
            alpha += (float)texel[3];
        }
    for (int channel = 0; channel < 3; channel++)
        result[channel] = (uint8_t)(sqrtf(colour[channel] / weights) + 0.5F);
    result[3] = (uint8_t)(alpha / (float)(span * span) + 0.5F);
}

// Upscaling uses nearest-neighbour sampling, so that a small tile stays sharp.
static void resize_tile(karst_tile tile, int size, uint8_t *pixels) {
    int span = tile.size > size ? tile.size / size : 1;
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
            average_texels(tile, x * tile.size / size, y * tile.size / size, span,
                           &pixels[(y * size + x) * 4]);
}

static bool load_tiles(palette *palette, const karst_world *world, karst_error *error) {
    size_t count = karst_tile_count(world);
    GLint max_layers;
    glGetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &max_layers);
    if (count > (size_t)max_layers)
        return failure(error, KARST_ERROR_LIMIT,
                       "the world has %zu tiles, and this graphics card holds %d", count,
                       max_layers);
    int largest = 1;
    for (size_t index = 0; index < count; index++)
        if (karst_tile_at(world, index).size > largest)
            largest = karst_tile_at(world, index).size;
    uint8_t *pixels = malloc((size_t)largest * (size_t)largest * 4);
    if (!pixels)
        return failure_of_memory(error);

    // Blending two mipmap levels doubles a software renderer's cost per texel.
    GLint min_filter = gl_is_software() ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_LINEAR;
    palette->tiles = texture_create(UNIT_TILES, GL_TEXTURE_2D_ARRAY, min_filter, GL_NEAREST);
    for (int size = largest, level = 0; size > 0; size /= 2, level++)
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, size, size, (GLsizei)count, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, nullptr);
    for (size_t index = 0; index < count; index++)
        for (int size = largest, level = 0; size > 0; size /= 2, level++) {
            resize_tile(karst_tile_at(world, index), size, pixels);
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, (GLint)index, size, size, 1, GL_RGBA,
                            GL_UNSIGNED_BYTE, pixels);
        }
    free(pixels);
    return !gl_check_out_of_memory() ||
           failure(error, KARST_ERROR_MEMORY, "out of graphics memory for the world's tiles");
}

static void load_materials(palette *palette, const karst_world *world) {
    material_appearance appearances[UINT8_MAX + 1] = {0};
    for (size_t index = 0; index < karst_material_count(world); index++) {
        const karst_material_info *info = karst_material_describe(world, (karst_material)index);
        appearances[index] = (material_appearance){
            .top_tile = info->top_tile,
            .top_size = (uint16_t)karst_tile_at(world, info->top_tile).size,
            .side_tile = info->side_tile,
            .side_size = (uint16_t)karst_tile_at(world, info->side_tile).size,
            .tint = info->tint,
        };
    }
    palette->material_buffer = buffer_create(sizeof appearances, appearances);
    palette->material_appearances =
        texture_create_for_buffer(UNIT_MATERIAL_APPEARANCES, GL_RGBA32UI, palette->material_buffer);
}

static void set_ground_detail(tile_detail *appearances, const karst_world *world, uint16_t tile) {
    appearances[tile].repeats = 4 / (float)karst_tile_at(world, tile).size;
    appearances[tile].scales_with_cells = appearances[tile].has_tint_variation = 1;
}

static bool load_tile_details(palette *palette, const karst_world *world, karst_error *error) {
    size_t count = karst_tile_count(world);
    tile_detail *appearances = calloc(count + 1, sizeof *appearances);
    if (!appearances)
        return failure_of_memory(error);
    for (size_t index = 0; index < count; index++) {
        karst_tile tile = karst_tile_at(world, index);
        uint8_t average[4];
        average_texels(tile, 0, 0, tile.size, average);
        bool leafy = average[3] < UINT8_MAX;
        appearances[index] =
            (tile_detail){leafy ? 0.25F : 1, leafy, 0, 255 / ((float)average[1] + 0.5F)};
    }
    for (size_t index = 0; index < karst_material_count(world); index++) {
        const karst_material_info *info = karst_material_describe(world, (karst_material)index);
        set_ground_detail(appearances, world, info->top_tile);
        set_ground_detail(appearances, world, info->side_tile);
    }
    palette->tile_buffer = buffer_create((count + 1) * sizeof *appearances, appearances);
    palette->tile_details =
        texture_create_for_buffer(UNIT_TILE_DETAILS, GL_RGBA32F, palette->tile_buffer);
    free(appearances);
    return true;
}

bool palette_open(palette *palette, const karst_world *world, karst_error *error) {
    load_materials(palette, world);
    palette->block_buffer = buffer_create((UINT16_MAX + 1) * sizeof(block_appearance), nullptr);
    palette->block_appearances =
        texture_create_for_buffer(UNIT_BLOCK_APPEARANCES, GL_RGBA32UI, palette->block_buffer);
    return load_tiles(palette, world, error) && load_tile_details(palette, world, error);
}

void palette_close(palette *palette) {
    glDeleteTextures(4, (GLuint[]){palette->tiles, palette->tile_details,
                                   palette->block_appearances, palette->material_appearances});
    glDeleteBuffers(
        3, (GLuint[]){palette->tile_buffer, palette->block_buffer, palette->material_buffer});
}

static block_appearance make_block_appearance(const karst_block_info *info) {
    block_appearance appearance = {.tint = info->tint};
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        appearance.tiles[face] =
            (uint16_t)(info->tiles[face] | (info->turned_faces >> face & 1) * TILE_ROTATED);
    if (info->glow.red || info->glow.green || info->glow.blue)
        appearance.flags |= FLAG_EMISSIVE;
    if (info->shape == KARST_SHAPE_PLANT)
        appearance.flags |= FLAG_PLANT;
    if (info->shape == KARST_SHAPE_WATER)
        appearance.flags |= strcmp(info->base_name, "water") == 0 ? FLAG_WATER : FLAG_LIQUID;
    return appearance;
}

void palette_refresh(palette *palette, const karst_world *world) {
    if (palette->block_generation != karst_block_get_generation(world))
        palette->uploaded_block_count = 0;
    palette->block_generation = karst_block_get_generation(world);
    for (; palette->uploaded_block_count < karst_block_count(world);
         palette->uploaded_block_count++) {
        karst_block block = karst_block_at(world, palette->uploaded_block_count);
        block_appearance appearance = make_block_appearance(karst_block_describe(world, block));
        buffer_write(palette->block_buffer, block * sizeof appearance, sizeof appearance,
                     &appearance);
    }
}
