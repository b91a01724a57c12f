// Writes the images and sounds of a test pack.
#pragma once

#include "support/temp_dir.h"

#include <stdint.h>

// The pixel at (x, y) is { x, y, 7, alpha }.
void temp_dir_write_png(temp_dir *directory, const char *name, int width, int height,
                        uint8_t alpha);

// One channel of 16 bits.
void temp_dir_write_wav(temp_dir *directory, const char *name, uint32_t rate,
                        const int16_t *samples, uint32_t count);
