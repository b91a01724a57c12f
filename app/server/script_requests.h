// The remote_requests with which a script reaches the state that only the server has.
#pragma once

#include "karst.h"
#include "server/server.h"

// The reply is a history_counts. If the argument is not empty, a karst_step_info follows for each
// step.
#define HISTORY_REQUEST_NAME "history"

// Adds an undo step that changes nothing, as any edit of a file does. It needs the builder role.
#define EMPTY_STEP_REQUEST_NAME "empty_step"

// The argument is the seconds for sim_advance_time, as a double. It needs the builder role.
#define FLOW_REQUEST_NAME "flow"

// The reply is the time of day in hours, as a double.
#define TIME_REQUEST_NAME "time"

typedef struct history_counts {
    uint32_t step_count, done_count;
} history_counts;

// As `handle_request` in server_hooks. It fails for any other `name`.
[[nodiscard]] bool handle_script_request(sim *sim, const client_info *author, const char *name,
                                         karst_bytes argument, byte_buffer *reply,
                                         karst_error *error);
