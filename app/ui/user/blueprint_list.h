// The blueprints in the user's data directory. Each is a clip file, named after the blueprint.
#pragma once

#include "common/directories.h"
#include "karst.h"

#include <epoxy/gl.h>
#include <time.h>

typedef struct blueprint {
    char name[MAX_FILE_NAME_LENGTH + 1], file_name[MAX_FILE_NAME_LENGTH + 1];
    struct timespec modified;
    bool is_loaded;   // the fields below are set
    GLuint thumbnail; // 0 if the file is unreadable
    karst_cell size;
    uint64_t cell_count;
} blueprint;

// A zeroed struct is an empty list.
typedef struct blueprint_list {
    blueprint *items; // sorted by name
    size_t count;
} blueprint_list;

// Opens no file, and keeps what has been loaded of those that are unchanged.
bool blueprint_list_scan(blueprint_list *list, karst_error *error);
void blueprint_list_free(blueprint_list *list);

// Reads the header and the thumbnail.
void blueprint_load(blueprint *blueprint);

bool blueprint_get_path(const blueprint *blueprint, file_path *path, karst_error *error);

// Sets `path` for the blueprint `name`, which may exist. Fails if `name` is blank or too long.
bool blueprint_make_path(const char *name, file_path *path, karst_error *error);

// Sets `name` to the first of "STEM", "STEM 2" and so on that no blueprint has.
void blueprint_find_unused_name(const char *stem, char name[MAX_FILE_NAME_LENGTH + 1]);

// Fails if another blueprint is called `name`.
bool blueprint_rename(const blueprint *blueprint, const char *name, karst_error *error);
bool blueprint_delete(const blueprint *blueprint, karst_error *error);
