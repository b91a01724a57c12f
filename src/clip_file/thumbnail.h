// Draws a clip from above and the south-east, with a software rasterizer.
#pragma once

#include "edit/clip_view.h"

// Every row of one chunk, by row index.
typedef clip_rows chunk_rows[CHUNK_ROWS];

typedef struct thumbnail_canvas thumbnail_canvas;

// Returns an empty canvas that frames `clip`, or nullptr if out of memory. Free it with heap_free.
[[nodiscard]] thumbnail_canvas *thumbnail_create_canvas(const karst_clip *clip);

// `chunk` is relative to the clip's low corner. The order of the chunks does not matter.
void thumbnail_draw_chunk(thumbnail_canvas *canvas, int3 chunk, chunk_rows rows);
void thumbnail_draw_heightmap(thumbnail_canvas *canvas, const heightmap *heightmap);

// Returns the pixels, as in karst_clip_file_info. They are valid as long as `canvas`.
karst_bytes thumbnail_resolve_pixels(thumbnail_canvas *canvas);
