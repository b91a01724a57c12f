#include "render/terrain/terrain_cull.h"

#include "render/view/depth_partitions.h"
#include "render/view/shadows.h"

#include <string.h>

// Maximum distance in cells that water, ground and plants extend beyond their chunk.
static const float OVERHANG = 2;

// Terrain is shaded per vertex where a cell spans fewer pixels than this and is beyond
// HAND_LIGHT_RANGE.
static const float DISTANT_CELL_PIXELS = 10, HAND_LIGHT_RANGE = 32;

// A replaced tile nearer than this many of its own cells was a placeholder, and gets no fade-out.
static const float MIN_FADE_DISTANCE_CELLS = 12;

enum { MAX_DETAIL_CELL_SIZE = 4 }; // in low-quality mode

typedef struct culler {
    frame_uniforms *frame;
    terrain_view *view;
    vec4 planes[6];
    unsigned variant;
    bool for_shadow_map, low_quality;
    float distant, max_distance; // where per-vertex shading starts, and where fog is opaque
} culler;

static uint8_t get_front_faces(const vec3 low, const vec3 high) {
    unsigned faces = 0;
    for (int axis = 0; axis < 3; axis++)
        faces |= (unsigned)((high[axis] > 0) | (low[axis] < 0) << 1) << 2 * axis;
    return (uint8_t)faces;
}

static bool contains_hidden_cell(const frame_uniforms *frame, vec3 box[2]) {
    for (int index = 0; index < frame->hidden_count; index++) {
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            float centre = frame->hidden_cells[index][axis] - frame->eye_fraction[axis] + 0.5F;
            inside = inside && centre > box[0][axis] && centre < box[1][axis];
        }
        if (inside)
            return true;
    }
    return false;
}

static float get_box_distance(vec3 box[2]) {
    vec3 nearest;
    for (int axis = 0; axis < 3; axis++)
        nearest[axis] = glm_clamp(0, box[0][axis], box[1][axis]);
    return glm_vec3_norm(nearest);
}

static bool is_in_view(culler *culler, vec3 box[2]) {
    return glm_aabb_frustum(box, culler->planes) && get_box_distance(box) < culler->max_distance;
}

static uint8_t get_box_partitions(frame_uniforms *frame, vec3 box[2]) {
    float nearest = 0, furthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        float forward = frame->ray_forward[axis];
        nearest += box[forward < 0][axis] * forward;
        furthest += box[forward >= 0][axis] * forward;
    }
    return partitions_get_overlap(nearest - 1, furthest + 1);
}

// Parts are sorted by the distance to the centre of `sort_box`. Draw order is visible where depths
// are equal, so a small offset breaks ties independently of load order.
static void add_part(culler *culler, terrain_part part, vec3 sort_box[2]) {
    frame_uniforms *frame = culler->frame;
    if (culler->for_shadow_map) {
        vec3 away;
        glm_vec3_negate_to(frame->light_direction, away);
        part.faces = get_front_faces(away, away);
        part.partitions = 1 << PARTITION_NEAR;
    } else {
        part.faces = get_front_faces(part.box[0], part.box[1]);
        part.partitions = get_box_partitions(frame, part.box);
    }
    vec3 centre;
    glm_aabb_center(sort_box, centre);
    float square = glm_vec3_distance2(centre, (vec3){0.031F, 0.017F, 0.007F});
    uint32_t key;
    memcpy(&key, &square, sizeof key); // positive floats sort like their bit patterns
    terrain_view *view = culler->view;
    view->sort_keys[0].items[view->unsorted.count] = (uint64_t)key << 32 | view->unsorted.count;
    view->unsorted.items[view->unsorted.count++] = part;
}

static bool cull_cluster_box(culler *culler, const cluster_box *cells, const vec3 position,
                             vec3 box[2]) {
    for (int axis = 0; axis < 3; axis++) {
        box[0][axis] = position[axis] + (float)cells->low[axis];
        box[1][axis] = position[axis] + (float)cells->high[axis];
    }
    return cells->low[0] <= cells->high[0] && is_in_view(culler, box);
}

static uint8_t choose_cluster_variant(const culler *culler, vec3 box[2]) {
    if (!culler->for_shadow_map && contains_hidden_cell(culler->frame, box))
        return (uint8_t)(culler->variant | WITH_HIDING);
    bool distant = !culler->variant && get_box_distance(box) > culler->distant;
    return distant ? WITH_DISTANCE : (uint8_t)culler->variant;
}

static void get_cell_position(const culler *culler, karst_cell cell, vec3 position) {
    frame_get_relative_position(culler->frame, (karst_point){cell.x, cell.y, cell.z}, position);
}

static void cull_chunk(culler *culler, terrain_chunk *chunk) {
    vec3 position, whole[2];
    get_cell_position(culler, chunk->origin, position);
    glm_vec3_subs(position, OVERHANG, whole[0]);
    glm_vec3_adds(position, KARST_CHUNK_SIZE + OVERHANG, whole[1]);
    if (!is_in_view(culler, whole))
        return;
    culler->view->meshes++;
    bool decimated =
        culler->low_quality && !culler->variant && get_box_distance(whole) > culler->distant;
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        const cluster_box *cells = &chunk->clusters.boxes[cluster];
        terrain_part part = {.chunk = chunk,
                             .visibility = &chunk->visibilities[cluster],
                             .cluster = (uint8_t)cluster,
                             .decimated = decimated};
        // A cluster with no sky light is already in shadow, so the shadow pass skips it.
        if ((culler->for_shadow_map && !cells->daylit) ||
            !cull_cluster_box(culler, cells, position, part.box))
            continue;
        part.variant = choose_cluster_variant(culler, part.box);
        add_part(culler, part, part.box);
    }
    terrain_part part = {.chunk = chunk, .variant = (uint8_t)(culler->variant & WITH_SHADOWS)};
    if (chunk->translucent_centres &&
        cull_cluster_box(culler, &chunk->translucent_box, position, part.box))
        add_part(culler, part, whole);
}

static void cull_tile(culler *culler, lod_tile *tile) {
    if (!tile->shown && (tile->fade_alpha <= 0 || culler->for_shadow_map))
        return;
    terrain_part part = {.tile = tile,
                         .clusters = tile->clusters,
                         .visibility = &tile->visibility,
                         .block = tile->block};
    vec3 position;
    get_cell_position(culler, tile->origin, position);
    lod_tile_get_box(tile, &tile->bounds, position, part.box);
    if (!is_in_view(culler, part.box))
        return;
    float distance = get_box_distance(part.box);
    if (!tile->shown && distance < MIN_FADE_DISTANCE_CELLS * (float)tile->cell_size)
        return;
    culler->view->meshes++;
    bool shadowed = culler->variant & WITH_SHADOWS && distance < MAX_SHADOW_DISTANCE;
    part.variant = culler->for_shadow_map ? WITH_DEPTH_ONLY
                   : shadowed             ? WITH_SHADOWS
                                          : WITH_DISTANCE;
    if (culler->low_quality && part.variant == WITH_DISTANCE &&
        tile->cell_size > MAX_DETAIL_CELL_SIZE)
        part.variant |= WITH_NO_DETAIL;
    if (!tile->shown)
        part.variant |= WITH_FADING;
    add_part(culler, part, part.box);
    if (tile->shown && tile->parts[KARST_FAR_WATER].count) {
        part.visibility = nullptr;
        part.variant = 0;
        add_part(culler, part, part.box);
    }
}

// A radix sort on the upper 32 bits, one byte per pass.
static void radix_sort_keys(uint64_t *sort_keys, uint64_t *scratch, size_t count) {
    for (int shift = 32; shift < 64; shift += 8) {
        uint32_t starts[UINT8_MAX + 2] = {0};
        for (size_t index = 0; index < count; index++)
            starts[(sort_keys[index] >> shift & UINT8_MAX) + 1]++;
        for (int digit = 0; digit < UINT8_MAX; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t index = 0; index < count; index++)
            scratch[starts[sort_keys[index] >> shift & UINT8_MAX]++] = sort_keys[index];
        uint64_t *sorted = scratch;
        scratch = sort_keys;
        sort_keys = sorted;
    }
}

static void distribute_parts(terrain_view *view, bool for_shadow_map) {
    radix_sort_keys(view->sort_keys[0].items, view->sort_keys[1].items, view->unsorted.count);
    for (size_t index = 0; index < view->unsorted.count; index++) {
        const terrain_part *part = &view->unsorted.items[(uint32_t)view->sort_keys[0].items[index]];
        part_list *list = !part->visibility                               ? &view->translucent
                          : part->visibility->occluded && !for_shadow_map ? &view->occluded
                                                                          : &view->visible;
        list->items[list->count++] = *part;
    }
}

static bool reserve_lists(terrain_view *view, size_t parts) {
    part_list *lists[] = {&view->visible, &view->occluded, &view->translucent, &view->unsorted};
    bool reserved =
        array_reserve(&view->sort_keys[0], parts) && array_reserve(&view->sort_keys[1], parts);
    for (size_t index = 0; index < sizeof lists / sizeof(part_list *); index++) {
        lists[index]->count = 0;
        reserved = reserved && array_reserve(lists[index], parts);
    }
    view->meshes = 0;
    return reserved;
}

bool terrain_cull(terrain *terrain, frame_uniforms *frame, unsigned variant, bool low_quality,
                  terrain_view *view) {
    if (!reserve_lists(view,
                       terrain->chunks.count * (CLUSTERS + 1) + terrain->lod.active_count * 2 + 1))
        return false;
    culler culler = {frame,
                     view,
                     .variant = variant,
                     .for_shadow_map = variant & WITH_DEPTH_ONLY,
                     .low_quality = low_quality,
                     .distant = fmaxf(1 / (DISTANT_CELL_PIXELS * fmaxf(frame->pixel_angle, 1e-6F)),
                                      HAND_LIGHT_RANGE),
                     .max_distance = frame->fade_start + 1 / fmaxf(frame->fade_rate, 1e-9F)};
    glm_frustum_planes(frame->clip_from_position, culler.planes);
    if (!culler.for_shadow_map) // the camera's far plane only ends the near partition
        glm_vec4_copy((vec4){0, 0, 0, 1}, culler.planes[GLM_FAR]);
    for (size_t index = 0; index < terrain->chunks.count; index++)
        if (terrain->chunks.items[index].shown)
            cull_chunk(&culler, &terrain->chunks.items[index]);
    for (size_t index = 0; index < terrain->lod.active_count; index++)
        cull_tile(&culler, &terrain->lod.tiles.items[index]);
    distribute_parts(view, culler.for_shadow_map);
    return true;
}

void terrain_view_free(terrain_view *view) {
    array_free(&view->visible);
    array_free(&view->occluded);
    array_free(&view->translucent);
    array_free(&view->unsorted);
    array_free(&view->sort_keys[0]);
    array_free(&view->sort_keys[1]);
}
