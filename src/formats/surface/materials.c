#include "formats/surface/materials.h"

#include "grid/appearance.h"

#include <stdio.h>

// A colour is 2x2 texels, sampled at their shared corner so that filtering reads no other colour.
enum { COLOUR_SIZE = 2 };

material_table materials_create(const block_table *blocks) {
    heap *heap = blocks->content->heap;
    int column_count = 1;
    while (column_count * column_count < blocks->count)
        column_count *= 2;
    return (material_table){.atlas = atlas_create(blocks->content),
                            .used = hash_table_make(heap, sizeof(export_material)),
                            .names = hash_table_make(heap, sizeof(material_name)),
                            .colours = hash_table_make(heap, sizeof(karst_colour)),
                            .palette_size = column_count * COLOUR_SIZE,
                            .pixels.heap = heap};
}

void materials_free(material_table *materials) {
    hash_table_free(&materials->atlas.squares);
    hash_table_free(&materials->used);
    hash_table_free(&materials->names);
    hash_table_free(&materials->colours);
    buffer_free(&materials->pixels);
}

bool materials_have_failed(const material_table *materials) {
    return materials->atlas.squares.keys.failed || materials->used.keys.failed ||
           materials->names.keys.failed || materials->colours.keys.failed;
}

export_material make_block_material(const block_variant *kind, uint16_t tile, karst_colour tint,
                                    bool tints_in_vertices) {
    const karst_block_info *info = &kind->info;
    const bool water = info->shape == KARST_SHAPE_WATER;
    export_material material = {tile, tint, (uint8_t)info->opacity,
                                water ? PART_WATER : PART_BLOCKS, 0};
    if (water || (info->opacity == KARST_CUTOUT && !variant_is_cube(kind)) ||
        kind->model->flags & MODEL_FOLIAGE)
        material.flags |= MATERIAL_TWO_SIDED;
    if (info->glow.red || info->glow.green || info->glow.blue) {
        material.flags |= MATERIAL_EMISSIVE; // vertex colours do not multiply emission
    } else if (tints_in_vertices &&
               (kind->state.tinted || memcmp(&tint, &info->tint, sizeof tint) != 0)) {
        material.flags |= MATERIAL_VERTEX_TINTS;
        material.tint = NO_TINT;
    } else if (info->name[0] == '#') {
        material.image = PALETTE_IMAGE;
        material.tint = NO_TINT;
    }
    return material;
}

export_material make_atlas_material(int page) {
    return (export_material){
        .image = (uint16_t)(FIRST_ATLAS_IMAGE + page), .tint = NO_TINT, .part = PART_GROUND};
}

const char *get_part_name(mesh_part part) {
    static const char *const names[PART_COUNT] = {"blocks", "ground", "water"};
    return names[part];
}

// A pack's tile names may contain any character.
static material_name make_sanitised_name(const content *content, export_material material) {
    material_name name = {0};
    int length = snprintf(name.text, NAME_SIZE, "%s",
                          material.image < PALETTE_IMAGE    ? content->tiles[material.image].name
                          : material.image == PALETTE_IMAGE ? "colours"
                                                            : "ground_borders");
    for (char *character = name.text; *character; character++)
        if (*character >= 'A' && *character <= 'Z')
            *character = (char)(*character - 'A' + 'a');
        else if (!strchr("abcdefghijklmnopqrstuvwxyz0123456789", *character))
            *character = '_';
    if (memcmp(&material.tint, &NO_TINT, sizeof NO_TINT) != 0)
        snprintf(name.text + length, sizeof "_rrggbb", "_%02x%02x%02x", material.tint.red,
                 material.tint.green, material.tint.blue);
    return name;
}

static void add_name(material_table *materials, export_material material) {
    material_name name = make_sanitised_name(materials->atlas.content, material);
    const size_t length = strlen(name.text);
    const uint32_t index = materials->names.count;
    // No sanitised name contains a hyphen, so the suffixed name is unique.
    if (hash_table_insert(&materials->names, &name) != index) {
        snprintf(name.text + length, sizeof name.text - length, "-%u", index);
        hash_table_insert(&materials->names, &name);
    }
}

uint32_t materials_intern(material_table *materials, export_material material) {
    const uint32_t index = hash_table_insert(&materials->used, &material);
    if (index == materials->names.count)
        add_name(materials, material);
    return index;
}

void materials_get_colour_uv(material_table *materials, karst_colour colour, float uv[2]) {
    const int column_count = materials->palette_size / COLOUR_SIZE;
    const int index = (int)hash_table_insert(&materials->colours, &colour),
              row = index / column_count;
    uv[0] = ((float)(index % column_count) + 0.5F) / (float)column_count;
    uv[1] = ((float)row + 0.5F) / (float)column_count;
}

static void render_palette(const material_table *materials, uint8_t *pixels) {
    static const uint8_t white[4] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    const karst_colour *colours = BUFFER_ITEMS(karst_colour, materials->colours.keys);
    const int size = materials->palette_size;
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++, pixels += sizeof white) {
            int index = y / COLOUR_SIZE * (size / COLOUR_SIZE) + x / COLOUR_SIZE;
            texel_apply_tint(pixels, white,
                             index < (int)materials->colours.count ? colours[index] : NO_TINT);
        }
}

karst_tile materials_render_image(material_table *materials, int image, karst_colour tint) {
    const tile_def *tiles = materials->atlas.content->tiles;
    const int size = image < PALETTE_IMAGE    ? tiles[image].size
                     : image == PALETTE_IMAGE ? materials->palette_size
                                              : ATLAS_PAGE_SIZE;
    buffer_clear(&materials->pixels);
    uint8_t *pixels = buffer_extend(&materials->pixels, tile_get_byte_count(size));
    if (!pixels)
        return (karst_tile){0};
    if (image > PALETTE_IMAGE)
        atlas_render_page(&materials->atlas, image - FIRST_ATLAS_IMAGE, pixels);
    else if (image == PALETTE_IMAGE)
        render_palette(materials, pixels);
    else
        for (size_t at = 0; at < tile_get_byte_count(size); at += 4)
            texel_apply_tint(pixels + at, tiles[image].pixels + at, tint);
    return (karst_tile){size, pixels};
}

karst_tile materials_render_mask(material_table *materials, int image) {
    const karst_tile mask = materials_render_image(materials, image, NO_TINT);
    uint8_t *pixels = materials->pixels.bytes;
    for (size_t at = 0; mask.pixels && at < tile_get_byte_count(mask.size); at += 4)
        memset(pixels + at, pixels[at + 3], 3);
    return mask;
}
