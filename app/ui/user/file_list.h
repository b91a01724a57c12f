// The subdirectories of one directory, and its files with given extensions.
#pragma once

#include "common/directories.h"
#include "platform/directory.h"

#include <time.h>

typedef struct file_entry {
    const char *name;
    bool is_directory;
    uint64_t size;
    struct timespec modified;
} file_entry;

// A zeroed struct is an empty list.
typedef struct file_list {
    file_path directory; // canonical
    file_entry *entries; // directories first, and then by name; none is hidden
    size_t count;
    directory_listing listing; // owns the names
} file_list;

// Replaces `list`, or on failure leaves it unchanged. `extensions` ends with nullptr.
bool file_list_read(file_list *list, const char *directory, const char *const *extensions,
                    karst_error *error);
void file_list_free(file_list *list);

// Sets `path` to `name` in the directory of `list`.
bool file_list_make_path(const file_list *list, const char *name, file_path *path,
                         karst_error *error);

// Whether `name` contains every space-separated word of `query`, ignoring the case of ASCII.
bool name_matches_query(const char *name, const char *query);
