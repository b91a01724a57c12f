#include "support/pack_media.h"

#include "support/test.h"

#include <spng.h>
#include <stdio.h>
#include <stdlib.h>

void temp_dir_write_png(temp_dir *directory, const char *name, int width, int height,
                        uint8_t alpha) {
    size_t size = (size_t)width * height * 4;
    uint8_t *pixels = malloc(size);
    for (int index = 0; index < width * height; index++)
        memcpy(pixels + 4 * index, (uint8_t[]){index % width, index / width, 7, alpha}, 4);
    FILE *file = fopen(temp_dir_get_path(directory, name), "wb");
    assert_non_null(file);
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_file(encoder, file);
    spng_set_ihdr(encoder, &(struct spng_ihdr){.width = width,
                                               .height = height,
                                               .bit_depth = 8,
                                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA});
    assert_int_equal(spng_encode_image(encoder, pixels, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE),
                     0);
    spng_ctx_free(encoder);
    fclose(file);
    free(pixels);
}

void temp_dir_write_wav(temp_dir *directory, const char *name, uint32_t rate,
                        const int16_t *samples, uint32_t count) {
    const struct {
        char riff[4];
        uint32_t size;
        char wave_format[8];
        uint32_t format_size;
        uint16_t encoding, channels;
        uint32_t rate, bytes_per_second;
        uint16_t bytes_per_frame, bits;
        char data[4];
        uint32_t data_size;
    } header = {"RIFF", 36 + 2 * count, "WAVEfmt ", 16, 1,      1,
                rate,   2 * rate,       2,          16, "data", 2 * count};
    FILE *file = fopen(temp_dir_write(directory, name, &header, sizeof header), "ab");
    assert_non_null(file);
    assert_int_equal(fwrite(samples, 2, count, file), count);
    fclose(file);
}
