// A player's authoritative state. Scripts use one without a simulation.
#pragma once

#include "sim/command.h"
#include "sim/inventory.h"

// The local player owns the `player` record and the world's default edit context.
#define LOCAL_PLAYER_NAME ""

constexpr double DEFAULT_MAX_HEALTH = 20;
constexpr double MAX_HEALTH = 1e6;

// The limits of a karst_body.
enum { MAX_PLAYER_SPEED = 100, MAX_PLAYER_JUMP_HEIGHT = 100, MAX_PLAYER_GRAVITY = 1000 };

typedef struct clipboard {
    karst_clip *clip; // null until the first copy
    bool is_imported; // pasting it is free, since no inventory holds a model's colours
} clipboard;

// The cell that a player is digging, under the rule `mining`.
typedef struct dig_state {
    bool is_active;
    karst_cell cell;
    item_id item; // in their hand when they began
    uint64_t start_tick;
    uint64_t free_tick; // when their previous dig counts as finished
} dig_state;

typedef struct player {
    karst_world *world;
    char name[PLAYER_NAME_SIZE];

    // Saved in the player's record.
    karst_body body;
    double yaw;   // radians clockwise from north
    double pitch; // radians above the horizon
    bool flying;
    bool creative;      // edits are not charged to the inventory
    bool clock_stopped; // applies to the whole world, and only the local player can set it
    karst_point home;
    double health, max_health;
    waypoint_list waypoints;
    inventory inventory;
    item_id pins[PIN_COUNT]; // or air; a block among them has a slot, which keeps its id valid

    // Not saved.
    player_id id;
    uint8_t role;                       // as in net/role.h; a server sets it
    karst_context *context;             // null for the local player, who uses the default context
    struct player_interface *interface; // see player_interface.h
    clipboard clipboard;
    karst_symmetry symmetry;
    karst_selection *selection; // null until COMMAND_SELECT_CONNECTED
    bool is_headless;           // a script on a server, which has no body among the entities
    bool in_stroke;
    bool is_dying;          // while the listeners of their death run
    uint64_t next_hit_tick; // the tick that the next hit is counted against
    dig_state dig;
    inventory previous_inventory; // before the latest commit, if that `is_charged`
    bool is_charged;
    bool has_new_state;      // its inventory or physics changed since a server last cleared it
    uint64_t next_move_tick; // the tick that the next move is counted against
} player;

// Loads the player `name`, or creates one at the spawn point with the starter items if
// `gives_starter_items`, and installs their inventory hook. Close the player before `world`.
[[nodiscard]] bool player_open(player **opened, karst_world *world, const char *name,
                               bool gives_starter_items, karst_error *error);

// Ends an open stroke, and does not save. `player` may be null.
void player_close(player *player);

// Writes the player's record, if it has changed. The world stores it with its next save.
bool player_save(const player *player, karst_error *error);

// Replaces the saved fields of `player` with those of the untrusted record `text`.
[[nodiscard]] bool player_assign_record(player *player, const char *text, karst_error *error);

// Swaps the player's inventory with `other`, and saves the player. A failure changes nothing.
[[nodiscard]] bool player_exchange_inventory(player *player, inventory *other, karst_error *error);

// Swaps them back even if saving fails, in which case a later save completes it.
void player_revert_inventory(player *player, inventory *previous);

// Between these two, the world's edits belong to `player`: they go to that player's undo history
// and are charged to their inventory. A script's edits, made outside them, are free.
void player_begin_edit(player *player);
void player_end_edit(player *player);

// Moves the player and stops them. Fails if `feet` is outside the world.
bool player_set_position(player *player, karst_point feet, karst_error *error);

// Fails if `home` is outside the world.
bool player_set_home(player *player, karst_point home, karst_error *error);

// Sets `count` to the player's stock of the item `name`, whatever a block's orientation.
bool player_count_item(const player *player, const char *name, int64_t *count, karst_error *error);

// Sets `slot` to that of the item `name`, which gets one if it has none.
bool player_find_or_add_item(player *player, const char *name, int *slot, karst_error *error);

#define PROP_CATEGORY "props"

// Selects the prop `name`, and restocks it, since a prop cannot be gathered.
bool player_take_prop(player *player, const char *name, karst_error *error);

// Moves the item `name` to `pins[index]`. An empty `name` clears that pin.
bool player_set_pin(player *player, int index, const char *name, karst_error *error);

// Returns "air" if the inventory is empty.
const char *player_get_selected_name(const player *player);

// Fails unless the item in `slot` is a block.
[[nodiscard]] bool player_get_slot_block(const player *player, int slot, karst_block *block,
                                         karst_error *error);

[[nodiscard]] static inline bool player_get_selected_block(const player *player, karst_block *block,
                                                           karst_error *error) {
    return player_get_slot_block(player, player->inventory.selected_slot, block, error);
}

// Whether `contents` is a source of the selected item, which is water or another liquid.
bool player_can_remove_water(const player *player, const karst_contents *contents);

// Whether `cell` is within MAX_SYMMETRY_DISTANCE of the centre of the player's symmetry, if any.
// Further away, an image would be out of sight.
bool player_has_symmetry_at(const player *player, karst_cell cell);

// Extends `plan` by the player's symmetry, if that applies to it.
bool player_add_symmetry(const player *player, karst_block_plan *plan, karst_error *error);

// Sets `region` to that of `command`. Fails if it uses a selection that `player` has not made.
bool player_get_region(const player *player, const command *command, karst_region *region,
                       karst_error *error);

// Fails if the clipboard is empty.
bool player_check_clipboard(const player *player, karst_error *error);

static inline bool player_is_local(const player *player) { return !*player->name; }
