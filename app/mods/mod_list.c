#include "mods/mod_list.h"

#include "common/failure.h"
#include "platform/directory.h"
#include "platform/file.h"

#include <string.h>

mod_entry *mod_list_find(const mod_list *list, const char *name) {
    for (size_t index = 0; index < list->entries.count; index++)
        if (strcmp(list->entries.items[index].manifest.name.text, name) == 0)
            return &list->entries.items[index];
    return nullptr;
}

void mod_list_free(mod_list *list) {
    array_free(&list->entries);
    *list = (mod_list){};
}

// ---- Finding ----

static bool append_entry(mod_list *list, const mod_entry *entry, karst_error *error) {
    if (list->entries.count == MAX_MODS)
        return failure(error, KARST_ERROR_LIMIT, "a world has at most %d mods", MAX_MODS);
    if (!array_reserve(&list->entries, list->entries.count + 1))
        return failure(error, KARST_ERROR_MEMORY, "no memory for another mod");
    list->entries.items[list->entries.count++] = *entry;
    return true;
}

// Whether `entry->source` holds the mod `name`. If its manifest is invalid, its directory's name
// decides, so that the user sees that error.
static bool match_source(mod_entry *entry, const char *name) {
    entry->error = (karst_error){};
    if (!mod_source_is_mod(&entry->source))
        return false;
    const bool is_valid = mod_manifest_read(&entry->manifest, &entry->source, &entry->error);
    return strcmp(is_valid ? entry->manifest.name.text : get_base_name(entry->source.path.text),
                  name) == 0;
}

static bool match_installed(mod_entry *entry, const char *directory_name, const char *name) {
    return user_directory_get_path(DIRECTORY_MODS, directory_name, &entry->source.path, nullptr) &&
           match_source(entry, name);
}

static bool find_installed(mod_entry *entry, const char *directory, const char *name) {
    directory_listing listing;
    bool is_found = match_installed(entry, name, name);
    if (is_found || !directory_list(directory, &listing))
        return is_found;
    for (size_t index = 0; index < listing.count && !is_found; index++)
        is_found = match_installed(entry, listing.names[index], name);
    directory_listing_free(&listing);
    return is_found;
}

// If the mod is missing, `entry->error` has the status KARST_ERROR_FILE.
static void find_named(mod_entry *entry, const mod_name *name) {
    *entry = (mod_entry){.source.is_built_in = true};
    memcpy(entry->source.path.text, name->text, sizeof name->text);
    if (!match_source(entry, name->text)) {
        file_path directory;
        entry->source.is_built_in = false;
        const bool has_directory =
            user_directory_get_path(DIRECTORY_MODS, "", &directory, &entry->error);
        if (has_directory && !find_installed(entry, directory.text, name->text)) {
            *entry = (mod_entry){};
            describe_failure(&entry->error, KARST_ERROR_FILE,
                             "it is not installed in %s, nor given with --mod", directory.text);
        }
    }
    entry->manifest.name = *name;
}

bool mod_list_add_named(mod_list *list, const mod_name *name, karst_error *error) {
    if (mod_list_find(list, name->text))
        return true;
    mod_entry entry;
    find_named(&entry, name);
    return append_entry(list, &entry, error);
}

static bool find_requested(mod_entry *entry, const char *path, karst_error *error) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    *entry = (mod_entry){};
    snprintf(entry->source.path.text, sizeof entry->source.path.text, "%.*s", (int)length, path);
    if (mod_source_is_mod(&entry->source))
        return mod_manifest_read(&entry->manifest, &entry->source, error);
    mod_name name;
    if (mod_name_parse(path, &name, nullptr)) {
        find_named(entry, &name);
        if (entry->error.status != KARST_ERROR_FILE)
            return true;
    }
    return failure(error, KARST_ERROR_FILE, "%s: %s", path,
                   file_exists(path)
                       ? "a mod is a directory with a " MOD_CODE_FILE " or a " MOD_PACK_FILE
                       : "no such directory, and no built-in or installed mod of that name");
}

bool mod_list_add_requested(mod_list *list, const char *path, karst_error *error) {
    mod_entry entry;
    if (!find_requested(&entry, path, error))
        return false;
    entry.is_requested = true;
    mod_entry *other = mod_list_find(list, entry.manifest.name.text);
    if (!other)
        return append_entry(list, &entry, error);
    if (other->is_requested && !other->source.is_built_in &&
        !file_is_same(other->source.path.text, entry.source.path.text))
        return failure(error, KARST_ERROR_DATA, "both %s and %s hold the mod '%s'",
                       other->source.path.text, path, entry.manifest.name.text);
    *other = entry;
    return true;
}

// ---- Sorting ----

typedef struct sorter {
    mod_list *list;
    bool is_sorted[MAX_MODS];
    size_t order[MAX_MODS], sorted_count;
    size_t stack[MAX_MODS], depth; // the mods that wait for their dependencies
} sorter;

// Fails each mod on the stack from `start`.
static void report_cycle(const sorter *sorter, size_t start) {
    mod_entry *entries = sorter->list->entries.items;
    char chain[256] = "";
    for (size_t level = start; level < sorter->depth; level++)
        snprintf(chain + strlen(chain), sizeof chain - strlen(chain), "%s > ",
                 entries[sorter->stack[level]].manifest.name.text);
    for (size_t level = start; level < sorter->depth; level++)
        describe_failure(&entries[sorter->stack[level]].error, KARST_ERROR_DATA,
                         "its dependencies form a cycle: %s%s", chain,
                         entries[sorter->stack[start]].manifest.name.text);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_MODS
static void sort_entry(sorter *sorter, size_t index) {
    for (size_t level = 0; level < sorter->depth; level++)
        if (sorter->stack[level] == index) {
            report_cycle(sorter, level);
            return;
        }
    if (sorter->is_sorted[index])
        return;
    mod_entry *entries = sorter->list->entries.items, *entry = &entries[index];
    sorter->stack[sorter->depth++] = index;
    for (size_t position = 0; position < entry->manifest.dependency_count; position++) {
        const mod_dependency *dependency = &entry->manifest.dependencies[position];
        const mod_entry *other = mod_list_find(sorter->list, dependency->name.text);
        if (!other)
            continue;
        sort_entry(sorter, (size_t)(other - entries));
        if (!dependency->is_optional && other->error.status && !entry->error.status)
            describe_failure(&entry->error, other->error.status, "it needs the mod '%s': %s",
                             dependency->name.text, other->error.message);
    }
    sorter->depth--;
    sorter->is_sorted[index] = true;
    sorter->order[sorter->sorted_count++] = index;
}

static bool sort_entries(mod_list *list, karst_error *error) {
    sorter sorter = {.list = list};
    for (size_t index = 0; index < list->entries.count; index++)
        sort_entry(&sorter, index);
    mod_list sorted = {};
    bool ok = true;
    for (size_t index = 0; ok && index < sorter.sorted_count; index++)
        ok = append_entry(&sorted, &list->entries.items[sorter.order[index]], error);
    mod_list_free(list);
    *list = sorted;
    return ok;
}

bool mod_list_resolve(mod_list *list, karst_error *error) {
    for (size_t index = 0; index < list->entries.count; index++) {
        const mod_manifest manifest = list->entries.items[index].manifest;
        for (size_t position = 0; position < manifest.dependency_count; position++)
            if (!manifest.dependencies[position].is_optional &&
                !mod_list_add_named(list, &manifest.dependencies[position].name, error))
                return false;
    }
    if (!sort_entries(list, error))
        return false;
    for (size_t index = 0; index < list->entries.count; index++) {
        const mod_entry *entry = &list->entries.items[index];
        if (entry->is_requested && entry->error.status)
            return failure(error, entry->error.status, "mod '%s' cannot run: %s",
                           entry->manifest.name.text, entry->error.message);
    }
    return true;
}
