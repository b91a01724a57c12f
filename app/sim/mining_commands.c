// Digging under the rule `mining`: its duration, its drops and the wear of the tool.
#include "common/failure.h"
#include "karst.h"
#include "sim/drops.h"
#include "sim/handlers.h"
#include "sim/item_commands.h"
#include "sim/step_tag.h"

#include <math.h>
#include <string.h>

// How far ahead of the server's clock a player's digs may get, which absorbs the network's jitter.
constexpr uint64_t MAX_DIG_LEAD_TICKS = 20;

bool execute_begin_dig(sim *sim, player *author, const command *command, karst_error *) {
    author->dig = (dig_state){true, command->cell, inventory_get_selected(&author->inventory).item,
                              sim->tick_count, author->dig.free_tick};
    return true;
}

// Sets `end_tick` to when the dig counts as finished. A replica leaves the time to its server.
static bool check_dig_time(const sim *sim, const player *author, karst_cell cell, double seconds,
                           uint64_t *end_tick, karst_error *error) {
    const dig_state *dig = &author->dig;
    *end_tick = dig->free_tick;
    if (seconds < 0)
        return failure(error, KARST_ERROR_ARGUMENT, "that cannot be dug");
    if (seconds == 0 || sim_is_replica(sim))
        return true;
    *end_tick = (dig->start_tick > dig->free_tick ? dig->start_tick : dig->free_tick) +
                (uint64_t)(seconds / TICK_SECONDS);
    return (dig->is_active && memcmp(&dig->cell, &cell, sizeof cell) == 0 &&
            dig->item == inventory_get_selected(&author->inventory).item &&
            *end_tick <= sim->tick_count + MAX_DIG_LEAD_TICKS) ||
           failure(error, KARST_ERROR_ARGUMENT, "digging that takes %.2g s", seconds);
}

// Moves `cell` to the part of its block that holds the item, as the lower half of a door does.
static bool find_item_cell(karst_world *world, karst_cell *cell, mined_target *target,
                           karst_error *error) {
    karst_block_plan plan;
    if (!karst_plan_removal(world, *cell, &plan, error))
        return false;
    for (size_t index = 0;
         index < plan.own_count && !karst_block_describe(world, target->block)->item_count;
         index++) {
        karst_contents contents;
        *cell = plan.cells[index].cell;
        if (!karst_get(world, *cell, &contents, error))
            return false;
        target->block = contents.block;
    }
    return true;
}

// The images of a symmetry would be dug in no time, so it is suspended.
static bool remove_target(sim *sim, player *author, const command *command, uint64_t tag,
                          karst_error *error) {
    const karst_symmetry symmetry = author->symmetry;
    author->symmetry.kind = KARST_SYMMETRY_NONE;
    karst_history_set_tag(sim->world, TAG_CHARGES_CONTENTS | tag);
    const bool ok = command->type == COMMAND_DIG_CELL
                        ? execute_dig_cell(sim, author, command, error)
                        : execute_break_block(sim, author, command, error);
    author->symmetry = symmetry;
    return ok;
}

bool execute_mine_cell(sim *sim, player *author, const command *command, karst_error *error) {
    const bool is_ground = command->type == COMMAND_DIG_CELL;
    karst_cell cell = command->cell;
    karst_contents contents;
    if (!karst_get(sim->world, cell, &contents, error))
        return false;
    if (!sim->rules.mining || author->creative || !(is_ground ? contents.buried : contents.block))
        return (is_ground ? execute_dig_cell : execute_break_block)(sim, author, command, error);

    mined_target target = {is_ground ? KARST_AIR : contents.block, contents.material};
    const inventory_slot held = inventory_get_selected(&author->inventory);
    const double seconds = target_get_dig_seconds(sim->world, target, held);
    uint64_t end_tick;
    if (!check_dig_time(sim, author, cell, seconds, &end_tick, error) ||
        (!is_ground && !find_item_cell(sim->world, &cell, &target, error)))
        return false;
    const uint64_t tag = drops_roll(sim->world, target, cell, held,
                                    sim_is_replica(sim) ? nullptr : &sim->tick_count);
    karst_batch_begin(sim->world);
    const bool ok = remove_target(sim, author, command, tag, error);
    if (ok && seconds > 0) {
        author->dig = (dig_state){.free_tick = end_tick};
        sim_wear_tool(sim, author);
    }
    karst_batch_end(sim->world);
    return ok;
}
