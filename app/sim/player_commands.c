// Commands that add, remove or change a player, and edit no cells.
#include "common/failure.h"
#include "sim/handlers.h"
#include "sim/health.h"
#include "sim/walking.h"

#include <stdlib.h>
#include <string.h>

// Moves that a player may have in reserve, so that a burst after a stall is accepted.
constexpr uint64_t MAX_MOVE_BURST = 60;

static bool validate_player_name(const sim *sim, const char *name, karst_error *error) {
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++)
        if (*byte < ' ' || *byte == 0x7f)
            return failure(error, KARST_ERROR_ARGUMENT,
                           "a player's name cannot contain the control character %d", *byte);
    return !sim_find_player(sim, name) ||
           failure(error, KARST_ERROR_ARGUMENT, "the player '%s' has already joined", name);
}

// Sets `index` to the lowest free element of `sim->players`, and grows the array if it has none.
static bool reserve_player_slot(sim *sim, size_t *index, karst_error *error) {
    for (*index = 0; *index < sim->player_capacity; ++*index)
        if (!sim->players[*index])
            return true;
    if (*index == UINT16_MAX)
        return failure(error, KARST_ERROR_LIMIT, "at most %d players can join", UINT16_MAX);
    player **players = realloc(sim->players, (*index + 1) * sizeof(player *));
    if (!players)
        return failure(error, KARST_ERROR_MEMORY, "no memory for another player");
    sim->players = players;
    players[sim->player_capacity++] = nullptr;
    return true;
}

bool execute_join(sim *sim, player *, const command *command, karst_error *error) {
    size_t index;
    if (!validate_player_name(sim, command->player_name, error) ||
        !reserve_player_slot(sim, &index, error) ||
        !player_open(&sim->players[index], sim->world, command->player_name,
                     sim->rules.starter_items, error))
        return false;
    sim->players[index]->id = (player_id)(index + 1);
    game_rules_apply(&sim->rules, sim->players[index]);
    if (!sim->is_served) // a server does so once the player has a role
        sim_dispatch_mod_event(sim,
                               &(mod_event){MOD_EVENT_PLAYER_JOIN, .player = sim->players[index]});
    return true;
}

bool execute_leave(sim *sim, player *, const command *command, karst_error *error) {
    size_t index = command->player - 1U;
    if (index >= sim->player_capacity || !sim->players[index])
        return failure(error, KARST_ERROR_ARGUMENT, "no player has id %d", command->player);
    sim_dispatch_mod_event(sim,
                           &(mod_event){MOD_EVENT_PLAYER_LEAVE, .player = sim->players[index]});
    if (!player_save(sim->players[index], error))
        return false;
    form_discard(sim->players[index]);
    player_close(sim->players[index]);
    sim->players[index] = nullptr;
    return true;
}

// The walk loads the chunks that it needs, so its result does not depend on streaming.
bool sim_walk_body(const sim *sim, karst_body *body, bool is_flying, karst_controls controls,
                   karst_error *error) {
    controls.fly = is_flying;
    controls.crouch &= !is_flying;
    return karst_body_walk(sim->world, body, &controls, TICK_SECONDS, error);
}

bool execute_move(sim *sim, player *author, const command *command, karst_error *error) {
    uint64_t move_tick =
        author->next_move_tick > sim->tick_count ? author->next_move_tick : sim->tick_count;
    if (move_tick >= sim->tick_count + MAX_MOVE_BURST)
        return failure(error, KARST_ERROR_LIMIT, "more than one move for each tick");
    const karst_body before = author->body;
    if (!sim_walk_body(sim, &author->body, author->flying, command->controls, error))
        return false;
    author->next_move_tick = move_tick + 1;
    health_report_landing(sim, author, &before);
    return true;
}

bool execute_look(sim *, player *author, const command *command, karst_error *) {
    author->yaw = command->look.yaw;
    author->pitch = command->look.pitch;
    return true;
}

bool execute_teleport(sim *, player *author, const command *command, karst_error *error) {
    return player_set_position(author, command->position, error);
}

bool execute_set_home(sim *, player *author, const command *, karst_error *) {
    author->home = author->body.feet;
    return true;
}

bool execute_set_waypoint(sim *, player *author, const command *command, karst_error *error) {
    return waypoints_set(&author->waypoints, command->waypoint.index, &command->waypoint.value,
                         error);
}

bool execute_remove_waypoint(sim *, player *author, const command *command, karst_error *error) {
    return waypoints_remove(&author->waypoints, command->waypoint.index, error);
}

bool execute_set_flying(sim *, player *author, const command *command, karst_error *) {
    author->flying = command->enabled;
    return true;
}

bool execute_set_creative(sim *, player *author, const command *command, karst_error *) {
    author->creative = command->enabled;
    return true;
}

bool execute_select_slot(sim *, player *author, const command *command, karst_error *error) {
    if (command->slot >= author->inventory.slot_count)
        return failure(error, KARST_ERROR_ARGUMENT, "slot %d is not among the inventory's %d",
                       command->slot, author->inventory.slot_count);
    author->inventory.selected_slot = command->slot;
    return true;
}

// In creative mode, an item that is not a block is restocked.
bool execute_select_block(sim *sim, player *author, const command *command, karst_error *error) {
    inventory *inventory = &author->inventory;
    if (!player_find_or_add_item(author, command->block_name, &inventory->selected_slot, error))
        return false;
    inventory_slot *slot = &inventory->slots[inventory->selected_slot];
    if (author->creative && !item_get_block(slot->item) && slot->count == 0)
        slot->count = item_get_stack_size(sim->world, slot->item);
    return true;
}

bool execute_pin_block(sim *, player *author, const command *command, karst_error *error) {
    return player_set_pin(author, command->pin.index, command->pin.block_name, error);
}
