#include "shared/png_writer.h"

#include "shared/error.h"

#include <spng.h>

png_writer png_begin(const atomic_file *output, int width, int height, png_profile profile) {
    const bool is_flat = profile == PNG_FLAT_RGBA;
    static const struct {
        uint8_t pixel_bytes, bit_depth, colour_type;
    } layouts[] = {[PNG_FLAT_RGBA] = {4, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA},
                   [PNG_SHADED_RGB] = {3, 8, SPNG_COLOR_TYPE_TRUECOLOR},
                   [PNG_GREY_16] = {2, 16, SPNG_COLOR_TYPE_GRAYSCALE}};
    png_writer png = {spng_ctx_new(SPNG_CTX_ENCODER), output,
                      layouts[profile].pixel_bytes * (size_t)width, SPNG_EMEM};
    if (!png.encoder)
        return png;
    struct spng_ihdr header = {.width = (uint32_t)width,
                               .height = (uint32_t)height,
                               .bit_depth = layouts[profile].bit_depth,
                               .color_type = layouts[profile].colour_type};
    spng_set_ihdr(png.encoder, &header);
    spng_set_png_file(png.encoder, output->file);
    if (is_flat)
        spng_set_option(png.encoder, SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING);
    spng_set_option(png.encoder, SPNG_IMG_COMPRESSION_LEVEL, is_flat ? 2 : 3);
    png.status = spng_encode_image(png.encoder, nullptr, 0, SPNG_FMT_PNG,
                                   SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    return png;
}

void png_add_rows(png_writer *png, const void *pixels, int row_count) {
    const uint8_t *row = pixels;
    for (int index = 0; index < row_count && !png->status; index++, row += png->row_bytes)
        png->status = spng_encode_row(png->encoder, row, png->row_bytes);
}

bool png_end(png_writer *png, karst_error *error) {
    const bool is_written = atomic_file_check(png->output, error);
    spng_ctx_free(png->encoder);
    if (is_written && png->status != SPNG_EOI)
        error_set(error, KARST_ERROR_MEMORY, "cannot write '%s': %s", png->output->path,
                  spng_strerror(png->status));
    return is_written && png->status == SPNG_EOI;
}

bool png_write_tile(const atomic_file *output, karst_tile tile, karst_error *error) {
    png_writer png = png_begin(output, tile.size, tile.size, PNG_FLAT_RGBA);
    png_add_rows(&png, tile.pixels, tile.size);
    return png_end(&png, error);
}
