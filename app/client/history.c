#include "client/history.h"

karst_history_info client_describe_history(const client *client) {
    karst_context *previous = karst_world_set_context(client->world, client->player->context);
    const karst_history_info history = karst_history_describe(client->world);
    karst_world_set_context(client->world, previous);
    return history;
}

bool client_get_history_step(const client *client, size_t index, karst_step_info *step,
                             karst_error *error) {
    karst_context *previous = karst_world_set_context(client->world, client->player->context);
    const bool found = karst_history_get_step(client->world, index, step, error);
    karst_world_set_context(client->world, previous);
    return found;
}
