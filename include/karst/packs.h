// Opens a world with several packs, which may be in memory.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_PACKS_H
#define KARST_PACKS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct karst_pack_file {
    const char *name; // relative to the pack, such as "pack.lua" or "tiles/bell.png"
    karst_bytes bytes;
} karst_pack_file;

typedef struct karst_pack_source {
    const char *path;             // a directory; with `files`, it only names the pack in errors
    const karst_pack_file *files; // replace the directory; none
    size_t file_count;
} karst_pack_source;

// Like karst_world_open, but copies `packs` into the world, in order and before `desc->pack`.
bool karst_world_open_with_packs(karst_world **world, const karst_world_desc *desc,
                                 const karst_pack_source *packs, size_t pack_count,
                                 karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
