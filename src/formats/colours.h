// Mean colours of blocks and materials, nearest-colour search, and colour quantisation.
#pragma once

#include "grid/block_table.h"

karst_colour get_block_colour(const content *content, const block_variant *kind);
karst_colour get_material_colour(const content *content, karst_material material);

// Excludes ores, which would otherwise be the nearest match for some greys.
typedef struct material_colours {
    int count;
    karst_material materials[MAX_MATERIALS];
    karst_colour colours[MAX_MATERIALS];
} material_colours;

void list_material_colours(material_colours *list, const content *content);
karst_material find_nearest_material(const material_colours *list, karst_colour colour);

typedef struct weighted_colour {
    karst_colour colour;
    uint32_t owner; // the caller's id, since quantise_colours reorders the array
    double weight;
} weighted_colour;

enum { MAX_QUANTISED_COLOURS = 255 };

// Replaces each colour with its cluster's mean, leaving at most MAX_QUANTISED_COLOURS values.
void quantise_colours(weighted_colour *colours, size_t count);
