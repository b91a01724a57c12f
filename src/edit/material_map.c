#include "edit/material_map.h"

#include <limits.h>

// Added to the squared distance between two colours.
enum {
    OTHER_SOUNDS_PENALTY = 12000,
    ALREADY_PAIRED_PENALTY = 6000, // the candidate has a counterpart of its own name
    NOT_TERRAIN_PENALTY = 20000,
};

bool def_has_material(const block_def *def) {
    return def && def->shape == KARST_SHAPE_CUBE && def->opacity == KARST_OPAQUE && !def->shades;
}

void material_map_open(material_map *map, const content *content) {
    *map = (material_map){.content = content};
    for (int index = 0; index < content->material_count; index++)
        map->has_homonym[index] = content_find_block(content, content->materials[index].name);
}

static karst_colour compute_mean_colour(const tile_def *tile) {
    const int pixel_count = tile->size * tile->size;
    int sums[3] = {};
    for (int pixel = 0; pixel < pixel_count; pixel++)
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += tile->pixels[4 * pixel + channel];
    return (karst_colour){(uint8_t)(sums[0] / pixel_count), (uint8_t)(sums[1] / pixel_count),
                          (uint8_t)(sums[2] / pixel_count)};
}

static karst_colour get_tinted_colour(material_map *map, uint16_t tile, karst_colour tint) {
    if (!map->has_colour[tile])
        map->tile_colours[tile] = compute_mean_colour(&map->content->tiles[tile]);
    map->has_colour[tile] = true;
    const karst_colour mean = map->tile_colours[tile];
    return (karst_colour){(uint8_t)(mean.red * tint.red / 255),
                          (uint8_t)(mean.green * tint.green / 255),
                          (uint8_t)(mean.blue * tint.blue / 255)};
}

static int measure_mismatch(material_map *map, const material_def *material, const block_def *def,
                            karst_colour tint) {
    const karst_colour a = get_tinted_colour(map, material->top_tile, material->tint);
    const karst_colour b = get_tinted_colour(map, def->tiles[KARST_FACE_TOP], tint);
    const int red = a.red - b.red, green = a.green - b.green, blue = a.blue - b.blue;
    return red * red + green * green + blue * blue +
           (strcmp(material->sounds, def->sounds) != 0 ? OTHER_SOUNDS_PENALTY : 0);
}

karst_material material_map_find_material(material_map *map, const block_variant *variant) {
    const content *content = map->content;
    int best = content_find_material(content, variant->def->name), best_cost = INT_MAX;
    if (best >= 0)
        return (karst_material)best;
    for (int index = 0; index < content->material_count; index++) {
        const int cost =
            measure_mismatch(map, &content->materials[index], variant->def, variant->info.tint) +
            (map->has_homonym[index] ? ALREADY_PAIRED_PENALTY : 0);
        if (cost < best_cost) {
            best = index;
            best_cost = cost;
        }
    }
    return (karst_material)best;
}

bool material_map_find_block(material_map *map, block_table *blocks, karst_material material,
                             karst_block *block, karst_error *error) {
    const content *content = map->content;
    const material_def *source = &content->materials[material];
    const block_def *best = content_find_block(content, source->name);
    if (best && best->shape == KARST_SHAPE_CUBE)
        return block_table_intern_state(blocks, best, (block_state){}, block, error);
    best = content_find_block(content, COLOUR_BLOCK);
    for (int index = 0, best_cost = INT_MAX; index < content->block_count; index++) {
        const block_def *def = content->blocks[index];
        if (!def_has_material(def))
            continue;
        const int cost =
            measure_mismatch(map, source, def, def->tint) +
            (content_find_material(content, def->name) >= 0 ? ALREADY_PAIRED_PENALTY : 0) +
            (strcmp(def->category, TERRAIN_CATEGORY) != 0 ? NOT_TERRAIN_PENALTY : 0);
        if (cost < best_cost) {
            best = def;
            best_cost = cost;
        }
    }
    return block_table_intern_state(blocks, best, (block_state){}, block, error);
}
