#include "formats/import/foreign_world.h"

#include "platform/locale.h"
#include "platform/path.h"
#include "shared/sqlite_file.h"

static bool is_directory(const char *path) {
    file_status status;
    return file_get_status(path, &status) && status.type == FILE_DIRECTORY;
}

static bool is_region_file(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && compare_ignoring_case(extension, ".mca") == 0 && file_exists(path);
}

bool is_foreign_world(const char *path) {
    return is_directory(path) || is_sqlite_file(path) || is_region_file(path);
}

static bool check_box(karst_box box, input *file) {
    const karst_box limits = box_expand((karst_box){}, KARST_MAX_XZ);
    if (!box_contains(limits, box.low) || !box_contains(limits, box.high))
        return fail(file->error, KARST_ERROR_ARGUMENT, "the box must be within %d of the origin",
                    KARST_MAX_XZ);
    const int3 size = box_get_extent(box);
    if (max_int(size.x, max_int(size.y, size.z)) > FOREIGN_WORLD_MAX_SIDE)
        return fail(file->error, KARST_ERROR_LIMIT, "the box is over the limit of %d cells a side",
                    FOREIGN_WORLD_MAX_SIDE);
    return model_check_size(file, size);
}

static void find_storage(const char *path, char storage[RESOLVED_PATH_SIZE]) {
    static const char *const children[] = {"map.sqlite", "region",
                                           "dimensions/minecraft/overworld/region"};
    for (size_t index = 0; index < COUNT_OF(children); index++) {
        snprintf(storage, RESOLVED_PATH_SIZE, "%s/%s", path, children[index]);
        if (file_exists(storage))
            return;
    }
    const int length =
        (int)(is_region_file(path) ? (size_t)(get_base_name(path) - path) : strlen(path));
    snprintf(storage, RESOLVED_PATH_SIZE, "%.*s", length ? length : 1, length ? path : ".");
}

bool foreign_world_read(model *model, const karst_import_desc *desc, input *file,
                        const char **format) {
    if (!desc->has_box)
        return input_fail(
            file, "%s: to import from a Luanti or Minecraft world, give the box to read",
            is_directory(desc->path) ? "Is a directory" : "it is not a model, but a database");
    const karst_box box = box_normalize(desc->box);
    char storage[RESOLVED_PATH_SIZE];
    find_storage(desc->path, storage);
    const bool is_minecraft = is_directory(storage);
    *format = is_minecraft ? "minecraft" : "luanti";
    return check_box(box, file) &&
           (is_minecraft ? minecraft_regions_read : luanti_map_read)(model, storage, box, file);
}
