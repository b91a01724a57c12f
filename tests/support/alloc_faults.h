// Injects allocation failures. Requests to the host's allocator, SQLite's allocator and the world's
// pool share one counter. Link with --wrap for each __wrap_ function in alloc_faults.c.
#pragma once

#include "karst.h"

// Call before any world is opened. Lua makes 30 times as many requests as all other code, so only
// one in `lua_stride` of its requests is counted.
void alloc_faults_install(int lua_stride);

// Returns the fault-injecting allocator, for karst_world_desc.
karst_allocator alloc_faults_get_allocator(void);

// The next `success_count` requests succeed, and the following one fails. If `persistent`, all
// later requests fail too.
void alloc_faults_enable(long success_count, bool persistent);

// Disables the faults. Returns the number of requests since alloc_faults_enable.
long alloc_faults_disable(void);

// Returns the number of unfreed blocks from the host's allocator and SQLite's.
long alloc_faults_count_live_blocks(void);
