#include "formats/import/vox_shape.h"

#include "base/result.h"
#include "formats/model.h"
#include "grid/content.h"

enum { MAX_FILE_SIDE = 256 };

// Entries past the file's palette are variants of the colours in it.
static uint8_t find_palette_entry(const model *model, int value) {
    int entry = value <= UINT8_MAX ? value : 1;
    while (entry < UINT8_MAX &&
           strcmp(model_get_entry(model, entry)->name, model_get_entry(model, value)->name) != 0)
        entry++;
    return (uint8_t)entry;
}

static bool reduce_model(vox_shape *storage, karst_case_desc *item, const model *model,
                         karst_box bounds, karst_error *error) {
    if (box_is_empty(bounds))
        return fail(error, KARST_ERROR_DATA, "it has no voxels");
    const int3 extent = box_get_extent(bounds);
    const int side = max_int(extent.x, max_int(extent.y, extent.z));
    if (side > MAX_FILE_SIDE)
        return fail(error, KARST_ERROR_LIMIT,
                    "it is %d voxels long; a block's model has at most %d", side, MAX_FILE_SIDE);
    const int kept = min_int(side, KARST_MAX_VOXEL_SIDE);
    const int3 size = {(extent.x - 1) * kept / side + 1, (extent.y - 1) * kept / side + 1,
                       (extent.z - 1) * kept / side + 1};
    for (size_t index = 0; index < sparse_get_brick_count(&model->cells); index++) {
        const brick *brick = sparse_get_brick(&model->cells, index);
        const karst_box part = box_intersect(get_brick_bounds(brick->origin), bounds);
        FOR_BOX (cell, part) {
            const uint16_t value = brick->values[get_brick_index(cell)];
            const int3 at = int3_subtract(cell, bounds.low);
            if (value)
                storage->voxels[(at.y * kept / side * size.z + at.z * kept / side) * size.x +
                                at.x * kept / side] = find_palette_entry(model, value);
        }
    }
    for (int entry = 0; entry < UINT8_MAX; entry++)
        if (!colour_parse(model_get_entry(model, entry + 1)->name, &storage->colours[entry]))
            return fail(error, KARST_ERROR_DATA, "palette entry %d is not a colour", entry + 1);
    memcpy(item->voxel_size, (int[]){size.x, size.y, size.z}, sizeof item->voxel_size);
    item->voxels = storage->voxels;
    item->voxel_count = (size_t)size.x * (size_t)size.y * (size_t)size.z;
    item->colours = storage->colours;
    item->colour_count = UINT8_MAX;
    return true;
}

bool vox_shape_read(vox_shape *storage, karst_case_desc *item, heap *heap, blob file,
                    karst_progress progress, karst_error *error) {
    if (file.size < 4 || memcmp(file.bytes, "VOX ", 4) != 0)
        return fail(error, KARST_ERROR_DATA, "not a .vox file");
    model model = model_make_empty(heap);
    input input = input_make(file.bytes, file.size, error);
    input.progress = progress_make_range(progress);
    karst_box bounds;
    const bool ok = vox_read(&model, &input) &&
                    sparse_find_bounds(&model.cells, input.progress, &bounds, error) &&
                    reduce_model(storage, item, &model, bounds, error);
    model_free(&model);
    return ok;
}
