// A player's stored record: `player` for the local player, and `players/NAME` for the others. It is
// text, with one field to a line. Unknown fields are skipped.
#pragma once

#include "sim/player.h"

// Sets the fields of `player` that the untrusted `text` has, and replaces its lists.
[[nodiscard]] bool player_record_parse(player *player, const char *text, karst_error *error);

// Returns the record, which the caller frees, or nullptr if memory runs out. The pose is the
// position and the view direction.
[[nodiscard]] char *player_record_format(const player *player, bool includes_pose);

// Sets the fields of `player` that the record has. Fails if it exists but cannot be read.
// `has_inventory` is false if the player has never had one, even an empty one.
bool player_record_read(player *player, bool *has_inventory, karst_error *error);

// Does nothing if the record is unchanged, so that an idle player causes no disk writes.
bool player_record_write(const player *player, karst_error *error);
