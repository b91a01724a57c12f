#include "sim/inventory_hook.h"

#include "common/failure.h"
#include "karst.h"
#include "sim/container.h"
#include "sim/drops.h"
#include "sim/step_tag.h"

#include <inttypes.h>
#include <string.h>

// Plants are free, since otherwise each dig in a meadow would add inventory slots.
static bool is_free_block(const karst_block_info *info) {
    return info->shape == KARST_SHAPE_WATER || info->is_replaceable;
}

// Returns the item charged for `block`, or air if it is free.
static karst_block get_charged_item(karst_world *world, karst_block block) {
    const karst_block_info *info = karst_block_describe(world, block);
    karst_block item;
    return info->item_count && !is_free_block(info) && block_get_item(world, block, &item, nullptr)
               ? item
               : KARST_AIR;
}

// What a commit gives to its author, and what it takes.
typedef struct ledger {
    karst_world *world;
    const karst_commit *commit;
    inventory credit;
    inventory debit;
    inventory contents_debit; // for the inventories of blocks; creative mode waives a shortfall
    karst_error *error;
    bool has_failed;
} ledger;

static void free_ledger(ledger *ledger) {
    inventory_free(&ledger->credit);
    inventory_free(&ledger->debit);
    inventory_free(&ledger->contents_debit);
}

static bool enter_block(ledger *ledger, karst_block_change change) {
    const int64_t count =
        change.added * karst_block_describe(ledger->world, change.block)->item_count;
    const inventory_slot stack = {get_charged_item(ledger->world, change.block),
                                  .count = count < 0 ? -count : count};
    return stack.item == KARST_AIR || inventory_add(count < 0 ? &ledger->credit : &ledger->debit,
                                                    ledger->world, stack, nullptr, ledger->error);
}

static bool enter_blocks(ledger *ledger, const karst_block_change *changes, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (!enter_block(ledger, changes[index]))
            return false;
    return true;
}

// Exchanges the mined block for its drops, or in an undo the reverse. A step that has lost its cell
// to another author does neither.
static bool enter_drops(ledger *ledger, const karst_cell_change *change) {
    const uint64_t tag = ledger->commit->tag;
    const bool is_undo = ledger->commit->cause == KARST_CAUSE_UNDO;
    const karst_contents intact = is_undo ? change->after : change->before;
    const karst_contents mined = is_undo ? change->before : change->after;
    const mined_target target = {tag & TAG_MINES_BLOCK ? intact.block : KARST_AIR, intact.material};
    if (step_tag_from_cell(change->cell) != (tag & TAG_CELL_MASK) ||
        !(tag & TAG_MINES_BLOCK ? intact.block != mined.block : intact.buried && !mined.buried))
        return true;
    return enter_block(ledger, (karst_block_change){target.block, is_undo ? -1 : 1}) &&
           drops_collect(ledger->world, target, tag, is_undo ? &ledger->debit : &ledger->credit,
                         ledger->error);
}

static bool is_mining(uint64_t tag) { return tag & (TAG_MINES_BLOCK | TAG_MINES_GROUND); }

static bool enter_cell(void *context, const karst_cell_change *change) {
    ledger *ledger = context;
    ledger->has_failed = !container_collect(ledger->world, change->metadata_before, &ledger->credit,
                                            ledger->error) ||
                         !container_collect(ledger->world, change->metadata_after,
                                            &ledger->contents_debit, ledger->error) ||
                         (is_mining(ledger->commit->tag) && !enter_drops(ledger, change));
    return !ledger->has_failed;
}

static bool enter_chunk(void *context, const karst_change *change, karst_error *error) {
    ledger *ledger = context;
    return (!change->metadata && !is_mining(ledger->commit->tag)) ||
           (karst_change_list_cells(change, enter_cell, ledger, error) && !ledger->has_failed);
}

// Subtracts `debit` from `stock`, and fails on the first item of which some remains.
static bool pay_debit(const player *player, inventory *stock, inventory *debit, const char *purpose,
                      karst_error *error) {
    inventory_cancel(debit, stock);
    char title[ITEM_NAME_SIZE];
    int64_t deficit = 0;
    for (int slot = 0; !deficit && slot < debit->slot_count; slot++)
        if ((deficit = debit->slots[slot].count)) {
            const item_id item = debit->slots[slot].item;
            item_format_title(player->world, item, title);
            if (deficit == 1 && !*purpose && !inventory_count(&player->inventory, item))
                return failure(error, KARST_ERROR_LIMIT, "%s: none left", title);
        }
    for (size_t index = 0; !deficit && index < debit->unknown.count; index++)
        if ((deficit = debit->unknown.items[index].count))
            memcpy(title, debit->unknown.items[index].name, sizeof title);
    return !deficit ||
           failure(error, KARST_ERROR_LIMIT, "%s%s: that takes %" PRId64 " more than you have%s",
                   title, purpose, deficit, player->creative ? "" : ". Creative mode has no limit");
}

// Sets `stock` to the inventory that `player` would have. What the ledger both gives and takes
// cancels first, so that a move adds no slot.
static bool settle_ledger(const player *player, ledger *ledger, inventory *stock,
                          karst_error *error) {
    inventory_cancel(&ledger->contents_debit, &ledger->credit);
    inventory_cancel(&ledger->debit, &ledger->credit);
    return inventory_copy(stock, &player->inventory, error) &&
           inventory_merge(stock, player->world, &ledger->credit, error) &&
           pay_debit(player, stock, &ledger->debit, "", error) &&
           (pay_debit(player, stock, &ledger->contents_debit, " in a container", error) ||
            player->creative);
}

static bool is_empty(const inventory *inventory) {
    return inventory->slot_count == 0 && inventory->unknown.count == 0;
}

static bool charge_inventory(void *context, const karst_commit *commit, karst_error *error) {
    player *player = context;
    ledger ledger = {player->world, commit, .error = error};
    bool ok = enter_blocks(&ledger, commit->blocks, commit->block_count) &&
              (!(commit->tag & TAG_CHARGES_CONTENTS) ||
               karst_commit_list_changes(commit, enter_chunk, &ledger, error));
    player->is_charged =
        !is_empty(&ledger.credit) || !is_empty(&ledger.debit) || !is_empty(&ledger.contents_debit);
    ok = ok && (!player->is_charged ||
                (settle_ledger(player, &ledger, &player->previous_inventory, error) &&
                 player_exchange_inventory(player, &player->previous_inventory, error)));
    free_ledger(&ledger);
    return ok;
}

static void refund_inventory(void *context) {
    player *player = context;
    if (player->is_charged)
        player_revert_inventory(player, &player->previous_inventory);
}

bool inventory_hook_check_changes(const player *player, const karst_block_change *changes,
                                  size_t count, karst_error *error) {
    ledger ledger = {player->world, .error = error};
    inventory stock = {};
    const bool ok =
        enter_blocks(&ledger, changes, count) && settle_ledger(player, &ledger, &stock, error);
    inventory_free(&stock);
    free_ledger(&ledger);
    return ok;
}

void inventory_hook_install(player *player, bool charges_new_edits) {
    karst_world_set_commit_hook(player->world,
                                (karst_commit_hook){charge_inventory, refund_inventory, player});
    karst_world_set_accountant(player->world,
                               (karst_accountant){.counts_new_edits = charges_new_edits});
}

bool inventory_hook_is_item_free(const player *player, item_id item) {
    return item_get_block(item) &&
           (player->creative ||
            is_free_block(karst_block_describe(player->world, item_get_block(item))));
}
