// The connection of a command whose WORLD is an invite URL.
#pragma once

#include "cli/options.h"
#include "remote/remote.h"

typedef enum cell_access {
    READS_NOTHING,
    READS_ON_DEMAND, // with CALL_WITH_FETCH
    READS_AHEAD,     // joining waits for every edit that `options` let the command read
} cell_access;

// Joins the server of `options->world` as a headless client. The caller closes `remote`, even if
// this fails.
[[nodiscard]] bool connect_to_server(remote **remote, const cli_options *options,
                                     cell_access access, karst_error *error);
