// Searches for a new player's spawn position.
#include "base/vector.h"
#include "physics/physics.h"
#include "world/api/query.h"
#include "world/cache/chunk_cache.h"

enum {
    SEARCH_POINTS = 1500,
    MAX_CANDIDATES = 24,
    HEADROOM = 4,
    CAVE_SEARCH_HEIGHT = 64,
    MAX_SCORED_DISTANCE = 56, // cells
};

static const double SPIRAL_SPACING = 3, GOLDEN_ANGLE = 2.399963229728653, EYE_HEIGHT = 1.62;

typedef struct search {
    karst_world *world;
    world_source source;
    spawn_hint hint;
    int candidate_count;
    double best_score;
    karst_point best;
} search;

static karst_contents read_cell(search *search, int3 cell) {
    karst_contents contents = {0};
    if (box_contains(get_world_bounds(), cell))
        karst_get(search->world, cell, &contents, &search->source.failure);
    return contents;
}

static karst_shape get_shape(const search *search, karst_contents contents) {
    return karst_block_describe(search->world, contents.block)->shape;
}

// Returns whether `cell` is ground or an opaque cube, with HEADROOM cells of dry air above it.
static bool is_floor(search *search, int3 cell) {
    karst_contents floor = read_cell(search, cell);
    if (!floor.buried &&
        !(block_is_opaque(floor.block) && get_shape(search, floor) == KARST_SHAPE_CUBE))
        return false;
    for (int above = 1; above <= HEADROOM; above++) {
        karst_contents overhead = read_cell(search, int3_add(cell, (int3){0, above, 0}));
        if (overhead.buried || overhead.water || overhead.block != KARST_AIR)
            return false;
    }
    return true;
}

// Scores the view distance northwards, a new player's heading, from 0 to 1.
static double score_view(search *search, karst_point feet) {
    static const karst_point directions[] = {
        {0, 0, -1}, {-0.5, 0, -1}, {0.5, 0, -1}, {0, -0.08, -1}};
    const int count = COUNT_OF(directions);
    double total = 0;
    for (int index = 0; index < count; index++) {
        karst_ray ray = {.from = point_add(feet, (karst_point){0, EYE_HEIGHT, 0}),
                         .direction = directions[index],
                         .reach = MAX_SCORED_DISTANCE};
        karst_hit hit;
        const bool is_blocked = physics_raycast(&search->source.cells, &ray, &hit, nullptr) &&
                                hit.kind != KARST_HIT_NOTHING;
        total += is_blocked ? hit.distance / MAX_SCORED_DISTANCE : 1;
    }
    return total / count;
}

// Scores the block light above `feet` from 0 to 1, so that lit caves are preferred.
static double score_block_light(search *search, karst_point feet) {
    karst_light light = {0};
    karst_get_light(search->world, int3_add(point_to_cell(feet), (int3){0, 1, 0}), &light,
                    &search->source.failure);
    return max_int(light.red, max_int(light.green, light.blue)) / (double)KARST_MAX_LIGHT;
}

static void evaluate_candidate(search *search, int3 floor) {
    karst_point feet;
    karst_point above = point_add(cell_to_point(floor), (karst_point){0.5, 2.5, 0.5});
    if (!is_floor(search, floor) ||
        !physics_find_ground_position(&search->source.cells, above, 3, &feet))
        return;
    double score = search->hint.rule == SPAWN_NEAREST ? 1 : score_view(search, feet);
    if (search->hint.rule == SPAWN_IN_CAVE)
        score *= 0.3 + 0.7 * score_block_light(search, feet);
    if (search->candidate_count++ == 0 || score > search->best_score) {
        search->best_score = score;
        search->best = feet;
    }
}

static void evaluate_column(search *search, int3 cell) {
    int3 chunk = cell_to_chunk(cell);
    const sky_heightmap *sky =
        chunk_cache_load_sky(&search->world->cache, chunk.x, chunk.z, &search->source.failure);
    int top = sky ? sky->tops[cell.z & CHUNK_MASK][cell.x & CHUNK_MASK] : SKY_UNBLOCKED;
    if (search->hint.rule != SPAWN_IN_CAVE) {
        evaluate_candidate(search, (int3){cell.x, top, cell.z});
        return;
    }
    for (int y = min_int(cell.y + CAVE_SEARCH_HEIGHT, top - HEADROOM);
         y >= cell.y - CAVE_SEARCH_HEIGHT; y--)
        evaluate_candidate(search, (int3){cell.x, y, cell.z});
}

bool karst_world_spawn(karst_world *world, karst_point *feet, karst_error *error) {
    search search = {.world = world, .hint = recipe_get_spawn(world->definition.recipe)};
    if (world->definition.host_terrain.name)
        search.hint.rule = SPAWN_ON_SURFACE;
    search.best = search.hint.position; // the fallback if there is no floor
    const double spacing = search.hint.rule == SPAWN_NEAREST ? 1 : SPIRAL_SPACING;
    source_begin(&search.source, world, false);
    search.source.cells.progress = (karst_progress){}; // a single ray must not report progress
    for (int point = 0;
         search.hint.rule != SPAWN_EXACTLY && point < SEARCH_POINTS &&
         search.candidate_count < MAX_CANDIDATES && search.best_score < 1 &&
         !search.source.failure.status &&
         world_report_progress(world, (double)point / SEARCH_POINTS, &search.source.failure);
         point++) {
        karst_point direction = {cos(point * GOLDEN_ANGLE), 0, sin(point * GOLDEN_ANGLE)};
        evaluate_column(&search, point_to_cell(point_add(search.hint.position,
                                                         point_scale(direction, point * spacing))));
    }
    if (!source_end(&search.source, true, error))
        return false;
    *feet = search.best;
    return true;
}
