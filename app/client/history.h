// Reads the undo history of a client's player, which for a guest is not the world's default one.
#pragma once

#include "client/state.h"

karst_history_info client_describe_history(const client *client);

// As karst_history_get_step.
[[nodiscard]] bool client_get_history_step(const client *client, size_t index,
                                           karst_step_info *step, karst_error *error);
