#include "landscape/bridge.h"

#include "base/result.h"
#include "landscape/noise.h"
#include "landscape/tree_removal.h"

#include <stdio.h>

// Distances in cells.
static const double GROUND_DECK_THICKNESS = 2, PIER_HALF_LENGTH = 1.25, POST_HALF_LENGTH = 0.6;
static const double MAX_ARCH_RISE = 6, STRUCTURE_MARGIN = 4;

// Sets `block` to the block whose name is the first `length` bytes of `prefix` and then `suffix`,
// if there is one and `block` is still air.
static bool find_relative(block_table *blocks, const char *prefix, size_t length,
                          const char *suffix, karst_block *block, karst_error *error) {
    char name[256];
    snprintf(name, sizeof name, "%.*s%s", (int)length, prefix, suffix);
    return *block || !content_find_block(blocks->content, name) ||
           block_table_find(blocks, name, block, error);
}

bool bridge_choose_style(bridge_style *style, const karst_path_desc *path, block_table *blocks,
                         karst_error *error) {
    const bool has_railings = path->kind == KARST_PATH_BRIDGE && !path->omit_railings;
    *style = (bridge_style){.half_width = path->width / 2 + has_railings + (path->block ? 0 : 0.5),
                            .deck = path->block,
                            .has_arches = !path->omit_piers};
    const block_variant *deck = block_table_get_variant(blocks, path->block);
    if (path->block && !variant_is_cube(deck))
        return fail(error, KARST_ERROR_ARGUMENT, "a bridge is built of a cube, which '%s' is not",
                    deck->text);
    const char *name = deck->info.base_name;
    const size_t length = strlen(name);
    const char *planks = strstr(name, "planks");
    if (planks) {
        const size_t wood_length = (size_t)(planks - name);
        style->has_arches = false;
        if (!find_relative(blocks, name, wood_length, "log", &style->post, error) ||
            !find_relative(blocks, name, wood_length, "fence", &style->railing, error))
            return false;
    }
    if (!find_relative(blocks, name, length, "_slab", &style->slab, error) ||
        !find_relative(blocks, name, length, "_wall", &style->railing, error) ||
        !find_relative(blocks, "", 0, "fence", &style->railing, error))
        return false;
    style->railing = has_railings ? style->railing : KARST_AIR;
    return true;
}

// Returns how far an elliptical arch hangs below the deck's underside.
static double get_arch_depth(const bridge_style *style, const cross_section *section) {
    const double half_opening = section->station->half_bay - PIER_HALF_LENGTH;
    if (!style->has_arches || half_opening < 1 || section->station->gap > MAX_SURFACE_DISTANCE)
        return 0;
    const double from_crown =
        clamp_real((section->station->half_bay - section->support_distance) / half_opening, 0, 1);
    return fmin(0.9 * half_opening, MAX_ARCH_RISE) * (1 - sqrt(1 - from_crown * from_crown));
}

// An abutment under an arch is a pier too.
static bool has_pier(const bridge_style *style, const cross_section *section,
                     const draft_column *column) {
    return column->surface.is_found && (section->station->is_near_pier || style->has_arches);
}

void bridge_draft_column(const bridge_style *style, const cross_section *section,
                         draft_column *column) {
    const double edge_distance = section->distance - style->half_width;
    if (style->deck || edge_distance > STRUCTURE_MARGIN)
        return;
    graded_column *graded = &column->graded;
    graded->structure = STRUCTURE_DECK;
    graded->floor = (float)section->height;
    graded->edge_distance = (float)edge_distance;
    graded->underside =
        (float)(section->height - GROUND_DECK_THICKNESS - get_arch_depth(style, section));
    graded->pier_distance =
        has_pier(style, section, column)
            ? (float)fmax(section->support_distance - PIER_HALF_LENGTH, edge_distance)
            : INFINITY;
}

static void set_unless_built(landform_planner *planner, int3 cell, karst_block block) {
    if (planner_get_role(planner, cell) != ROLE_BUILT)
        planner_set_block(planner, cell, block);
}

// A railing stands on each column with a neighbour beside the deck. Diagonal neighbours count, so
// that the railings of a curve connect.
static bool is_on_edge(const cross_section sections[DRAFT_SIDE][DRAFT_SIDE], int x, int z,
                       double half_width) {
    for (int index = 0; index < 9; index++)
        if (sections[z + index / 3 - 1][x + index % 3 - 1].lateral > half_width)
            return true;
    return false;
}

// Plans one column of a deck of blocks, and returns the y above it.
static int plan_deck_column(landform_planner *planner, const bridge_style *style,
                            const cross_section *section, const draft_column *column, int3 cell,
                            bool is_edge) {
    const int half_cells =
        style->slab ? (int)floor(2 * section->height + 0.5) : 2 * (int)floor(section->height + 0.5);
    const int top = half_cells >> 1;
    int bottom = top - 1 - (int)(get_arch_depth(style, section) + 0.5);
    const bool is_pier = has_pier(style, section, column) &&
                         (style->post ? is_edge && section->support_distance <= POST_HALF_LENGTH
                                      : section->support_distance <= PIER_HALF_LENGTH);
    if (column->surface.is_found) {
        const int foot = (int)floor(fmin(column->surface.height, column->graded.height)) - 1;
        bottom = min_int(is_pier ? foot : max_int(bottom, foot), top - 1);
    }
    for (cell.y = bottom; cell.y < top; cell.y++)
        set_unless_built(planner, cell,
                         style->post && cell.y < top - 1 ? style->post : style->deck);
    if (half_cells & 1)
        set_unless_built(planner, cell, is_edge && style->railing ? style->deck : style->slab);
    return top + (half_cells & 1);
}

// Removes the trees and leaves that are in the way of the deck whose top is at `cell`.
static void clear_headroom(landform_planner *planner, int3 cell) {
    const int end = cell.y + PAVED_HEADROOM;
    for (cell.y--; cell.y < end; cell.y++) {
        remove_tree(planner, cell);
        const block_role role = planner_get_role(planner, cell);
        if (role == ROLE_LEAVES || role == ROLE_PLANT)
            planner_set_block(planner, cell, KARST_AIR);
    }
}

void bridge_plan_blocks(landform_planner *planner, const bridge_style *style, int3 tile,
                        const cross_section sections[DRAFT_SIDE][DRAFT_SIDE]) {
    const double half_width = style->half_width - (style->deck ? 0 : 0.5);
    for (int z = 1; z <= CHUNK_SIZE; z++)
        for (int x = 1; x <= CHUNK_SIZE; x++) {
            const cross_section *section = &sections[z][x];
            if (!section->station || !section->station->is_span || section->lateral > half_width ||
                section->overshoot > 0.5)
                continue;
            const bool is_edge = is_on_edge(sections, x, z, half_width);
            int3 cell = get_draft_cell(tile, x, z);
            cell.y = (int)floor(section->height + 0.1);
            clear_headroom(planner, cell);
            if (style->deck)
                cell.y =
                    plan_deck_column(planner, style, section, &planner->draft[z][x], cell, is_edge);
            if (is_edge && style->railing)
                set_unless_built(planner, cell, style->railing);
        }
}
