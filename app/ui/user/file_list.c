#include "ui/user/file_list.h"

#include "common/failure.h"
#include "common/files.h"
#include "platform/file.h"
#include "platform/locale.h"

#include <SDL.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool file_list_make_path(const file_list *list, const char *name, file_path *path,
                         karst_error *error) {
    const char *separator = *get_base_name(list->directory.text) ? "/" : "";
    return snprintf(path->text, sizeof path->text, "%s%s%s", list->directory.text, separator,
                    name) < (int)sizeof path->text ||
           failure(error, KARST_ERROR_FILE, "the path to '%s' is too long", name);
}

// Special files are omitted, because reading one could block.
static void add_entry(file_list *list, const char *name, const char *const *extensions) {
    file_path path;
    file_status status;
    if (name[0] == '.' || !file_list_make_path(list, name, &path, nullptr) ||
        !file_get_status(path.text, &status))
        return;
    if (status.type == FILE_DIRECTORY ||
        (status.type == FILE_REGULAR && has_any_extension(name, extensions)))
        list->entries[list->count++] =
            (file_entry){name, status.type == FILE_DIRECTORY, status.size, status.modified};
}

static int compare_entries(const void *first, const void *second) {
    const file_entry *a = first, *b = second;
    return a->is_directory != b->is_directory ? b->is_directory - a->is_directory
                                              : compare_ignoring_case(a->name, b->name);
}

bool file_list_read(file_list *list, const char *directory, const char *const *extensions,
                    karst_error *error) {
    file_list read = {};
    if (!canonicalize_path(directory, read.directory.text) ||
        !directory_list(read.directory.text, &read.listing))
        return failure(error, KARST_ERROR_FILE, "cannot read %s: %s", directory, strerror(errno));
    read.entries = calloc(read.listing.count + 1, sizeof *read.entries);
    if (!read.entries) {
        file_list_free(&read);
        return failure(error, KARST_ERROR_MEMORY, "no memory to list %s", directory);
    }
    for (size_t index = 0; index < read.listing.count; index++)
        add_entry(&read, read.listing.names[index], extensions);
    qsort(read.entries, read.count, sizeof *read.entries, compare_entries);
    file_list_free(list);
    *list = read;
    return true;
}

void file_list_free(file_list *list) {
    directory_listing_free(&list->listing);
    free(list->entries);
    *list = (file_list){};
}

bool name_matches_query(const char *name, const char *query) {
    for (size_t length; (length = strcspn(query += strspn(query, " "), " ")); query += length) {
        const char *start = name;
        while (*start && SDL_strncasecmp(start, query, length) != 0)
            start++;
        if (!*start)
            return false;
    }
    return true;
}
