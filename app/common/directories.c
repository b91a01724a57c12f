#include "common/directories.h"

#include "common/failure.h"
#include "platform/directory.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/program/base_directories.h"

#include <errno.h>
#include <string.h>

static const struct {
    base_directory base;
    const char *subdirectory;
} directories[] = {
    [DIRECTORY_DATA] = {BASE_DIRECTORY_DATA, "karst"},
    [DIRECTORY_SERVERS] = {BASE_DIRECTORY_DATA, "karst/servers"},
    [DIRECTORY_WORLDS] = {BASE_DIRECTORY_DATA, "karst/worlds"},
    [DIRECTORY_SCREENSHOTS] = {BASE_DIRECTORY_DATA, "karst/screenshots"},
    [DIRECTORY_EXPORTS] = {BASE_DIRECTORY_DATA, "karst/exports"},
    [DIRECTORY_BLUEPRINTS] = {BASE_DIRECTORY_DATA, "karst/blueprints"},
    [DIRECTORY_MODS] = {BASE_DIRECTORY_DATA, "karst/mods"},
    [DIRECTORY_SETTINGS] = {BASE_DIRECTORY_CONFIG, "karst"},
};

static bool create_parent_directories(file_path path, karst_error *error) {
    for (char *slash = path.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!directory_create(path.text, DIRECTORY_ACCESS_OWNER_ONLY))
            return failure(error, KARST_ERROR_FILE, "cannot create the directory %s: %s", path.text,
                           strerror(errno));
        *slash = '/';
    }
    return true;
}

bool user_directory_get_path(user_directory directory, const char *name, file_path *path,
                             karst_error *error) {
    char base[PATH_SIZE];
    if (!get_base_directory(directories[directory].base, base))
        return failure(error, KARST_ERROR_FILE, "HOME is not set, so there is no %s directory",
                       directories[directory].subdirectory);
    if (snprintf(path->text, sizeof path->text, "%s/%s/%s", base,
                 directories[directory].subdirectory, name) >= (int)sizeof path->text)
        return failure(error, KARST_ERROR_FILE, "the path to '%s' is too long", name);
    return create_parent_directories(*path, error);
}

bool user_directory_find_unused_path(user_directory directory, const char *stem, int digits,
                                     const char *extension, file_path *path, karst_error *error) {
    for (int number = 1;; number++) {
        char name[FILENAME_MAX];
        snprintf(name, sizeof name, "%s%0*d%s", stem, digits, number, extension);
        if (!user_directory_get_path(directory, name, path, error))
            return false;
        if (!file_exists(path->text))
            return true;
    }
}
