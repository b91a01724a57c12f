#include "formats/voxelizer/voxelize.h"

#include "formats/colours.h"
#include "formats/model.h"
#include "formats/voxelizer/voxelizer.h"
#include "platform/memory.h"

#include <stdio.h>
#include <string.h>

// Scales the mesh so that its longest side is `size` cells, and centres it in a grid of whole
// cells.
static bool fit_grid(voxelizer *state, int size) {
    const mesh_vertex *vertices = BUFFER_ITEMS(mesh_vertex, state->mesh->vertices);
    const size_t count = BUFFER_COUNT(mesh_vertex, state->mesh->vertices);
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t index = 0; index < count; index++)
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const float value = vertices[index].position[axis];
            low[axis] = value < low[axis] ? value : low[axis];
            high[axis] = value > high[axis] ? value : high[axis];
        }
    double longest = 0, offsets[3], volume = 1;
    for (int axis = 0; axis < 3; axis++)
        longest = fmax(longest, (double)high[axis] - low[axis]);
    if (longest == 0)
        return fail(state->error, KARST_ERROR_DATA,
                    "all the vertices of the mesh are at one point");
    const double scale = size * SUBCELL_UNIT / longest;
    for (int axis = 0; axis < 3; axis++) {
        const double extent = round(((double)high[axis] - low[axis]) * scale);
        const int cell_count = max_int((int)ceil(extent / SUBCELL_UNIT), 1);
        state->size[axis] = cell_count + 2 * GRID_MARGIN;
        offsets[axis] = floor((state->size[axis] * SUBCELL_UNIT - extent) / 2) + 0.5;
        volume *= cell_count;
    }
    if (volume > MODEL_MAX_CELLS)
        return fail(state->error, KARST_ERROR_LIMIT,
                    "at size %d its box is over the limit of %d cells", size, MODEL_MAX_CELLS);
    state->points = heap_allocate(state->heap, count * sizeof *state->points);
    if (!state->points)
        return fail_memory(state->error);
    for (size_t index = 0; index < count; index++)
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            state->points[index].at[axis] =
                (int32_t)(((double)vertices[index].position[axis] - low[axis]) * scale +
                          offsets[axis]);
    return true;
}

static uint64_t *allocate_volume(const voxelizer *state) {
    const size_t size = state->word_count * sizeof(uint64_t);
    uint64_t *words = heap_allocate(state->heap, size);
    if (!words)
        return nullptr;
    memory_advise_fill(words, size);
    return memset(words, 0, size);
}

static bool allocate_volumes(voxelizer *state) {
    state->strides[0] = 1;
    state->strides[2] = ((size_t)state->size[0] + 63) / 64 * 64;
    state->strides[1] = state->strides[2] * (size_t)state->size[2];
    state->word_count = state->strides[1] / 64 * (size_t)state->size[1];
    state->solid = allocate_volume(state);
    state->occupied = allocate_volume(state);
    state->near_shell = allocate_volume(state);
    state->colour_bins = heap_allocate_zeroed(state->heap, COLOUR_BIN_COUNT, sizeof(colour_bin));
    return (state->solid && state->occupied && state->near_shell && state->colour_bins) ||
           fail_memory(state->error);
}

// Sets the box and the cell count of `clip` from the occupied cells.
static bool measure_cells(const voxelizer *state, karst_clip *clip) {
    const size_t row_words = state->strides[2] / 64;
    karst_box bounds = {{INT32_MAX, INT32_MAX, INT32_MAX}, {}};
    const uint64_t *word = state->occupied;
    for (int y = 0; y < state->size[1]; y++)
        for (int z = 0; z < state->size[2]; z++)
            for (int x = 0; x < 64 * (int)row_words; x += 64, word++) {
                if (!*word)
                    continue;
                clip->model.cells +=
                    *word == UINT64_MAX ? 64 : (uint64_t)__builtin_popcountll(*word);
                bounds = box_union(bounds, (karst_box){{x + __builtin_ctzll(*word), y, z},
                                                       {x + 63 - __builtin_clzll(*word), y, z}});
            }
    if (!clip->model.cells)
        return fail(state->error, KARST_ERROR_DATA, "the mesh is entirely transparent");
    clip->box = bounds;
    clip->model.size = box_get_extent(bounds);
    return true;
}

typedef struct palette {
    weighted_colour colours[COLOUR_BIN_COUNT];
    uint16_t values[COLOUR_BIN_COUNT]; // the block or material of each colour bin
    bool is_used[UINT16_MAX + 1];      // by block or material
} palette;

static bool resolve_palette(const voxelizer *state, block_table *blocks, bool as_ground,
                            palette *palette, size_t *entry_count) {
    size_t count = 0;
    for (uint32_t index = 0; index < COLOUR_BIN_COUNT; index++) {
        const colour_bin *bin = &state->colour_bins[index];
        if (bin->count)
            palette->colours[count++] = (weighted_colour){{(uint8_t)(bin->sums[0] / bin->count),
                                                           (uint8_t)(bin->sums[1] / bin->count),
                                                           (uint8_t)(bin->sums[2] / bin->count)},
                                                          index,
                                                          (double)bin->count};
    }
    quantise_colours(palette->colours, count);
    material_colours materials;
    if (as_ground)
        list_material_colours(&materials, blocks->content);
    for (const weighted_colour *item = palette->colours; item < palette->colours + count; item++) {
        uint16_t *value = &palette->values[item->owner];
        char name[sizeof "#rrggbb"];
        snprintf(name, sizeof name, "#%02x%02x%02x", item->colour.red, item->colour.green,
                 item->colour.blue);
        if (as_ground)
            *value = find_nearest_material(&materials, item->colour);
        else if (!block_table_find(blocks, name, value, state->error))
            return false;
        *entry_count += !palette->is_used[*value];
        palette->is_used[*value] = true;
    }
    return true;
}

static bool write_colours(const voxelizer *state, block_table *blocks, bool as_ground,
                          karst_clip *clip, progress_range progress) {
    palette *palette = heap_allocate_zeroed(state->heap, 1, sizeof *palette);
    const bool ok =
        (palette || fail_memory(state->error)) &&
        resolve_palette(state, blocks, as_ground, palette, &clip->model.kinds) &&
        paint_cells(state, palette->values,
                    &clip->channels[as_ground ? CHANNEL_MATERIAL : CHANNEL_BLOCK], progress);
    heap_free(palette);
    return ok;
}

static void free_voxelizer(voxelizer *state) {
    for (int axis = 0; axis < 3; axis++) {
        heap_free(state->rays[axis].offsets);
        heap_free(state->rays[axis].crossings);
    }
    buffer_free(&state->wire_cells);
    heap_free(state->points);
    heap_free(state->colour_bins);
    heap_free(state->solid);
    heap_free(state->occupied);
    heap_free(state->near_shell);
}

bool voxelize_mesh(const triangle_mesh *mesh, const karst_import_desc *desc, block_table *blocks,
                   karst_clip *clip, progress_range progress, karst_error *error) {
    if (desc->size < 0 || desc->size > VOXELIZE_MAX_SIZE)
        return fail(error, KARST_ERROR_ARGUMENT, "the size of a mesh must be from 1 to %d, not %d",
                    VOXELIZE_MAX_SIZE, desc->size);
    if (!mesh->triangles.size)
        return fail(error, KARST_ERROR_DATA, "the mesh has no triangles");
    heap *heap = blocks->content->heap;
    voxelizer state = {.mesh = mesh, .heap = heap, .error = error, .wire_cells.heap = heap};
    const bool as_ground = desc->layers == KARST_LAYERS_GROUND;
    const bool ok = fit_grid(&state, desc->size ? desc->size : VOXELIZE_DEFAULT_SIZE) &&
                    allocate_volumes(&state) &&
                    cast_rays(&state, progress_slice(progress, 0, 0.2)) &&
                    (desc->fill == KARST_FILL_SHELL ||
                     find_solid_cells(&state, progress_slice(progress, 0.2, 0.3))) &&
                    add_shell_cells(&state, progress_slice(progress, 0.3, 0.4)) &&
                    (!as_ground || write_distances(&state, &clip->channels[CHANNEL_DENSITY],
                                                   progress_slice(progress, 0.4, 0.9))) &&
                    measure_cells(&state, clip) &&
                    write_colours(&state, blocks, as_ground, clip,
                                  progress_slice(progress, as_ground ? 0.9 : 0.4, 1));
    free_voxelizer(&state);
    return ok;
}
