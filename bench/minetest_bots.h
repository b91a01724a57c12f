// Bots for Minetest 5.6's protocol. They start together, walk outwards at a fixed height, and place
// or dig a node every 2 s, but keep no map.
#pragma once

#include "process.h"
#include "workload.h"

typedef struct minetest_bots minetest_bots;

// Returns once it is listening. Stop it even after a failure.
[[nodiscard]] bool minetest_bots_start_server(process *server);

// As process_stop. Sets `accepted_count` to the number of edits that had their effect.
process_usage minetest_bots_stop_server(process *server, int *accepted_count);

// Returns once every bot has joined that server, or nullptr after bench_fail.
minetest_bots *minetest_bots_open(int count);
void minetest_bots_close(minetest_bots *self); // `self` may be nullptr

// Fails if a bot is refused, or none gets a map block. It leaves `ack_seconds` and `rejected_count`
// at 0.
[[nodiscard]] bool minetest_bots_run(minetest_bots *self, double seconds, bots_stats *stats);

// Stands still until no more map blocks arrive, and sets `bytes` to the mean since connecting.
[[nodiscard]] bool minetest_bots_wait_for_view(minetest_bots *self, double *bytes);
