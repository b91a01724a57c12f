#include "client/state.h"

#include "common/failure.h"
#include "common/point_math.h"
#include "platform/path.h"

#include <stdio.h>

bool client_try_send(client *client, command *command, karst_error *error) {
    command->author = client->player->id;
    if (command->type >= COMMAND_SET_CREATIVE) // it may change cells or the inventory
        preview_invalidate(&client->preview);
    return sim_execute(client->sim, command, error);
}

bool client_try_send_path(client *client, command *command, const char *path, karst_error *error) {
    if (snprintf(command->path, sizeof command->path, "%s", path) >= COMMAND_PATH_SIZE)
        return failure(error, KARST_ERROR_LIMIT, "the path to '%s' is too long",
                       get_base_name(path));
    return client_try_send(client, command, error);
}

bool client_send(client *client, command *command) {
    karst_error error;
    bool accepted = client_try_send(client, command, &error);
    if (!accepted)
        client_report_error(client, &error);
    return accepted;
}

void client_report_error(client *client, const karst_error *error) {
    event_queue_push_message(&client->events, EVENT_REJECTED, "%s", error->message);
}

karst_hit client_raycast(const client *client, karst_point origin, karst_point direction,
                         double max_distance) {
    karst_ray ray = {origin, direction, max_distance, .loaded_only = true};
    karst_hit hit;
    return karst_raycast(client->world, &ray, &hit, nullptr) ? hit : (karst_hit){};
}

bool client_is_region_loaded(const client *client, karst_point centre, double radius) {
    const karst_point diagonal = {1, 1, 1};
    return karst_is_loaded(
        client->world, (karst_box){cell_from_point(point_add_scaled(centre, diagonal, -radius)),
                                   cell_from_point(point_add_scaled(centre, diagonal, radius))});
}
