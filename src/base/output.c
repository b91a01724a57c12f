#include "base/output.h"

#include "base/coords.h"
#include "base/result.h"
#include "platform/file.h"
#include "platform/path.h"

#include <string.h>

static bool is_part_of_world(const char *resolved, const char *world) {
    static const char *const suffixes[] = {"", "-wal", "-shm", "-journal", "-lock", "-snap"};
    char file[RESOLVED_PATH_SIZE], side_file[RESOLVED_PATH_SIZE + sizeof "-journal"];
    if (!resolve_path(world, file))
        return false;
    for (size_t index = 0; index < COUNT_OF(suffixes); index++) {
        snprintf(side_file, sizeof side_file, "%s%s", file, suffixes[index]);
        if (strcmp(resolved, side_file) == 0 || file_is_same(resolved, side_file))
            return true;
    }
    return false;
}

bool output_open_guarded(atomic_file *output, const char *path, output_guard guard,
                         karst_error *error) {
    char resolved[RESOLVED_PATH_SIZE];
    if (guard.world && resolve_path(path, resolved) && is_part_of_world(resolved, guard.world))
        return fail(error, KARST_ERROR_FILE, "cannot write '%s': it would replace the world", path);
    if (guard.input && file_is_same(path, guard.input))
        return fail(error, KARST_ERROR_FILE, "cannot write '%s': it would replace the input", path);
    return atomic_file_open(output, path, error);
}
