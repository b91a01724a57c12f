// The worlds in the user's data directory. A world's name is derived from its file name.
#pragma once

#include "common/directories.h"

#include <epoxy/gl.h>
#include <time.h>

typedef struct world_name {
    char text[256];
} world_name;

world_name world_name_from_path(const char *path);
world_name
world_stem_from_path(const char *path); // as in the file name, with "/" still substituted

typedef struct world_entry {
    file_path path;
    time_t modified_time;
    bool loaded;       // `summary` and `thumbnail` are set
    char summary[512]; // the terrain and seed, or an error message
    GLuint thumbnail;
} world_entry;

// A zeroed struct is an empty list.
typedef struct world_list {
    world_entry *entries; // sorted by `modified_time`, newest first
    int count;
} world_list;

bool world_list_scan_directory(world_list *list, karst_error *error);
void world_list_free(world_list *list);

// Opening a world is slow, so entries are loaded one at a time.
bool world_list_has_unloaded_entry(const world_list *list);
void world_list_load_next_entry(world_list *list);

// Sets `path` for a new world. Fails if `name` is in use, blank or too long.
bool world_list_make_path(const char *name, file_path *path, karst_error *error);

// Both fail if another process has the world open.
bool world_rename(const world_entry *entry, const char *name, karst_error *error);
bool world_delete(const world_entry *entry, karst_error *error);
