// The public calls that import files as clips, and write clip files.
#include "world/api/clip_files.h"

#include "base/output.h"
#include "clip_file/layout.h"
#include "clip_file/reader.h"
#include "clip_file/writer.h"
#include "formats/import/foreign_world.h"
#include "formats/import/import.h"
#include "platform/file.h"
#include "platform/locale.h"
#include "world/world.h"

bool is_clip_file_path(const char *path) {
    const char *extension = path ? strrchr(path, '.') : nullptr;
    return extension && compare_ignoring_case(extension, KARST_CLIP_EXTENSION) == 0;
}

// The output is opened first, so that a bad path fails before the clip is encoded.
static bool write_file(const karst_world *world, const karst_clip *clip,
                       const karst_export_desc *desc, const char *input_path, karst_error *error) {
    atomic_file output;
    if (!clip_check(clip, world->definition.blocks, error) ||
        !output_open_guarded(&output, desc->path,
                             (output_guard){store_path(world->storage.store), input_path}, error))
        return false;
    buffer bytes = {.heap = world->memory.heap};
    const bool ok =
        clip_file_encode(clip, desc->layers, progress_make_range(desc->progress), &bytes, error);
    if (ok)
        fwrite(bytes.bytes, 1, bytes.size, output.file);
    buffer_free(&bytes);
    return atomic_file_close(&output, ok, error);
}

bool karst_clip_save(const karst_world *world, const karst_clip *clip, const char *path,
                     karst_progress progress, karst_error *error) {
    return write_file(world, clip, &(karst_export_desc){.path = path, .progress = progress},
                      nullptr, error);
}

bool world_export_clip_file(const karst_world *world, const karst_clip *clip,
                            const karst_export_desc *desc, karst_error *error) {
    if (desc->layers > KARST_LAYERS_GROUND)
        return fail(error, KARST_ERROR_ARGUMENT, "there is no layer %d", (int)desc->layers);
    karst_export_desc complete = *desc;
    complete.progress = desc->progress.report ? desc->progress : world->progress;
    return write_file(world, clip, &complete, clip->path, error);
}

static bool define_block(void *context, const block_def *def, karst_error *error) {
    karst_world *world = context;
    const bool ok = storage_check_writable(&world->storage, error) &&
                    definition_copy_block(&world->definition, &world->storage, def, error);
    if (!ok) {
        char subject[2 * NAME_SIZE];
        snprintf(subject, sizeof subject, "cannot add its block '%s'", def->name);
        error_prefix(error, subject);
    }
    return ok;
}

static bool import_clip_file(karst_world *world, const karst_import_desc *desc, const buffer *file,
                             karst_clip **clip, karst_error *error) {
    const definition_target target = {world->definition.blocks, define_block, .context = world};
    return (desc->layers == KARST_LAYERS_ALL ||
            fail(error, KARST_ERROR_ARGUMENT,
                 "a clip keeps its own layers, so none can be chosen")) &&
           (!desc->size || fail(error, KARST_ERROR_ARGUMENT, "a clip cannot be scaled")) &&
           clip_file_decode((karst_bytes){file->bytes, file->size}, target,
                            progress_make_range(world->progress), clip, error);
}

static bool import_contents(karst_world *world, const karst_import_desc *desc, const buffer *file,
                            karst_clip **clip, karst_error *error) {
    return clip_file_has_signature(file->bytes, file->size)
               ? import_clip_file(world, desc, file, clip, error)
               : import_bytes(world->definition.blocks, file->bytes, file->size, desc,
                              world->progress, clip, error);
}

static bool read_clip(karst_world *world, const karst_import_desc *desc, karst_clip **clip,
                      karst_error *error) {
    if (is_foreign_world(desc->path))
        return RETRY_WITH_FREED_IDS(world, import_foreign_world(world->definition.blocks, desc,
                                                                world->progress, clip, error));
    buffer file = {.heap = world->memory.heap};
    const bool ok = import_read_file(desc->path, world->progress, &file, error) &&
                    (!desc->has_box || fail(error, KARST_ERROR_ARGUMENT,
                                            "a box is only for a Luanti or Minecraft world")) &&
                    RETRY_WITH_FREED_IDS(world, import_contents(world, desc, &file, clip, error));
    buffer_free(&file);
    return ok;
}

// Reading has used the whole range of the progress.
static bool report_rotation(void *context, double) {
    const karst_progress *progress = context;
    return !progress->report || progress->report(progress->context, 1);
}

// Replaces `*clip`, and moves its summary to the replacement.
static bool rotate_clip(karst_world *world, karst_clip **clip, int quarter_turns,
                        karst_error *error) {
    karst_clip *source = *clip, *rotated = nullptr;
    if (!RETRY_WITH_FREED_IDS(world,
                              clip_transform(source, world->definition.blocks,
                                             (grid_transform){.quarter_turns = quarter_turns},
                                             (karst_progress){report_rotation, &world->progress},
                                             &rotated, error)))
        return false;
    const int3 size = source->model.size;
    rotated->model = source->model;
    rotated->model.size = quarter_turns & 1 ? (int3){size.z, size.y, size.x} : size;
    rotated->notes = source->notes;
    source->model.foreign = nullptr;
    source->notes = (buffer){};
    karst_clip_free(source);
    *clip = rotated;
    return true;
}

bool karst_import(karst_world *world, const karst_import_desc *desc, karst_clip **out_clip,
                  karst_error *error) {
    if (!desc->path || !desc->path[0])
        return fail(error, KARST_ERROR_ARGUMENT, "an import needs a file name");
    // Closing a handle on the world's file would drop SQLite's locks on it.
    if (file_is_same(desc->path, store_path(world->storage.store)))
        return fail(error, KARST_ERROR_ARGUMENT, "%s: that is the world itself, not a model",
                    desc->path);
    if (desc->colour_map && file_is_same(desc->colour_map, store_path(world->storage.store)))
        return fail(error, KARST_ERROR_ARGUMENT, "%s: that is the world itself, not a colour map",
                    desc->colour_map);
    const int quarter_turns = desc->quarter_turns & 3;
    karst_clip *clip = nullptr;
    const bool ok =
        read_clip(world, desc, &clip, error) &&
        (!desc->colour_map || clip->model.height > 0 ||
         fail(error, KARST_ERROR_ARGUMENT, "a colour map is only for a height map")) &&
        (!quarter_turns || rotate_clip(world, &clip, quarter_turns, error)) &&
        ((clip->path = heap_copy_string(world->memory.heap, desc->path)) || fail_memory(error));
    if (ok) {
        *out_clip = clip;
    } else {
        karst_clip_free(clip);
        error_prefix(error, desc->path);
    }
    return ok;
}
