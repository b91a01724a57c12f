// Encodes a PNG into an atomic_file, top row first.
#pragma once

#include "shared/atomic_file.h"

typedef enum png_profile : uint8_t {
    PNG_FLAT_RGBA,  // few colours, straight alpha: unfiltered, which is smallest and fastest
    PNG_SHADED_RGB, // gradients, as in a rendered frame: filtered
    PNG_GREY_16,    // heights, in the byte order of the host: filtered
} png_profile;

typedef struct png_writer {
    struct spng_ctx *encoder;
    const atomic_file *output;
    size_t row_bytes;
    int status;
} png_writer;

// Errors are deferred to png_end, which must be called even for an incomplete image.
[[nodiscard]] png_writer png_begin(const atomic_file *output, int width, int height,
                                   png_profile profile);
void png_add_rows(png_writer *png, const void *pixels, int row_count);
[[nodiscard]] bool png_end(png_writer *png, karst_error *error);

[[nodiscard]] bool png_write_tile(const atomic_file *output, karst_tile tile, karst_error *error);
