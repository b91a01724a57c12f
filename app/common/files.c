#include "common/files.h"
#include "karst.h"

#include "platform/locale.h"

#include <string.h>

const char *const IMPORT_EXTENSIONS[] = {KARST_CLIP_EXTENSION,
                                         ".vox",
                                         ".schem",
                                         ".schematic",
                                         ".litematic",
                                         ".nbt",
                                         ".mts",
                                         ".we",
                                         ".glb",
                                         ".gltf",
                                         ".obj",
                                         ".stl",
                                         ".png",
                                         ".tif",
                                         ".tiff",
                                         ".r16",
                                         nullptr};

const char *const HEIGHT_MAP_EXTENSIONS[] = {".png", ".tif", ".tiff", ".r16", nullptr};

bool has_extension(const char *path, const char *extension) {
    const char *last_dot = strrchr(path, '.');
    return last_dot && compare_ignoring_case(last_dot, extension) == 0;
}

bool has_any_extension(const char *path, const char *const *extensions) {
    while (*extensions && !has_extension(path, *extensions))
        extensions++;
    return *extensions;
}
