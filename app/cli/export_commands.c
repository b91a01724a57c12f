// karst export and karst map: write a box of the world to a file.
#include "cli/command.h"
#include "cli/progress.h"
#include "common/files.h"

#include <stdlib.h>

karst_export_desc make_export_desc(const cli_options *options) {
    return (karst_export_desc){.path = options->file,
                               .millimetres = options->millimetres,
                               .max_error = options->max_error,
                               .is_height_map = option_is_set(options, OPTION_HEIGHT_MAP)};
}

static int export_box(karst_world *world, const cli_options *options) {
    progress_line line = progress_begin("Exporting");
    karst_export_desc desc = make_export_desc(options);
    desc.box = options->box;
    desc.layers = options->layers;
    desc.progress = (karst_progress){progress_report, &line};
    karst_error error;
    compute *compute;
    bool written =
        compute_open(&compute, &(compute_desc){options->mesher, .world = world}, &error) &&
        karst_export(world, &desc, &error);
    compute_close(compute, nullptr);
    progress_end(&line);
    if (!written && error.status == KARST_ERROR_CANCELLED)
        return report_failure("%s: interrupted, so it was not written", options->file);
    return written ? EXIT_SUCCESS : report_error(&error);
}

int run_export_command(const cli_options *options) {
    return run_with_world(options, KARST_OPEN_READ_ONLY, export_box);
}

int run_map_command(const cli_options *options) {
    if (!has_extension(options->file, ".png"))
        return report_usage_error("%s: the map's name must end in .png", options->file);
    return run_export_command(options);
}
