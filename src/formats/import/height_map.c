#include "formats/import/height_map.h"

#include "edit/heightmap_cover.h"
#include "formats/import/resample.h"
#include "platform/locale.h"

enum { DEFAULT_SIDE_PER_HEIGHT = 8, MAX_DEFAULT_HEIGHT = 256 };

bool height_map_check_size(uint32_t width, uint32_t length, karst_error *error) {
    return ((uint64_t)width * length <= HEIGHT_MAP_MAX_PIXELS && width <= HEIGHT_MAP_MAX_SIDE &&
            length <= HEIGHT_MAP_MAX_SIDE) ||
           fail(error, KARST_ERROR_LIMIT,
                "%u by %u pixels is over the limit of %d in all, and %d a side", width, length,
                HEIGHT_MAP_MAX_PIXELS, HEIGHT_MAP_MAX_SIDE);
}

bool height_map_allocate(heightmap *heightmap, uint32_t width, uint32_t length, heap *heap,
                         karst_error *error) {
    if (!height_map_check_size(width, length, error))
        return false;
    heightmap->width = (int)width;
    heightmap->length = (int)length;
    heightmap->samples =
        heap_allocate_zeroed(heap, heightmap_count_columns(heightmap), sizeof *heightmap->samples);
    return heightmap->samples || fail_memory(error);
}

bool height_map_fail_colour(input *file) {
    return input_fail(file, "the image is in colour, and a height map must be grey");
}

bool height_map_is_raw(const import_job *job) {
    const char *extension = job->desc->path ? strrchr(job->desc->path, '.') : nullptr;
    return extension && compare_ignoring_case(extension, ".r16") == 0;
}

bool height_map_read_raw(const import_job *job) {
    const byte_reader *file = &job->file->reader;
    const size_t count = file->size / sizeof(uint16_t), side = (size_t)sqrt((double)count);
    if (side * side * sizeof(uint16_t) != file->size)
        return input_fail(job->file,
                          "%zu bytes are not a square of 16-bit samples: the file is truncated, or "
                          "its map is not square",
                          file->size);
    heightmap *heightmap = &job->clip->heightmap;
    if (!height_map_allocate(heightmap, (uint32_t)side, (uint32_t)side, job->blocks->content->heap,
                             job->file->error))
        return false;
    for (size_t index = 0; index < count; index++)
        heightmap->samples[index] = (uint16_t)load_little_endian(file->bytes + 2 * index, 2);
    job->clip->model.version = 16;
    return height_map_finish(job);
}

static bool choose_layers(heightmap *heightmap, block_table *blocks, karst_error *error) {
    static const char *const names[2][HEIGHTMAP_LAYER_COUNT] = {{"turf", "soil", "rock"},
                                                                {"grass", "dirt", "stone"}};
    for (heightmap_layer layer = 0; layer < HEIGHTMAP_LAYER_COUNT; layer++) {
        const char *name = names[heightmap->as_blocks][layer];
        if (!heightmap->as_blocks)
            heightmap->layers[layer] =
                (uint16_t)max_int(content_find_material(blocks->content, name), 0);
        else if (!block_table_find(blocks, name, &heightmap->layers[layer], error))
            return false;
    }
    return true;
}

static bool scale_height_map(const import_job *job, progress_range progress) {
    heightmap *source = &job->clip->heightmap, scaled = {};
    heap *heap = job->blocks->content->heap;
    karst_error *error = job->file->error;
    const int3 size = scale_extent((int3){source->width, 1, source->length}, job->desc->size);
    const bool ok = height_map_allocate(&scaled, (uint32_t)size.x, (uint32_t)size.z, heap, error) &&
                    resample_height_map(source, &scaled, heap, progress, error);
    heap_free(source->samples);
    *source = scaled;
    return ok;
}

static bool measure_height_map(karst_clip *clip, progress_range progress, karst_error *error) {
    const heightmap *heightmap = &clip->heightmap;
    karst_import_info *info = &clip->model;
    const uint16_t *sample = heightmap->samples;
    int max_sample = 0;
    for (int z = 0; z < heightmap->length; z++) {
        if (!progress_update(progress, (size_t)z, (size_t)heightmap->length, error))
            return false;
        for (int x = 0; x < heightmap->width; x++, sample++) {
            info->cells += (uint64_t)count_cells_below(heightmap_scale_sample(heightmap, *sample));
            max_sample = max_int(max_sample, *sample);
        }
    }
    const double highest = heightmap_scale_sample(heightmap, (uint16_t)max_sample);
    info->size = (int3){heightmap->width,
                        heightmap->as_blocks ? count_cells_below(highest) : (int)ceil(highest),
                        heightmap->length};
    clip->box.high =
        (int3){heightmap->width - 1, max_int(info->size.y, 1) - 1, heightmap->length - 1};
    return true;
}

bool height_map_finish(const import_job *job) {
    const karst_import_desc *desc = job->desc;
    heightmap *heightmap = &job->clip->heightmap;
    karst_error *error = job->file->error;
    if (desc->size && !scale_height_map(job, progress_slice(job->progress, 0, 0.4)))
        return false;
    const int side = max_int(heightmap->width, heightmap->length);
    heightmap->full_height = job->clip->model.height =
        desc->height > 0 ? desc->height
                         : clamp_int(side / DEFAULT_SIDE_PER_HEIGHT, 1, MAX_DEFAULT_HEIGHT);
    heightmap->as_blocks = desc->layers == KARST_LAYERS_BLOCKS;
    return choose_layers(heightmap, job->blocks, error) &&
           measure_height_map(job->clip, progress_slice(job->progress, 0.4, 0.7), error) &&
           (!desc->colour_map ||
            height_map_read_colours(job, progress_slice(job->progress, 0.7, 1)));
}
