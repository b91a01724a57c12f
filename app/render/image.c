#include "render/image.h"

#include "render/memory.h"
#include "shared/png_writer.h"

#include <epoxy/gl.h>
#include <stdlib.h>

static void flip_rows(image *image) {
    size_t width = (size_t)image->width;
    karst_colour *top = image->pixels, *bottom = top + width * (size_t)(image->height - 1);
    for (; top < bottom; top += width, bottom -= width)
        for (size_t x = 0; x < width; x++) {
            karst_colour swapped = top[x];
            top[x] = bottom[x];
            bottom[x] = swapped;
        }
}

bool image_capture(image *image, int width, int height, karst_error *error) {
    *image =
        (struct image){width, height, calloc((size_t)width * (size_t)height, sizeof(karst_colour))};
    if (!image->pixels)
        return failure_of_memory(error);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, image->pixels);
    flip_rows(image);
    return true;
}

static bool write_png(const atomic_file *output, const image *image, karst_progress progress,
                      karst_error *error) {
    png_writer png = png_begin(output, image->width, image->height, PNG_SHADED_RGB);
    int row = 0;
    for (; row < image->height; row++) {
        if (progress.report && !progress.report(progress.context, (double)row / image->height))
            break;
        png_add_rows(&png, image->pixels + (size_t)row * (size_t)image->width, 1);
    }
    const bool is_written = png_end(&png, error);
    return row == image->height
               ? is_written
               : failure(error, KARST_ERROR_CANCELLED, "stopped before the picture was written");
}

bool image_save_with_progress(const image *image, const char *path, karst_progress progress,
                              karst_error *error) {
    atomic_file output;
    return atomic_file_open(&output, path, error) &&
           atomic_file_close(&output, write_png(&output, image, progress, error), error);
}

bool image_save(const image *image, const char *path, karst_error *error) {
    return image_save_with_progress(image, path, (karst_progress){}, error);
}
