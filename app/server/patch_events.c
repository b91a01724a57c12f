#include "server/patch_events.h"

#include "common/failure.h"

// A patch of one cell is smaller, even with the longest name of a block.
enum { MAX_CELL_PATCH_SIZE = 1024 };

typedef struct block_census {
    size_t count;
    karst_cell_block last;
} block_census;

static bool count_changed_block(void *context, const karst_cell_change *cell) {
    block_census *census = context;
    if (cell->before.block != cell->after.block) {
        census->count++;
        census->last = (karst_cell_block){cell->cell, cell->after.block};
    }
    return census->count < 2;
}

// Rejects the change, so that applying a patch only inspects it.
static bool inspect_change(void *context, const karst_change *change, karst_error *error) {
    return karst_change_list_cells(change, count_changed_block, context, error) &&
           failure(error, KARST_ERROR_CANCELLED, "the patch is only inspected");
}

static bool is_one_chunk(karst_box bounds) {
    return bounds.high.x - bounds.low.x < KARST_CHUNK_SIZE &&
           bounds.high.y - bounds.low.y < KARST_CHUNK_SIZE &&
           bounds.high.z - bounds.low.z < KARST_CHUNK_SIZE;
}

bool ask_mods_about_patch(sim *sim, player *author, karst_bytes patch, karst_box bounds,
                          cell_action *action, karst_error *error) {
    *action = (cell_action){};
    if (bounds.low.x > bounds.high.x || !sim_describe_mod(sim, 0, &(mod_status){}))
        return true;
    block_census census = {};
    karst_world *world = sim_get_world(sim);
    karst_context *context;
    // A context without an author makes no undo step of a patch that changes nothing.
    if (patch.size <= MAX_CELL_PATCH_SIZE && is_one_chunk(bounds)) {
        if (!karst_context_open(&context, world, nullptr, error))
            return false;
        karst_context *previous = karst_world_set_context(world, context);
        karst_world_set_validator(world, (karst_validator){inspect_change, &census});
        karst_patch_apply(world, patch, nullptr);
        karst_world_set_context(world, previous);
        karst_context_close(context);
    }
    return ask_mods_about_box(sim, author, "patch", bounds, error) &&
           (census.count != 1 || ask_mods_about_cell(sim, author, census.last, action, error));
}
