// karst import, karst convert, and karst info for a model file.
#include "cli/command.h"
#include "cli/fields.h"
#include "cli/progress.h"
#include "common/files.h"
#include "platform/file.h"
#include "platform/path.h"
#include "remote/remote.h"
#include "shared/sqlite_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int clip_callback(karst_world *world, const karst_clip *clip, const cli_options *options);

static int run_with_clip(karst_world *world, const cli_options *options, const char *path,
                         clip_callback *callback) {
    karst_import_desc desc = {.path = path,
                              .layers = options->layers,
                              .height = options->map_height,
                              .size = options->model_size,
                              .quarter_turns = options->quarter_turns,
                              .fill = options->fill,
                              .colour_map = options->colour_map,
                              .has_box = option_is_set(options, OPTION_BOX),
                              .box = options->box};
    karst_clip *clip;
    karst_error error;
    progress_line line = progress_begin("Reading");
    line.remote = options->remote;
    const karst_progress previous =
        karst_world_set_progress(world, (karst_progress){progress_report, &line});
    const bool imported = karst_import(world, &desc, &clip, &error);
    karst_world_set_progress(world, previous);
    progress_end(&line);
    if (!imported)
        return error.status == KARST_ERROR_CANCELLED
                   ? report_failure("%s: interrupted while it was read", path)
                   : report_error(&error);
    const karst_import_info *model = karst_import_describe(clip);
    int status = desc.height > 0 && model->height == 0
                     ? report_usage_error("--height is for height maps, and %s is a model", path)
                     : callback(world, clip, options);
    karst_clip_free(clip);
    return status;
}

static void print_foreign_blocks(const karst_world *world, const karst_import_info *model) {
    if (model->foreign_count)
        printf("%zu foreign %s behind a stand-in:\n", model->foreign_count,
               model->foreign_count == 1 ? "block keeps its name"
                                         : "blocks keep their names, each");
    for (size_t index = 0; index < model->foreign_count; index++) {
        const karst_foreign_block *block = &model->foreign[index];
        printf("%10" PRIu64 "  %s, as %s\n", block->cells, block->name,
               karst_block_describe(world, block->stand_in)->name);
    }
}

static void print_notes(const karst_clip *clip) {
    for (size_t index = 0; karst_clip_get_note(clip, index); index++)
        printf("Note: %s\n", karst_clip_get_note(clip, index));
}

static int paste_clip(karst_world *world, const karst_clip *clip, const cli_options *options) {
    const karst_import_info *model = karst_import_describe(clip);
    if (model->height > 0 && !option_is_set(options, OPTION_HEIGHT))
        return report_usage_error("%s is a height map, so import needs --height N", options->file);
    progress_line line = progress_begin("Importing");
    line.remote = options->remote;
    karst_paste_desc desc = {clip, options->at, .merge = true,
                             .progress = {progress_report, &line}};
    karst_error error;
    bool pasted;
    CALL_WITH_FETCH(pasted, options->remote, karst_paste(world, &desc, &error), &error);
    progress_end(&line);
    if (!pasted && error.status == KARST_ERROR_CANCELLED)
        return report_failure("%s: interrupted, so it was not imported", options->file);
    if (!pasted || (options->remote && !remote_save(options->remote, &error)))
        return report_failure("%s: %s", options->file, error.message);
    if (!karst_world_save(world, &error))
        return EXIT_SUCCESS; // karst_world_close retries the save and reports its error
    printf("Imported %" PRIu64 " cells, %d by %d by %d, at %d,%d,%d\n", model->cells, model->size.x,
           model->size.y, model->size.z, desc.at.x, desc.at.y, desc.at.z);
    print_foreign_blocks(world, model);
    print_notes(clip);
    return EXIT_SUCCESS;
}

static int import_model(karst_world *world, const cli_options *options) {
    return run_with_clip(world, options, options->file, paste_clip);
}

int run_import_command(const cli_options *options) {
    return run_with_world(options, KARST_OPEN_EXISTING, import_model);
}

static int write_clip(karst_world *world, const karst_clip *clip, const cli_options *options) {
    progress_line line = progress_begin("Converting");
    karst_export_desc desc = make_export_desc(options);
    desc.progress = (karst_progress){progress_report, &line};
    karst_error error;
    bool written = karst_clip_export(world, clip, &desc, &error);
    progress_end(&line);
    if (!written && error.status == KARST_ERROR_CANCELLED)
        return report_failure("%s: interrupted, so it was not written", options->file);
    if (!written)
        return report_error(&error);
    print_foreign_blocks(world, karst_import_describe(clip));
    print_notes(clip);
    return EXIT_SUCCESS;
}

static int convert_model(karst_world *world, const cli_options *options) {
    return run_with_clip(world, options, options->world, write_clip);
}

int run_convert_command(const cli_options *options) {
    return run_with_world(options, KARST_OPEN_IN_MEMORY, convert_model);
}

static cJSON *collect_fields(const karst_import_info *model) {
    cJSON *fields = cJSON_CreateObject();
    cJSON_AddStringToObject(fields, "format", model->format);
    add_integer_field(fields, model->height > 0 ? "bit_depth" : "version", model->version);
    add_integer_field(fields, "size_x", model->size.x);
    add_integer_field(fields, "size_y", model->size.y);
    add_integer_field(fields, "size_z", model->size.z);
    add_integer_field(fields, "cells", (int64_t)model->cells);
    if (model->height == 0)
        add_integer_field(fields, "kinds", (int64_t)model->kinds);
    return fields;
}

static int print_clip_info(karst_world *world, const karst_clip *clip, const cli_options *options) {
    const karst_import_info *model = karst_import_describe(clip);
    cJSON *fields = collect_fields(model);
    cJSON *list =
        option_is_set(options, OPTION_JSON) ? cJSON_AddArrayToObject(fields, "foreign") : nullptr;
    for (size_t index = 0; list && index < model->foreign_count; index++) {
        const karst_foreign_block *foreign = &model->foreign[index];
        cJSON *block = cJSON_CreateObject();
        cJSON_AddStringToObject(block, "name", foreign->name);
        cJSON_AddStringToObject(block, "stand_in",
                                karst_block_describe(world, foreign->stand_in)->name);
        add_integer_field(block, "cells", (int64_t)foreign->cells);
        cJSON_AddItemToArray(list, block);
    }
    int status = print_fields(fields, options);
    if (!option_is_set(options, OPTION_JSON)) {
        print_foreign_blocks(world, model);
        if (model->height > 0)
            print_notes(clip);
    }
    return status;
}

static int print_model_info(karst_world *world, const cli_options *options) {
    return run_with_clip(world, options, options->world, print_clip_info);
}

// The name decides only if there are no contents, or if it is that of a world, which may be
// corrupt.
bool is_model_path(const char *path) {
    file_status status;
    if (!file_get_status(path, &status) || status.type != FILE_REGULAR || !status.size ||
        has_extension(path, ".karst"))
        return has_any_extension(path, IMPORT_EXTENSIONS);
    return !is_sqlite_file(path) || strcmp(get_base_name(path), "map.sqlite") == 0;
}

int run_model_info_command(const cli_options *options) {
    return run_with_world(options, KARST_OPEN_IN_MEMORY, print_model_info);
}
