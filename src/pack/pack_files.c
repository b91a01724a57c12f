#include "pack/pack_files.h"

#include "base/file_name.h"
#include "base/result.h"
#include "platform/directory.h"
#include "platform/file.h"
#include "platform/locale.h"
#include "platform/path.h"
#include "platform/stream.h"
#include "sandbox/built_in.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void pack_files_close(pack_files *files) {
    if (files->directory)
        heap_free(files->last_read.bytes);
    files->last_read = (blob){0};
}

static bool fail_to_read(karst_error *error, const char *name) {
    return fail(error, KARST_ERROR_FILE, "cannot read '%s': %s", name, strerror(errno));
}

static bool fail_outside(karst_error *error, const char *name) {
    return fail(error, KARST_ERROR_DATA, "'%s' is outside the pack's directory", name);
}

bool pack_files_locate(const pack_files *files, const char *name, char path[PATH_SIZE],
                       karst_error *error) {
    char root[PATH_SIZE], joined[2 * PATH_SIZE];
    if (!canonicalize_path(files->directory, root))
        return fail_to_read(error, files->directory);
    size_t root_length = strlen(root);
    snprintf(joined, sizeof joined, "%s/%s/", root, name);
    for (char *slash = joined + root_length; (slash = strchr(slash, '\\'));)
        *slash = '/';
    // Rejected lexically first, so that a pack cannot probe which files exist outside it.
    if (joined[root_length + 1] == '/' || strstr(joined, "/../"))
        return fail_outside(error, name);
    joined[strlen(joined) - 1] = '\0';

    file_status status;
    if (!canonicalize_path(joined, path) || !file_get_status(path, &status))
        return fail_to_read(error, name);
    if (strncmp(path, root, root_length) != 0 || (path[root_length] && path[root_length] != '/'))
        return fail_outside(error, name);
    return status.type != FILE_SPECIAL ||
           fail(error, KARST_ERROR_FILE, "'%s' is not an ordinary file", name);
}

static bool allocate_file(pack_files *files, const char *name, size_t size, size_t max_size,
                          karst_error *error) {
    if (size > max_size)
        return fail(error, KARST_ERROR_LIMIT, "'%s' is over the limit of %zu MiB", name,
                    max_size >> 20);
    files->last_read = (blob){heap_allocate(files->heap, size + 1), size};
    return files->last_read.bytes || fail_memory(error);
}

const karst_pack_file *pack_files_find_in_memory(const pack_files *files, const char *name) {
    for (size_t index = 0; index < files->memory_file_count; index++)
        if (strcmp(files->memory_files[index].name, name) == 0)
            return &files->memory_files[index];
    return nullptr;
}

static bool read_memory_file(pack_files *files, const char *name, size_t max_size,
                             karst_error *error) {
    const karst_pack_file *file = pack_files_find_in_memory(files, name);
    if (!file)
        return fail(error, KARST_ERROR_FILE, "no file '%s'", name);
    if (!allocate_file(files, name, file->bytes.size, max_size, error))
        return false;
    if (file->bytes.size)
        memcpy(files->last_read.bytes, file->bytes.data, file->bytes.size);
    return true;
}

static bool read_open_file(pack_files *files, FILE *file, const char *name, size_t max_size,
                           karst_error *error) {
    file_status status;
    if (!stream_get_status(file, &status))
        return fail_to_read(error, name);
    if (!allocate_file(files, name, (size_t)status.size, max_size, error))
        return false;
    blob *data = &files->last_read;
    data->size = fread(data->bytes, 1, data->size + 1, file);
    return !ferror(file) || fail_to_read(error, name);
}

bool pack_files_read(pack_files *files, const char *name, size_t max_size, karst_error *error) {
    pack_files_close(files);
    if (!files->directory) {
        files->last_read.bytes = (uint8_t *)built_in_file(name, &files->last_read.size);
        return files->last_read.bytes || fail(error, KARST_ERROR_FILE, "no file '%s'", name);
    }
    if (files->memory_files)
        return read_memory_file(files, name, max_size, error);
    char path[PATH_SIZE];
    if (!pack_files_locate(files, name, path, error))
        return false;
    FILE *file = stream_open_read_only(path);
    if (!file)
        return fail_to_read(error, name);
    bool read = read_open_file(files, file, name, max_size, error);
    fclose(file);
    return read;
}

typedef struct listing {
    const char *directory, *extension;
    file_visitor *visit;
    void *context;
} listing;

// Skips hidden files, such as those that file managers create.
static bool is_listed(const listing *list, const char *entry) {
    return entry[0] != '.' && name_has_extension(entry, list->extension);
}

static bool visit_entry(const listing *list, const char *entry, karst_error *error) {
    if (!is_listed(list, entry))
        return true;
    char name[PATH_SIZE], stem[PATH_SIZE];
    snprintf(name, sizeof name, "%s/%s", list->directory, entry);
    snprintf(stem, sizeof stem, "%.*s", (int)(strlen(entry) - strlen(list->extension)), entry);
    return list->visit(list->context, name, stem, error);
}

// Returns nullptr past the last.
static const char *get_embedded_name(const pack_files *files, size_t index) {
    if (!files->directory)
        return built_in_file_name(index);
    return index < files->memory_file_count ? files->memory_files[index].name : nullptr;
}

static bool visit_embedded_files(const pack_files *files, const listing *list, karst_error *error) {
    size_t length = strlen(list->directory);
    const char *name;
    for (size_t index = 0; (name = get_embedded_name(files, index)); index++)
        if (strncmp(name, list->directory, length) == 0 && name[length] == '/' &&
            !strchr(name + length + 1, '/') && !visit_entry(list, name + length + 1, error))
            return false;
    return true;
}

static int compare_names_by_bytes(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static int compare_names_ignoring_case(const void *a, const void *b) {
    const int order = compare_ignoring_case(*(char *const *)a, *(char *const *)b);
    return order ? order : compare_names_by_bytes(a, b);
}

static void sort_names(directory_listing *entries, int (*compare)(const void *, const void *)) {
    if (entries->count > 0)
        qsort((void *)entries->names, entries->count, sizeof *entries->names, compare);
}

// Reorders `entries`.
static bool check_distinct_names(const listing *list, directory_listing *entries,
                                 karst_error *error) {
    sort_names(entries, compare_names_ignoring_case);
    for (size_t index = 1; index < entries->count; index++) {
        const char *previous = entries->names[index - 1], *name = entries->names[index];
        if (is_listed(list, name) && compare_ignoring_case(previous, name) == 0)
            return fail(error, KARST_ERROR_DATA,
                        "'%s' and '%s' differ only in letter case: remove or rename one", previous,
                        name);
    }
    return true;
}

bool pack_files_visit(const pack_files *files, const char *directory, const char *extension,
                      file_visitor *visit, void *context, karst_error *error) {
    const listing list = {directory, extension, visit, context};
    if (!files->directory || files->memory_files)
        return visit_embedded_files(files, &list, error);
    char path[PATH_SIZE];
    if (!pack_files_locate(files, directory, path, error))
        return false;
    directory_listing entries;
    if (!directory_list(path, &entries))
        return fail_to_read(error, directory);
    bool visited = check_distinct_names(&list, &entries, error);
    sort_names(&entries, compare_names_by_bytes);
    for (size_t index = 0; visited && index < entries.count; index++)
        visited = visit_entry(&list, entries.names[index], error);
    directory_listing_free(&entries);
    return visited;
}
