// Writes height maps and parts of other games' worlds from their specifications. The caller frees
// each buffer.
#pragma once

#include "support/model_files.h"

typedef enum tiff_format { TIFF_UNSIGNED = 1, TIFF_SIGNED, TIFF_FLOAT } tiff_format;

// A big-endian grey image of 16-bit integers or 32-bit floats, in one strip or, if `is_tiled`, in
// tiles of 16 by 16 pixels. It is at most 16 pixels long. Its no-data value is -99.
buffer make_tiff_file(int width, int length, tiff_format format, bool is_tiled,
                      const float *samples);

// A map block of air, with stone at 1,2,3, wooden stairs at 2,2,3, and a door at 1,2,5.
buffer make_luanti_block(int version);

// The compression byte and the NBT of a chunk of `data_version`. Cell n of section -1 has state
// n % 17: air, then "test:b1" to "test:b16". Section 0 is stone.
buffer make_minecraft_chunk(int data_version, bool is_compressed);
