#include "sim/game_rules.h"

#include "common/failure.h"
#include "sim/state.h"

const game_rules *sim_get_rules(const sim *sim) { return &sim->rules; }

void game_rules_apply(const game_rules *rules, player *player) {
    player->flying &= rules->flight;
    player->creative &= rules->creative;
    player->has_new_state = true;
}

void sim_set_rules(sim *sim, const game_rules *rules) {
    sim->rules = *rules;
    FOR_PLAYERS (player, sim)
        game_rules_apply(rules, player);
}

// A stroke may always end, since the rules can change during one.
static bool is_tool_command(command_type type) {
    switch (type) {
    case COMMAND_TELEPORT:
    case COMMAND_SET_HOME:
    case COMMAND_INSET_BLOCK:
    case COMMAND_SET_TIME:
    case COMMAND_STOP_CLOCK:
    case COMMAND_BEGIN_STROKE:
    case COMMAND_SCULPT:
    case COMMAND_SET_SYMMETRY:
    case COMMAND_DEFINE_PROP:
        return true;
    default:
        return sim_describe_command(type).is_long;
    }
}

bool game_rules_check_command(const game_rules *rules, const command *command, karst_error *error) {
    const char *forbidden = nullptr;
    if (command->type == COMMAND_SET_FLYING && command->enabled && !rules->flight)
        forbidden = "flight";
    else if (command->type == COMMAND_SET_CREATIVE && command->enabled && !rules->creative)
        forbidden = "creative mode";
    else if (!rules->tools && is_tool_command(command->type))
        forbidden = "editing tools, undo or teleporting";
    return !forbidden || failure(error, KARST_ERROR_ARGUMENT, "this game has no %s", forbidden);
}
