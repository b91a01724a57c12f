#include "sim/container.h"

#include "common/failure.h"
#include "platform/program/memory_stream.h"

#include <stdlib.h>
#include <string.h>

#define INVENTORY_KEY "inventory"

karst_bytes container_get_text(karst_bytes metadata) {
    karst_bytes text;
    return karst_metadata_get_string(metadata, INVENTORY_KEY, &text) ? text : (karst_bytes){};
}

bool container_read_list(karst_world *world, karst_bytes metadata, const char *list,
                         inventory *inventory, karst_error *error) {
    inventory_line line;
    for (karst_bytes text = container_get_text(metadata); inventory_text_read_line(&text, &line);)
        if (line.stack.count > 0 && strcmp(line.list, list) == 0 &&
            !inventory_restore(inventory, world, &line.stack, error))
            return false;
    return true;
}

bool container_collect(karst_world *world, karst_bytes metadata, inventory *contents,
                       karst_error *error) {
    inventory_line line;
    for (karst_bytes text = container_get_text(metadata); inventory_text_read_line(&text, &line);)
        if (!inventory_add_named(contents, world, &line.stack, error))
            return false;
    return true;
}

// Whether `metadata` is a map of nothing but an empty INVENTORY_KEY.
static bool is_blank(karst_bytes metadata) {
    static constexpr char blank[] = "\xa1\x69" INVENTORY_KEY "\x60";
    return metadata.size == sizeof blank - 1 && memcmp(metadata.data, blank, metadata.size) == 0;
}

// Closes `text` unless `is_open` is false, and stores it in `metadata` as container_write_list
// does.
static bool store_text(memory_stream *text, bool is_open, karst_bytes metadata, void *storage,
                       karst_bytes *changed, karst_error *error) {
    const bool ok =
        ((is_open && memory_stream_close(text)) ||
         failure(error, KARST_ERROR_MEMORY, "no memory to save an inventory")) &&
        karst_metadata_set_string(metadata, INVENTORY_KEY, (karst_bytes){text->text, text->size},
                                  storage, changed, error);
    free(text->text);
    if (ok && is_blank(*changed)) // so that the step which placed the block can be undone again
        *changed = (karst_bytes){};
    return ok;
}

bool container_write_list(const karst_world *world, karst_bytes metadata, const char *list,
                          const inventory *inventory, void *storage, karst_bytes *changed,
                          karst_error *error) {
    memory_stream output;
    const bool is_open = memory_stream_open(&output);
    inventory_line line;
    for (karst_bytes text = container_get_text(metadata);
         is_open && inventory_text_read_line(&text, &line);)
        if (strcmp(line.list, list) != 0)
            inventory_text_write_line(output.file, line.list, &line.stack);
    if (is_open)
        inventory_text_write(output.file, world, list, inventory);
    return store_text(&output, is_open, metadata, storage, changed, error);
}

// Reduces `stack` to the part of it that `stock` holds, and removes that part from `stock`.
static bool withdraw_stack(karst_world *world, item_stack *stack, inventory *stock,
                           karst_error *error) {
    inventory shortfall = {};
    const bool ok = inventory_restore(&shortfall, world, stack, error);
    inventory_cancel(&shortfall, stock);
    const inventory_slot known = inventory_get_slot(&shortfall, 0);
    const item_stack *unknown = shortfall.unknown.count ? shortfall.unknown.items : nullptr;
    stack->count -= unknown ? unknown->count : known.count;
    stack->wear -= unknown ? unknown->wear : known.wear;
    inventory_free(&shortfall);
    return ok;
}

bool container_fund(karst_world *world, karst_bytes metadata, inventory *stock, void *storage,
                    karst_bytes *changed, karst_error *error) {
    memory_stream output;
    const bool is_open = memory_stream_open(&output);
    bool ok = true;
    inventory_line line;
    for (karst_bytes text = container_get_text(metadata);
         is_open && ok && inventory_text_read_line(&text, &line);)
        if ((ok = withdraw_stack(world, &line.stack, stock, error)))
            inventory_text_write_line(output.file, line.list, &line.stack);
    return store_text(&output, is_open, metadata, storage, changed, error) && ok;
}

bool container_set_metadata(karst_world *world, karst_cell cell, karst_bytes metadata,
                            karst_validator validator, karst_error *error) {
    karst_context *simulation;
    if (!karst_context_open(&simulation, world, nullptr, error))
        return false;
    karst_context *previous = karst_world_set_context(world, simulation);
    karst_world_set_validator(world, validator);
    const bool ok = karst_set_metadata(world, cell, metadata, error);
    karst_world_set_context(world, previous);
    karst_context_close(simulation);
    return ok;
}
