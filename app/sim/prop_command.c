// The command that defines a one-cell block from a .vox file.
#include "common/failure.h"
#include "platform/file.h"
#include "platform/path.h"
#include "sim/handlers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_MEBIBYTES = 64, MAX_STEM_LENGTH = 32 };

// Sets `vox` to memory that the caller frees, even on failure.
static bool read_file(const char *path, void **vox, size_t *size, karst_error *error) {
    file_status status;
    if (!file_get_status(path, &status))
        return failure(error, KARST_ERROR_FILE, "%s", strerror(errno));
    if (status.type != FILE_REGULAR)
        return failure(error, KARST_ERROR_FILE, "it is not a regular file");
    if (status.size > MAX_FILE_MEBIBYTES << 20)
        return failure(error, KARST_ERROR_LIMIT, "a prop's file has at most %d MiB",
                       MAX_FILE_MEBIBYTES);
    if (!(*vox = malloc(status.size + 1)))
        return failure(error, KARST_ERROR_MEMORY, "no memory to read it");
    FILE *file = fopen(path, "rb");
    if (!file)
        return failure(error, KARST_ERROR_FILE, "%s", strerror(errno));
    *size = fread(*vox, 1, status.size, file);
    const bool ok = !ferror(file) || failure(error, KARST_ERROR_FILE, "%s", strerror(errno));
    fclose(file);
    return ok;
}

// "Old Lamp (2).vox" gives "old_lamp_2". A name with no ASCII letter or digit gives "prop".
static void make_name_stem(const char *file_name, char stem[MAX_STEM_LENGTH + 1]) {
    const char *extension = strrchr(file_name, '.');
    size_t length = 0;
    bool needs_separator = false;
    for (; *file_name && file_name != extension && length + 1 < MAX_STEM_LENGTH; file_name++) {
        const char byte = *file_name;
        const char lower = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
        const bool is_kept = (lower >= '0' && lower <= '9') || (lower >= 'a' && lower <= 'z');
        if (is_kept && needs_separator)
            stem[length++] = '_';
        if (is_kept)
            stem[length++] = lower;
        needs_separator = !is_kept && length > 0;
    }
    stem[length] = '\0';
    if (length == 0)
        snprintf(stem, MAX_STEM_LENGTH + 1, "prop");
}

// Tries the names STEM, STEM_2 and so on, until one is unused or already has this model.
static bool define_prop(karst_world *world, const char *stem, const void *vox, size_t size,
                        karst_block *block, karst_error *error) {
    static const karst_property_desc facing = {.name = "facing",
                                               .values = {"north", "east", "south", "west"}};
    static const karst_shape_desc shape = {.properties = &facing, .property_count = 1};
    char name[BLOCK_NAME_SIZE];
    const karst_block_definition definition = {
        .name = name, .category = PROP_CATEGORY, .shape = &shape, .vox = vox, .vox_size = size};
    snprintf(name, sizeof name, "%s", stem);
    for (int suffix = 2; !karst_block_define(world, &definition, block, error); suffix++) {
        if (error->status != KARST_ERROR_ARGUMENT || !karst_block_find(world, name, block, nullptr))
            return false;
        snprintf(name, sizeof name, "%s_%d", stem, suffix);
    }
    return true;
}

// The player gave a file, so the block and the field that the library names mean nothing to them.
static const char *skip_field_prefix(const char *message) {
    static const char prefix[] = "field 'vox': ";
    const char *found = strstr(message, prefix);
    return found ? found + strlen(prefix) : message;
}

bool execute_define_prop(sim *sim, player *author, const command *command, karst_error *error) {
    const char *file_name = get_base_name(command->path);
    char stem[MAX_STEM_LENGTH + 1];
    make_name_stem(file_name, stem);
    void *vox = nullptr;
    size_t size = 0;
    karst_block prop;
    karst_error cause;
    const bool defined = read_file(command->path, &vox, &size, &cause) &&
                         define_prop(sim->world, stem, vox, size, &prop, &cause);
    free(vox);
    if (!defined)
        return failure(error, cause.status, "%s: %s", file_name, skip_field_prefix(cause.message));
    return player_take_prop(author, karst_block_describe(sim->world, prop)->name, error);
}
