#include "render/terrain/occlusion_queries.h"

#include "render/view/screen_bounds.h"

enum {
    GROUP_PARTS = 32,  // occluded parts per query, since each adds draw calls
    MAX_RETESTS = 256, // visible parts queried individually per frame
    RETEST_INTERVAL_FRAMES = 16,
};

static void collect_results(occlusion_queries *queries) {
    for (; queries->completed != queries->issued; queries->completed++) {
        uint32_t ring_index = (queries->completed + 1) % QUERY_RING;
        GLuint value;
        glGetQueryObjectuiv(queries->ring[ring_index], GL_QUERY_RESULT_AVAILABLE, &value);
        if (!value)
            break;
        glGetQueryObjectuiv(queries->ring[ring_index], GL_QUERY_RESULT, &value);
        queries->passed[ring_index] = value;
    }
}

static void apply_results(const occlusion_queries *queries, const part_list *parts) {
    for (size_t index = 0; index < parts->count; index++) {
        visibility *visibility = parts->items[index].visibility;
        uint32_t age = queries->issued - visibility->query_id;
        if (!visibility->query_id || age < queries->issued - queries->completed)
            continue;
        if (age < QUERY_RING)
            visibility->occluded = !queries->passed[visibility->query_id % QUERY_RING];
        if (visibility->occluded)
            visibility->retest_countdown =
                0; // retest it individually when its group is next visible
        visibility->query_id = 0;
    }
}

// A box that crosses the near plane covers the whole window at depth 0.
static bool add_screen_bounds(markers *markers, frame_uniforms *frame, terrain_part *part) {
    screen_bounds bounds = {{-1, -1}, {1, 1}, 0};
    compute_screen_bounds(frame, part->box, &bounds);
    vec4 clips[FACE_VERTICES];
    for (int corner = 0; corner < FACE_VERTICES; corner++)
        glm_vec4_copy((vec4){corner == 1 || corner == 2 ? bounds.high[0] : bounds.low[0],
                             corner < 2 ? bounds.low[1] : bounds.high[1],
                             (float)(bounds.depth * 2 - 1), 1},
                      clips[corner]);
    return markers_add_face(markers, clips, (scene_colour){0});
}

static bool has_free_query(const occlusion_queries *queries) {
    return queries->issued - queries->completed < QUERY_RING - 1;
}

// Issues one query for `count` parts, whose screen bounds start at `first_face`.
static void issue_query(occlusion_queries *queries, const terrain_part *parts, size_t count,
                        size_t first_face) {
    GLuint *query = &queries->ring[++queries->issued % QUERY_RING];
    if (!*query)
        glGenQueries(1, query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, *query);
    glDrawArrays(GL_TRIANGLES, (GLint)(first_face * FACE_INDICES), (GLsizei)(count * FACE_INDICES));
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    for (const terrain_part *part = parts; part < parts + count; part++)
        if (part->visibility && !part->visibility->query_id)
            part->visibility->query_id = queries->issued;
}

static size_t get_group_size(const part_list *parts, size_t first) {
    return parts->count - first < GROUP_PARTS ? parts->count - first : GROUP_PARTS;
}

// Returns the number of `view->occluded` parts that were queried.
static size_t issue_queries(occlusion_queries *queries, const terrain_view *view) {
    const part_list *occluded = &view->occluded, *visible = &view->visible;
    size_t queried = 0;
    for (; queried < occluded->count && has_free_query(queries);
         queried += get_group_size(occluded, queried))
        issue_query(queries, occluded->items + queried, get_group_size(occluded, queried), queried);
    for (size_t index = 0; index < visible->count && has_free_query(queries); index++)
        issue_query(queries, visible->items + index, 1, occluded->count + index);
    if (view->translucent.count && has_free_query(queries)) {
        issue_query(queries, view->translucent.items, view->translucent.count,
                    occluded->count + visible->count);
        queries->translucent = queries->ring[queries->issued % QUERY_RING];
    }
    return queried;
}

// Keeps only the parts that are due for a retest.
static void select_retests(part_list *visible) {
    size_t kept = 0;
    for (size_t index = 0; index < visible->count; index++) {
        visibility *visibility = visible->items[index].visibility;
        if (visibility->retest_countdown) {
            visibility->retest_countdown--;
        } else if (kept < MAX_RETESTS && !visibility->query_id && !visibility->occluded) {
            visibility->retest_countdown = RETEST_INTERVAL_FRAMES;
            visible->items[kept++] = visible->items[index];
        }
    }
    visible->count = kept;
}

static bool add_list_screen_bounds(markers *markers, frame_uniforms *frame,
                                   const part_list *parts) {
    bool added = true;
    for (size_t index = 0; index < parts->count; index++)
        added &= add_screen_bounds(markers, frame, &parts->items[index]);
    return added;
}

bool queries_draw_occluded(occlusion_queries *queries, terrain_batcher *batcher, markers *markers,
                           frame_uniforms *frame, terrain_view *view) {
    collect_results(queries);
    apply_results(queries, &view->visible);
    apply_results(queries, &view->occluded);
    select_retests(&view->visible);
    bool added = add_list_screen_bounds(markers, frame, &view->occluded) &&
                 add_list_screen_bounds(markers, frame, &view->visible) &&
                 add_list_screen_bounds(markers, frame, &view->translucent);
    markers_upload(markers);
    if (!added)
        return false;

    shader_use(batcher->shaders, SHADER_MARKER, 0);
    glDepthRange(0, 1);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    uint32_t query_id = queries->issued;
    size_t queried = issue_queries(queries, view);
    batcher->stats.draw_calls += queries->issued - query_id;
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);

    // The GPU waits for each query result, so the number of triangles drawn is unknown here.
    size_t triangles = batcher->stats.triangles;
    const part_list *occluded = &view->occluded;
    for (size_t first = 0; first < queried; first += GROUP_PARTS) {
        glBeginConditionalRender(queries->ring[++query_id % QUERY_RING], GL_QUERY_WAIT);
        terrain_draw_opaque(batcher, occluded->items + first, get_group_size(occluded, first));
        glEndConditionalRender();
    }
    batcher->stats.triangles = triangles;
    terrain_draw_opaque(batcher, occluded->items + queried, occluded->count - queried);
    return true;
}

void queries_free(occlusion_queries *queries) { glDeleteQueries(QUERY_RING, queries->ring); }
