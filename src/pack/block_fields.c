#include "pack/block_fields.h"

#include "pack/sheet.h"

#include <string.h>

bool definition_name_is_valid(const char *name) {
    return content_name_is_valid(name) && strlen(name) <= MAX_NAME_LENGTH;
}

typedef struct tile_summary {
    const content *content;
    int first_tile;
    karst_opacity opacity;
} tile_summary;

static void add_tile(tile_summary *summary, int tile) {
    const karst_opacity needed = tile_compute_opacity(&summary->content->tiles[tile]);
    summary->opacity = needed > summary->opacity ? needed : summary->opacity;
    summary->first_tile = summary->first_tile < 0 ? tile : summary->first_tile;
}

static void add_named_tiles(tile_summary *summary, const char *const *names, int count) {
    for (int index = 0; index < count; index++) {
        const int tile = names[index] ? content_find_tile(summary->content, names[index]) : -1;
        if (tile >= 0)
            add_tile(summary, tile);
    }
}

static tile_summary summarize_shape(const content *content, const karst_shape_desc *shape) {
    tile_summary summary = {content, -1, KARST_OPAQUE};
    for (size_t case_index = 0; case_index <= shape->case_count; case_index++) {
        const karst_case_desc *item = case_index ? &shape->cases[case_index - 1] : &shape->base;
        add_named_tiles(&summary, item->tiles, KARST_FACE_COUNT);
        for (size_t index = 0; index < item->box_count; index++)
            add_named_tiles(&summary, item->boxes[index].tiles, KARST_FACE_COUNT);
        for (size_t index = 0; index < item->quad_count; index++)
            add_named_tiles(&summary, &item->quads[index].tile, 1);
    }
    return summary;
}

int shape_find_first_tile(const content *content, const karst_shape_desc *shape) {
    return summarize_shape(content, shape).first_tile;
}

karst_opacity block_compute_opacity(const content *content, const block_def *block) {
    tile_summary summary = summarize_shape(content, def_get_shape(block));
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        add_tile(&summary, block->tiles[face]);
    return summary.opacity;
}
