// Imports a greyscale image or a raw array of samples as a height map.
#pragma once

#include "formats/import/import_job.h"

enum { HEIGHT_MAP_MAX_PIXELS = 70 * 1000 * 1000, HEIGHT_MAP_MAX_SIDE = 1 << 16 };

// Each reads `job->file` into the samples of `job->clip`, and sets its version to their bit depth.
[[nodiscard]] bool height_map_read_png(const import_job *job);
[[nodiscard]] bool height_map_read_tiff(const import_job *job);
[[nodiscard]] bool height_map_read_raw(const import_job *job);

// A raw file has no signature, so this goes by the extension of its path.
bool height_map_is_raw(const import_job *job);

// Completes the clip once its samples have been read.
[[nodiscard]] bool height_map_finish(const import_job *job);

[[nodiscard]] bool height_map_check_size(uint32_t width, uint32_t length, karst_error *error);

// Sets the size of `heightmap`, and allocates zeroed samples. Fails if it is over the limit.
[[nodiscard]] bool height_map_allocate(heightmap *heightmap, uint32_t width, uint32_t length,
                                       heap *heap, karst_error *error);

// Fails `file` because its image is not grey.
bool height_map_fail_colour(input *file);

// Sets the covers of the clip's height map from the image `job->desc->colour_map`.
[[nodiscard]] bool height_map_read_colours(const import_job *job, progress_range progress);
