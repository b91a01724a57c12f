#include "ui/user/blueprint_list.h"

#include "common/failure.h"
#include "platform/file.h"
#include "shared/utf8_text.h"
#include "ui/toolkit/texture.h"
#include "ui/user/file_list.h"

#include <SDL.h>
#include <errno.h>

// Bytes that some file system reserves are percent-encoded, as is a leading dot.
static bool needs_escape(const char *name, size_t offset) {
    return (unsigned char)name[offset] < ' ' || strchr("%/\\:*?\"<>|", name[offset]) ||
           (offset == 0 && name[0] == '.');
}

bool blueprint_make_path(const char *name, file_path *path, karst_error *error) {
    if (!name[strspn(name, " ")])
        return failure(error, KARST_ERROR_ARGUMENT, "a blueprint needs a name");
    char file_name[MAX_FILE_NAME_LENGTH + sizeof "%00"];
    size_t length = 0;
    for (size_t offset = 0; name[offset]; offset++) {
        length += (size_t)snprintf(file_name + length, sizeof "%00",
                                   needs_escape(name, offset) ? "%%%02X" : "%c",
                                   (unsigned char)name[offset]);
        if (length + strlen(KARST_CLIP_EXTENSION) > MAX_FILE_NAME_LENGTH)
            return failure(error, KARST_ERROR_LIMIT, "that name is too long");
    }
    SDL_strlcat(file_name, KARST_CLIP_EXTENSION, sizeof file_name);
    return user_directory_get_path(DIRECTORY_BLUEPRINTS, file_name, path, error);
}

static void decode_name(const char *file_name, char *name) {
    const char *end = strrchr(file_name, '.');
    char *output = name;
    while (file_name < end) {
        const bool is_escape =
            file_name[0] == '%' && SDL_isxdigit(file_name[1]) && SDL_isxdigit(file_name[2]);
        const int byte = is_escape
                             ? (int)strtol((char[]){file_name[1], file_name[2], 0}, nullptr, 16)
                             : (unsigned char)*file_name;
        *output++ = (char)(byte < ' ' ? '?' : byte);
        file_name += is_escape ? 3 : 1;
    }
    *output = '\0';
    replace_invalid_utf8(name);
}

static int compare_blueprints(const void *first, const void *second) {
    const blueprint *a = first, *b = second;
    const int order = SDL_strcasecmp(a->name, b->name);
    return order ? order : strcmp(a->file_name, b->file_name);
}

// Takes the thumbnail from `previous` if the file is unchanged.
static blueprint make_blueprint(const file_entry *file, const blueprint_list *previous) {
    blueprint made = {.modified = file->modified};
    SDL_strlcpy(made.file_name, file->name, sizeof made.file_name);
    decode_name(file->name, made.name);
    blueprint *old = previous->count ? bsearch(&made, previous->items, previous->count, sizeof made,
                                               compare_blueprints)
                                     : nullptr;
    if (old && old->modified.tv_sec == made.modified.tv_sec &&
        old->modified.tv_nsec == made.modified.tv_nsec) {
        made = *old;
        old->thumbnail = 0;
    }
    return made;
}

bool blueprint_list_scan(blueprint_list *list, karst_error *error) {
    static const char *const extensions[] = {KARST_CLIP_EXTENSION, nullptr};
    file_path directory;
    file_list files = {};
    if (!user_directory_get_path(DIRECTORY_BLUEPRINTS, "", &directory, error) ||
        !file_list_read(&files, directory.text, extensions, error))
        return false;
    blueprint_list scanned = {.items = calloc(files.count + 1, sizeof *scanned.items)};
    for (size_t index = 0; scanned.items && index < files.count; index++)
        if (!files.entries[index].is_directory)
            scanned.items[scanned.count++] = make_blueprint(&files.entries[index], list);
    file_list_free(&files);
    if (!scanned.items)
        return failure(error, KARST_ERROR_MEMORY, "no memory to list %s", directory.text);
    qsort(scanned.items, scanned.count, sizeof *scanned.items, compare_blueprints);
    blueprint_list_free(list);
    *list = scanned;
    return true;
}

void blueprint_list_free(blueprint_list *list) {
    for (size_t index = 0; index < list->count; index++)
        glDeleteTextures(1, &list->items[index].thumbnail);
    free(list->items);
    *list = (blueprint_list){};
}

bool blueprint_get_path(const blueprint *blueprint, file_path *path, karst_error *error) {
    return user_directory_get_path(DIRECTORY_BLUEPRINTS, blueprint->file_name, path, error);
}

void blueprint_load(blueprint *blueprint) {
    file_path path;
    karst_clip_file_info info;
    blueprint->is_loaded = true;
    if (!blueprint_get_path(blueprint, &path, nullptr) ||
        !karst_clip_file_describe(path.text, nullptr, &info, nullptr))
        return;
    blueprint->size = info.size;
    blueprint->cell_count = info.cells;
    blueprint->thumbnail = texture_create(KARST_THUMBNAIL_SIZE, KARST_THUMBNAIL_SIZE, GL_RGBA,
                                          GL_LINEAR, info.thumbnail);
}

void blueprint_find_unused_name(const char *stem, char name[MAX_FILE_NAME_LENGTH + 1]) {
    enum { STEM_SIZE = 80 }; // short enough even if every byte is escaped
    const size_t length = SDL_utf8strlcpy(name, stem, STEM_SIZE);
    file_path path;
    for (int number = 2; blueprint_make_path(name, &path, nullptr) && file_name_is_used(path.text);
         number++)
        snprintf(name + length, MAX_FILE_NAME_LENGTH + 1 - length, " %d", number);
}

bool blueprint_rename(const blueprint *blueprint, const char *name, karst_error *error) {
    file_path old_path, new_path;
    if (!blueprint_get_path(blueprint, &old_path, error) ||
        !blueprint_make_path(name, &new_path, error))
        return false;
    // On a file system that ignores case, another spelling is the same file.
    if (file_name_is_used(new_path.text) &&
        !(SDL_strcasecmp(name, blueprint->name) == 0 && file_is_same(old_path.text, new_path.text)))
        return failure(error, KARST_ERROR_ARGUMENT, "there is already a blueprint called '%s'",
                       name);
    return file_rename(old_path.text, new_path.text) ||
           failure(error, KARST_ERROR_FILE, "cannot rename %s: %s", old_path.text, strerror(errno));
}

bool blueprint_delete(const blueprint *blueprint, karst_error *error) {
    file_path path;
    return blueprint_get_path(blueprint, &path, error) &&
           (file_remove(path.text) ||
            failure(error, KARST_ERROR_FILE, "cannot delete %s: %s", path.text, strerror(errno)));
}
