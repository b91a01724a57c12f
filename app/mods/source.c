#include "mods/source.h"

#include "common/failure.h"
#include "common/files.h"
#include "platform/directory.h"
#include "platform/file.h"
#include "shared/lua_limits.h"
#include "shared/source_file.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// They bound a scan, in case the directory holds much else, or a cycle of links.
enum { MAX_SCAN_DEPTH = 4, MAX_SCANNED_FILES = 4096 };

// Defined by karst_embed.
const unsigned char *built_in_mod_file(const char *name, size_t *size);
const char *built_in_mod_file_name(size_t index);

// A path that is too long becomes empty, and so names no file.
static file_path join_path(const char *directory, const char *name) {
    file_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", directory, name) >= (int)sizeof path.text)
        *path.text = '\0';
    return path;
}

bool mod_source_has_file(const mod_source *source, const char *name) {
    const file_path path = join_path(source->path.text, name);
    file_status status;
    return source->is_built_in ? built_in_mod_file(path.text, &(size_t){}) != nullptr
                               : file_get_status(path.text, &status) && status.type == FILE_REGULAR;
}

bool mod_source_is_mod(const mod_source *source) {
    return mod_source_has_file(source, MOD_CODE_FILE) ||
           mod_source_has_file(source, MOD_PACK_FILE) ||
           mod_source_has_file(source, MOD_MANIFEST_FILE);
}

void mod_source_load_file(lua_State *lua, const mod_source *source, const char *name) {
    const char *chunk_name = lua_pushfstring(lua, "@%s/%s", source->path.text, name);
    size_t size = 0;
    const void *text = source->is_built_in ? built_in_mod_file(chunk_name + 1, &size) : nullptr;
    if ((source->is_built_in ? luaL_loadbufferx(lua, text, size, chunk_name, "t")
                             : source_file_load(lua, chunk_name + 1, lua_limits_check)) != LUA_OK)
        lua_error(lua);
    lua_remove(lua, -2);
}

// Advances `index` past the next file of the built-in mod `source`. Returns false after the last.
static bool find_built_in_file(const mod_source *source, size_t *index, karst_pack_file *file) {
    const size_t length = strlen(source->path.text);
    for (const char *name; (name = built_in_mod_file_name((*index)++));)
        if (strncmp(name, source->path.text, length) == 0 && name[length] == '/') {
            file->name = name + length + 1;
            file->bytes.data = built_in_mod_file(name, &file->bytes.size);
            return true;
        }
    return false;
}

// ---- Stamps ----

// The sum does not depend on the order of the files.
static void add_to_stamps(mod_stamps *stamps, const char *name, const void *bytes, size_t size) {
    static const char *const media_extensions[] = {".png", ".vox", ".wav", nullptr};
    const bool is_data = has_any_extension(name, media_extensions) ||
                         strcmp(name, MOD_PACK_FILE) == 0 || strcmp(name, MOD_MANIFEST_FILE) == 0;
    if (is_data || has_extension(name, ".lua"))
        *(is_data ? &stamps->data : &stamps->code) +=
            XXH3_64bits_withSeed(bytes, size, XXH3_64bits(name, strlen(name)));
}

typedef struct directory_scan {
    size_t root_length;
    int file_count;
    mod_stamps stamps;
} directory_scan;

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_SCAN_DEPTH
static void scan_directory(directory_scan *scan, const char *directory, int depth) {
    directory_listing listing;
    if (depth > MAX_SCAN_DEPTH || !directory_list(directory, &listing))
        return;
    for (size_t index = 0; index < listing.count && scan->file_count < MAX_SCANNED_FILES; index++) {
        const file_path path = join_path(directory, listing.names[index]);
        file_status status;
        if (*listing.names[index] == '.' || !file_get_status(path.text, &status))
            continue;
        scan->file_count++;
        const uint64_t version[] = {status.size, (uint64_t)status.modified.tv_sec,
                                    (uint64_t)status.modified.tv_nsec};
        if (status.type == FILE_DIRECTORY)
            scan_directory(scan, path.text, depth + 1);
        else
            add_to_stamps(&scan->stamps, path.text + scan->root_length + 1, version,
                          sizeof version);
    }
    directory_listing_free(&listing);
}

mod_stamps mod_source_compute_stamps(const mod_source *source) {
    directory_scan scan = {.root_length = strlen(source->path.text)};
    karst_pack_file file;
    if (source->is_built_in)
        for (size_t index = 0; find_built_in_file(source, &index, &file);)
            add_to_stamps(&scan.stamps, file.name, file.bytes.data, file.bytes.size);
    else
        scan_directory(&scan, source->path.text, 0);
    return scan.stamps;
}

// ---- Packs ----

bool mod_source_get_pack(const mod_source *source, karst_pack_source *pack, karst_error *error) {
    *pack = (karst_pack_source){.path = source->path.text};
    if (!source->is_built_in)
        return true;
    size_t capacity = 1;
    while (built_in_mod_file_name(capacity - 1))
        capacity++;
    karst_pack_file *files = calloc(capacity, sizeof *files);
    if (!files)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the files of a mod");
    pack->files = files;
    for (size_t index = 0; pack->file_count < capacity &&
                           find_built_in_file(source, &index, &files[pack->file_count]);)
        pack->file_count++;
    return true;
}
