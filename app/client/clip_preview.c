#include "client/clip_preview.h"

#include "common/point_math.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SAMPLE_COUNT = 1 << 19 };
static const char ground_colour[] = "#a89c88";

typedef struct block_grid {
    karst_cell size;
    karst_block *blocks;
} block_grid;

static karst_cell get_next_cell(block_grid grid, karst_cell cell) {
    if (cell.x + 1 < grid.size.x)
        return (karst_cell){cell.x + 1, cell.y, cell.z};
    return cell.z + 1 < grid.size.z ? (karst_cell){0, cell.y, cell.z + 1}
                                    : (karst_cell){.y = cell.y + 1};
}

static karst_block *get_element(block_grid grid, karst_cell cell) {
    return &grid.blocks[(cell.y * grid.size.z + cell.z) * grid.size.x + cell.x];
}

static bool is_filled(block_grid grid, karst_cell cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.z >= 0 && cell.x < grid.size.x &&
           cell.y < grid.size.y && cell.z < grid.size.z && *get_element(grid, cell) != KARST_AIR;
}

static bool is_on_surface(block_grid grid, karst_cell cell) {
    for (karst_face face = 0; face < KARST_FACE_COUNT && is_filled(grid, cell); face++)
        if (!is_filled(grid, cell_offset(cell, face, 1)))
            return true;
    return false;
}

static karst_cell multiply_cell(karst_cell cell, int32_t factor) {
    return (karst_cell){cell.x * factor, cell.y * factor, cell.z * factor};
}

static karst_cell divide_cell(karst_cell cell, int32_t factor) {
    return (karst_cell){cell.x / factor, cell.y / factor, cell.z / factor};
}

static karst_cell divide_rounding_up(karst_cell size, int32_t step) {
    return divide_cell((karst_cell){size.x + step - 1, size.y + step - 1, size.z + step - 1}, step);
}

static double get_volume(karst_cell size) { return (double)size.x * size.y * size.z; }

// Each cell of `coarse` takes the highest block among its `samples`, which preserves thin roofs.
static void downsample_grid(block_grid *coarse, block_grid samples, int32_t factor) {
    coarse->size = divide_rounding_up(samples.size, factor);
    memset(coarse->blocks, 0, (size_t)get_volume(coarse->size) * sizeof *coarse->blocks);
    for (karst_cell cell = {0}; cell.y < samples.size.y; cell = get_next_cell(samples, cell))
        if (is_filled(samples, cell))
            *get_element(*coarse, divide_cell(cell, factor)) = *get_element(samples, cell);
}

// Returns false if the surface exceeds MAX_PREVIEW_CUBES.
static bool collect_surface_cubes(clip_preview *preview, block_grid cubes, int32_t cube_size) {
    preview->count = 0;
    preview->cube_size = cube_size;
    for (karst_cell cell = {0}; cell.y < cubes.size.y; cell = get_next_cell(cubes, cell)) {
        if (!is_on_surface(cubes, cell))
            continue;
        if (preview->count == MAX_PREVIEW_CUBES)
            return false;
        preview->cubes[preview->count++] =
            (preview_cube){multiply_cell(cell, cube_size), *get_element(cubes, cell)};
    }
    return true;
}

void clip_preview_build(clip_preview *preview, karst_world *world, const karst_clip *clip) {
    preview->count = 0;
    karst_block *scratch = malloc(2 * MAX_SAMPLE_COUNT * sizeof *scratch), ground = KARST_AIR;
    if (!scratch)
        return;
    karst_block_find(world, ground_colour, &ground, nullptr);
    karst_block_pin(world, ground);
    int32_t step = 1;
    while (get_volume(divide_rounding_up(karst_clip_size(clip), step)) > MAX_SAMPLE_COUNT)
        step += 1 + step / 10;
    block_grid samples = {divide_rounding_up(karst_clip_size(clip), step), scratch};
    for (karst_cell cell = {0}; cell.y < samples.size.y; cell = get_next_cell(samples, cell)) {
        karst_contents contents = karst_clip_get(clip, multiply_cell(cell, step));
        *get_element(samples, cell) = contents.block || !contents.buried ? contents.block : ground;
    }
    block_grid cubes = {.blocks = scratch + MAX_SAMPLE_COUNT};
    int32_t factor = 0;
    do {
        factor += 1 + factor / 4;
        downsample_grid(&cubes, samples, factor);
    } while (!collect_surface_cubes(preview, cubes, factor * step));
    free(scratch);
}

void clip_preview_draw(const clip_preview *source, preview *target, karst_cell origin) {
    for (const preview_cube *cube = source->cubes; cube < source->cubes + source->count; cube++) {
        const karst_cell low = {origin.x + cube->low.x, origin.y + cube->low.y,
                                origin.z + cube->low.z};
        preview_add_block(target, low, cube->block, source->cube_size);
    }
}
