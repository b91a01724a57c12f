#include "lod/proxies.h"

#include "lod/box_fit.h"

enum { MAX_THIN_BOX_CELL_SIZE = 2 }; // trunks and posts are omitted at larger cell sizes

// Per level, the weight of the cover's colour in the terrain's. It rises as boxes are decimated.
static constexpr float COVER_TINTS[MAX_LOD_LEVEL + 1] = {0, 0, 0.15F, 0.5F, 1, 1, 1, 1};

static bool is_too_low(int top, int cell_size) { return 4 * (top + 1) < 3 * cell_size; }

static void list_cells(proxy_cache *proxy_cache, lod_palette *palette,
                       const palette_entry *template_palette, const variant *variant) {
    buffer_truncate(&proxy_cache->cells, 0);
    for (const template_cell *cell = variant->cells; cell < variant->cells + variant->cell_count;
         cell++) {
        const palette_entry *palette_entry = &template_palette[cell->palette_entry];
        if (palette_entry->target != TARGET_BLOCK &&
            is_visible_in_lod(palette, palette_entry->blocks[0]))
            BUFFER_APPEND(proxy_cell, &proxy_cache->cells,
                          (proxy_cell){{cell->x, cell->y, cell->z},
                                       get_block_appearance(palette, palette_entry->blocks[0])});
    }
}

// Computes the area and mean colour of `cells` seen from above.
static void measure_from_above(const buffer *cells, proxy *proxy) {
    enum { SIDE = 2 * MAX_TEMPLATE_RADIUS + 1 };
    uint16_t highest[SIDE][SIDE] = {0}; // one more than a cell's index
    const proxy_cell *all = BUFFER_ITEMS(proxy_cell, *cells);
    FOR_BUFFER (const proxy_cell, cell, *cells) {
        uint16_t *top = &highest[cell->at[0] + SIDE / 2][cell->at[2] + SIDE / 2];
        if (!*top || all[*top - 1].at[1] < cell->at[1])
            *top = (uint16_t)(cell - all + 1);
    }
    FOR_BUFFER (const proxy_cell, cell, *cells)
        if (highest[cell->at[0] + SIDE / 2][cell->at[2] + SIDE / 2] == cell - all + 1)
            proxy->colour = mix_colours(proxy->colour, cell->appearance.top, 1 / ++proxy->area);
}

// Returns the mean squared horizontal distance from the anchor of the cells with y from `low` to
// `high`.
static float compute_mean_square_radius(const buffer *cells, int low, int high) {
    int sum = 0, count = 0;
    FOR_BUFFER (const proxy_cell, cell, *cells)
        if (cell->at[1] >= low && cell->at[1] <= high) {
            sum += cell->at[0] * cell->at[0] + cell->at[2] * cell->at[2];
            count++;
        }
    return (float)sum / (float)max_int(count, 1);
}

// If `cells` taper upwards, as a conifer does, replaces all but the trunk with one cone in `boxes`,
// which is cheaper and more accurate than several boxes.
static void extract_cone(buffer *cells, buffer *boxes) {
    karst_box cone_bounds = {{0, INT8_MAX, 0}, {0, INT8_MIN, 0}};
    FOR_BUFFER (const proxy_cell, cell, *cells) {
        int3 at = {cell->at[0], cell->at[1], cell->at[2]};
        if (at.x || at.z || at.y > cone_bounds.low.y)
            cone_bounds = box_union(cone_bounds, (karst_box){at, at});
    }
    int3 size = box_get_extent(cone_bounds);
    int third = size.y / 3;
    if (size.y < max_int(size.x, size.z) ||
        2.5F * compute_mean_square_radius(cells, cone_bounds.high.y - third, cone_bounds.high.y) >=
            compute_mean_square_radius(cells, cone_bounds.low.y, cone_bounds.low.y + third))
        return;
    proxy_cell *all = BUFFER_ITEMS(proxy_cell, *cells);
    size_t count = BUFFER_COUNT(proxy_cell, *cells),
           trunk = cells_partition(all, count, 1, cone_bounds.low.y - 1);
    cone_bounds.high.y++; // a pyramid appears lower than the steps that it replaces
    BUFFER_APPEND(lod_box, boxes,
                  (lod_box){.cells = cone_bounds,
                            .appearance = cells_average_appearance(all + trunk, count - trunk),
                            .margin = -(float)size.x / 10,
                            .is_cone = true});
    cells->size = trunk * sizeof *all;
}

// Removes boxes too small for `cell_size`, and extends the lowest remaining box down to the ground.
static void remove_small_boxes(buffer *boxes, proxy *proxy, int cell_size) {
    lod_box *first = BUFFER_ITEMS(lod_box, *boxes) + proxy->first_box, *lowest = nullptr;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < proxy->box_count; index++) {
        int3 size = box_get_extent(first[index].cells);
        if (max_int(size.x, size.z) * MAX_THIN_BOX_CELL_SIZE < cell_size ||
            is_too_low(first[index].cells.high.y, cell_size))
            continue;
        first[kept] = first[index];
        lowest = lowest && lowest->cells.low.y <= first[kept].cells.low.y ? lowest : &first[kept];
        kept++;
    }
    if (lowest && cell_size > MAX_THIN_BOX_CELL_SIZE)
        lowest->cells.low.y = min_int(lowest->cells.low.y, 1);
    proxy->box_count = kept;
    boxes->size = (proxy->first_box + kept) * sizeof(lod_box);
}

static const proxy *get_proxy(proxy_cache *proxy_cache, const sampler *sampler,
                              lod_palette *palette, const palette_entry *template_palette,
                              const variant *variant) {
    lod_terrain *terrain = sampler->terrain;
    proxy *result =
        &proxy_cache->proxies[terrain->stack.level][variant - sampler->recipe->variants];
    if (result->known)
        return result;
    *result = (proxy){.first_box = (uint32_t)BUFFER_COUNT(lod_box, proxy_cache->boxes)};
    list_cells(proxy_cache, palette, template_palette, variant);
    measure_from_above(&proxy_cache->cells, result);
    proxy_cache->boxes.failed = false;
    extract_cone(&proxy_cache->cells, &proxy_cache->boxes);
    boxes_fit(BUFFER_ITEMS(proxy_cell, proxy_cache->cells),
              BUFFER_COUNT(proxy_cell, proxy_cache->cells), terrain->cell_size,
              (lod_box){.source = BOX_SCATTERED}, &proxy_cache->boxes);
    result->box_count = (uint32_t)BUFFER_COUNT(lod_box, proxy_cache->boxes) - result->first_box;
    if (result->box_count)
        remove_small_boxes(&proxy_cache->boxes, result, terrain->cell_size);
    result->known = !proxy_cache->cells.failed && !proxy_cache->boxes.failed;
    terrain->boxes.failed |= !result->known;
    return result;
}

// Derives cover from the rule's chance field instead of its placements, so that it is smooth and
// agrees between tiles.
static void add_cover(proxy_cache *proxy_cache, sampler *sampler, lod_palette *palette,
                      const rule *rule) {
    evaluator *evaluator = sampler->evaluator;
    if (evaluator_get_range(evaluator, rule->chance).high <= 0)
        return;
    int heights[COLUMN_COUNT];
    field_values surface = evaluator_get_values(evaluator, rule->height);
    for (int column = 0; column < COLUMN_COUNT; column++)
        heights[column] =
            (int)min_float(max_float(field_get_value(surface, column), KARST_MIN_Y), KARST_MAX_Y);
    sampler_set_heights(sampler, heights);
    field_values chances = evaluator_get_values(evaluator, rule->chance);
    field_values templates = evaluator_get_values(evaluator, rule->template);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        float chance = min_float(field_get_value(chances, column), 1);
        if (chance <= 0 || heights[column] < rule->low || heights[column] > rule->high)
            continue;
        const template *template =
            &sampler->recipe->templates[(int)field_get_value(templates, column)];
        const proxy *typical =
            get_proxy(proxy_cache, sampler, palette, template->palette, template->variants);
        proxy_cover *proxy_cover = &sampler->terrain->covers[column];
        float coverage =
            min_float(chance * typical->area / (float)(rule->spacing * rule->spacing), 1);
        if (coverage > proxy_cover->coverage)
            *proxy_cover = (struct proxy_cover){
                coverage, coverage * COVER_TINTS[sampler->terrain->stack.level], typical->colour};
    }
}

static void add_placement(lod_terrain *terrain, const placement *placement, const lod_box *boxes,
                          uint32_t count, int decimation) {
    for (const lod_box *box = boxes; box < boxes + count; box++) {
        lod_box placed = *box;
        placed.anchor = placement->anchor;
        placed.cells = box_normalize(
            (karst_box){int3_add(placement->anchor, placement_rotate(placement, box->cells.low)),
                        int3_add(placement->anchor, placement_rotate(placement, box->cells.high))});
        // A decimated proxy represents several placements, so it is widened.
        int3 size = box_get_extent(placed.cells);
        placed.margin += min_float((float)(min_int(size.x, size.z) * decimation) / 5,
                                   (float)terrain->cell_size / 4);
        BUFFER_APPEND(lod_box, &terrain->boxes, placed);
    }
}

static void add_placements(proxy_cache *proxy_cache, sampler *sampler, lod_palette *palette,
                           const rule *rule) {
    lod_terrain *terrain = sampler->terrain;
    if (is_too_low(rule->bounds.high.y, terrain->cell_size))
        return;
    int decimation = 0;
    while (2 * (rule->spacing << decimation) < 3 * terrain->cell_size)
        decimation++;
    int count = placements_sample(sampler->recipe, rule, sampler->evaluator,
                                  lod_stack_get_bounds(terrain->stack), decimation,
                                  proxy_cache->placements);
    for (const placement *placement = proxy_cache->placements;
         placement < proxy_cache->placements + count; placement++) {
        const proxy *shape =
            get_proxy(proxy_cache, sampler, palette, placement->palette, placement->variant);
        if (shape->box_count)
            add_placement(terrain, placement,
                          BUFFER_ITEMS(lod_box, proxy_cache->boxes) + shape->first_box,
                          shape->box_count, decimation);
    }
}

// Rules without a height field scatter in 3D, so their templates are underground.
static bool is_on_surface(const rule *rule) {
    return rule->height != NO_INDEX && !rule->only_replaces;
}

void proxies_add(proxy_cache *proxy_cache, sampler *sampler, lod_palette *palette) {
    const rule *rules = sampler->recipe->rules, *end = rules + sampler->recipe->rule_count;
    // Cover comes first, while the evaluator still caches the columns' y-invariant fields.
    for (const rule *rule = rules; rule < end; rule++)
        if (is_on_surface(rule))
            add_cover(proxy_cache, sampler, palette, rule);
    for (const rule *rule = rules; rule < end; rule++)
        if (is_on_surface(rule))
            add_placements(proxy_cache, sampler, palette, rule);
}
