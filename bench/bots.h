// Protocol bots over TLS. They walk, and place or dig a block every 2 s, but keep no world.
#pragma once

#include "net/invite.h"
#include "workload.h"

typedef struct bots bots;

typedef struct bots_desc {
    invite invite; // of a builder
    int count;
    // They start on the surface of `world`, evenly spread within `radius` cells of its spawn.
    karst_world *world;
    double radius;
    bool walks_in_circles; // otherwise each walks away from the spawn
} bots_desc;

// Returns once every bot has joined, or nullptr after bench_fail.
bots *bots_open(const bots_desc *desc);
void bots_close(bots *self); // `self` may be nullptr

// Fails if a bot is disconnected.
[[nodiscard]] bool bots_run(bots *self, double seconds, bots_stats *stats);
