#include "landscape/path.h"

#include "base/result.h"
#include "landscape/bridge.h"
#include "landscape/noise.h"
#include "landscape/tree_removal.h"

// Distances in cells. The surface is level for a shoulder beyond the paving, because it is
// interpolated between the centres of columns.
static const double DEFAULT_WIDTH = 5, SHOULDER_WIDTH = 0.75, BANK_FADE_WIDTH = 4;
static const double DECK_CLEARANCE = 0.07, RIVER_FLOOR_HALF_WIDTH = 0.75, TUNNEL_MARGIN = 4;

typedef struct path_planner {
    landform_planner *planner;
    karst_path_desc path; // with its defaults resolved
    route route;
    bridge_style style;
    hash_table tiles;
    buffer segments; // uint32_t: the first stations of those near the current tile
    cross_section sections[DRAFT_SIDE][DRAFT_SIDE];
} path_planner;

static double get_level_half_width(const path_planner *plan) {
    return plan->path.width / 2 + (plan->path.kind == KARST_PATH_RIVER ? 0 : SHOULDER_WIDTH);
}

// A minimum whose corner is rounded over `radius`.
static double get_smooth_minimum(double a, double b, double radius) {
    const double overlap = radius - fabs(a - b);
    return fmin(a, b) - (overlap > 0 ? overlap * overlap / (4 * radius) : 0);
}

// Returns the height of the bank at `beside` cells from the level part, where the terrain has
// `old_height`.
static double get_bank_height(const cross_section *section, double old_height, double beside,
                              bool cuts, bool fills) {
    // Next to the path, only its nearest point counts. Further out, every part of it does, so that
    // the banks between the legs of a hairpin are continuous.
    const double blend = fmin(beside / 2, 1), rise = get_bank_rise(beside);
    double lowest = section->lowest,
           highest = mix_reals(section->height + rise, section->highest, blend);
    if (!section->station->is_span)
        lowest = mix_reals(section->height - rise, fmax(lowest, section->height - rise), blend);
    if (lowest > highest)
        lowest = highest = (lowest + highest) / 2;
    const double rounding = fmin(rise, 1.5);
    double height = old_height;
    if (cuts)
        height = get_smooth_minimum(height, highest, rounding);
    if (fills)
        height = -get_smooth_minimum(-height, -lowest, rounding);
    return mix_reals(old_height, height,
                     apply_smoothstep(BANK_WIDTH, BANK_WIDTH - BANK_FADE_WIDTH, beside));
}

static void pave_column(const path_planner *plan, draft_column *column) {
    column->graded.is_paved = column->has_cover = true;
    column->graded.cover = plan->planner->landform.paving;
}

static double grade_river(const path_planner *plan, const cross_section *section,
                          draft_column *column) {
    const double old_height = column->surface.height, half_width = plan->path.width / 2;
    // The source is closed, and the mouth is open.
    const bool is_beyond_mouth = section->overshoot > 0 && section->station != plan->route.stations;
    const double lateral = is_beyond_mouth ? section->lateral : section->distance;
    if (lateral > half_width)
        return get_bank_height(section, old_height, section->distance - half_width, true, false);
    const double across =
        fmax(lateral - RIVER_FLOOR_HALF_WIDTH, 0) / (half_width - RIVER_FLOOR_HALF_WIDTH);
    const double bed = section->height - plan->path.height * (1 - across * (0.3 + 0.7 * across));
    if (is_beyond_mouth)
        return fmin(old_height, bed + get_bank_rise(section->overshoot));
    pave_column(plan, column);
    return fmin(bed, old_height);
}

static double grade_road(const path_planner *plan, const cross_section *section,
                         draft_column *column) {
    const double old_height = column->surface.height;
    const bool is_tunnel = plan->path.kind == KARST_PATH_TUNNEL;
    const double aside = fmax(section->lateral - get_level_half_width(plan), 0);
    const double beside = sqrt(aside * aside + section->overshoot * section->overshoot);
    if (section->station->is_span) {
        const double height = get_bank_height(section, old_height, beside, true, true);
        const bool is_under_blocks = plan->style.deck &&
                                     section->lateral <= plan->style.half_width &&
                                     section->overshoot <= 0.5;
        if (!is_under_blocks)
            return height;
        // Ground at the level of the deck's top would flicker against it.
        column->graded.is_paved = height > section->height - 1;
        return fmin(height, section->height - DECK_CLEARANCE);
    }
    if (beside > 0)
        return get_bank_height(section, old_height, beside, !is_tunnel, true);
    if (is_tunnel && old_height > section->height)
        return old_height;
    column->graded.is_paved = true;
    if (section->lateral <= plan->path.width / 2)
        pave_column(plan, column);
    return section->height;
}

static void draft_path_column(const path_planner *plan, const cross_section *section, int3 cell,
                              draft_column *column) {
    *column = (draft_column){};
    if (!section->station)
        return;
    cell.y = (int)floor(section->height + 0.5);
    column->surface = survey_find_near_surface(&plan->planner->survey, cell, MAX_SURFACE_DISTANCE);
    if (column->surface.is_found) {
        const double height = plan->path.kind == KARST_PATH_RIVER
                                  ? grade_river(plan, section, column)
                                  : grade_road(plan, section, column);
        const bool is_changed =
            column->graded.is_paved || fabs(height - column->surface.height) > 0.02;
        column->graded.height = (float)(is_changed ? height : column->surface.height);
    }
    const double edge_distance = section->distance - plan->path.width / 2;
    if (section->station->is_span) {
        bridge_draft_column(&plan->style, section, column);
    } else if (plan->path.kind == KARST_PATH_TUNNEL && edge_distance < TUNNEL_MARGIN) {
        column->graded.structure = STRUCTURE_TUNNEL;
        column->graded.floor = (float)section->height;
        column->graded.edge_distance = (float)edge_distance;
    }
}

// Returns the chunk columns whose drafts the segment that starts at `station` can affect.
static karst_box get_segment_tiles(const path_planner *plan, const route_station *station) {
    const karst_box cells = box_normalize(
        (karst_box){point_to_cell(station[0].position), point_to_cell(station[1].position)});
    karst_box tiles =
        box_to_chunks(box_expand(cells, (int)get_level_half_width(plan) + BANK_WIDTH + 2));
    tiles.low.y = tiles.high.y = 0;
    return tiles;
}

static void plan_tile(path_planner *plan, int3 tile) {
    landform_planner *planner = plan->planner;
    buffer_clear(&plan->segments);
    for (uint32_t index = 0; index + 1 < plan->route.count; index++)
        if (box_contains(get_segment_tiles(plan, &plan->route.stations[index]), tile))
            BUFFER_APPEND(uint32_t, &plan->segments, index);
    planner->is_out_of_memory |= plan->segments.failed;
    for (int z = 0; z < DRAFT_SIDE; z++)
        for (int x = 0; x < DRAFT_SIDE; x++) {
            const int3 cell = get_draft_cell(tile, x, z);
            plan->sections[z][x] = measure_cross_section(
                &plan->route, BUFFER_ITEMS(uint32_t, plan->segments),
                BUFFER_COUNT(uint32_t, plan->segments), get_level_half_width(plan), cell);
            draft_path_column(plan, &plan->sections[z][x], cell, &planner->draft[z][x]);
        }
    remove_undermined_trees(planner, tile);
    bridge_plan_blocks(planner, &plan->style, tile, plan->sections);
    planner_add_tile(planner, tile);
}

static bool plan_tiles(path_planner *plan, karst_error *error) {
    for (size_t index = 0; index + 1 < plan->route.count; index++) {
        const karst_box tiles = get_segment_tiles(plan, &plan->route.stations[index]);
        FOR_BOX (tile, tiles)
            hash_table_insert(&plan->tiles, &tile);
    }
    if (plan->tiles.keys.failed)
        return fail_memory(error);
    for (uint32_t index = 0; index < plan->tiles.count; index++) {
        plan_tile(plan, BUFFER_ITEMS(int3, plan->tiles.keys)[index]);
        if (!survey_report_progress(&plan->planner->survey, (double)index / plan->tiles.count))
            return false;
    }
    return true;
}

static karst_path_desc resolve_defaults(karst_path_desc path) {
    path.width = path.width > 0 ? path.width : DEFAULT_WIDTH;
    if (path.height == 0)
        path.height = path.kind == KARST_PATH_RIVER ? clamp_real(0.3 * path.width, 1, 4)
                                                    : fmax(0.8 * path.width, 4);
    path.material = path.material ? path.material : "gravel";
    path.block = path.kind == KARST_PATH_BRIDGE ? path.block : KARST_AIR;
    return path;
}

bool path_plan(landform_planner *planner, const karst_path_desc *desc, block_table *blocks,
               karst_error *error) {
    if (!validate_path(desc, error))
        return false;
    path_planner *plan = heap_allocate_zeroed(planner->heap, 1, sizeof *plan);
    if (!plan)
        return fail_memory(error);
    plan->planner = planner;
    plan->path = resolve_defaults(*desc);
    plan->route.storage.heap = plan->segments.heap = planner->heap;
    plan->tiles = hash_table_make(planner->heap, sizeof(int3));
    planner->landform.tunnel_radius = (float)plan->path.width / 2;
    planner->landform.tunnel_height = (float)plan->path.height;
    const bool ok =
        planner_find_material(planner, plan->path.material, &planner->landform.paving, error) &&
        bridge_choose_style(&plan->style, &plan->path, blocks, error) &&
        route_build(&plan->route, &plan->path, &planner->survey, error) && plan_tiles(plan, error);
    buffer_free(&plan->route.storage);
    buffer_free(&plan->segments);
    hash_table_free(&plan->tiles);
    heap_free(plan);
    return ok;
}
