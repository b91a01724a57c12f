// Converts a grid of coloured voxels to model parts, by greedy merging.
#include "grid/model_parts.h"

#include <string.h>

// Indexed by x, y and z.
typedef struct voxel_grid {
    uint8_t indices[MODEL_MAX_VOXELS][MODEL_MAX_VOXELS][MODEL_MAX_VOXELS];
} voxel_grid;

// A half-open range of voxels.
typedef struct voxel_range {
    int low[3], high[3];
} voxel_range;

#define FOR_VOXELS(at, range)                                                                      \
    for (int at[3] = {(range).low[0]}; at[0] < (range).high[0]; at[0]++)                           \
        for (at[1] = (range).low[1]; at[1] < (range).high[1]; at[1]++)                             \
            for (at[2] = (range).low[2]; at[2] < (range).high[2]; at[2]++)

static uint8_t *get_voxel(voxel_grid *grid, const int at[3]) {
    return &grid->indices[at[0]][at[1]][at[2]];
}

// A resampled voxel is set if any of its source voxels is, so that thin parts remain.
static voxel_range resample(const model_voxels *voxels, voxel_grid *grid) {
    const voxel_range source = {.high = {voxels->size.x, voxels->size.y, voxels->size.z}};
    const int longest = max_int(source.high[0], max_int(source.high[1], source.high[2]));
    const int side = min_int(longest, MODEL_MAX_VOXELS);
    FOR_VOXELS (at, source) {
        const uint8_t index =
            voxels->indices[(at[1] * source.high[2] + at[2]) * source.high[0] + at[0]];
        if (index)
            grid->indices[at[0] * side / longest][at[1] * side / longest][at[2] * side / longest] =
                index;
    }
    voxel_range all = {0};
    for (int axis = 0; axis < 3; axis++)
        all.high[axis] = (source.high[axis] - 1) * side / longest + 1;
    return all;
}

static model_box convert_to_box(voxel_range range, voxel_range all) {
    const int side = max_int(all.high[0], max_int(all.high[1], all.high[2]));
    model_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int margin = axis == 1 ? 0 : side - all.high[axis]; // in half voxels
        box.low[axis] = (int16_t)(((2 * range.low[axis] + margin) * MODEL_UNIT + side) / 2 / side);
        box.high[axis] =
            (int16_t)(((2 * range.high[axis] + margin) * MODEL_UNIT + side) / 2 / side);
    }
    return box;
}

static bool is_uniform(voxel_grid *grid, voxel_range range, uint8_t index) {
    FOR_VOXELS (at, range)
        if (*get_voxel(grid, at) != index)
            return false;
    return true;
}

// Grows a range of equal voxels from `start` on each axis but `fixed_axis`, and clears it.
static voxel_range extract_range(voxel_grid *grid, voxel_range all, const int start[3],
                                 int fixed_axis) {
    voxel_range range = {{start[0], start[1], start[2]},
                         {start[0] + 1, start[1] + 1, start[2] + 1}};
    for (int axis = 2; axis >= 0; axis--)
        while (axis != fixed_axis && range.high[axis] < all.high[axis]) {
            voxel_range slice = range;
            slice.low[axis] = slice.high[axis]++;
            if (!is_uniform(grid, slice, *get_voxel(grid, start)))
                break;
            range.high[axis]++;
        }
    FOR_VOXELS (at, range)
        *get_voxel(grid, at) = 0;
    return range;
}

static void add_faces(model_builder *builder, const model_voxels *voxels, voxel_grid *grid,
                      voxel_range all, karst_face face) {
    const int axis = (int)face / 2;
    voxel_grid exposed = *grid;
    FOR_VOXELS (at, all) {
        int front[3] = {at[0], at[1], at[2]};
        front[axis] += face % 2 ? 1 : -1;
        if (front[axis] >= 0 && front[axis] < all.high[axis] && *get_voxel(grid, front))
            *get_voxel(&exposed, at) = 0;
    }
    model_face_style style = {.has_tile = true, .tile = voxels->tile, .coloured = true};
    FOR_VOXELS (at, all)
        if (*get_voxel(&exposed, at)) {
            style.colour = voxels->palette[*get_voxel(&exposed, at)];
            const model_box box = convert_to_box(extract_range(&exposed, all, at, axis), all);
            model_add_quad(builder, model_make_box_quad(box, face, style));
        }
}

void model_add_voxels(model_builder *builder, const model_voxels *voxels) {
    voxel_grid grid = {0};
    const voxel_range all = resample(voxels, &grid);
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        add_faces(builder, voxels, &grid, all, face);
    FOR_VOXELS (at, all)
        *get_voxel(&grid, at) = *get_voxel(&grid, at) != 0;
    model_box bounds = MODEL_EMPTY_BOX;
    FOR_VOXELS (at, all)
        if (*get_voxel(&grid, at)) {
            const model_box box = convert_to_box(extract_range(&grid, all, at, -1), all);
            model_add_bounds(builder, MODEL_BOX_VOLUME, box);
            bounds = model_box_union(bounds, box);
        }
    if (!model_box_is_empty(bounds))
        model_add_bounds(builder, MODEL_BOX_SELECTION, bounds);
}
