// Clip files (.kclip): the lossless and portable form of a clip. karst_import reads them, and
// karst_export and karst_clip_export write them.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_CLIPS_H
#define KARST_CLIPS_H

#ifdef __cplusplus
extern "C" {
#endif

#define KARST_CLIP_EXTENSION ".kclip"

// Adds a reference to `clip` and returns it. Each reference is freed with karst_clip_free.
karst_clip *karst_clip_retain(const karst_clip *clip);

// Whether the cells of `clip` come from a model or a height map, and not from a world. Transforms
// and clip files preserve this.
bool karst_clip_is_model(const karst_clip *clip);

// Writes `clip` and its thumbnail to the clip file `path`, atomically. Any thread may call it, as
// long as `world` stays open and `clip` is not freed. `progress` is called on that thread.
bool karst_clip_save(const karst_world *world, const karst_clip *clip, const char *path,
                     karst_progress progress, karst_error *error);

// A file holds the definitions of its blocks. Reading it adds those that the world lacks, as
// karst_block_define does, and they remain if reading then fails. A missing material is replaced by
// the one nearest in colour.
//
// Returns line `index` of the list of these additions and replacements, or NULL after the last.
const char *karst_clip_get_note(const karst_clip *clip, size_t index);

enum { KARST_THUMBNAIL_SIZE = 128 };

typedef struct karst_clip_file_info {
    karst_cell size;
    uint64_t cells; // that hold a block, ground or water
    // sRGB red, green, blue and straight alpha, top row first.
    uint8_t thumbnail[KARST_THUMBNAIL_SIZE][KARST_THUMBNAIL_SIZE][4];
} karst_clip_file_info;

// Reads only the start of the clip file `path`, so it does not detect corrupt cells. `allocator`
// may be NULL.
bool karst_clip_file_describe(const char *path, const karst_allocator *allocator,
                              karst_clip_file_info *info, karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
