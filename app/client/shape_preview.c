#include "client/shape_preview.h"

#include "common/point_math.h"
#include "sim/build_description.h"
#include "sim/inventory_hook.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_VISITED_CELLS = 1 << 15,
    MAX_VISITED_ROWS = 1 << 13,
    MAX_COUNTED_ROWS = 1 << 17,
    ALL_FACES = (1 << KARST_FACE_COUNT) - 1,
    X_FACES = 1 << KARST_FACE_WEST | 1 << KARST_FACE_EAST,
};

enum { MAX_CHECKED_CHANGES = 128 };

typedef struct block_tally {
    karst_block_change changes[MAX_CHECKED_CHANGES];
    size_t count;
    int64_t changed_cell_count;
} block_tally;

typedef struct collector {
    preview *preview;
    karst_world *world;
    karst_cell origin; // stays in place when the shape is scaled down
    int32_t scale;
    bool is_full;
    block_tally tally;
} collector;

// Blocks beyond MAX_CHECKED_CHANGES are not counted. The simulation still checks them.
static void tally_block(block_tally *tally, karst_block block, int added) {
    size_t index = 0;
    while (index < tally->count && tally->changes[index].block != block)
        index++;
    if (block == KARST_AIR || index == MAX_CHECKED_CHANGES)
        return;
    tally->count += index == tally->count;
    tally->changes[index].block = block;
    tally->changes[index].added += added;
}

// An instance has no arms, so lines stand for the rails of a fence.
static void add_rails(preview *preview, const karst_build_cell *item) {
    const karst_point centre = cell_get_centre(item->cell);
    static const karst_face faces[] = {KARST_FACE_EAST, KARST_FACE_SOUTH};
    for (size_t index = 0; index < sizeof faces / sizeof *faces; index++)
        if (item->neighbour_faces >> faces[index] & 1)
            preview_add_line(preview, centre,
                             cell_get_centre(cell_offset(item->cell, faces[index], 1)),
                             PREVIEW_SELECTED);
}

// Tints a cell whose old block would hide the new one. Sides beyond MAX_PREVIEW_QUADS are dropped.
static void add_tinted_cell(preview *preview, const karst_build_cell *item) {
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        if (!(item->neighbour_faces >> face & 1))
            preview_add_side(preview, (karst_box){item->cell, item->cell}, face,
                             preview_set_alpha(
                                 item->block == KARST_AIR ? PREVIEW_REMOVED : PREVIEW_ADDED, 0.5F));
}

static bool collect_cell(void *context, const karst_build_cell *item) {
    collector *self = context;
    const int32_t scale = self->scale;
    if (scale == 1 && item->block == item->old_block)
        return true;
    self->tally.changed_cell_count++;
    tally_block(&self->tally, item->block, 1);
    tally_block(&self->tally, item->old_block, -1);
    if (item->neighbour_faces == ALL_FACES)
        return true;
    const karst_shape shape = block_get_shape(self->world, item->block);
    if (scale == 1 && (item->block == KARST_AIR || (block_is_cube(self->world, item->old_block) &&
                                                    !block_is_cube(self->world, item->block))))
        add_tinted_cell(self->preview, item);
    if (item->block == KARST_AIR)
        return true;
    const karst_cell origin = self->origin;
    const preview_block block = {
        {origin.x + (item->cell.x - origin.x) * scale, origin.y + (item->cell.y - origin.y) * scale,
         origin.z + (item->cell.z - origin.z) * scale},
        item->block,
        scale,
        .light.sky = KARST_MAX_LIGHT,
        .is_turned = shape == KARST_SHAPE_PANE && !(item->neighbour_faces & X_FACES)};
    self->is_full |= !preview_add_lit_block(self->preview, block);
    if (shape == KARST_SHAPE_FENCE && scale == 1)
        add_rails(self->preview, item);
    return scale == 1 || !self->is_full; // only the full scale is tallied
}

static karst_cell scale_cell(karst_cell cell, karst_cell origin, int32_t scale) {
    return (karst_cell){origin.x + (cell.x - origin.x) / scale,
                        origin.y + (cell.y - origin.y) / scale,
                        origin.z + (cell.z - origin.z) / scale};
}

// The result is not where the shape will be, so nothing in it may depend on the world's cells.
static karst_build_desc scale_down(karst_build_desc desc, karst_cell origin, int32_t scale) {
    desc.from = scale_cell(desc.from, origin, scale);
    desc.to = scale_cell(desc.to, origin, scale);
    desc.thickness /= scale;
    desc.roof.overhang /= scale;
    desc.mask = (karst_mask){};
    desc.has_foundation = false;
    return desc;
}

static karst_cell get_size(karst_box box) {
    return (karst_cell){box.high.x - box.low.x + 1, box.high.y - box.low.y + 1,
                        box.high.z - box.low.z + 1};
}

// Returns -1 if the shape has more than `max_row_count` rows.
static int64_t count_cells(const karst_build_desc *desc, int64_t max_row_count) {
    karst_box bounds;
    int64_t count;
    return karst_build_get_bounds(desc, &bounds, nullptr) &&
                   (int64_t)get_size(bounds).y * get_size(bounds).z <= max_row_count &&
                   karst_build_count_cells(desc, &count, nullptr)
               ? count
               : -1;
}

// Adds the blocks at the finest scale that fits. `tally` is set only if the full scale is visited.
static bool collect_blocks(preview *preview, karst_world *world, const karst_build_desc *desc,
                           karst_box bounds, block_tally *tally, karst_error *error) {
    const karst_cell origin = {bounds.low.x, desc->from.y, bounds.low.z};
    for (int32_t scale = 1; scale <= KARST_MAX_BUILD_SIZE; scale *= 2) {
        const karst_build_desc scaled = scale == 1 ? *desc : scale_down(*desc, origin, scale);
        const int64_t count = count_cells(&scaled, MAX_VISITED_ROWS);
        if (count < 0 || count > MAX_VISITED_CELLS)
            continue;
        collector collector = {preview, world, origin, .scale = scale};
        preview->block_count = preview->quad_count = preview->line_count = 0;
        if (!karst_build_visit(world, &scaled, (karst_build_visitor){collect_cell, &collector},
                               error))
            return false;
        if (scale == 1)
            *tally = collector.tally;
        if (!collector.is_full)
            break;
    }
    return true;
}

void shape_preview_build(preview *preview, const player *player, const command *command) {
    const karst_build_desc geometry = build_describe_geometry(&command->build.request);
    karst_error error;
    karst_box bounds;
    if (!karst_build_get_bounds(&geometry, &bounds, &error)) {
        preview_set_caption(preview, true, "%s", error.message);
        return;
    }
    build_description description;
    block_tally tally = {.changed_cell_count = -1};
    const bool is_valid =
        build_describe_command(&description, player, command, &error) &&
        collect_blocks(preview, player->world, &description.desc, bounds, &tally, &error) &&
        (player->creative ||
         inventory_hook_check_changes(player, tally.changes, tally.count, &error));
    preview_add_edges(preview, bounds,
                      is_valid && !command->build.request.erases ? PREVIEW_ADDED : PREVIEW_REMOVED);

    const int64_t count = tally.changed_cell_count >= 0 ? tally.changed_cell_count
                                                        : count_cells(&geometry, MAX_COUNTED_ROWS);
    char cost[32] = "";
    if (count >= 0)
        snprintf(cost, sizeof cost, " · %" PRId64 " block%s", count, count == 1 ? "" : "s");
    const karst_cell size = get_size(bounds);
    preview_set_caption(preview, !is_valid, "%d × %d, %d high%s%s", size.x, size.z, size.y,
                        is_valid ? cost : " · ", is_valid ? "" : error.message);
}
