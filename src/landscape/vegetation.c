#include "landscape/vegetation.h"

#include "base/result.h"
#include "landscape/noise.h"
#include "landscape/tree_removal.h"
#include "terrain/placement.h"

enum { MAX_CHOICES = 8, TRUNK_SEARCH_HEIGHT = 3, ROOF_SEARCH_HEIGHT = 16 };

static const double DEFAULT_DENSITY = 0.5, DEFAULT_TREE_SPACING = 5, MAX_SLOPE = 1;

// Candidate sites in a square of the spacing, at a density of 1. Some are too near to another.
static const double SITES_PER_SQUARE = 1.5;

// Each site takes one of the choices at random.
typedef struct species {
    const char *name;
    const char *extra_soil; // the sounds of a further surface that it grows on
    int tree_count;
    tree_kind trees[MAX_CHOICES];
    const char *plants[MAX_CHOICES];
} species;

static const species all_species[] = {
    {"forest", .tree_count = 6, .trees = {OAK, OAK, OAK, BIRCH, BIRCH, GREAT_OAK}},
    {"oak", .tree_count = 1, .trees = {OAK}},
    {"great_oak", .tree_count = 1, .trees = {GREAT_OAK}},
    {"maple", .tree_count = 1, .trees = {MAPLE}},
    {"birch", .tree_count = 1, .trees = {BIRCH}},
    {"cherry", .tree_count = 1, .trees = {CHERRY}},
    {"pine", "snow", .tree_count = 1, .trees = {PINE}},
    {"snowy_pine", "snow", .tree_count = 1, .trees = {SNOWY_PINE}},
    {"acacia", "sand", .tree_count = 1, .trees = {ACACIA}},
    {"palm", "sand", .tree_count = 1, .trees = {PALM}},
    {"cactus", "sand", .tree_count = 1, .trees = {CACTUS}},
    {"meadow", .plants = {"tall_grass", "tall_grass", "tall_grass", "tall_grass", "poppy",
                          "dandelion", "cornflower", "daisy"}},
    {"grass", .plants = {"tall_grass"}},
    {"flowers", .plants = {"poppy", "dandelion", "cornflower", "daisy", "lavender"}},
    {"undergrowth", .plants = {"fern", "fern", "fern", "bush", "bush", "tall_grass", "mushroom"}},
    {"scrub", "sand", .plants = {"dry_tuft", "dry_tuft", "dead_bush"}},
    {"reeds", "sand", .plants = {"reeds"}},
};

const char *karst_species_get_name(size_t species) {
    return species < COUNT_OF(all_species) ? all_species[species].name : nullptr;
}

// ---- Sites ----

typedef struct planting {
    landform_planner *planner;
    karst_planting_desc desc; // with its defaults resolved
    const species *species;
    const recipe *trees;
    karst_block plants[MAX_CHOICES];
    int plant_count;
} planting;

static bool validate_area(karst_point at, double radius, karst_error *error) {
    if (!(radius > 0 && radius <= KARST_MAX_PLANTING_RADIUS))
        return fail(error, KARST_ERROR_ARGUMENT, "radius %g must be above 0 and at most %d", radius,
                    KARST_MAX_PLANTING_RADIUS);
    return validate_point(at, "brush position", error) && validate_cell(point_to_cell(at), error);
}

// Returns the cells of the cube around `at`, flattened to its top layer.
static karst_box get_area(karst_point at, double radius) {
    const int3 centre = point_to_cell(at);
    karst_box area = box_expand((karst_box){centre, centre}, (int)radius + 1);
    area.low.y = ++area.high.y;
    return area;
}

static bool is_in_disc(karst_point at, double radius, int3 cell) {
    const double east = cell.x + 0.5 - at.x, south = cell.z + 0.5 - at.z;
    return east * east + south * south <= radius * radius ||
           (cell.x == (int)floor(at.x) && cell.z == (int)floor(at.z));
}

// `top` is a cell of the result of get_area.
static terrain_surface find_site(landform_planner *planner, karst_point at, int3 top) {
    return survey_find_top_surface(&planner->survey, top.x, top.z, top.y,
                                   2 * (int)floor(at.y) - top.y);
}

// A material's sounds tell what it is made of, in any pack.
static bool is_fertile(const planting *planting, karst_material material) {
    const char *const soils[] = {"grass", "soil", "leaves", "mud", planting->species->extra_soil};
    const content *content = planting->planner->survey.reader.source->blocks->content;
    for (size_t index = 0; index < COUNT_OF(soils); index++)
        if (soils[index] && strcmp(content->materials[material].sounds, soils[index]) == 0)
            return true;
    return false;
}

static bool is_steep(cell_reader *reader, int3 open) {
    int gradient[AXIS_COUNT] = {};
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        gradient[face / 2] +=
            (face % 2 ? 1 : -1) * reader_get_density(reader, int3_add(open, get_face_normal(face)));
    return gradient[AXIS_X] * gradient[AXIS_X] + gradient[AXIS_Z] * gradient[AXIS_Z] >
           MAX_SLOPE * MAX_SLOPE * gradient[AXIS_Y] * gradient[AXIS_Y];
}

static bool is_suitable(const planting *planting, const terrain_surface *surface, int3 site) {
    landform_planner *planner = planting->planner;
    if (!surface->is_found || surface->is_wet)
        return false;
    const block_role role = planner_get_role(planner, site);
    if (role != ROLE_AIR && !(role == ROLE_PLANT && planting->trees))
        return false;
    // A floor may be level with the ground, and a roof may be above it.
    for (int3 cell = {site.x, site.y - 1, site.z}; cell.y < site.y + ROOF_SEARCH_HEIGHT; cell.y++)
        if (survey_classify_block(&planner->survey,
                                  reader_get_block(&planner->survey.reader, cell)) == ROLE_BUILT)
            return false;
    return planting->desc.any_surface ||
           (is_fertile(planting, surface->cover) &&
            (surface->is_block || !is_steep(&planner->survey.reader, site)));
}

// Returns whether a trunk, or for plants another plant, is within the spacing of `site`.
static bool is_crowded(const planting *planting, int3 site) {
    const double spacing = planting->desc.spacing;
    const int range = (int)ceil(spacing) - 1;
    karst_box columns = box_expand((karst_box){site, site}, range);
    columns.low.y = columns.high.y = site.y;
    FOR_BOX (column, columns) {
        const int east = column.x - site.x, south = column.z - site.z;
        if (east * east + south * south >= spacing * spacing)
            continue;
        // Every trunk has TRUNK_SEARCH_HEIGHT cells, so it is enough to read each third one.
        const int height = (int)sqrt(east * east + south * south) + 1;
        const int step = planting->trees ? TRUNK_SEARCH_HEIGHT : 1;
        for (int y = site.y - height; y < site.y + height + step; y += step)
            if (planner_get_role(planting->planner, (int3){column.x, y, column.z}) ==
                (planting->trees ? ROLE_TRUNK : ROLE_PLANT))
                return true;
    }
    return false;
}

// ---- Planting ----

static int3 get_template_cell(const placement *placement, int index) {
    const template_cell cell = placement->variant->cells[index];
    return int3_add(placement->anchor, placement_rotate(placement, (int3){cell.x, cell.y, cell.z}));
}

static bool plant_tree(const planting *planting, int3 site, uint32_t hash) {
    landform_planner *planner = planting->planner;
    const recipe *recipe = planting->trees;
    const species *species = planting->species;
    const rule *rule = &recipe->rules[species->trees[(hash >> 16) % (uint32_t)species->tree_count]];
    const template *template = &recipe->templates[(int)recipe->nodes[rule->template].bounds.low];
    const placement placement = {
        site, hash % ROTATION_COUNT, template->palette,
        &template->variants[(hash >> 2 & 0xFFF) % (uint32_t)template->variant_count]};
    const int count = placement.variant->cell_count;
    // A trunk that touched a built block could not be erased as a tree.
    for (int index = 0; index < count; index++) {
        const int3 cell = get_template_cell(&placement, index);
        const bool is_leaf =
            placement.palette[placement.variant->cells[index].palette_entry].target == TARGET_OPEN;
        FOR_BOX (neighbour, box_expand((karst_box){cell, cell}, !is_leaf))
            if (planner_get_role(planner, neighbour) == ROLE_BUILT)
                return false;
    }
    for (int index = 0; index < count; index++) {
        const int3 cell = get_template_cell(&placement, index);
        const palette_entry *entry =
            &placement.palette[placement.variant->cells[index].palette_entry];
        const block_role role = planner_get_role(planner, cell);
        const bool is_free = role == ROLE_AIR || role == ROLE_PLANT;
        if (entry->has_block &&
            (entry->target == TARGET_OPEN
                 ? is_free && reader_get_density(&planner->survey.reader, cell) > 0
                 : is_free || role == ROLE_LEAVES))
            planner_set_block(planner, cell, entry->blocks[placement.rotation]);
    }
    return true;
}

static bool plant_in_column(const planting *planting, int3 top) {
    const terrain_surface surface = find_site(planting->planner, planting->desc.at, top);
    const int3 site = {top.x, surface.y, top.z};
    if (!is_suitable(planting, &surface, site) || is_crowded(planting, site))
        return false;
    const uint32_t hash = hash_column(site.x, site.z, ~planting->desc.seed);
    if (planting->trees)
        return plant_tree(planting, site, hash);
    planner_set_block(planting->planner, site,
                      planting->plants[hash % (uint32_t)planting->plant_count]);
    return true;
}

static bool prepare_planting(planting *planting, tree_library *library, block_table *blocks,
                             karst_error *error) {
    karst_planting_desc *desc = &planting->desc;
    if (desc->species >= COUNT_OF(all_species))
        return fail(error, KARST_ERROR_ARGUMENT, "there is no species %zu", desc->species);
    if (!(desc->density >= 0 && desc->density <= 1))
        return fail(error, KARST_ERROR_ARGUMENT, "density %g must be from 0 to 1", desc->density);
    if (desc->spacing != 0 && !(desc->spacing >= 1 && desc->spacing <= KARST_MAX_PLANTING_SPACING))
        return fail(error, KARST_ERROR_ARGUMENT, "spacing %g must be from 1 to %d", desc->spacing,
                    KARST_MAX_PLANTING_SPACING);
    const species *species = planting->species = &all_species[desc->species];
    desc->density = desc->density > 0 ? desc->density : DEFAULT_DENSITY;
    if (desc->spacing == 0)
        desc->spacing = species->tree_count ? DEFAULT_TREE_SPACING : 1;
    for (int index = 0; index < MAX_CHOICES && species->plants[index]; index++)
        if (!block_table_find(blocks, species->plants[index],
                              &planting->plants[planting->plant_count++], error))
            return false;
    if (species->tree_count && !tree_library_load(library, blocks, error))
        return false;
    planting->trees = species->tree_count ? library->recipe : nullptr;
    return true;
}

// Reports the progress once for each row of chunks in `area`.
static bool report_row(landform_planner *planner, karst_box area, int3 top) {
    return top.x != area.low.x || (top.z & CHUNK_MASK) != 0 ||
           survey_report_progress(&planner->survey,
                                  (double)(top.z - area.low.z) / box_get_extent(area).z);
}

bool vegetation_plan_planting(landform_planner *planner, const karst_planting_desc *desc,
                              tree_library *library, block_table *blocks, size_t *count,
                              karst_error *error) {
    planting planting = {planner, .desc = *desc};
    if (!validate_area(desc->at, desc->radius, error) ||
        !prepare_planting(&planting, library, blocks, error))
        return false;
    const double spacing = planting.desc.spacing, density = planting.desc.density;
    const bool is_single = desc->radius <= spacing / 2;
    // Few sites are rejected at a low density, so the chance grows faster than the count does.
    const double chance = density * density * fmin(SITES_PER_SQUARE / (spacing * spacing), 1);
    const karst_box area = get_area(desc->at, desc->radius);
    *count = 0;
    FOR_BOX (top, area) {
        if (!report_row(planner, area, top))
            return false;
        if (is_in_disc(desc->at, is_single ? 0 : desc->radius, top) &&
            (is_single || hash_to_fraction(hash_column(top.x, top.z, desc->seed)) < chance))
            *count += plant_in_column(&planting, top);
    }
    return true;
}

bool vegetation_plan_removal(landform_planner *planner, karst_point at, double radius,
                             size_t *count, karst_error *error) {
    if (!validate_area(at, radius, error))
        return false;
    const karst_box area = get_area(at, radius);
    *count = 0;
    FOR_BOX (top, area) {
        if (!report_row(planner, area, top))
            return false;
        const terrain_surface surface =
            is_in_disc(at, radius, top) ? find_site(planner, at, top) : (terrain_surface){};
        const int3 site = {top.x, surface.y, top.z};
        if (surface.is_found && planner_get_role(planner, site) == ROLE_PLANT) {
            planner_set_block(planner, site, KARST_AIR);
            ++*count;
        } else if (surface.is_found) {
            *count += remove_tree(planner, site);
        }
    }
    return true;
}
