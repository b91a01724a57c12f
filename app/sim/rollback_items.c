#include "sim/rollback_items.h"

#include "common/failure.h"
#include "karst.h"
#include "sim/container.h"

#include <stdlib.h>

typedef struct container_changes {
    karst_world *world;
    inventory removed;
    ARRAY(karst_cell) restored;
    karst_error error;
} container_changes;

static bool record_cell(void *context, const karst_cell_change *change) {
    container_changes *changes = context;
    if (container_get_text(change->metadata_after).size > 0) {
        if (!array_reserve(&changes->restored, changes->restored.count + 1))
            return failure(&changes->error, KARST_ERROR_MEMORY, "no memory to list the containers");
        changes->restored.items[changes->restored.count++] = change->cell;
    }
    return container_collect(changes->world, change->metadata_before, &changes->removed,
                             &changes->error);
}

static void record_change(void *context, const karst_change *change) {
    container_changes *changes = context;
    if (change->metadata && changes->error.status == KARST_OK)
        karst_change_list_cells(change, record_cell, changes, &changes->error);
}

static bool refill_containers(const container_changes *changes, inventory *stock,
                              karst_error *error) {
    karst_world *world = changes->world;
    void *storage = malloc(KARST_MAX_METADATA_BYTES);
    bool ok = storage || failure(error, KARST_ERROR_MEMORY, "no memory to refill the containers");
    for (size_t index = 0; ok && index < changes->restored.count; index++) {
        const karst_cell cell = changes->restored.items[index];
        karst_bytes metadata = {}, funded;
        ok = karst_get_metadata(world, cell, &metadata, error) &&
             container_fund(world, metadata, stock, storage, &funded, error) &&
             container_set_metadata(world, cell, funded, (karst_validator){}, error);
        karst_bytes_free(metadata);
    }
    free(storage);
    return ok;
}

static bool settle_containers(const container_changes *changes, const char *name, const sim *sim,
                              karst_error *error) {
    if (changes->error.status != KARST_OK)
        return failure(error, changes->error.status, "%s", changes->error.message);
    if (!changes->restored.count && !changes->removed.slot_count && !changes->removed.unknown.count)
        return true;
    karst_context *context = karst_world_set_context(changes->world, nullptr);
    player *joined = sim ? sim_find_player(sim, name) : nullptr, *author = joined;
    inventory stock = {};
    const bool ok = (joined || player_open(&author, changes->world, name, false, error)) &&
                    inventory_copy(&stock, &author->inventory, error) &&
                    inventory_merge(&stock, changes->world, &changes->removed, error) &&
                    refill_containers(changes, &stock, error) &&
                    player_exchange_inventory(author, &stock, error);
    inventory_free(&stock);
    if (!joined)
        player_close(author);
    karst_world_set_context(changes->world, context);
    return ok;
}

bool roll_back_with_items(karst_world *world, const karst_rollback_desc *desc, const sim *sim,
                          size_t *change_count, karst_error *error) {
    container_changes changes = {.world = world};
    const karst_listener listener = {record_change, &changes};
    if (!karst_world_add_listener(world, listener, error))
        return false;
    karst_batch_begin(world);
    bool ok = karst_rollback(world, desc, change_count, error);
    karst_world_remove_listener(world, listener);
    ok = ok && settle_containers(&changes, desc->author, sim, error);
    karst_batch_end(world);
    inventory_free(&changes.removed);
    array_free(&changes.restored);
    return ok;
}
