// Images in memory: read from the framebuffer, and written as PNG.
#pragma once

#include "karst.h"

typedef struct image {
    int width, height;
    karst_colour *pixels; // top row first; free() it
} image;

// Reads the current window's back buffer.
bool image_capture(image *image, int width, int height, karst_error *error);

// Replaces `path` atomically.
bool image_save(const image *image, const char *path, karst_error *error);
bool image_save_with_progress(const image *image, const char *path, karst_progress progress,
                              karst_error *error);
