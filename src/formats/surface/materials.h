// The materials of a glTF or OBJ export: each is an image and its render state.
#pragma once

#include "formats/surface/blend_atlas.h"
#include "grid/block_table.h"

typedef enum mesh_part : uint8_t { PART_BLOCKS, PART_GROUND, PART_WATER, PART_COUNT } mesh_part;

typedef enum material_flag : uint8_t {
    MATERIAL_EMISSIVE = 1,
    MATERIAL_TWO_SIDED = 2,
    MATERIAL_VERTEX_TINTS = 4, // multiplied by vertex colours
} material_flag;

// Image indices: the tiles, then the palette of "#rrggbb" blocks, then the blend atlas's pages.
enum { PALETTE_IMAGE = MAX_TILES, FIRST_ATLAS_IMAGE };

typedef struct export_material {
    uint16_t image;
    karst_colour tint;
    uint8_t opacity, part, flags;
} export_material;

enum { MATERIAL_NAME_SIZE = NAME_SIZE + 16 };

typedef struct material_name {
    char text[MATERIAL_NAME_SIZE];
} material_name;

// The materials of one export, indexed in order of first use.
typedef struct material_table {
    blend_atlas atlas;
    hash_table used, names, colours;
    int palette_size;
    buffer pixels;
} material_table;

material_table materials_create(const block_table *blocks);
void materials_free(material_table *materials);
bool materials_have_failed(const material_table *materials); // an allocation has failed

// Without `tints_in_vertices` each tint is a separate material, but "#rrggbb" blocks share one.
export_material make_block_material(const block_variant *kind, uint16_t tile, karst_colour tint,
                                    bool tints_in_vertices);
export_material make_atlas_material(int page);
const char *get_part_name(mesh_part part);

uint32_t materials_intern(material_table *materials, export_material material);

// Adds `colour` to the palette image if it is new, and sets `uv` to its position.
void materials_get_colour_uv(material_table *materials, karst_colour colour, float uv[2]);

static inline export_material materials_get(const material_table *materials, uint32_t index) {
    return BUFFER_ITEMS(export_material, materials->used.keys)[index];
}

// Names are unique, and valid both as a token in any format and as a file name.
static inline const char *materials_get_name(const material_table *materials, uint32_t index) {
    return BUFFER_ITEMS(material_name, materials->names.keys)[index].text;
}

// The pixels are valid until the next call, and null if allocation fails.
[[nodiscard]] karst_tile materials_render_image(material_table *materials, int image,
                                                karst_colour tint);

// As materials_render_image, with the alpha in all four channels: readers differ in which they use.
[[nodiscard]] karst_tile materials_render_mask(material_table *materials, int image);

constexpr karst_colour NO_TINT = {UINT8_MAX, UINT8_MAX, UINT8_MAX};
