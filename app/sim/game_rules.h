// The rules of the game that a world's mods have chosen. They are not saved.
#pragma once

#include "sim/command.h"

struct player;
struct sim;

typedef struct game_rules {
    bool health;        // players take damage, and respawn when it reaches 0
    bool mining;        // hardness, tools and drops apply
    bool creative;      // players may enter creative mode
    bool flight;        // players may fly
    bool tools;         // players may use brushes, box tools, undo, teleports and scripts
    bool starter_items; // a new player's inventory is stocked
} game_rules;

constexpr game_rules DEFAULT_GAME_RULES = {
    .creative = true, .flight = true, .tools = true, .starter_items = true};

const game_rules *sim_get_rules(const struct sim *sim);

// Ends the flight and the creative mode of `player`, if `rules` forbid them.
void game_rules_apply(const game_rules *rules, struct player *player);

// Also applies `rules` to every player.
void sim_set_rules(struct sim *sim, const game_rules *rules);

// Fails with a message for the player if `rules` forbid `command`.
[[nodiscard]] bool game_rules_check_command(const game_rules *rules, const command *command,
                                            karst_error *error);
