// karst render: renders one image of a world offscreen.
#include "cli/command.h"
#include "cli/progress.h"
#include "client/entity_view.h"
#include "common/failure.h"
#include "common/files.h"
#include "common/stop.h"
#include "platform/file.h"
#include "platform/program/signals.h"
#include "render/gl/window.h"
#include "render/offscreen.h"

#include <math.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, DEFAULT_HOUR = 12 };

static scene make_scene(const cli_options *options) {
    karst_point from = options->from, to = options->to;
    return (scene){
        .width = options->width ? options->width : DEFAULT_WIDTH,
        .height = options->height ? options->height : DEFAULT_HEIGHT,
        .camera = {.at = from, .forward = {to.x - from.x, to.y - from.y, to.z - from.z}},
        .view = options->view,
        .detail = options->detail,
        .hour = option_is_set(options, OPTION_TIME) ? options->hours : DEFAULT_HOUR,
        .shadows = options->shadows,
        .backdrop = option_is_set(options, OPTION_SKY) ? &options->sky : nullptr,
    };
}

static void exit_immediately([[maybe_unused]] void *context) {
    exit_from_signal_handler("karst: stopped before the image was rendered\n");
}

// OpenGL calls cannot be interrupted, and may take many seconds for a large image. The world has no
// unsaved change and the output file does not exist yet, so a signal ends the process instead.
static bool draw_or_exit(renderer *renderer, const scene *scene, image *image, karst_error *error) {
    static const stop_listener listener = {.notify = exit_immediately};
    stop_set_listener(&listener);
    const bool drawn = stop_is_requested() ? failure(error, KARST_ERROR_CANCELLED,
                                                     "stopped before the image was rendered")
                                           : offscreen_render(renderer, scene, image, error);
    stop_set_listener(nullptr);
    return drawn;
}

static void add_entities(scene *scene, karst_world *world, draw_list *list) {
    entity_view view = {};
    entity_view_update(&view, &(view_context){world, scene->camera.at, .may_block = true}, list,
                       nullptr);
    entity_view_free(&view);
    scene->figures = list->figures.items;
    scene->figure_count = list->figures.count;
    scene->blocks = list->blocks.items;
    scene->block_count = list->blocks.count;
}

static int render_world(karst_world *world, const cli_options *options) {
    scene scene = make_scene(options);
    gl_window_desc desc = {"Karst", scene.width, scene.height, .offscreen = true};
    gl_window window;
    karst_error error;
    if (!gl_window_open(&window, &desc, &error))
        return report_error(&error);

    renderer *renderer = nullptr;
    compute *compute = nullptr;
    image image = {0};
    progress_line line = progress_begin("Loading the view");
    bool succeeded =
        renderer_open(&renderer, world, &error) &&
        compute_open(&compute,
                     &(compute_desc){options->mesher, world, renderer, .interactive = false},
                     &error) &&
        offscreen_load_view(renderer, world, &scene, (karst_progress){progress_report, &line},
                            &error);
    progress_end(&line);
    draw_list entities = {};
    if (succeeded)
        add_entities(&scene, world, &entities);
    line = progress_begin("Writing");
    succeeded = succeeded && draw_or_exit(renderer, &scene, &image, &error) &&
                image_save_with_progress(&image, options->file,
                                         (karst_progress){progress_report, &line}, &error);
    progress_end(&line);
    free(image.pixels);
    draw_list_free(&entities);
    compute_close(compute, nullptr);
    renderer_close(renderer);
    gl_window_close(&window);
    return succeeded ? EXIT_SUCCESS : report_error(&error);
}

int run_render_command(const cli_options *options) {
    karst_point from = options->from, to = options->to;
    if (file_is_same(options->world, options->file))
        return report_usage_error("%s: the image would replace the world", options->file);
    if (!has_extension(options->file, ".png"))
        return report_usage_error("%s: the image's name must end in .png", options->file);
    if (fabs(from.y) > KARST_MAX_Y + 1 + KARST_MAX_VIEW)
        return report_usage_error("--from %.10g,%.10g,%.10g is outside the world", from.x, from.y,
                                  from.z);
    if (from.x == to.x && from.y == to.y && from.z == to.z)
        return report_usage_error(
            "--from and --to are the same point, so the view has no direction");
    return run_with_world(options, KARST_OPEN_READ_ONLY, render_world);
}
