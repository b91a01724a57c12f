// Packs apply only while a world opens, and its record is readable only afterwards. So the record
// has a stamp of the packs that the world holds, and the world opens again only if that differs.
#include "mods/world_mods.h"

#include "common/failure.h"
#include "platform/file.h"
#include "shared/world_location.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Lines of text: the stamp in hexadecimal, then one name each.
#define RECORD_KEY "mods/list"

typedef struct mod_record {
    uint64_t stamp;
    mod_name names[MAX_MODS];
    size_t name_count;
} mod_record;

static void add_name(mod_record *record, const mod_name *name) {
    for (size_t index = 0; index < record->name_count; index++)
        if (strcmp(record->names[index].text, name->text) == 0)
            return;
    if (record->name_count < MAX_MODS)
        record->names[record->name_count++] = *name;
}

// Skips invalid lines, and `removed_name`, which must be there.
static bool read_record(karst_world *world, const char *removed_name, mod_record *record,
                        karst_error *error) {
    const void *bytes;
    if (!karst_record_load(world, RECORD_KEY, &bytes, &(size_t){}, error))
        return false;
    const char *text = bytes ? bytes : "";
    bool has_removed = false;
    record->stamp = strtoull(text, nullptr, 16);
    while ((text = strchr(text, '\n'))) {
        char line[MAX_MOD_NAME_LENGTH + 2];
        mod_name name;
        text++;
        snprintf(line, sizeof line, "%.*s", (int)strcspn(text, "\n"), text);
        if (removed_name && strcmp(line, removed_name) == 0)
            has_removed = true;
        else if (mod_name_parse(line, &name, nullptr))
            add_name(record, &name);
    }
    return !removed_name || has_removed ||
           failure(error, KARST_ERROR_ARGUMENT, "the world has no mod '%s' to remove",
                   removed_name);
}

static bool write_record(karst_world *world, const mod_record *record, karst_error *error) {
    if (record->name_count == 0)
        return !karst_record_get(world, RECORD_KEY, nullptr) ||
               karst_record_delete(world, RECORD_KEY, error);
    char text[(MAX_MODS + 1) * sizeof(mod_name)];
    size_t size = (size_t)snprintf(text, sizeof text, "%" PRIx64, record->stamp);
    for (size_t index = 0; index < record->name_count; index++)
        size +=
            (size_t)snprintf(text + size, sizeof text - size, "\n%s", record->names[index].text);
    const char *previous = karst_record_get(world, RECORD_KEY, nullptr);
    return (previous && strcmp(previous, text) == 0) ||
           karst_record_put(world, RECORD_KEY, text, size, error);
}

static bool has_pack(const mod_entry *entry) {
    return !entry->error.status && mod_source_has_file(&entry->source, MOD_PACK_FILE);
}

// Returns 0 if no mod has a pack.
static uint64_t compute_stamp(const mod_list *list) {
    uint64_t stamp = 0;
    for (size_t index = 0; index < list->entries.count; index++)
        if (has_pack(&list->entries.items[index])) {
            const mod_stamps stamps = mod_source_compute_stamps(&list->entries.items[index].source);
            stamp = stamp * 31 + stamps.data + stamps.code; // a pack may require any Lua file
        }
    return stamp;
}

static bool open_with_packs(karst_world **world, const mod_list *list, const karst_world_desc *desc,
                            karst_error *error) {
    karst_pack_source packs[MAX_MODS];
    size_t count = 0;
    bool ok = true;
    for (size_t index = 0; ok && index < list->entries.count; index++)
        if (has_pack(&list->entries.items[index]))
            ok = mod_source_get_pack(&list->entries.items[index].source, &packs[count++], error);
    ok = ok && karst_world_open_with_packs(world, desc, packs, count, error);
    while (count > 0)
        free((void *)packs[--count].files);
    return ok;
}

static bool is_new_world(const karst_world_desc *desc) {
    if (desc->mode != KARST_OPEN_OR_CREATE || !desc->path)
        return desc->mode == KARST_OPEN_NEW || desc->mode == KARST_OPEN_IN_MEMORY;
    if (!is_database_url(desc->path))
        return !file_exists(desc->path);
    karst_world *world;
    const karst_world_desc reader = {desc->path, KARST_OPEN_READ_ONLY, .workers = KARST_NO_WORKERS};
    return !(karst_world_open(&world, &reader, nullptr) && karst_world_close(world, nullptr));
}

// Adds the mods of `record` and of `options` to `list`, and the latter to `record`.
static bool list_mods(mod_list *list, mod_record *record, const mod_options *options,
                      karst_error *error) {
    for (size_t index = 0; index < record->name_count; index++)
        if (!mod_list_add_named(list, &record->names[index], error))
            return false;
    for (size_t index = 0; index < options->path_count; index++)
        if (!mod_list_add_requested(list, options->paths[index], error))
            return false;
    for (size_t index = 0; index < list->entries.count; index++)
        add_name(record, &list->entries.items[index].manifest.name);
    return mod_list_resolve(list, error);
}

static bool create_world(karst_world **world, mod_list *list, const karst_world_desc *desc,
                         const mod_options *options, karst_error *error) {
    mod_record record = {.name_count = options->game != nullptr};
    if ((options->game && !mod_name_parse(options->game, record.names, error)) ||
        !list_mods(list, &record, options, error))
        return false;
    record.stamp = compute_stamp(list);
    return open_with_packs(world, list, desc, error) && write_record(*world, &record, error);
}

// An error in a pack prevents play only if the user has asked for a mod.
static bool open_existing_world(karst_world **world, mod_list *list, const karst_world_desc *desc,
                                const mod_options *options, karst_error *error) {
    mod_record record = {};
    karst_world_desc without_pack = *desc; // which may build on the mods' packs
    without_pack.pack = nullptr;
    if (!karst_world_open(world, &without_pack, error) ||
        !read_record(*world, options->removed_name, &record, error) ||
        !list_mods(list, &record, options, error))
        return false;
    const uint64_t stamp = compute_stamp(list);
    if (desc->pack || (stamp != 0 && stamp != record.stamp)) {
        karst_world_close(*world, nullptr); // it has no changes
        *world = nullptr;
        if (open_with_packs(world, list, desc, &list->pack_error))
            record.stamp = stamp;
        else if (options->path_count > 0 || list->pack_error.status == KARST_ERROR_CANCELLED)
            return failure(error, list->pack_error.status, "%s", list->pack_error.message);
        else if (!karst_world_open(world, desc, error))
            return false;
    }
    return write_record(*world, &record, error);
}

bool open_world_with_mods(karst_world **world, mod_list *list, const karst_world_desc *desc,
                          const mod_options *options, karst_error *error) {
    karst_world *opened = nullptr;
    *list = (mod_list){};
    if (options->ignores_record ? list_mods(list, &(mod_record){}, options, error) &&
                                      open_with_packs(&opened, list, desc, error)
                                : (is_new_world(desc) ? create_world : open_existing_world)(
                                      &opened, list, desc, options, error)) {
        *world = opened;
        return true;
    }
    karst_world_close(opened, nullptr);
    mod_list_free(list);
    return false;
}
