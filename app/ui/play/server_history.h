// A guest's copy of the undo history that the server keeps for them. Their replica has only the
// steps since they joined.
#pragma once

#include "remote/remote.h"

typedef struct server_history {
    karst_history_info info;
    byte_buffer steps; // karst_step_info
    uint64_t request;  // whose reply is awaited, or 0
    bool is_stale;     // set it when the history may have changed
    bool is_loaded;    // a reply has arrived
    bool is_focused;   // the history list has been scrolled to its current step
} server_history;

// Requests the history if it is stale, and no reply is awaited.
void server_history_refresh(server_history *history, remote *remote);

// Takes the untrusted `reply` to `history->request`. A malformed one gives an empty history.
void server_history_receive(server_history *history, karst_bytes reply);

// `index` must be less than `history->info.step_count`. The name is printable.
karst_step_info server_history_get_step(const server_history *history, size_t index);
