#include "formats/export/export.h"

#include "base/result.h"
#include "edit/clip.h"
#include "formats/export/glb.h"
#include "formats/export/map.h"
#include "formats/export/model_writers.h"
#include "formats/export/obj.h"
#include "formats/export/stl.h"
#include "platform/locale.h"

#include <math.h>
#include <string.h>

typedef struct export_format {
    const char *extension;
    bool (*write)(export_job *job, karst_error *error);
    bool is_mesh;
    bool surface_only; // cost depends on the box's area, so the cell limit does not apply
} export_format;

static const export_format FORMATS[] = {
    {".glb", .write = glb_write, .is_mesh = true},
    {".obj", .write = obj_write, .is_mesh = true},
    {".stl", .write = stl_write, .is_mesh = true},
    {".vox", .write = vox_write},
    {".schem", .write = schem_write},
    {".litematic", .write = litematic_write},
    {".mts", .write = mts_write},
    {".png", .write = map_write, .surface_only = true},
    {".r16", .write = map_write_raw_heights, .surface_only = true},
};

static const export_format *find_format(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t index = 0; extension && index < COUNT_OF(FORMATS); index++)
        if (compare_ignoring_case(extension, FORMATS[index].extension) == 0)
            return &FORMATS[index];
    return nullptr;
}

static bool check_path(const char *path, karst_error *error) {
    if (!path)
        return fail(error, KARST_ERROR_ARGUMENT, "an export needs a file name");
    if (find_format(path))
        return true;
    char extensions[128] = KARST_CLIP_EXTENSION; // which the caller writes
    for (size_t index = 0, length = strlen(extensions); index < COUNT_OF(FORMATS); index++) {
        const char *separator = index + 1 < COUNT_OF(FORMATS) ? ", " : " or ";
        length += (size_t)snprintf(extensions + length, sizeof extensions - length, "%s%s",
                                   separator, FORMATS[index].extension);
    }
    return fail(error, KARST_ERROR_ARGUMENT, "cannot export to '%s': the name must end in %s", path,
                extensions);
}

static bool check_mesh_options(const karst_export_desc *desc, karst_error *error) {
    const export_format *format = find_format(desc->path);
    if (desc->millimetres != 0 && !(desc->millimetres >= 1e-3 && desc->millimetres <= 1e6))
        return fail(error, KARST_ERROR_ARGUMENT,
                    "millimetres is %g, but must be from 0.001 to 1000000", desc->millimetres);
    if (!isfinite(desc->max_error) || desc->max_error < 0)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "max_error is %g, but must be finite and at least 0", desc->max_error);
    if (desc->millimetres != 0 && format->write != stl_write)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "cannot export to '%s': millimetres applies only to .stl", desc->path);
    return desc->max_error == 0 || format->is_mesh ||
           fail(error, KARST_ERROR_ARGUMENT,
                "cannot export to '%s': max_error applies only to .glb, .obj and .stl", desc->path);
}

static bool check_export(const export_job *job, karst_error *error) {
    const karst_export_desc *desc = &job->desc;
    if (!check_path(desc->path, error) || !check_mesh_options(desc, error))
        return false;
    if (desc->layers > KARST_LAYERS_GROUND)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "cannot export layers %d: there are no such layers", (int)desc->layers);
    if (desc->is_height_map && !find_format(desc->path)->surface_only)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "cannot export a height map to '%s': the name must end in .png or .r16",
                    desc->path);
    int3 size = box_get_extent(desc->box);
    double max_cells = (double)EXPORT_MAX_CELLS * (job->sparse ? EXPORT_SPARSE_FACTOR : 1);
    bool too_many = box_get_volume(desc->box) > max_cells && !find_format(desc->path)->surface_only;
    if (max_int(size.x, size.z) > EXPORT_MAX_SIDE || too_many)
        return fail(error, KARST_ERROR_LIMIT,
                    "cannot export a box of %d by %d by %d cells: the limit is %d along a side, "
                    "and %.0f in all",
                    size.x, size.y, size.z, EXPORT_MAX_SIDE, max_cells);
    return true;
}

static bool is_imported_from(const karst_clip *clip, const char *format) {
    return clip->model.format && strcmp(clip->model.format, format) == 0;
}

void export_set_source_clip(export_job *job, const karst_clip *clip) {
    const export_format *format = job->desc.path ? find_format(job->desc.path) : nullptr;
    job->is_from_luanti = is_imported_from(clip, "mts") || is_imported_from(clip, "we") ||
                          is_imported_from(clip, "luanti");
    // Luanti's trees are full of voids, which Minecraft's tools would paste as blocks.
    if (is_imported_from(clip, "schem") || is_imported_from(clip, "litematic") ||
        (format && format->write == mts_write))
        job->void_clip = clip;
}

bool export_box(export_job *job, karst_error *error) {
    const char *path = job->desc.path;
    return check_export(job, error) && output_open_guarded(&job->output, path, job->guard, error) &&
           atomic_file_close(&job->output, find_format(path)->write(job, error), error);
}
