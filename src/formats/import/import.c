#include "formats/import/import.h"

#include "base/result.h"
#include "formats/import/foreign_world.h"
#include "formats/import/height_map.h"
#include "formats/import/mesh/mesh_import.h"
#include "formats/import/model_clip.h"
#include "formats/import/resample.h"
#include "platform/file.h"
#include "platform/memory.h"
#include "platform/stream.h"

#include <errno.h>
#include <stdio.h>

enum {
    WORLD_HEIGHT = KARST_MAX_Y - KARST_MIN_Y + 1,
    MAX_SIZE = 1 << 16,
    BYTES_PER_READ = 1 << 22,
};

// A file has this format if it starts with `signature` and `matches` accepts it; either may be
// absent. One of `read_model` and `import` is set.
typedef struct import_format {
    const char *name; // which the reader may replace
    const char *signature;
    size_t signature_length;
    bool (*matches)(const import_job *job);
    bool (*read_model)(model *model, input *file);
    bool (*import)(const import_job *job);
} import_format;

#define SIGNATURE(text) .signature = (text), .signature_length = sizeof(text) - 1

static bool matches_we(const import_job *job) { return we_matches(job->file); }

// The first match wins, so formats without a signature come last. Raw samples could start with any
// signature, so they come first.
static const import_format FORMATS[] = {
    {"r16", .matches = height_map_is_raw, .import = height_map_read_raw},
    {"vox", SIGNATURE("VOX "), .read_model = vox_read},
    {"mts", SIGNATURE("MTSM"), .read_model = mts_read},
    {"we", .matches = matches_we, .read_model = we_read},

    {"schem", SIGNATURE("\x1f\x8b"), .read_model = nbt_model_read},
    {"schem", SIGNATURE("\n\0"), .read_model = nbt_model_read},

    {"png", SIGNATURE("\x89PNG"), .import = height_map_read_png},
    {"tiff", SIGNATURE("II*\0"), .import = height_map_read_tiff},
    {"tiff", SIGNATURE("MM\0*"), .import = height_map_read_tiff},
    {"tiff", SIGNATURE("II+\0"), .import = height_map_read_tiff}, // BigTIFF
    {"tiff", SIGNATURE("MM\0+"), .import = height_map_read_tiff},

    {"glb", SIGNATURE("glTF"), .import = mesh_import},
    {"gltf", .matches = is_gltf_file, .import = mesh_import},
    {"stl", .matches = is_stl_file, .import = mesh_import},
    {"obj", .matches = is_obj_file, .import = mesh_import},
};

static const import_format *find_format(const import_job *job) {
    const byte_reader *file = &job->file->reader;
    for (const import_format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if ((!format->signature ||
             (file->size >= format->signature_length &&
              memcmp(file->bytes, format->signature, format->signature_length) == 0)) &&
            (!format->matches || format->matches(job)))
            return format;
    return nullptr;
}

static bool import_finish_model(const import_job *job, model *model) {
    const int size = job->desc->size;
    const double split = size ? 0.5 : 0;
    return (!size ||
            resample_model(model, size, job->file, progress_slice(job->progress, 0, split))) &&
           model_convert_to_clip(model, job->blocks, job->desc->layers == KARST_LAYERS_GROUND,
                                 job->clip, progress_slice(job->progress, split, 1),
                                 job->file->error);
}

static bool import_model(const import_job *job, const import_format *format) {
    model model = model_make_empty(job->blocks->content->heap);
    bool ok = format->read_model(&model, job->file);
    input_close(job->file);
    if (model.format)
        job->clip->model.format = model.format;
    ok = ok && import_finish_model(job, &model);
    model_free(&model);
    return ok;
}

static bool import_input(const import_job *job) {
    if (!job->file->reader.size)
        return input_fail(job->file, "the file is empty");
    const import_format *format = find_format(job);
    if (!format)
        return input_fail(job->file,
                          "it is not a MagicaVoxel .vox, a schematic, a Karst .kclip, a mesh or a "
                          "height map: it has none of their signatures");
    job->clip->model.format = format->name;
    return format->import ? format->import(job) : import_model(job, format);
}

static bool import_box(const import_job *job) {
    model model = model_make_empty(job->blocks->content->heap);
    const bool ok = foreign_world_read(&model, job->desc, job->file, &job->clip->model.format) &&
                    import_finish_model(job, &model);
    model_free(&model);
    return ok;
}

static bool check_desc(const karst_import_desc *desc, karst_error *error) {
    if (desc->layers > KARST_LAYERS_GROUND)
        return fail(error, KARST_ERROR_ARGUMENT, "there is no layer %d", (int)desc->layers);
    if (!(desc->height >= 0 && desc->height <= WORLD_HEIGHT))
        return fail(error, KARST_ERROR_ARGUMENT, "the height must be from 0 to %d, not %g",
                    WORLD_HEIGHT, desc->height);
    if (desc->size < 0 || desc->size > MAX_SIZE)
        return fail(error, KARST_ERROR_ARGUMENT, "the size must be from 1 to %d, not %d", MAX_SIZE,
                    desc->size);
    return desc->fill <= KARST_FILL_SHELL ||
           fail(error, KARST_ERROR_ARGUMENT, "there is no fill %d", (int)desc->fill);
}

static bool run_import(bool (*import)(const import_job *job), block_table *blocks, input file,
                       const karst_import_desc *desc, karst_progress progress,
                       karst_clip **out_clip) {
    karst_error *error = file.error;
    karst_clip *clip;
    if (!check_desc(desc, error) || !clip_create(&clip, blocks, (karst_box){0}, error))
        return false;
    clip->is_model = true;
    const progress_range range = progress_make_range(progress);
    file.progress = progress_slice(range, 0, 0.5);
    if (!import(&(import_job){clip, blocks, desc, &file, progress_slice(range, 0.5, 1)})) {
        karst_clip_free(clip);
        return false;
    }
    *out_clip = clip;
    return true;
}

bool import_bytes(block_table *blocks, const void *bytes, size_t size,
                  const karst_import_desc *desc, karst_progress progress, karst_clip **clip,
                  karst_error *error) {
    return run_import(import_input, blocks, input_make(bytes, size, error), desc, progress, clip);
}

bool import_foreign_world(block_table *blocks, const karst_import_desc *desc,
                          karst_progress progress, karst_clip **clip, karst_error *error) {
    return run_import(import_box, blocks, input_make(nullptr, 0, error), desc, progress, clip);
}

static bool fail_with_errno(karst_error *error) {
    return fail(error, KARST_ERROR_FILE, "%s", strerror(errno));
}

// Reads up to `*remaining` bytes, and subtracts those that it has read.
static bool read_blocks(FILE *file, uint8_t *bytes, size_t *remaining, progress_range progress,
                        karst_error *error) {
    while (*remaining > 0 && !feof(file)) {
        if (!progress_update(progress, 0, 1, error))
            return false;
        size_t count =
            fread(bytes, 1, *remaining < BYTES_PER_READ ? *remaining : BYTES_PER_READ, file);
        if (ferror(file))
            return fail_with_errno(error);
        bytes += count;
        *remaining -= count;
    }
    return true;
}

// A pipe reports no size, so the buffer grows in steps.
static bool read_whole_file(FILE *file, buffer *bytes, progress_range progress,
                            karst_error *error) {
    const size_t max_bytes = (size_t)INPUT_MAX_MEBIBYTES << 20;
    file_status status;
    if (!stream_get_status(file, &status))
        return fail_with_errno(error);
    for (size_t step = (size_t)status.size + 1; !feof(file); step = BUFSIZ + bytes->size / 4) {
        if ((size_t)status.size > max_bytes || bytes->size > max_bytes)
            return fail(error, KARST_ERROR_LIMIT, "the file is over the limit of %d MiB",
                        INPUT_MAX_MEBIBYTES);
        void *destination = buffer_extend(bytes, step);
        if (!destination)
            return fail_memory(error);
        memory_advise_fill(destination, step);
        if (!read_blocks(file, destination, &step, progress, error))
            return false;
        bytes->size -= step;
    }
    return true;
}

bool import_read_file(const char *path, karst_progress progress, buffer *bytes,
                      karst_error *error) {
    FILE *file = stream_open_read_only(path);
    if (!file)
        return fail_with_errno(error);
    const bool ok = read_whole_file(file, bytes, progress_make_range(progress), error);
    fclose(file);
    return ok;
}
