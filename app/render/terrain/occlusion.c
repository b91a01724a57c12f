#include "render/terrain/occlusion.h"

#include "render/view/screen_bounds.h"

#include <string.h>

// In pixels. Tiles are wider than high, because distant terrain forms thin horizontal strips.
enum { LANES = 4, TILE_WIDTH = 2 * LANES, TILE_HEIGHT = 4, BAND = 6 * TILE_HEIGHT };
enum { CLEARED = (1 << 24) - 1 }; // the maximum depth

enum { COARSE_ROWS = 4 }; // tile rows merged into one row of `coarse`

typedef uint32_t words __attribute__((vector_size(4 * LANES)));
typedef int32_t signed_words __attribute__((vector_size(4 * LANES)));
typedef float floats __attribute__((vector_size(4 * LANES)));

// Depths are floats, which hold 24 bits exactly and have a 4-lane maximum on every processor.
static float max_depth(float one, float other) { return one > other ? one : other; }

static float reduce_max_depth(const float lanes[LANES]) {
    return max_depth(max_depth(lanes[0], lanes[1]), max_depth(lanes[2], lanes[3]));
}

// Uses a per-byte maximum, which is one instruction on every processor. The result is a
// conservative bound on the maximum depth, and usually a tight one.
static float get_tile_max_depth(const uint32_t *pixels, size_t stride) {
    uint8_t bytes[TILE_WIDTH * sizeof *pixels];
    memcpy(bytes, pixels, sizeof bytes);
    for (size_t row = 1; row < TILE_HEIGHT; row++) {
        const uint8_t *above = (const uint8_t *)(pixels + row * stride);
        for (size_t at = 0; at < sizeof bytes; at++)
            bytes[at] = above[at] > bytes[at] ? above[at] : bytes[at];
    }
    words halves[2];
    memcpy(halves, bytes, sizeof halves);
    vec4 depths[2];
    for (int half = 0; half < 2; half++) {
        floats converted = __builtin_convertvector((signed_words)(halves[half] >> 8), floats);
        memcpy(depths[half], &converted, sizeof converted);
    }
    glm_vec4_maxv(depths[0], depths[1], depths[0]);
    return reduce_max_depth(depths[0]);
}

// Builds the coarse level, so that testing a tall box reads few rows.
static void build_coarse_level(occlusion_map *map) {
    size_t columns = (size_t)map->columns;
    for (size_t row = 0; row + COARSE_ROWS <= (size_t)map->rows; row += COARSE_ROWS) {
        const float *tiles = map->max_depths.items + row * columns;
        float *merged = map->coarse.items + row / COARSE_ROWS * columns;
        memcpy(merged, tiles, columns * sizeof *merged);
        for (size_t above = 1; above < COARSE_ROWS; above++)
            for (size_t column = 0; column < columns; column++)
                merged[column] = max_depth(merged[column], tiles[above * columns + column]);
    }
}

static bool read_depth_buffer(occlusion_map *map, int width, int height) {
    map->columns = (width + TILE_WIDTH - 1) / TILE_WIDTH;
    map->rows = (height + TILE_HEIGHT - 1) / TILE_HEIGHT;
    glm_vec2_copy((vec2){(float)width / TILE_WIDTH, (float)height / TILE_HEIGHT},
                  map->tiles_across);
    size_t columns = (size_t)map->columns, stride = columns * TILE_WIDTH;
    if (!array_reserve(&map->max_depths, columns * (size_t)map->rows) ||
        !array_reserve(&map->coarse, columns * (size_t)map->rows / COARSE_ROWS) ||
        !array_reserve(&map->band, stride * BAND))
        return false;

    // Tiles that extend past the window read zeros or an earlier band, which is conservative.
    memset(map->band.items, 0, stride * BAND * sizeof(uint32_t));
    glPixelStorei(GL_PACK_ROW_LENGTH, (GLint)stride);
    float *tile = map->max_depths.items;
    for (int y = 0; y < height; y += TILE_HEIGHT) {
        if (y % BAND == 0)
            glReadPixels(0, y, width, height - y < BAND ? height - y : BAND, GL_DEPTH_COMPONENT,
                         GL_UNSIGNED_INT, map->band.items);
        const uint32_t *row = map->band.items + (size_t)(y % BAND) * stride;
        for (size_t column = 0; column < columns; column++)
            *tile++ = get_tile_max_depth(row + column * TILE_WIDTH, stride);
    }
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    build_coarse_level(map);
    return true;
}

static int get_tile_index(float position, float across, int count) {
    return (int)glm_clamp((position + 1) / 2 * across, 0, (float)count - 1);
}

static float get_row_max_depth(const float *tiles, int count) {
    if (count < LANES)
        return max_depth(max_depth(tiles[0], tiles[count / 2]), tiles[count - 1]);
    float columns[LANES];
    memcpy(columns, tiles + count - LANES, sizeof columns);
    for (int first = 0; first < count - LANES; first += LANES)
        for (int lane = 0; lane < LANES; lane++)
            columns[lane] = max_depth(columns[lane], tiles[first + lane]);
    return reduce_max_depth(columns);
}

// Returns true only if all of `box` is occluded.
static bool is_box_occluded(const occlusion_map *map, frame_uniforms *frame, vec3 box[2]) {
    screen_bounds bounds;
    if (!compute_screen_bounds(frame, box, &bounds))
        return false;
    float nearest = (float)(bounds.depth * CLEARED);
    int left = get_tile_index(bounds.low[0], map->tiles_across[0], map->columns);
    int right = get_tile_index(bounds.high[0], map->tiles_across[0], map->columns);
    int bottom = get_tile_index(bounds.low[1], map->tiles_across[1], map->rows);
    for (int end = get_tile_index(bounds.high[1], map->tiles_across[1], map->rows) + 1;
         end > bottom;) {
        bool is_coarse = end % COARSE_ROWS == 0 && end - COARSE_ROWS >= bottom;
        end -= is_coarse ? COARSE_ROWS : 1;
        const float *row = is_coarse ? &map->coarse.items[end / COARSE_ROWS * map->columns]
                                     : &map->max_depths.items[end * map->columns];
        if (get_row_max_depth(row + left, right - left + 1) >= nearest)
            return false;
    }
    return true;
}

static void remove_occluded_parts(const occlusion_map *map, frame_uniforms *frame,
                                  part_list *parts) {
    size_t kept = 0;
    for (terrain_part *part = parts->items; part < parts->items + parts->count; part++) {
        bool occluded = is_box_occluded(map, frame, part->box);
        if (part->visibility)
            part->visibility->occluded = occluded;
        if (!occluded)
            parts->items[kept++] = *part;
    }
    parts->count = kept;
}

// Returns the `candidates` that are occluded or empty.
static lod_cluster_set find_occluded_clusters(const occlusion_map *map, frame_uniforms *frame,
                                              const lod_tile *tile, unsigned candidates) {
    vec3 origin, box[2];
    frame_get_relative_position(
        frame, (karst_point){tile->origin.x, tile->origin.y, tile->origin.z}, origin);
    unsigned occluded = candidates;
    for (unsigned rest = candidates & tile->clusters->filled; rest; rest &= rest - 1) {
        int cluster = __builtin_ctz(rest);
        lod_tile_get_box(tile, &tile->clusters->bounds[cluster], origin, box);
        occluded ^= (unsigned)!is_box_occluded(map, frame, box) << cluster;
    }
    return (lod_cluster_set)occluded;
}

void occlusion_defer_clusters(terrain_view *view) {
    for (terrain_part *part = view->visible.items; part < view->visible.items + view->visible.count;
         part++)
        if (part->clusters)
            part->skipped = part->tile->occluded_clusters;
}

static void skip_occluded_clusters(const occlusion_map *map, frame_uniforms *frame,
                                   part_list *parts) {
    for (terrain_part *part = parts->items; part < parts->items + parts->count; part++)
        if (part->clusters)
            part->skipped = part->tile->occluded_clusters =
                find_occluded_clusters(map, frame, part->tile, ALL_LOD_CLUSTERS);
}

static void retest_clusters(const occlusion_map *map, frame_uniforms *frame, terrain_part part,
                            bool is_due, part_list *pending) {
    lod_cluster_set occluded = part.tile->occluded_clusters =
        find_occluded_clusters(map, frame, part.tile, is_due ? ALL_LOD_CLUSTERS : part.skipped);
    unsigned reappeared = part.skipped & ~occluded;
    part.skipped = (lod_cluster_set)(ALL_LOD_CLUSTERS & ~reappeared);
    if (reappeared)
        pending->items[pending->count++] = part;
}

// Parts that are already drawn are retested only every few frames.
static void retest_visible_parts(const occlusion_map *map, frame_uniforms *frame,
                                 terrain_view *view) {
    const part_list *parts = &view->visible;
    for (const terrain_part *part = parts->items; part < parts->items + parts->count; part++) {
        __builtin_prefetch(part->visibility);
        if (part->clusters) {
            __builtin_prefetch(part->tile);
            prefetch(part->clusters, offsetof(lod_clusters, starts));
        }
    }
    for (size_t index = 0; index < parts->count; index++) {
        terrain_part *part = &parts->items[index];
        visibility *visibility = part->visibility;
        if (part->clusters)
            retest_clusters(map, frame, *part, !visibility->retest_countdown, &view->occluded);
        if (visibility->retest_countdown) {
            visibility->retest_countdown--;
        } else {
            visibility->occluded = is_box_occluded(map, frame, part->box);
            visibility->retest_countdown = visibility->occluded ? 0 : (uint8_t)(2 + index % 3);
        }
    }
}

bool occlusion_cull(occlusion_map *map, frame_uniforms *frame, terrain_view *view) {
    if (!read_depth_buffer(map, (int)frame->window_size[0], (int)frame->window_size[1]))
        return false;
    remove_occluded_parts(map, frame, &view->occluded);
    skip_occluded_clusters(map, frame, &view->occluded);
    retest_visible_parts(map, frame, view);
    remove_occluded_parts(map, frame, &view->translucent);
    return true;
}

float occlusion_get_covered_fraction(const occlusion_map *map) {
    int tile = 0;
    while (tile < map->rows * map->columns && map->max_depths.items[tile] < CLEARED)
        tile++;
    int rows = tile / map->columns;
    return fminf((float)rows / map->tiles_across[1], 1);
}

void occlusion_free(occlusion_map *map) {
    array_free(&map->max_depths);
    array_free(&map->coarse);
    array_free(&map->band);
}
