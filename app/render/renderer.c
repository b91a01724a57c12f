#include "render/renderer.h"

#include "render/figures.h"
#include "render/gl/noise.h"
#include "render/gl/palette.h"
#include "render/gl/target.h"
#include "render/gl/window.h"
#include "render/instances.h"
#include "render/markers.h"
#include "render/signs.h"
#include "render/terrain/occlusion.h"
#include "render/terrain/occlusion_queries.h"
#include "render/view/atmosphere.h"
#include "render/view/shadows.h"

enum { SKY_GRID = 32, ANTIALIAS_SAMPLES = 4 };

struct renderer {
    karst_world *world;
    shader_set shaders;
    palette palette;
    preparer preparer;
    terrain terrain;
    mesh_source source;
    terrain_view view;
    terrain_batcher batcher;
    block_instances instances;
    figure_renderer figures;
    markers markers;
    sign_renderer signs;
    render_target target;
    shadow_maps shadows;
    camera_environment environment;
    occlusion_map occlusion;
    occlusion_queries queries;
    bool software;
    float covered_fraction; // of the window's height, from the bottom, with no sky
    double seconds;         // of the last frame
    GLuint noise;
};

bool renderer_open(renderer **out_renderer, karst_world *world, karst_error *error) {
    renderer *renderer = *out_renderer = calloc(1, sizeof *renderer);
    if (!renderer)
        return failure_of_memory(error);
    renderer->world = world;
    renderer->software = gl_is_software();
    terrain_open(&renderer->terrain, world);
    renderer->preparer.for_software = renderer->software;
    renderer->batcher.throttled = renderer->software;
    markers_open(&renderer->markers);
    instances_open(&renderer->instances, world, &renderer->batcher);
    renderer->noise = noise_texture_create();
    bool opened =
        (renderer->noise || failure_of_memory(error)) &&
        palette_open(&renderer->palette, world, error) &&
        terrain_batcher_open(&renderer->batcher, &renderer->terrain, &renderer->shaders, error);
    glActiveTexture(GL_TEXTURE0);
    if (!opened) {
        renderer_close(renderer);
        *out_renderer = nullptr;
    }
    return opened;
}

void renderer_close(renderer *renderer) {
    if (!renderer)
        return;
    occlusion_free(&renderer->occlusion);
    queries_free(&renderer->queries);
    terrain_view_free(&renderer->view);
    shadows_free(&renderer->shadows);
    target_free(&renderer->target);
    figures_free(&renderer->figures);
    markers_close(&renderer->markers);
    signs_free(&renderer->signs);
    instances_close(&renderer->instances);
    terrain_batcher_close(&renderer->batcher);
    terrain_close(&renderer->terrain);
    preparer_free(&renderer->preparer);
    palette_close(&renderer->palette);
    shader_set_free(&renderer->shaders);
    glDeleteTextures(1, &renderer->noise);
    free(renderer);
}

bool renderer_handle_events(renderer *renderer, karst_viewer *viewer, karst_error *error) {
    const mesh_source *source = &renderer->source;
    bool handled = !source->handle_events ||
                   source->handle_events(source->context, &renderer->terrain, viewer, error);
    for (karst_mesh_event event; karst_viewer_next_mesh(viewer, &event);)
        handled = terrain_apply_event(&renderer->terrain, &event, error) && handled;
    glActiveTexture(GL_TEXTURE0);
    return handled;
}

void renderer_update_draw_list(renderer *renderer, karst_viewer *viewer) {
    size_t count;
    const karst_shown *shown = karst_viewer_shown(viewer, &count);
    terrain_set_draw_list(&renderer->terrain, shown, count);
}

bool renderer_update_meshes(renderer *renderer, karst_viewer *viewer, karst_error *error) {
    bool handled = renderer_handle_events(renderer, viewer, error);
    renderer_update_draw_list(renderer, viewer);
    return handled;
}

static void cancel_mesh_source(renderer *renderer) {
    if (renderer->source.cancel)
        renderer->source.cancel(renderer->source.context, &renderer->terrain);
}

void renderer_set_mesh_source(renderer *renderer, mesh_source source) {
    cancel_mesh_source(renderer);
    renderer->source = source;
}

bool renderer_open_viewer(renderer *renderer, karst_viewer **viewer, karst_viewer_desc desc,
                          karst_error *error) {
    desc.model_instances = true;
    desc.preparer = preparer_get_callback(&renderer->preparer);
    if (!karst_viewer_open(viewer, renderer->world, &desc, error))
        return false;
    cancel_mesh_source(renderer);
    terrain_clear(&renderer->terrain);
    return true;
}

static void begin_drawing(void) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

static bool end_drawing(const renderer *renderer, bool drawn, karst_error *error) {
    glBindVertexArray(0);
    glActiveTexture(GL_TEXTURE0);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    const karst_error *failure = &renderer->shaders.error;
    return failure->status ? failure(error, failure->status, "%s", failure->message) : drawn;
}

static void enable_alpha_blending(void) {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static bool draw_shadows(renderer *renderer, const frame_uniforms *frame, karst_error *error) {
    bool drawn = true;
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 64);
    for (int map = 0; drawn && map < SHADOW_MAPS; map++) {
        frame_uniforms from_light = *frame;
        glm_mat4_copy(from_light.shadow_from_position[map], from_light.clip_from_position);
        from_light.pixel_angle = 0;
        partitions_upload_single(&renderer->batcher.partitions, &from_light);
        shadows_begin(&renderer->shadows, map);
        terrain_view *view = &renderer->view;
        drawn = terrain_cull(&renderer->terrain, &from_light, WITH_DEPTH_ONLY, false, view) ||
                failure_of_memory(error);
        terrain_draw_opaque(&renderer->batcher, view->visible.items, view->visible.count);
        instances_draw_opaque(&renderer->instances, WITH_DEPTH_ONLY);
        figures_draw(&renderer->figures, &renderer->shaders, FIGURE_PASS_SHADOW_MAP,
                     WITH_DEPTH_ONLY);
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    return drawn;
}

static void clear_frame(const karst_colour *backdrop) {
    if (backdrop) // otherwise the sky covers the remaining pixels
        glClearColor((float)backdrop->red / 255, (float)backdrop->green / 255,
                     (float)backdrop->blue / 255, 1);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | (backdrop ? GL_COLOR_BUFFER_BIT : 0));
}

static void draw_sky(renderer *renderer, const frame_uniforms *frame) {
    set_back_face_culling(false);
    shader_use(&renderer->shaders, frame->starlight > 0 ? SHADER_NIGHT_SKY : SHADER_DAY_SKY, 0);
    partitions_bind(&renderer->batcher.partitions, PARTITION_FAR);
    glBindVertexArray(renderer->batcher.vertex_array);
    // Occluded pixels cost time in software, so grid rows that terrain covers are skipped.
    int covered = (int)(renderer->covered_fraction * SKY_GRID);
    glDrawArrays(GL_TRIANGLES, covered * SKY_GRID * FACE_INDICES,
                 (SKY_GRID - covered) * SKY_GRID * FACE_INDICES);
}

static occlusion_method choose_occlusion_method(const renderer *renderer, const scene *scene) {
    if (scene->occlusion != OCCLUSION_AUTO)
        return scene->occlusion;
    return !renderer->software ? OCCLUSION_QUERIES
           : scene->antialias  ? OCCLUSION_NONE
                               : OCCLUSION_DEPTH_READBACK;
}

// Draws the parts that were visible in the last frame, then the others that they do not occlude.
// The image is therefore always complete, with little overdraw.
static bool draw_opaque(renderer *renderer, const scene *scene, frame_uniforms *frame,
                        unsigned variant) {
    terrain_batcher *batcher = &renderer->batcher;
    terrain_view *view = &renderer->view;
    if (!terrain_cull(&renderer->terrain, frame,
                      variant | (scene->warm_up_shaders ? WITH_HIDING : 0), scene->low_quality,
                      view))
        return false;
    batcher->stats.chunks_drawn = view->meshes;
    frame->copy_flip = (float)target_get_copy_flip(&renderer->target);
    partitions_upload_split(&batcher->partitions, frame);
    clear_frame(scene->backdrop);
    renderer->covered_fraction = 0;
    renderer->queries.translucent = 0;
    instances_draw_opaque(&renderer->instances, variant);
    occlusion_method method = choose_occlusion_method(renderer, scene);
    if (method == OCCLUSION_DEPTH_READBACK)
        occlusion_defer_clusters(view);
    terrain_draw_opaque(batcher, view->visible.items, view->visible.count);
    if (method == OCCLUSION_QUERIES)
        return queries_draw_occluded(&renderer->queries, batcher, &renderer->markers, frame, view);
    if (method == OCCLUSION_DEPTH_READBACK) {
        if (!occlusion_cull(&renderer->occlusion, frame, view))
            return false;
        renderer->covered_fraction = occlusion_get_covered_fraction(&renderer->occlusion);
    }
    terrain_draw_opaque(batcher, view->occluded.items, view->occluded.count);
    return true;
}

static bool draw_blended(renderer *renderer, const scene *scene, frame_uniforms *frame,
                         unsigned variant, karst_error *error) {
    // Figures are opaque, but too small to be worth drawing before the occlusion tests.
    partitions_bind(&renderer->batcher.partitions, PARTITION_NEAR);
    figures_draw(&renderer->figures, &renderer->shaders, FIGURE_PASS_OPAQUE, variant);
    glDepthMask(GL_FALSE);
    if (!scene->backdrop)
        draw_sky(renderer, frame);
    enable_alpha_blending();
    partitions_bind(&renderer->batcher.partitions, PARTITION_NEAR);
    figures_draw(&renderer->figures, &renderer->shaders, FIGURE_PASS_BLOB_SHADOWS, 0);
    glBindVertexArray(renderer->batcher.vertex_array);
    const bool drawn =
        signs_draw(&renderer->signs, renderer->world, &renderer->shaders, scene, frame, error);
    const part_list *translucent = &renderer->view.translucent;
    if (translucent->count || scene->volume_count)
        target_copy(&renderer->target);
    GLuint condition = renderer->queries.translucent;
    if (condition)
        glBeginConditionalRender(condition, GL_QUERY_WAIT);
    terrain_draw_translucent(&renderer->batcher, translucent, frame->eye_cell);
    if (condition)
        glEndConditionalRender();
    glDepthMask(GL_TRUE);
    instances_draw_blended(&renderer->instances, variant);
    glDepthMask(GL_FALSE);
    markers_draw(&renderer->markers, &renderer->shaders, scene, frame);
    target_end(&renderer->target);
    return drawn;
}

bool renderer_draw(renderer *renderer, const scene *scene, karst_error *error) {
    if (scene->width <= 0 || scene->height <= 0)
        return true;
    frame_uniforms frame = {0};
    frame_set_camera(&frame, scene);
    if (!scene->is_world_busy) {
        camera_environment_update(&renderer->environment, renderer->world, scene);
        palette_refresh(&renderer->palette, renderer->world);
    }
    atmosphere_apply(&frame, scene, &renderer->environment);
    shadows_fit_cascades(&frame, scene->view);
    lod_terrain_advance_fades(&renderer->terrain.lod, scene->seconds - renderer->seconds);
    renderer->seconds = scene->seconds;
    renderer->batcher.stats = (renderer_stats){0};

    unsigned variant = scene->shadows ? WITH_SHADOWS : 0;
    glDisable(GL_SCISSOR_TEST);
    begin_drawing();
    bool drawn = instances_set_scene(&renderer->instances, scene, &frame, error) &&
                 figures_set_scene(&renderer->figures, renderer->world, scene, &frame, error) &&
                 (!scene->shadows || draw_shadows(renderer, &frame, error)) &&
                 target_begin(&renderer->target, scene->width, scene->height,
                              scene->antialias ? ANTIALIAS_SAMPLES : 0, error) &&
                 (draw_opaque(renderer, scene, &frame, variant) || failure_of_memory(error)) &&
                 draw_blended(renderer, scene, &frame, variant, error);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return end_drawing(renderer, drawn, error);
}

// Scissors the clear, since a full depth clear costs a software renderer more than the icon.
static void clear_icon_depth(const block_icon *icon, int height) {
    GLint box[4];
    glGetIntegerv(GL_SCISSOR_BOX, box);
    bool scissored = glIsEnabled(GL_SCISSOR_TEST);
    GLint radius = (GLint)icon->size + 1;
    glEnable(GL_SCISSOR_TEST);
    glScissor((GLint)icon->x - radius, height - (GLint)icon->y - radius, 2 * radius, 2 * radius);
    glClear(GL_DEPTH_BUFFER_BIT);
    glScissor(box[0], box[1], box[2], box[3]);
    if (!scissored)
        glDisable(GL_SCISSOR_TEST);
}

bool renderer_draw_icons(renderer *renderer, const block_icon *icons, size_t count, int width,
                         int height, karst_error *error) {
    frame_uniforms frame = {0};
    frame_set_orthographic(&frame, width, height);
    atmosphere_apply_icon_lighting(&frame);
    // This may register the block states of further cells, so it precedes the palette's refresh.
    bool drawn = instances_set_icons(&renderer->instances, icons, count, height, error);
    palette_refresh(&renderer->palette, renderer->world);
    begin_drawing();
    if (drawn) {
        partitions_upload_single(&renderer->batcher.partitions, &frame);
        glViewport(0, 0, width, height);
        for (size_t index = 0; index < count; index++)
            clear_icon_depth(&icons[index], height);
        instances_draw_opaque(&renderer->instances, 0);
        enable_alpha_blending();
        instances_draw_blended(&renderer->instances, 0);
    }
    return end_drawing(renderer, drawn, error);
}

renderer_stats renderer_describe(const renderer *renderer) {
    renderer_stats stats = renderer->batcher.stats;
    stats.chunks = renderer->terrain.chunks.count + renderer->terrain.lod.tiles.count;
    for (size_t index = 0; index < renderer->terrain.lod.blocks.count; index++)
        stats.mesh_bytes += arena_get_byte_count(&renderer->terrain.lod.blocks.items[index].arena);
    for (int index = 0; index < ARENA_COUNT; index++)
        stats.mesh_bytes += arena_get_byte_count(&renderer->terrain.arenas[index]);
    return stats;
}
