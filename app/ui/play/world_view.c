#include "ui/play/world_view.h"

#include "client/outline.h"
#include "client/tools.h"
#include "common/failure.h"
#include "common/point_math.h"
#include "ui/play/multiplayer.h"
#include "ui/play/preview_view.h"

#include <stdlib.h>

// Iterates newest first, so that the oldest growth animations are dropped beyond SCENE_MAX_HIDDEN.
static void add_effects(scene *scene, const effects *effects, scene_block *blocks,
                        karst_cell *hidden) {
    for (size_t i = effects->list.count; i-- > 0;) {
        const effect *effect = &effects->list.items[i];
        if (effect->kind == EFFECT_GROWING && scene->hidden_count == SCENE_MAX_HIDDEN)
            continue;
        if (effect->kind == EFFECT_GROWING)
            hidden[scene->hidden_count++] = cell_from_point(effect->at);
        if (effect->block)
            blocks[scene->block_count++] = effect_get_instance(effect);
    }
}

static void free_arrays(scene_arrays *arrays) {
    free(arrays->blocks);
    free(arrays->quads);
    free(arrays->lines);
    free(arrays->volumes);
}

// Each array has a spare element, since calloc may return null for none.
static bool allocate_arrays(scene_arrays *arrays, const session *session) {
    const preview *preview = &session->client->preview;
    *arrays = (scene_arrays){
        calloc(1 + session->effects.list.count + session->draw_list.blocks.count +
                   preview->block_count,
               sizeof(scene_block)),
        calloc(1 + preview->quad_count, sizeof(scene_quad)),
        calloc(1 + SCENE_LINES_PER_PREVIEW_LINE * preview->line_count, sizeof(scene_line)),
        calloc(MAX_AVATAR_BRUSHES + preview->volume_count, sizeof(scene_volume))};
    if (arrays->blocks && arrays->quads && arrays->lines && arrays->volumes)
        return true;
    free_arrays(arrays);
    return false;
}

// Drivers compile a shader on first use, which can take most of a second. This draws a frame that
// is never presented, with the shaders that the first edit and the first entity need.
static bool warm_up_shaders(const session *session, scene scene, karst_error *error) {
    karst_point position = point_add_scaled(scene.camera.at, scene.camera.forward, 2);
    const karst_block item = karst_block_at(session->world, 1);
    scene.blocks =
        (scene_block[]){{item, position, .scale = 1}, {item, position, .scale = 1, .fade = 0.5F}};
    scene.volumes = &(scene_volume){KARST_BRUSH_SPHERE, position, {1, 1, 1}, {1, 1, 1, 1}};
    scene.figures = (scene_figure[]){{FIGURE_CUBE, .at = position, .scale = 1},
                                     {FIGURE_SHADOW, .at = position, .scale = 1}};
    scene.block_count = scene.figure_count = 2;
    scene.volume_count = 1;
    scene.warm_up_shaders = true;
    return renderer_draw(session->renderer, &scene, error);
}

// Lists the entities, the other players and the particles that are not blocks.
static void update_draw_list(session *session) {
    client *client = session->client;
    draw_list *list = &session->draw_list;
    list->figures.count = list->blocks.count = 0;
    const view_context context = {session->world, camera_get_position(client),
                                  .seconds = session->seconds - session->last_scene.seconds};
    entity_view_update(&session->entity_view, &context, list, &client->events);
    const draw_list *players =
        session->multiplayer ? &session->multiplayer->avatars.draw_list : nullptr;
    for (size_t index = 0; players && index < players->figures.count; index++)
        draw_list_add_figure(list, &players->figures.items[index]);
    effects_add_figures(&session->effects, camera_get_forward(client), list);
    session->last_scene.figures = list->figures.items;
    session->last_scene.figure_count = list->figures.count;
}

bool world_view_draw(session *session, scene options, bool with_overlays, karst_error *error) {
    const client *client = session->client;
    const photo_mode *photo = client->photo.is_active ? &client->photo : nullptr;
    with_overlays &= !photo;
    update_draw_list(session);
    scene_arrays arrays;
    if (!allocate_arrays(&arrays, session))
        return failure(error, KARST_ERROR_MEMORY, "no memory to draw a frame");
    karst_cell hidden[SCENE_MAX_HIDDEN];
    scene scene = {
        .width = options.width,
        .height = options.height,
        .camera = {camera_get_position(client), camera_get_forward(client),
                   photo ? photo->field_of_view : options.camera.field_of_view},
        .view = session->viewer ? karst_viewer_describe(session->viewer).view : KARST_MIN_VIEW,
        .detail = session->viewer ? karst_viewer_describe(session->viewer).detail : 0,
        .hour = photo ? photo->hour : sim_get_hour(client->sim),
        .seconds = session->seconds,
        .hand_light = client->hand_light,
        .shadows = options.shadows,
        .antialias = options.antialias,
        .low_quality = options.low_quality,
        .volumes = arrays.volumes,
        .lines = arrays.lines,
        .quads = arrays.quads,
        .blocks = arrays.blocks,
        .figures = session->draw_list.figures.items,
        .figure_count = session->draw_list.figures.count,
        .hidden = hidden,
    };
    session->last_scene = scene;
    for (; scene.block_count < session->draw_list.blocks.count; scene.block_count++)
        arrays.blocks[scene.block_count] = session->draw_list.blocks.items[scene.block_count];
    const avatars *avatars = session->multiplayer ? &session->multiplayer->avatars : nullptr;
    for (size_t index = 0; with_overlays && avatars && index < avatars->brush_count; index++)
        arrays.volumes[scene.volume_count++] = avatars->brushes[index];
    add_effects(&scene, &session->effects, arrays.blocks, hidden);
    if (with_overlays && client->preview.is_visible)
        preview_view_append(&client->preview, &scene, arrays);
    outline outline;
    scene_target target;
    if (with_overlays && client->tool->outlines_target && client->target.kind == KARST_HIT_BLOCK) {
        outline_build(&outline, client->world, &client->target);
        target =
            (scene_target){&client->target, outline.hit_box, outline.edges, outline.edge_count};
        scene.target = &target;
    }
    bool needs_warm_up = !session->shaders_warmed_up && !session->loading;
    session->shaders_warmed_up |= needs_warm_up;
    bool drawn = (!needs_warm_up || warm_up_shaders(session, scene, error)) &&
                 renderer_draw(session->renderer, &scene, error);
    free_arrays(&arrays);
    return drawn;
}
