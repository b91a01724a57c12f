#include "render/offscreen.h"

#include "common/cells.h"
#include "common/failure.h"

static bool fill_view(renderer *renderer, karst_world *world, karst_viewer *viewer, int view,
                      karst_progress progress, karst_error *error) {
    for (;;) {
        if (!karst_world_wait(world, error) || !renderer_handle_events(renderer, viewer, error))
            return false;
        karst_viewer_info info = karst_viewer_describe(viewer);
        if (info.view < view)
            return failure(error, KARST_ERROR_MEMORY,
                           "a view of %d does not fit in memory here: choose a shorter one", view);
        if (info.waiting == 0)
            return true;
        double done = 1 - (double)info.waiting / (double)info.chunks;
        if (progress.report && !progress.report(progress.context, done))
            return failure(error, KARST_ERROR_CANCELLED, "stopped before the image was rendered");
    }
}

bool offscreen_load_view(renderer *renderer, karst_world *world, scene *scene,
                         karst_progress progress, karst_error *error) {
    karst_viewer *viewer;
    karst_viewer_desc desc = {.at = scene->camera.at, .view = scene->view, .detail = scene->detail};
    if (!renderer_open_viewer(renderer, &viewer, desc, error))
        return false;
    scene->may_block = true;
    if (scene->view == 0)
        scene->view = karst_viewer_describe(viewer).view;
    bool filled = fill_view(renderer, world, viewer, scene->view, progress, error);
    renderer_update_draw_list(renderer, viewer);
    // renderer_draw never waits for chunks, so load the camera's light and water for it here.
    karst_get_light(world, cell_from_point(scene->camera.at), &(karst_light){0}, nullptr);
    karst_viewer_close(viewer);
    return filled;
}

bool offscreen_render(renderer *renderer, const scene *scene, image *image, karst_error *error) {
    return renderer_draw(renderer, scene, error) &&
           image_capture(image, scene->width, scene->height, error);
}
