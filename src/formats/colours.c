#include "formats/colours.h"

#include "base/coords.h"
#include "grid/appearance.h"

karst_colour get_block_colour(const content *content, const block_variant *kind) {
    if (kind->state.tinted && strcmp(kind->def->name, COLOUR_BLOCK) == 0)
        return kind->state.tint;
    karst_face face = kind->def->shape == KARST_SHAPE_LOG ? KARST_FACE_NORTH : KARST_FACE_TOP;
    return colour_apply_tint(
        tile_compute_appearance(&content->tiles[kind->def->tiles[face]]).colour, kind->info.tint);
}

karst_colour get_material_colour(const content *content, karst_material material) {
    const material_def *def = &content->materials[material];
    return colour_apply_tint(tile_compute_appearance(&content->tiles[def->top_tile]).colour,
                             def->tint);
}

void list_material_colours(material_colours *list, const content *content) {
    list->count = 0;
    for (int index = 0; index < content->material_count; index++) {
        const char *suffix = strrchr(content->materials[index].name, '_');
        if (suffix && strcmp(suffix, "_ore") == 0)
            continue;
        list->materials[list->count] = (karst_material)index;
        list->colours[list->count++] = get_material_colour(content, (karst_material)index);
    }
}

static int get_channel(karst_colour colour, int channel) {
    return channel == 0 ? colour.red : channel == 1 ? colour.green : colour.blue;
}

karst_material find_nearest_material(const material_colours *list, karst_colour colour) {
    karst_material nearest = 0;
    for (int index = 0, min_distance = INT32_MAX; index < list->count; index++) {
        int distance = 0;
        for (int channel = 0; channel < 3; channel++) {
            int difference =
                get_channel(colour, channel) - get_channel(list->colours[index], channel);
            distance += difference * difference;
        }
        if (distance < min_distance) {
            min_distance = distance;
            nearest = list->materials[index];
        }
    }
    return nearest;
}

// A range of colours, with the channel that has the largest weighted variance.
typedef struct cluster {
    weighted_colour *first, *end;
    double mean[3], variance;
    int split_channel;
} cluster;

static cluster make_cluster(weighted_colour *first, weighted_colour *end) {
    cluster result = {.first = first, .end = end};
    for (int channel = 0; channel < 3; channel++) {
        double weight = 0, sum = 0, variance = 0;
        int low = UINT8_MAX, high = 0;
        for (const weighted_colour *item = first; item < end; item++) {
            weight += item->weight;
            sum += item->weight * get_channel(item->colour, channel);
            low = min_int(low, get_channel(item->colour, channel));
            high = max_int(high, get_channel(item->colour, channel));
        }
        result.mean[channel] = sum / weight;
        for (const weighted_colour *item = first; item < end && low < high; item++) {
            double difference = get_channel(item->colour, channel) - result.mean[channel];
            variance += item->weight * difference * difference;
        }
        if (variance > result.variance) {
            result.variance = variance;
            result.split_channel = channel;
        }
    }
    return result;
}

// Partitions `parent` at its mean. It keeps the lower part, and the upper part is returned.
static cluster split_cluster(cluster *parent) {
    weighted_colour *middle = parent->first, *end = parent->end;
    for (weighted_colour *item = parent->first; item < end; item++) {
        if (get_channel(item->colour, parent->split_channel) >= parent->mean[parent->split_channel])
            continue;
        weighted_colour moved = *item;
        *item = *middle;
        *middle++ = moved;
    }
    *parent = make_cluster(parent->first, middle);
    return make_cluster(middle, end);
}

void quantise_colours(weighted_colour *colours, size_t count) {
    if (!count)
        return;
    cluster clusters[MAX_QUANTISED_COLOURS] = {make_cluster(colours, colours + count)};
    cluster *end = clusters + 1;
    for (; end < clusters + MAX_QUANTISED_COLOURS; end++) {
        cluster *largest = clusters;
        for (cluster *item = clusters; item < end; item++)
            largest = item->variance > largest->variance ? item : largest;
        if (largest->variance == 0)
            break;
        *end = split_cluster(largest);
    }
    for (const cluster *item = clusters; item < end; item++)
        for (weighted_colour *member = item->first; member < item->end; member++)
            member->colour =
                (karst_colour){(uint8_t)lround(item->mean[0]), (uint8_t)lround(item->mean[1]),
                               (uint8_t)lround(item->mean[2])};
}
