#include "formats/import/mesh/references.h"

#include "base/coords.h"
#include "base/file_name.h"
#include "base/result.h"
#include "formats/import/import.h"
#include "platform/file.h"
#include "platform/path.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A world may be in the same tree, and closing a handle on its file would drop SQLite's locks.
static bool has_permitted_extension(const char *path) {
    static const char *const extensions[] = {".bin", ".glbin", ".glbuf", ".mtl",
                                             ".png", ".jpg",   ".jpeg"};
    for (size_t index = 0; index < COUNT_OF(extensions); index++)
        if (name_has_extension(path, extensions[index]))
            return true;
    return false;
}

// Converts backslashes to slashes, and decodes the percent escapes of a URI.
static void normalize_name(const char *name, char normalized[PATH_SIZE]) {
    size_t length = 0;
    for (; *name && length + 1 < PATH_SIZE; name++) {
        normalized[length++] = (char)(*name == '\\' ? '/' : *name);
        if (*name == '%' && isxdigit((unsigned char)name[1]) && isxdigit((unsigned char)name[2])) {
            normalized[length - 1] = (char)strtol((char[]){name[1], name[2], '\0'}, nullptr, 16);
            name += 2;
        }
    }
    normalized[length] = '\0';
}

// Sets `path` to the regular file `name` under the canonical `directory`, with links resolved.
static bool find_in_tree(const char *directory, const char *name, char path[PATH_SIZE]) {
    char joined[2 * PATH_SIZE];
    snprintf(joined, sizeof joined, "%s/%s", directory, name);
    const size_t length = strlen(directory);
    file_status status;
    return canonicalize_path(joined, path) && strncmp(path, directory, length) == 0 &&
           path[length] == '/' && file_get_status(path, &status) && status.type == FILE_REGULAR;
}

// Exporters often write a path of the artist's machine, so the last resort is the base name.
static bool find_reference(const char *mesh_path, const char *name, char path[PATH_SIZE]) {
    char directory[PATH_SIZE], normalized[PATH_SIZE];
    if (!mesh_path || !canonicalize_path(mesh_path, directory))
        return false;
    directory[get_base_name(directory) - directory - 1] = '\0';
    normalize_name(name, normalized);
    return find_in_tree(directory, name, path) || find_in_tree(directory, normalized, path) ||
           find_in_tree(directory, get_base_name(normalized), path);
}

bool reference_read(const char *mesh_path, const char *name, karst_progress progress, buffer *bytes,
                    karst_error *error) {
    char path[PATH_SIZE];
    if (!find_reference(mesh_path, name, path))
        return fail(error, KARST_ERROR_FILE,
                    "%.100s: there is no such file in the mesh's directory tree", name);
    if (!has_permitted_extension(path))
        return fail(error, KARST_ERROR_DATA, "%.100s: it is not a .bin, .mtl, .png or .jpg file",
                    name);
    if (import_read_file(path, progress, bytes, error))
        return true;
    error_prefix(error, name);
    return false;
}
