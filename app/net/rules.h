// What a remote player may do. The server enforces these rules, and a client applies them too, so
// that it predicts nothing that they forbid.
#pragma once

#include "net/protocol.h"
#include "sim/sim.h"

// Whether `command` uses the client's clipboard, selection or files. Only the client executes such
// a command, and it sends the changed cells as a patch.
bool rules_is_client_side(const command *command);

static inline bool rules_changes_only_pose(command_type type) {
    return type == COMMAND_MOVE || type == COMMAND_LOOK;
}

[[nodiscard]] bool rules_check_editor(role role, karst_error *error);

// Fails unless `role` may make changes that no command of the game validates.
[[nodiscard]] bool rules_check_scripting(role role, const game_rules *rules, karst_error *error);
[[nodiscard]] bool rules_check_command(const command *command, role role, karst_error *error);

// Fails if `command` acts on a single cell beyond the reach of `player`'s hand.
[[nodiscard]] bool rules_check_hand_reach(const command *command, const player *player,
                                          karst_error *error);

// The state of the checks on one edit.
typedef struct edit_check {
    const permissions *permissions;
    const player *player; // nullptr for a script, which has no limit on its reach
    size_t chunk_count;
} edit_check;

// A karst_validator whose `context` is an edit_check: it checks the role, the size and the reach.
[[nodiscard]] bool rules_validate_change(void *context, const karst_change *change,
                                         karst_error *error);

// Checks the frame headers of the untrusted `patch`, which bound the time to decode it.
// Sets `bounds` to enclose its chunks. For an empty patch, `low` exceeds `high`.
[[nodiscard]] bool rules_check_patch(karst_bytes patch, const permissions *permissions,
                                     karst_box *bounds, karst_error *error);

motion motion_from_player(const player *player);
void motion_assign(player *player, const motion *motion);
bool motion_equals(const motion *first, const motion *second);
