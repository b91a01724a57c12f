// The command that sets the text of a sign.
#include "common/failure.h"
#include "sim/handlers.h"

#include <stdlib.h>
#include <string.h>

// Keeps the other fields of the cell's metadata.
static bool store_text(karst_world *world, karst_cell cell, const char *text, karst_error *error) {
    void *storage = malloc(KARST_MAX_METADATA_BYTES);
    if (!storage)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the text");
    karst_bytes metadata = {}, changed;
    const bool ok =
        karst_get_metadata(world, cell, &metadata, error) &&
        karst_metadata_set_string(metadata, SIGN_TEXT_KEY, (karst_bytes){text, strlen(text)},
                                  storage, &changed, error) &&
        karst_set_metadata(world, cell, changed, error);
    karst_bytes_free(metadata);
    free(storage);
    return ok;
}

bool execute_set_text(sim *sim, player *, const command *command, karst_error *error) {
    const karst_cell cell = command->sign.cell;
    if (!sign_text_is_valid(command->sign.text))
        return failure(error, KARST_ERROR_ARGUMENT,
                       "a sign's text is UTF-8 without control characters, in at most %d lines of "
                       "%d characters",
                       SIGN_MAX_LINES, SIGN_MAX_COLUMNS);
    karst_contents contents;
    if (!karst_get(sim->world, cell, &contents, error))
        return false;
    if (!karst_block_describe(sim->world, contents.block)->has_text)
        return failure(error, KARST_ERROR_ARGUMENT, "there is no sign at %d,%d,%d", cell.x, cell.y,
                       cell.z);
    return store_text(sim->world, cell, command->sign.text, error);
}
