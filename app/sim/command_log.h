// Passes accepted commands to a sink in commit order. A background brush operation commits later
// than its command executes, and bodies and water see the old terrain until then. The log therefore
// delays that command until it commits, so that a synchronous replay gives the same world.
#pragma once

#include "sim/command.h"

typedef struct command_sink {
    void (*write)(void *context, const command *command);
    void *context;
} command_sink;

enum { COMMAND_LOG_CAPACITY = 128 };

typedef struct command_log {
    command_sink sink;
    command delayed[COMMAND_LOG_CAPACITY]; // a ring buffer
    size_t first, count;
    size_t sculpt_count; // of the delayed commands
} command_log;

// Queues `command` behind the pending brush operations. The log must not be full.
void command_log_delay(command_log *log, const command *command);

// Writes the delayed commands that precede the last `pending_count` brush operations.
void command_log_drain(command_log *log, size_t pending_count);
