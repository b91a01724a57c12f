// The files of one pack, from a directory, from memory or built in. Paths outside the pack are
// rejected.
#pragma once

#include "base/blob.h"
#include "karst.h"
#include "platform/path.h"

typedef struct pack_files {
    heap *heap;
    const char *directory;               // nullptr for the built-in pack
    const karst_pack_file *memory_files; // if set, `directory` only names the pack
    size_t memory_file_count;
    blob last_read; // the caller may take ownership, and must then clear it
} pack_files;

void pack_files_close(pack_files *files);

// Resolves `name` to an absolute `path`. Fails if it, or a link in it, leads outside the pack.
[[nodiscard]] bool pack_files_locate(const pack_files *files, const char *name,
                                     char path[PATH_SIZE], karst_error *error);

// Returns nullptr unless `memory_files` has `name`.
const karst_pack_file *pack_files_find_in_memory(const pack_files *files, const char *name);

// Reads a whole file into `last_read`.
[[nodiscard]] bool pack_files_read(pack_files *files, const char *name, size_t max_size,
                                   karst_error *error);

// Visits, sorted by name, the files in `directory` that have `extension` in any letter case. `name`
// includes the directory; `stem` omits both. Fails if two names differ only in case. Files in
// memory keep their order.
typedef bool file_visitor(void *context, const char *name, const char *stem, karst_error *error);
[[nodiscard]] bool pack_files_visit(const pack_files *files, const char *directory,
                                    const char *extension, file_visitor *visit, void *context,
                                    karst_error *error);
