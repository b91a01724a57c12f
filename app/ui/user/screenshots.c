#include "ui/user/screenshots.h"

#include "render/image.h"
#include "ui/toolkit/texture.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { THUMBNAIL_WIDTH = 160, THUMBNAIL_HEIGHT = 90, THUMBNAIL_SAMPLES = 4 };

typedef karst_colour thumbnail[THUMBNAIL_HEIGHT][THUMBNAIL_WIDTH];

static const char thumbnail_key[] = "thumbnail";

static bool capture_framebuffer(const painter *painter, image *image, karst_error *error) {
    return image_capture(image, painter->pixel_width, painter->pixel_height, error);
}

// File names sort chronologically.
bool screenshot_save(const painter *painter, file_path *path, karst_error *error) {
    char timestamp[32];
    struct tm local;
    strftime(timestamp, sizeof timestamp, "%Y-%m-%d_%H-%M-%S_",
             localtime_r(&(time_t){time(nullptr)}, &local));
    image screenshot = {0};
    bool saved =
        capture_framebuffer(painter, &screenshot, error) &&
        user_directory_find_unused_path(DIRECTORY_SCREENSHOTS, timestamp, 2, ".png", path, error) &&
        image_save(&screenshot, path->text, error);
    free(screenshot.pixels);
    return saved;
}

GLuint screenshot_create_texture(const painter *painter) {
    image screenshot;
    if (!capture_framebuffer(painter, &screenshot, nullptr))
        return 0;
    GLuint texture =
        texture_create(screenshot.width, screenshot.height, GL_RGB, GL_NEAREST, screenshot.pixels);
    free(screenshot.pixels);
    return texture;
}

// Returns thumbnail pixel `x`, `y`, box-filtered from a centre crop of `image`.
static karst_colour downsample_pixel(const image *image, int x, int y) {
    enum {
        SAMPLE_COLUMNS = THUMBNAIL_WIDTH * THUMBNAIL_SAMPLES,
        SAMPLE_ROWS = THUMBNAIL_HEIGHT * THUMBNAIL_SAMPLES
    };
    enum { COUNT = THUMBNAIL_SAMPLES * THUMBNAIL_SAMPLES };
    double step = fmin((double)image->width / SAMPLE_COLUMNS, (double)image->height / SAMPLE_ROWS);
    int red = 0, green = 0, blue = 0;
    for (int sample = 0; sample < COUNT; sample++) {
        int right = x * THUMBNAIL_SAMPLES + sample % THUMBNAIL_SAMPLES - SAMPLE_COLUMNS / 2;
        int down = y * THUMBNAIL_SAMPLES + sample / THUMBNAIL_SAMPLES - SAMPLE_ROWS / 2;
        int column = (int)(image->width / 2.0 + (right + 0.5) * step);
        int row = (int)(image->height / 2.0 + (down + 0.5) * step);
        karst_colour colour = image->pixels[row * image->width + column];
        red += colour.red;
        green += colour.green;
        blue += colour.blue;
    }
    return (karst_colour){(uint8_t)(red / COUNT), (uint8_t)(green / COUNT),
                          (uint8_t)(blue / COUNT)};
}

void thumbnail_save(const painter *painter, karst_world *world) {
    image view;
    if (!capture_framebuffer(painter, &view, nullptr))
        return;
    thumbnail pixels;
    for (int y = 0; y < THUMBNAIL_HEIGHT; y++)
        for (int x = 0; x < THUMBNAIL_WIDTH; x++)
            pixels[y][x] = downsample_pixel(&view, x, y);
    free(view.pixels);
    karst_record_put(world, thumbnail_key, pixels, sizeof pixels, nullptr);
}

GLuint thumbnail_load(karst_world *world) {
    size_t size;
    const void *pixels = karst_record_get(world, thumbnail_key, &size);
    if (!pixels || size != sizeof(thumbnail))
        return 0;
    return texture_create(THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, GL_RGB, GL_LINEAR, pixels);
}
