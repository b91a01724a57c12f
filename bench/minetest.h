// Starts Minetest on a temporary world, listening on loopback only.
#pragma once

#include "process.h"

typedef struct minetest_desc {
    const char *mod;        // a Lua file in bench/, run in the server
    const char *settings;   // extra lines for minetest.conf
    const char *display;    // such as ":1" to run the client, or nullptr for the server only
    const char *client_mod; // a Lua file run in the client; requires `display`
} minetest_desc;

// Only one instance may run. The mod may use stdin and stdout. End it with process_stop.
bool minetest_start(process *minetest, const minetest_desc *desc);

// The UDP port on which it listens.
uint16_t minetest_get_port(void);

// The two steps of minetest_start, so that the launch can be timed separately.
bool minetest_prepare(const minetest_desc *desc);
bool minetest_launch(process *minetest, const minetest_desc *desc);
