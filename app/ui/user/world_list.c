#include "ui/user/world_list.h"

#include "common/failure.h"
#include "common/files.h"
#include "platform/directory.h"
#include "platform/file.h"
#include "platform/path.h"
#include "ui/user/screenshots.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char extension[] = ".karst";
static const char slash_substitute[] =
    "\u2215"; // the division slash, which is legal in a file name

// Returns the length of `name` without the .karst extension.
static size_t get_stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, extension) == 0 ? (size_t)(dot - name) : strlen(name);
}

world_name world_stem_from_path(const char *path) {
    const char *file = get_base_name(path);
    world_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)get_stem_length(file), file);
    return name;
}

world_name world_name_from_path(const char *path) {
    world_name name = world_stem_from_path(path);
    for (char *slash = name.text; (slash = strstr(slash, slash_substitute));) {
        const char *rest = slash + strlen(slash_substitute);
        *slash++ = '/';
        memmove(slash, rest, strlen(rest) + 1);
    }
    return name;
}

static bool is_world_file(const char *name) { return name[get_stem_length(name)] != '\0'; }

static int compare_newest_first(const void *first, const void *second) {
    const world_entry *a = first, *b = second;
    return a->modified_time == b->modified_time  ? strcmp(a->path.text, b->path.text)
           : a->modified_time < b->modified_time ? 1
                                                 : -1;
}

bool world_list_scan_directory(world_list *list, karst_error *error) {
    world_list_free(list);
    file_path directory;
    if (!user_directory_get_path(DIRECTORY_WORLDS, "", &directory, error))
        return false;
    directory_listing files;
    if (!directory_list(directory.text, &files))
        return failure(error, KARST_ERROR_FILE, "cannot read %s: %s", directory.text,
                       strerror(errno));
    list->entries = calloc(files.count + 1, sizeof *list->entries);
    for (size_t i = 0; i < files.count; i++) {
        world_entry entry = {0};
        file_status status;
        if (list->entries && is_world_file(files.names[i]) &&
            user_directory_get_path(DIRECTORY_WORLDS, files.names[i], &entry.path, nullptr) &&
            file_get_status(entry.path.text, &status)) {
            entry.modified_time = status.modified.tv_sec;
            list->entries[list->count++] = entry;
        }
    }
    directory_listing_free(&files);
    if (!list->entries)
        return failure(error, KARST_ERROR_MEMORY, "no memory to list %s", directory.text);
    qsort(list->entries, (size_t)list->count, sizeof *list->entries, compare_newest_first);
    return true;
}

void world_list_free(world_list *list) {
    for (int i = 0; i < list->count; i++)
        glDeleteTextures(1, &list->entries[i].thumbnail);
    free(list->entries);
    *list = (world_list){0};
}

static world_entry *find_unloaded_entry(const world_list *list) {
    for (int i = 0; i < list->count; i++)
        if (!list->entries[i].loaded)
            return &list->entries[i];
    return nullptr;
}

bool world_list_has_unloaded_entry(const world_list *list) { return find_unloaded_entry(list); }

static bool open_entry(const world_entry *entry, karst_open_mode mode, karst_world **world,
                       karst_error *error) {
    karst_world_desc desc = {.path = entry->path.text, .mode = mode, .workers = KARST_NO_WORKERS};
    return karst_world_open(world, &desc, error);
}

void world_list_load_next_entry(world_list *list) {
    world_entry *entry = find_unloaded_entry(list);
    if (!entry)
        return;
    entry->loaded = true;
    karst_world *world;
    if (!open_entry(entry, KARST_OPEN_READ_ONLY, &world, nullptr)) {
        snprintf(entry->summary, sizeof entry->summary, "cannot be opened");
        return;
    }
    karst_world_info info = karst_world_describe(world);
    snprintf(entry->summary, sizeof entry->summary, "%s, seed %lld", info.terrain,
             (long long)info.seed);
    entry->thumbnail = thumbnail_load(world);
    karst_world_close(world, nullptr);
}

bool world_list_make_path(const char *name, file_path *path, karst_error *error) {
    // The file system's name limit must also fit the suffixes of the WAL and the lock file.
    enum { MAX_NAME_LENGTH = 200 };
    if (!name[strspn(name, " ")])
        return failure(error, KARST_ERROR_ARGUMENT, "a world needs a name");
    char file[MAX_NAME_LENGTH + sizeof slash_substitute + sizeof extension], *end = file;
    for (const char *character = name; *character; character++) {
        const size_t size = *character == '/' ? strlen(slash_substitute) : 1;
        memcpy(end, *character == '/' ? slash_substitute : character, size);
        end += size;
        if (end - file > MAX_NAME_LENGTH)
            return failure(error, KARST_ERROR_LIMIT, "that name is too long");
    }
    memcpy(end, extension, sizeof extension);
    return user_directory_get_path(DIRECTORY_WORLDS, file, path, error) &&
           (!file_exists(path->text) ||
            failure(error, KARST_ERROR_ARGUMENT, "there is already a world called '%s'", name));
}

// A WAL file exists while a world is open for writing, and after a crash. Opening and closing the
// world checkpoints a crash's WAL, so one that remains is in use. The check needs no free disk
// space and accepts a corrupt world, so deletion works in both cases.
static bool check_not_in_use(const world_entry *entry, karst_error *error) {
    karst_world *world;
    if (open_entry(entry, KARST_OPEN_READ_ONLY, &world, nullptr))
        karst_world_close(world, nullptr);
    char wal_path[sizeof entry->path.text + sizeof "-wal"];
    snprintf(wal_path, sizeof wal_path, "%s-wal", entry->path.text);
    return !file_exists(wal_path) ||
           failure(error, KARST_ERROR_FILE, "%s: another program is using this world",
                   entry->path.text);
}

bool world_rename(const world_entry *entry, const char *name, karst_error *error) {
    if (strcmp(name, world_name_from_path(entry->path.text).text) == 0)
        return true;
    file_path path;
    return world_list_make_path(name, &path, error) && check_not_in_use(entry, error) &&
           (file_rename(entry->path.text, path.text) ||
            failure(error, KARST_ERROR_FILE, "cannot rename %s: %s", entry->path.text,
                    strerror(errno)));
}

bool world_delete(const world_entry *entry, karst_error *error) {
    return check_not_in_use(entry, error) &&
           (file_remove(entry->path.text) ||
            failure(error, KARST_ERROR_FILE, "cannot delete %s: %s", entry->path.text,
                    strerror(errno)));
}
